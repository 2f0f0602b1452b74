#include "common/numbers/statistics.h"

#include "common/compare.h"

#include <math.h>

gint statistics_order(long double a, long double b)
{
    if (isnan(a) || isnan(b))
        return (isnan(a) != 0) - (isnan(b) != 0);
    return a != b ? COMPARE(a, b) : !signbit(a) - !signbit(b);
}

static gint compare_samples(gconstpointer a, gconstpointer b)
{
    return statistics_order(((const Sample *)a)->number, ((const Sample *)b)->number);
}

/* Sorting takes as much memory again. */
static gboolean is_sorted(const GArray *samples)
{
    const Sample *list = (Sample *)samples->data;
    for (guint i = 1; i < samples->len; i++) {
        if (compare_samples(&list[i - 1], &list[i]) > 0)
            return FALSE;
    }
    return TRUE;
}

Statistics statistics_compute(GArray *samples)
{
    if (!is_sorted(samples))
        g_array_sort(samples, compare_samples);
    const Sample *sorted = (Sample *)samples->data;
    Statistics statistics = {0, 0, NAN, NAN, NAN, NAN, NAN};
    guint numbers = 0;
    long double sum = 0;
    for (; numbers < samples->len && !isnan(sorted[numbers].number); numbers++) {
        statistics.count += sorted[numbers].count;
        sum += sorted[numbers].number * sorted[numbers].count;
    }
    for (guint i = numbers; i < samples->len; i++)
        statistics.nan_count += sorted[i].count;
    if (numbers == 0)
        return statistics;

    statistics.min = sorted[0].number;
    statistics.max = sorted[numbers - 1].number;
    long double mean = CLAMP(sum / statistics.count, statistics.min, statistics.max);
    long double squares = 0;
    for (guint i = 0; i < numbers; i++)
        squares += (sorted[i].number - mean) * (sorted[i].number - mean) * sorted[i].count;
    statistics.mean = (double)mean;
    statistics.variance = (double)(squares / statistics.count);
    statistics.stddev = isnormal(statistics.variance) ? sqrt(statistics.variance)
                                                      : (double)sqrtl(squares / statistics.count);
    return statistics;
}

gboolean statistics_bin(const GArray *samples, guint bin_count, double *edges, guint64 *counts)
{
    const Sample *list = (Sample *)samples->data;
    long double low = INFINITY;
    long double high = -INFINITY;
    for (guint i = 0; i < samples->len; i++) {
        low = isfinite(list[i].number) ? fminl(low, list[i].number) : low;
        high = isfinite(list[i].number) ? fmaxl(high, list[i].number) : high;
    }
    if ((double)low >= (double)high)
        return FALSE;
    for (guint bin = 0; bin <= bin_count; bin++)
        edges[bin] = (double)(low + (high - low) * bin / bin_count);
    memset(counts, 0, bin_count * sizeof *counts);
    for (guint i = 0; i < samples->len; i++) {
        guint bin = 0;
        while (bin + 1 < bin_count && list[i].number >= edges[bin + 1])
            bin++;
        counts[bin] += isfinite(list[i].number) ? list[i].count : 0;
    }
    return TRUE;
}
