#include "common/compare.h"
#include "common/formats/result_fields.h"
#include "profile/summary/sections.h"

enum {
    COLUMN_LIMIT = 256,
    /* The call tree is cut down to about this many nodes, or this many numbers for a metric. */
    NODE_LIMIT = 10000,
    CELL_LIMIT = 400000,
};

typedef struct {
    const Profile *profile;
    guint columns, ranks_per_column;
    double *inclusive[METRIC_COUNT];
    double least_weight; /* lighter subtrees are charged to their parent */
    json_t *rows;
} Browser;

static void add_columns(json_t *report, Browser *browser)
{
    guint32 size = browser->profile->size;
    guint step = browser->ranks_per_column = MAX((size + COLUMN_LIMIT - 1) / COLUMN_LIMIT, 1);
    json_t *columns = result_add_list(report, "columns");
    for (guint32 first = 0; first < size; first += step, browser->columns++) {
        RankSet *ranks = rank_set_new();
        rank_set_add_range(ranks, first, MIN(first + step, size) - 1);
        json_array_append_new(columns, row_take_ranks(ranks));
    }
}

static void add_metrics(json_t *report, Browser *browser)
{
    json_t *rows = result_add_list(report, "metrics");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        browser->inclusive[metric] = call_tree_inclusive(browser->profile->tree, metric);
        MetricInfo info = profile_metric(browser->profile, metric);
        if (info.name)
            rows_add(rows, "{ss ss ss sf}", "name", info.name, "title", info.title, "unit",
                     info.unit, "total", browser->inclusive[metric][0]);
    }
}

/* The largest share that the subtree has of any metric. It never exceeds its parent's. */
static double weight_of(const Browser *browser, const CallNode *node)
{
    double weight = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const double *sums = browser->inclusive[metric];
        weight = sums[0] > 0 ? MAX(weight, sums[node->index] / sums[0]) : weight;
    }
    return weight;
}

static gint compare_weights(gconstpointer left, gconstpointer right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return COMPARE(b, a);
}

static double find_least_weight(const Browser *browser)
{
    const GPtrArray *nodes = browser->profile->tree->nodes;
    guint limit = MIN(NODE_LIMIT, CELL_LIMIT / MAX(browser->columns, 1));
    if (nodes->len <= limit)
        return 0;
    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < nodes->len; i++)
        g_array_append_vals(weights, &(double){weight_of(browser, nodes->pdata[i])}, 1);
    g_array_sort(weights, compare_weights);
    return g_array_index(weights, double, limit);
}

static gboolean is_shown(const Browser *browser, const CallNode *node)
{
    return weight_of(browser, node) > browser->least_weight;
}

/* Adds the node's own values, and those of what is not shown below it. */
static void gather(const Browser *browser, const CallNode *node, Metric metric, double *cells)
{
    SPREAD_FOREACH(portion, &node->values[metric])
        cells[portion->rank / browser->ranks_per_column] += portion->value;
    for (const CallNode *child = node->first_child; child; child = child->next_sibling) {
        if (browser->inclusive[metric][child->index] > 0 && !is_shown(browser, child))
            gather(browser, child, metric, cells);
    }
}

static json_t *values_of(const Browser *browser, const CallNode *node)
{
    json_t *by_metric = json_object();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        double cells[COLUMN_LIMIT] = {0};
        gather(browser, node, metric, cells);
        json_auto_t *numbers = json_array();
        gboolean has_any = FALSE;
        for (guint i = 0; browser->inclusive[metric][node->index] > 0 && i < browser->columns;
             i++) {
            json_array_append_new(numbers, cells[i] > 0 ? json_real(cells[i]) : json_integer(0));
            has_any |= cells[i] > 0;
        }
        if (has_any)
            json_object_set(by_metric, profile_metric(browser->profile, metric).name, numbers);
    }
    return by_metric;
}

static void add_subtree(Browser *browser, const CallNode *node, int parent)
{
    int index = (int)json_array_size(browser->rows);
    const Function *function = node->function;
    row_set_source(rows_add(browser->rows, "{si ss ss ss ss so}", "parent", parent, "name",
                            function->name, "label", function->label, "library",
                            file_base_name(function->library), "kind",
                            function_kind_shown(function), "values", values_of(browser, node)),
                   node->site);
    for (const CallNode *child = node->first_child; child; child = child->next_sibling) {
        if (is_shown(browser, child))
            add_subtree(browser, child, index);
    }
}

/* Time that passes twice through one call, in recursion, counts once. */
static gboolean repeats_call(const CallNode *node)
{
    for (const CallNode *above = node->parent; node->is_recursive && above->parent;
         above = above->parent) {
        if (above->function == node->function && source_line_equal(above->site, node->site))
            return TRUE;
    }
    return FALSE;
}

static void add_graph(json_t *report, const Browser *browser)
{
    const GPtrArray *nodes = browser->profile->tree->nodes;
    g_autoptr(Tallies) calls = tallies_new();
    json_t *rows = result_add_list(report, "graph");
    for (guint i = 1; i < nodes->len; i++) {
        const CallNode *node = nodes->pdata[i];
        double seconds = browser->inclusive[METRIC_TIME][i];
        if (node->depth < 2 || seconds == 0 || !is_shown(browser, node) || repeats_call(node))
            continue;
        /* Callers that have no source are told apart by their label. */
        const char *caller = node->parent->function->label;
        Tally *call = tallies_get(calls, node->function, (SourceLine){caller, node->site.line});
        if (call->spread.sum == 0)
            row_set_source(
                rows_add(rows, "{ss ss}", "caller", caller, "callee", node->function->label),
                node->site);
        spread_add(&call->spread, 0, seconds);
    }
    for (guint i = 0; i < calls->all->len; i++)
        json_object_set_new(json_array_get(rows, i), "seconds",
                            json_real(((Tally *)calls->all->pdata[i])->spread.sum));
    rows_sort(rows, "seconds");
}

void browser_add(json_t *report, const Profile *profile)
{
    Browser browser = {.profile = profile};
    add_columns(report, &browser);
    add_metrics(report, &browser);
    browser.least_weight = find_least_weight(&browser);
    browser.rows = result_add_list(report, "tree");
    add_subtree(&browser, profile->tree->nodes->pdata[0], -1);
    add_graph(report, &browser);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        g_free(browser.inclusive[metric]);
}
