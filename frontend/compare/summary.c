#include "frontend/compare/summary.h"

#include "common/numbers/statistics.h"
#include "frontend/result.h"

#include <float.h>
#include <math.h>

#define MAX_HISTOGRAM_BINS 8
#define HISTOGRAM_WIDTH 32
#define MAX_PLOT_COLUMNS 64

static json_t *find_ranks_with(const Census *census, long double number)
{
    g_autoptr(RankSet) ranks = census_ranks_with(census, number);
    return result_ranks(ranks);
}

/* An integer that no double holds stays an integer. One that JSON's integers do not hold either is
 * also given as text, under KEY_text. */
static void set_extreme(json_t *stats, const char *key, long double number)
{
    gboolean is_wide = number != (double)number && number == truncl(number);
    if (is_wide && fabsl(number) <= (long double)G_MAXINT64) {
        result_set_integer(stats, key, (json_int_t)number);
        return;
    }
    result_set_real(stats, key, (double)number);
    if (is_wide) {
        g_autofree char *text_key = g_strconcat(key, "_text", NULL);
        g_autofree char *text = g_strdup_printf("%.0Lf", number);
        result_set_text(stats, text_key, text);
    }
}

static void add_histogram(json_t *stats, const GArray *samples)
{
    json_t *histogram = result_add_list(stats, "histogram");
    guint bin_count = MIN(samples->len, MAX_HISTOGRAM_BINS);
    double edges[MAX_HISTOGRAM_BINS + 1];
    guint64 counts[MAX_HISTOGRAM_BINS];
    if (!statistics_bin(samples, bin_count, edges, counts))
        return;
    for (guint i = 0; i < bin_count; i++)
        json_array_append_new(histogram, json_pack("{sf sf sI}", "low", edges[i], "high",
                                                   edges[i + 1], "count", (json_int_t)counts[i]));
}

gboolean summary_add_stats(json_t *result, const Census *census, GError **error)
{
    g_autoptr(GArray) samples = census_samples(census, error);
    if (!samples)
        return FALSE;
    Statistics statistics = statistics_compute(samples);
    json_int_t distinct = census->crowd
                              ? census->crowd_group_count
                              : (json_int_t)json_array_size(json_object_get(result, "groups"));
    json_t *stats = json_pack("{sI sI sI so so}", "count", (json_int_t)statistics.count, "nan",
                              (json_int_t)statistics.nan_count, "distinct", distinct, "min_ranks",
                              find_ranks_with(census, statistics.min), "max_ranks",
                              find_ranks_with(census, statistics.max));
    set_extreme(stats, "min", statistics.min);
    set_extreme(stats, "max", statistics.max);
    result_set_real(stats, "mean", statistics.mean);
    result_set_real(stats, "variance", statistics.variance);
    result_set_real(stats, "stddev", statistics.stddev);
    add_histogram(stats, samples);
    json_object_set_new(result, "stats", stats);
    return TRUE;
}

/* Every number would be equally far from an infinite mean. */
static double finite_mean(GArray *samples)
{
    for (guint i = samples->len; i-- > 0;) {
        if (isinf(g_array_index(samples, Sample, i).number))
            g_array_remove_index_fast(samples, i);
    }
    return statistics_compute(samples).mean;
}

gboolean summary_add_plot(json_t *result, const Census *census, GError **error)
{
    g_autoptr(GArray) samples = census_samples(census, error);
    if (!samples)
        return FALSE;
    double mean = finite_mean(samples);
    g_clear_pointer(&samples, g_array_unref);
    g_autoptr(GArray) points = census_points(census);
    json_t *plot = result_add_list(result, "plot");
    guint width = (points->len + MAX_PLOT_COLUMNS - 1) / MAX_PLOT_COLUMNS;
    for (guint first = 0; first < points->len; first += width) {
        /* A column shows its most unusual value, which an average would hide. */
        g_autoptr(RankSet) ranks = rank_set_new();
        double shown = 0;
        for (guint i = first; i < MIN(first + width, points->len); i++) {
            const Point *point = &g_array_index(points, Point, i);
            double number = point->number;
            if (i == first || !isfinite(number) || fabs(number - mean) > fabs(shown - mean))
                shown = number;
            rank_set_add(ranks, point->rank);
        }
        result_set_real(result_add_group(plot, ranks), "value", shown);
    }
    return TRUE;
}

static void render_real(json_t *object, const char *key, GString *text)
{
    g_autofree char *text_key = g_strconcat(key, "_text", NULL);
    json_t *real = json_object_get(object, text_key) ?: json_object_get(object, key);
    g_autofree char *digits =
        json_is_integer(real) ? g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(real))
                              : number_format(json_number_value(real), FALSE);
    g_string_append(text, json_is_string(real) ? json_string_value(real) : digits);
}

static void render_histogram(json_t *stats, GString *text)
{
    size_t index;
    json_t *bin;
    json_array_foreach(json_object_get(stats, "histogram"), index, bin) {
        double low = result_real(bin, "low");
        double high = result_real(bin, "high");
        /* Enough to tell the edges apart. */
        int digits = (int)fmax(4, fmin(3 + log10(fabs(high) / (high - low)), DBL_DECIMAL_DIG));
        g_string_append_printf(text, "%13.*g to %-13.*g %6d  ", digits, low, digits, high,
                               result_number(bin, "count"));
        double share = (double)result_number(bin, "count") / result_number(stats, "count");
        for (int i = 0; i < (int)ceil(share * HISTOGRAM_WIDTH); i++)
            g_string_append_c(text, '#');
        g_string_truncate(text, strlen(g_strchomp(text->str)));
        g_string_append_c(text, '\n');
    }
}

static void render_stats(json_t *stats, GString *text)
{
    static const char *const keys[] = {"min", "max", "mean", "variance", "stddev"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_string_append_printf(text, "%-10s", keys[i]);
        render_real(stats, keys[i], text);
        g_autofree char *ranks_key = g_strconcat(keys[i], "_ranks", NULL);
        const char *ranks = result_text(stats, ranks_key);
        g_string_append_printf(text, *ranks ? "  [%s]\n" : "%s\n", ranks);
    }
    g_string_append_printf(text, "distinct  %d\nNaN       %d\n", result_number(stats, "distinct"),
                           result_number(stats, "nan"));
    render_histogram(stats, text);
}

static void render_plot(json_t *plot, GString *text)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    long double low = INFINITY;
    long double high = -INFINITY;
    size_t index;
    json_t *column;
    json_array_foreach(plot, index, column) {
        json_t *value = json_object_get(column, "value");
        low = json_is_number(value) ? fminl(low, json_number_value(value)) : low;
        high = json_is_number(value) ? fmaxl(high, json_number_value(value)) : high;
    }
    g_string_append_printf(text, "[%s] ", result_text(json_array_get(plot, 0), "ranks"));
    json_array_foreach(plot, index, column) {
        json_t *value = json_object_get(column, "value");
        long double height = high > low ? (json_number_value(value) - low) / (high - low) : 0;
        g_string_append(
            text, json_is_number(value) ? bars[lroundl(height * (G_N_ELEMENTS(bars) - 1))] : "!");
    }
    g_string_append_printf(text, " [%s]", result_text(json_array_get(plot, index - 1), "ranks"));
    if (low <= high)
        g_string_append_printf(text, "  from %.15Lg to %.15Lg", low, high);
    g_string_append_c(text, '\n');
}

void summary_render(json_t *result, GString *text)
{
    if (json_object_get(result, "stats"))
        render_stats(json_object_get(result, "stats"), text);
    if (json_array_size(json_object_get(result, "plot")) > 0)
        render_plot(json_object_get(result, "plot"), text);
}
