#include "frontend/trace/tracing.h"

#include "common/compare.h"
#include "frontend/result.h"
#include "frontend/session/state.h"
#include "frontend/trace/rec_writer.h"
#include "proto/event.h"

/* How long a hit waits for the same visit of other ranks, which may never come. */
#define PATIENCE_MS 1000

typedef struct {
    json_t *description;
    guint32 rank_count;
} Declared;

/* What the ranks have had so far at one visit to one tracepoint. */
typedef struct {
    guint32 tracepoint;
    guint64 number;
    ValueGroups *hits; /* HIT_TYPE */
    guint32 rank_count;
    gint64 due_us;
} Visit;

struct Tracing {
    Session *session;
    GHashTable *declared;  /* the tracepoint's number -> Declared */
    GQueue visits;         /* Visit, in the order in which the first rank made them */
    GHashTable *by_number; /* the same, as a set */
    guint timer;
    gboolean has_recorded;
};

static guint hash_visit(gconstpointer visit)
{
    return (guint)((const Visit *)visit)->number * 31 + ((const Visit *)visit)->tracepoint;
}

static gboolean are_same_visit(gconstpointer a, gconstpointer b)
{
    const Visit *first = a;
    const Visit *second = b;
    return first->number == second->number && first->tracepoint == second->tracepoint;
}

static void free_visit(gpointer visit)
{
    value_groups_free(((Visit *)visit)->hits);
    g_free(visit);
}

static void free_declared(gpointer declared)
{
    json_decref(((Declared *)declared)->description);
    g_free(declared);
}

Tracing *tracing_new(Session *session)
{
    Tracing *tracing = g_new(Tracing, 1);
    *tracing =
        (Tracing){session, g_hash_table_new_full(NULL, NULL, NULL, free_declared),
                  .by_number = g_hash_table_new_full(hash_visit, are_same_visit, free_visit, NULL)};
    return tracing;
}

void tracing_free(Tracing *tracing)
{
    g_clear_handle_id(&tracing->timer, g_source_remove);
    g_queue_clear(&tracing->visits);
    g_hash_table_unref(tracing->by_number);
    g_hash_table_unref(tracing->declared);
    g_free(tracing);
}

void tracing_declare(Tracing *tracing, json_t *tracepoint)
{
    const Session *session = tracing->session;
    g_autoptr(RankSet) ranks =
        rank_set_parse(result_text(tracepoint, "ranks"), session_size(session), NULL);
    Declared *declared = g_new(Declared, 1);
    *declared = (Declared){json_copy(tracepoint), ranks ? rank_set_count(ranks) : 0};
    g_hash_table_insert(tracing->declared, GINT_TO_POINTER(result_number(tracepoint, "number")),
                        declared);
    if (session->options->recording)
        rec_writer_declare(session->options->recording, tracepoint);
}

static json_t *describe_value(json_t *expression, GVariant *values, gsize index)
{
    gboolean is_error;
    const char *text;
    gboolean has_numbers;
    double figures[3];
    g_variant_get_child(values, index, "(b(&s&s)tm(ddd))", &is_error, &text, NULL, NULL,
                        &has_numbers, &figures[0], &figures[1], &figures[2]);
    json_t *value = json_pack("{sO}", "expression", expression);
    result_set_text(value, is_error ? "error" : "value", text);
    static const char *const names[] = {"min", "max", "mean"};
    for (gsize i = 0; has_numbers && i < G_N_ELEMENTS(names); i++)
        result_set_real(value, names[i], figures[i]);
    return value;
}

static json_t *describe_hit(const Visit *visit, json_t *tracepoint, const ValueGroup *hit)
{
    json_t *event = json_pack("{ss so si si sI}", "event", "tracepoint", "ranks",
                              result_ranks(hit->ranks), "count", rank_set_count(hit->ranks),
                              "tracepoint", visit->tracepoint, "visit", (json_int_t)visit->number);
    static const char *const places[] = {"location", "function", "file", "path", "line"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        json_object_set(event, places[i], json_object_get(tracepoint, places[i]));

    json_t *list = result_add_list(event, "values");
    json_t *expressions = json_object_get(tracepoint, "expressions");
    g_autoptr(GVariant) values = g_variant_get_child_value(hit->value, 2);
    for (gsize i = 0; i < MIN(json_array_size(expressions), g_variant_n_children(values)); i++)
        json_array_append_new(list, describe_value(json_array_get(expressions, i), values, i));
    return event;
}

/* NULL while a running rank's first hits are ahead of the tracepoint's declaration. */
static const Declared *find_declared(const Tracing *tracing, const Visit *visit)
{
    return g_hash_table_lookup(tracing->declared, GUINT_TO_POINTER(visit->tracepoint));
}

static void tell_of_visit(const Tracing *tracing, const Visit *visit, SessionListener listener,
                          gpointer data)
{
    const Declared *declared = find_declared(tracing, visit);
    g_autoptr(GPtrArray) hits = value_groups_sorted(visit->hits, HIT_TYPE);
    for (guint i = 0; declared && i < hits->len; i++) {
        json_auto_t *event = describe_hit(visit, declared->description, hits->pdata[i]);
        listener(event, data);
    }
}

void tracing_preview(const Tracing *tracing, SessionListener listener, gpointer data)
{
    for (const GList *link = tracing->visits.head; link; link = link->next)
        tell_of_visit(tracing, link->data, listener, data);
}

gboolean tracing_is_waiting(const Tracing *tracing)
{
    return tracing->visits.length > 0;
}

static void announce_until(Tracing *tracing, gint64 now_us)
{
    const Session *session = tracing->session;
    for (Visit *visit; (visit = g_queue_peek_head(&tracing->visits));) {
        const Declared *declared = find_declared(tracing, visit);
        if (visit->due_us > now_us && (!declared || visit->rank_count < declared->rank_count))
            return;
        tell_of_visit(tracing, visit, session->listener, session->listener_data);
        g_hash_table_remove(tracing->by_number, g_queue_pop_head(&tracing->visits));
    }
}

void tracing_flush(Tracing *tracing)
{
    announce_until(tracing, G_MAXINT64);
}

gboolean tracing_has_recorded(const Tracing *tracing)
{
    return tracing->has_recorded;
}

void tracing_renumber(Tracing *tracing, const guint32 *numbers, guint32 size)
{
    tracing_flush(tracing);
    RecWriter *recording = tracing->session->options->recording;
    g_autoptr(GList) all = recording ? g_hash_table_get_values(tracing->declared) : NULL;
    for (const GList *link = all; link; link = link->next) {
        json_t *tracepoint = ((Declared *)link->data)->description;
        g_autoptr(RankSet) ranks = rank_set_parse(result_text(tracepoint, "ranks"), size, NULL);
        if (!ranks)
            continue;
        rank_set_renumber(ranks, numbers, size);
        json_object_set_new(tracepoint, "ranks", result_ranks(ranks));
        rec_writer_declare(recording, tracepoint);
    }
}

static gboolean announce_overdue(gpointer data)
{
    Tracing *tracing = data;
    announce_until(tracing, g_get_monotonic_time());
    if (!g_queue_is_empty(&tracing->visits))
        return G_SOURCE_CONTINUE;
    tracing->timer = 0;
    return G_SOURCE_REMOVE;
}

static void take_hit(Tracing *tracing, GVariant *hit, const RankSet *ranks)
{
    Visit key = {.due_us = g_get_monotonic_time() + PATIENCE_MS * G_TIME_SPAN_MILLISECOND};
    g_variant_get(hit, HIT_TYPE, &key.tracepoint, &key.number, NULL);
    Visit *visit = g_hash_table_lookup(tracing->by_number, &key);
    if (!visit) {
        visit = g_new(Visit, 1);
        *visit = key;
        visit->hits = value_groups_new();
        g_hash_table_add(tracing->by_number, visit);
        g_queue_push_tail(&tracing->visits, visit);
    }
    value_groups_add_set(visit->hits, hit, ranks);
    visit->rank_count += rank_set_count(ranks);
    Breakpoint *breakpoint = breakpoint_list_find(tracing->session->breakpoints, key.tracepoint);
    if (breakpoint)
        breakpoint->hits += rank_set_count(ranks);
}

static gint compare_serials(gconstpointer a, gconstpointer b)
{
    guint64 first;
    guint64 second;
    g_variant_get_child((*(ValueGroup *const *)a)->value, 0, "t", &first);
    g_variant_get_child((*(ValueGroup *const *)b)->value, 0, "t", &second);
    return COMPARE(first, second);
}

/* A batch has lost the order in which each rank made its events. */
static GPtrArray *list_in_order(const Answer *events, const char *type)
{
    GPtrArray *groups = value_groups_sorted(events->values, type);
    g_ptr_array_sort(groups, compare_serials);
    return groups;
}

void tracing_receive(Tracing *tracing, const Answer *events)
{
    RecWriter *recording = tracing->session->options->recording;
    g_autoptr(GPtrArray) records = list_in_order(events, EVENT_RECORDS_TYPE);
    for (guint i = 0; recording && i < records->len; i++) {
        g_autoptr(GVariant) bytes =
            g_variant_get_child_value(((ValueGroup *)records->pdata[i])->value, 1);
        rec_writer_append(recording, g_variant_get_data(bytes), g_variant_get_size(bytes));
        tracing->has_recorded = TRUE;
    }

    g_autoptr(GPtrArray) hits = list_in_order(events, EVENT_HIT_TYPE);
    for (guint i = 0; i < hits->len; i++) {
        const ValueGroup *group = hits->pdata[i];
        g_autoptr(GVariant) hit = g_variant_get_child_value(group->value, 1);
        take_hit(tracing, hit, group->ranks);
    }
    announce_until(tracing, g_get_monotonic_time());
    if (!tracing->timer && !g_queue_is_empty(&tracing->visits))
        tracing->timer = g_timeout_add(PATIENCE_MS / 4, announce_overdue, tracing);
}

static void render_figure(json_t *value, const char *name, GString *text)
{
    json_t *figure = json_object_get(value, name);
    if (json_is_string(figure))
        g_string_append(text, json_string_value(figure));
    else
        g_string_append_printf(text, "%g", json_number_value(figure));
}

static void render_value(json_t *value, GString *text)
{
    const char *shown = result_text(value, "value");
    g_string_append_printf(text, "%s = %s", result_text(value, "expression"), shown);
    if (json_object_get(value, "error"))
        g_string_append_printf(text, "<%s>", result_text(value, "error"));
    if (!json_object_get(value, "min") || !strstr(shown, "..."))
        return;
    if (g_str_equal(result_text(value, "min"), "nan")) {
        g_string_append(text, " (has a NaN)");
        return;
    }
    g_string_append(text, " (from ");
    render_figure(value, "min", text);
    g_string_append(text, " to ");
    render_figure(value, "max", text);
    g_string_append_c(text, ')');
}

void tracing_render_hit(json_t *event, GString *text)
{
    if (*result_text(event, "file"))
        g_string_append_printf(text, "%s:%d", result_text(event, "file"),
                               result_number(event, "line"));
    else
        g_string_append(text, result_text(event, "location"));
    g_string_append_printf(text, ", visit %" JSON_INTEGER_FORMAT, result_integer(event, "visit"));
    json_t *values = json_object_get(event, "values");
    for (gsize i = 0; i < json_array_size(values); i++) {
        g_string_append(text, i == 0 ? ": " : ", ");
        render_value(json_array_get(values, i), text);
    }
    g_string_append_c(text, '\n');
}
