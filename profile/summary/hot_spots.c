#include "common/formats/result_fields.h"
#include "profile/summary/sections.h"

typedef struct {
    double self_s, total_s, calls;
    double counters[PROFILE_COUNTERS];
    const Function *exact; /* its instrumented twin */
} FunctionSums;

/* Sleeping and file calls are part of the function that makes them. */
static const Function *function_charged(const CallNode *node)
{
    CodeKind kind = node->function->kind;
    gboolean is_callers = (kind == CODE_BLOCKED || kind == CODE_IO) && node->depth > 1;
    return is_callers ? function_charged(node->parent) : node->function;
}

static void set_counters(json_t *row, const Profile *profile, const double *counts)
{
    json_auto_t *counters = json_object();
    for (int i = 0; i < PROFILE_COUNTERS; i++) {
        if (profile->counters[i].is_available)
            result_set_integer(counters, profile->counters[i].name, row_count(counts[i]));
    }
    double cycles = result_real(counters, "cycles");
    double instructions = result_real(counters, "instructions");
    if (cycles > 0 && instructions > 0)
        json_object_set_new(row, "cpi", json_real(cycles / instructions));
    if (json_object_size(counters) > 0)
        json_object_set(row, "counters", counters);
}

static void sum_nodes(const CallTree *tree, FunctionSums *sums)
{
    g_autofree double *inclusive_s = call_tree_inclusive(tree, METRIC_TIME);
    for (guint i = 1; i < tree->nodes->len; i++) {
        const CallNode *node = tree->nodes->pdata[i];
        const Function *function = function_charged(node);
        FunctionSums *sum = &sums[function->index];
        sum->self_s += node->values[METRIC_TIME].sum;
        sum->calls += node->values[METRIC_CALLS].sum;
        if (function == node->function && !node->is_recursive)
            sum->total_s += inclusive_s[i];
        for (int counter = 0; counter < PROFILE_COUNTERS; counter++)
            sum->counters[counter] += node->values[METRIC_FIRST_COUNTER + counter].sum;
    }
}

/* An instrumented function is also sampled. It gets one row, with the exact times. */
static void use_exact_times(const CallTree *tree, FunctionSums *sums)
{
    for (guint i = 0; i < tree->functions->len; i++) {
        const Function *exact = tree->functions->pdata[i];
        if (exact->kind != CODE_INSTRUMENTED || exact->visits == 0)
            continue;
        Function wanted = *exact;
        wanted.kind = CODE_PLAIN;
        const Function *sampled = g_hash_table_lookup(tree->function_set, &wanted);
        FunctionSums *sum = &sums[(sampled ? sampled : exact)->index];
        sum->exact = exact;
        sum->self_s = exact->exact_self_s;
        sum->total_s = exact->exact_total_s;
        sum->calls = exact->visits;
    }
}

static void add_functions(json_t *report, const Profile *profile)
{
    const CallTree *tree = profile->tree;
    g_autofree FunctionSums *sums = g_new0(FunctionSums, tree->functions->len);
    sum_nodes(tree, sums);
    use_exact_times(tree, sums);

    json_t *rows = result_add_list(report, "functions");
    for (guint i = 0; i < tree->functions->len; i++) {
        const FunctionSums *sum = &sums[i];
        const Function *function = sum->exact ? sum->exact : tree->functions->pdata[i];
        if ((sum->total_s == 0 && sum->calls == 0) || function->kind == CODE_REGION)
            continue;
        json_t *row =
            rows_add(rows, "{ss ss sf sf ss sb}", "name", function->name, "label", function->label,
                     "self_s", sum->self_s, "total_s", sum->total_s, "library",
                     file_base_name(function->library), "exact", sum->calls > 0);
        row_set_source(row, function->source);
        if (sum->calls > 0)
            result_set_integer(row, "calls", row_count(sum->calls));
        set_counters(row, profile, sum->counters);
    }
    rows_sort(rows, "total_s");
    rows_sort(rows, "self_s");
}

static void add_lines(json_t *report, const CallTree *tree)
{
    g_autoptr(Tallies) lines = tallies_new();
    for (guint i = 0; i < tree->spots->len; i++) {
        const Spot *spot = tree->spots->pdata[i];
        if (spot->seconds > 0 && *spot->source.file)
            spread_add(&tallies_get(lines, spot->node->function, spot->source)->spread, 0,
                       spot->seconds);
    }
    json_t *rows = result_add_list(report, "lines");
    for (guint i = 0; i < lines->all->len; i++) {
        const Tally *line = lines->all->pdata[i];
        const Function *function = line->what;
        row_set_source(
            rows_add(rows, "{ss sf}", "function", function->name, "self_s", line->spread.sum),
            line->source);
    }
    rows_sort(rows, "self_s");
}

static void add_libraries(json_t *report, const CallTree *tree)
{
    g_autoptr(Tallies) libraries = tallies_new();
    for (guint i = 1; i < tree->nodes->len; i++) {
        const CallNode *node = tree->nodes->pdata[i];
        const Function *function = function_charged(node);
        const char *name = function->kind == CODE_MPI ? "MPI" : function->library;
        double seconds = node->values[METRIC_TIME].sum;
        if (seconds > 0)
            spread_add(&tallies_get(libraries, name, (SourceLine){0})->spread, 0, seconds);
    }
    json_t *rows = result_add_list(report, "libraries");
    for (guint i = 0; i < libraries->all->len; i++) {
        const Tally *library = libraries->all->pdata[i];
        const char *name = file_base_name(library->what);
        rows_add(rows, "{ss sf}", "name", *name ? name : "(unknown)", "self_s",
                 library->spread.sum);
    }
    rows_sort(rows, "self_s");
}

static void add_regions(json_t *report, const Profile *profile)
{
    json_t *rows = result_add_list(report, "regions");
    for (guint i = 0; i < profile->tree->functions->len; i++) {
        const Function *region = profile->tree->functions->pdata[i];
        if (region->kind != CODE_REGION || region->exact_total_s == 0)
            continue;
        json_t *row =
            rows_add(rows, "{ss sf sf sf}", "name", region->name, "seconds", region->exact_total_s,
                     "main_thread_s", region->exact_main_s, "barrier_s", region->barrier_s);
        row_set_source(row, region->source);
        set_counters(row, profile, region->counters);
    }
    rows_sort(rows, "seconds");
}

static json_t *segment_end(const Spot *spot)
{
    if (!spot)
        return json_string("start");
    g_autofree char *line = source_line_text(spot->source);
    return json_string(*line ? line : spot->node->function->name);
}

static void add_segments(json_t *report, const Profile *profile)
{
    json_t *rows = result_add_list(report, "segments");
    GHashTableIter iter;
    const Segment *segment;
    g_hash_table_iter_init(&iter, profile->segments);
    while (g_hash_table_iter_next(&iter, (gpointer *)&segment, NULL))
        rows_add(rows, "{so so sI sf sf sf si}", "from", segment_end(segment->from), "to",
                 segment_end(segment->to), "visits", (json_int_t)segment->visits, "seconds",
                 segment->seconds, "mean_s", segment->mean_s, "max_s", segment->max_s, "slowest",
                 segment->slowest);
    rows_sort(rows, "seconds");
}

void hot_spots_add(json_t *report, const Profile *profile)
{
    add_functions(report, profile);
    add_lines(report, profile->tree);
    add_libraries(report, profile->tree);
    add_regions(report, profile);
    add_segments(report, profile);
}
