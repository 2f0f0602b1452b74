#include "frontend/compare/census.h"

#include "common/error.h"
#include "common/numbers/statistics.h"
#include "frontend/compare/alignment.h"
#include "proto/request.h"

#include <math.h>

static void add_holders(Census *census, GHashTable *by_bytes, Holders holders, const char *error,
                        GVariant *parts)
{
    g_autoptr(GVariant) encoded =
        g_variant_ref_sink(g_variant_new("(s@a" PART_TYPE ")", error, parts));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(encoded);
    Value *value = g_hash_table_lookup(by_bytes, bytes);
    if (!value) {
        value = value_new(encoded);
        g_hash_table_insert(by_bytes, g_bytes_ref(bytes), value);
        g_ptr_array_add(value->pieces->len > 0 ? census->values : census->failures, value);
    }
    g_array_append_val(value->holders, holders);
    share_add(&value->share, (Share){rank_set_count(holders.ranks), rank_set_next(holders.ranks, 0),
                                     holders.thread});
}

static gint compare_values(gconstpointer a, gconstpointer b)
{
    return shares_order((*(Value *const *)a)->share, (*(Value *const *)b)->share);
}

Census *census_new(Answer *answer)
{
    Census *census = g_new(Census, 1);
    *census = (Census){.answer = answer,
                       .values = g_ptr_array_new_with_free_func((GDestroyNotify)value_free),
                       .failures = g_ptr_array_new_with_free_func((GDestroyNotify)value_free)};
    g_autoptr(GHashTable) by_bytes =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GPtrArray) readings = value_groups_sorted(answer->values, READING_TYPE);
    for (guint i = 0; i < readings->len; i++) {
        const ValueGroup *reading = readings->pdata[i];
        Holders holders = {.ranks = reading->ranks};
        const char *error;
        g_autoptr(GVariant) parts = NULL;
        g_variant_get(reading->value, "(ui&s&s@a" PART_TYPE ")", &holders.thread,
                      &holders.openmp_number, NULL, &error, &parts);
        add_holders(census, by_bytes, holders, error, parts);
    }
    g_autoptr(GPtrArray) errors = value_groups_sorted(answer->errors, "s");
    for (guint i = 0; i < errors->len; i++) {
        const ValueGroup *error = errors->pdata[i];
        add_holders(census, by_bytes, (Holders){.ranks = error->ranks},
                    g_variant_get_string(error->value, NULL), g_variant_new("a" PART_TYPE, NULL));
    }
    g_ptr_array_sort(census->values, compare_values);
    g_ptr_array_sort(census->failures, compare_values);
    return census;
}

void census_free(Census *census)
{
    if (!census)
        return;
    g_ptr_array_unref(census->values);
    g_ptr_array_unref(census->failures);
    g_clear_pointer(&census->crowd, crowd_free);
    answer_free(census->answer);
    g_free(census);
}

static Answer *ask(const Invocation *call, const CompareOptions *options, const char *condition,
                   const char *function, GError **error)
{
    gboolean is_alone = rank_set_count(call->ranks) == 1 && !options->is_compare;
    ReadFlags flags =
        (options->of_threads ? READ_THREADS : 0) | (is_alone ? 0 : READ_HIDE_ADDRESSES) |
        (options->is_compare ? READ_TO_COMPARE : 0) | (options->csv_path ? READ_UNABRIDGED : 0);
    GVariant *request = request_new(REQUEST_READ, READ_ARGUMENTS_TYPE, options->expression,
                                    condition, function, flags);
    return session_ask(call->session, call->ranks, request, error);
}

/* Takes the answer, which may be crowded, or NULL after an error. */
static Census *count(const Invocation *call, const CompareOptions *options, Answer *answer,
                     GError **error)
{
    if (!answer || value_groups_count(answer->crowded) == 0)
        return answer ? census_new(answer) : NULL;
    Crowd *crowd = crowd_fetch(call->session, answer, error);
    guint32 group_count =
        crowd ? crowd_pick_groups(crowd, call->session, options->precision, answer, error) : 0;
    g_autoptr(Census) census = census_new(answer);
    census->crowd = crowd;
    census->crowd_group_count = group_count;
    return group_count > 0 ? g_steal_pointer(&census) : NULL;
}

static void substitute(char **text, const char *name, const char *replacement)
{
    g_autofree char *pattern = g_strdup_printf("\\$%s\\b", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *old = *text;
    *text = g_regex_replace_literal(regex, old, -1, 0, replacement, 0, NULL);
}

/* With an infinite mean every comparison would be false, as if no rank stood out. */
static gboolean check_finite(const Census *census, const Statistics *statistics, GError **error)
{
    long double extreme = isinf(statistics->min) ? statistics->min : statistics->max;
    if (!isinf(extreme))
        return TRUE;
    g_autoptr(RankSet) ranks = census_ranks_with(census, extreme);
    g_autofree char *names = rank_set_format(ranks);
    return error_set(error,
                     "$mean and $stddev are not finite, since the value is %Lg on [%s]. Compare "
                     "the other ranks alone.",
                     extreme, names);
}

static char *fill_condition(const CompareOptions *options, const Census *unfiltered, GError **error)
{
    g_autofree char *condition = g_strdup(options->condition);
    if (g_regex_match_simple("\\$(mean|stddev)\\b", condition, G_REGEX_CASELESS, 0)) {
        g_autoptr(GArray) samples = census_samples(unfiltered, error);
        if (!samples)
            return NULL;
        Statistics statistics = statistics_compute(samples);
        if (!check_finite(unfiltered, &statistics, error))
            return NULL;
        g_autofree char *mean = number_literal(statistics.mean);
        g_autofree char *stddev = number_literal(statistics.stddev);
        substitute(&condition, "mean", mean);
        substitute(&condition, "stddev", stddev);
    }
    g_autofree char *value = g_strdup_printf("(%s)", options->expression);
    substitute(&condition, "value", value);
    return g_steal_pointer(&condition);
}

Census *census_take(const Invocation *call, const CompareOptions *options, GError **error)
{
    g_autoptr(Answer) answer = ask(call, options, "", "", error);
    if (!answer)
        return NULL;
    g_autofree char *function = options->is_compare && !options->is_unaligned
                                    ? alignment_choose(call, answer, error)
                                    : g_strdup("");
    if (!function)
        return NULL;
    Census *census = count(
        call, options,
        *function ? ask(call, options, "", function, error) : g_steal_pointer(&answer), error);
    if (!census || !options->condition)
        return census;
    g_autofree char *condition = fill_condition(options, census, error);
    census_free(census);
    return condition ? count(call, options, ask(call, options, condition, function, error), error)
                     : NULL;
}

static GArray *list_samples(const GPtrArray *values)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        if (!value_is_number(value))
            return NULL;
        Sample sample = {value_piece(value, 0)->number, value->share.count};
        g_array_append_val(samples, sample);
    }
    return g_steal_pointer(&samples);
}

GArray *census_samples(const Census *census, GError **error)
{
    GArray *samples = census->crowd ? crowd_samples(census->crowd) : list_samples(census->values);
    if (!samples)
        error_set(error, "Statistics and plots need one number from each rank. For an array, "
                         "compare its sum(), min(), max() or norm().");
    return samples;
}

GArray *census_points(const Census *census)
{
    if (census->crowd)
        return crowd_points(census->crowd);
    g_autoptr(GArray) seats = values_list_seats(census->values);
    GArray *points = g_array_sized_new(FALSE, FALSE, sizeof(Point), seats->len);
    for (guint i = 0; i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        Point point = {(double)value_piece(seat->value, 0)->number, seat->rank};
        g_array_append_val(points, point);
    }
    return points;
}

RankSet *census_ranks_with(const Census *census, long double number)
{
    if (census->crowd)
        return crowd_ranks_with(census->crowd, number);
    RankSet *ranks = rank_set_new();
    for (guint i = 0; i < census->values->len; i++) {
        const Value *value = census->values->pdata[i];
        if (value_piece(value, 0)->number == number)
            value_add_ranks(value, ranks);
    }
    return ranks;
}
