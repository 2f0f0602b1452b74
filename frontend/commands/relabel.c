/* The `relabel` command. */
#include "frontend/commands/relabel.h"

#include "common/compare.h"
#include "common/error.h"
#include "frontend/assert/assert.h"
#include "frontend/commands/breakpoints.h"
#include "frontend/commands/commands.h"
#include "frontend/result.h"
#include "frontend/session/news.h"
#include "frontend/session/state.h"
#include "frontend/trace/tracing.h"
#include "frontend/values/values.h"
#include "proto/crowd.h"

#define REFUSAL "The ranks keep their numbers: relabel needs a different integer from each, but "

typedef struct {
    gint64 value;
    guint32 rank;
} Key;

static gint compare_keys(gconstpointer a, gconstpointer b)
{
    gint64 x = ((const Key *)a)->value;
    gint64 y = ((const Key *)b)->value;
    return COMPARE(x, y);
}

static gboolean read_key(json_t *group, Key *key, GError **error)
{
    const char *ranks = result_text(group, "ranks");
    const char *value = result_text(group, "value");
    if (!g_ascii_string_to_signed(value, 10, G_MININT64, G_MAXINT64, &key->value, NULL))
        return error_set(error, REFUSAL "[%s] has %.40s.", ranks, value);
    if (result_number(group, "count") > 1)
        return error_set(error, REFUSAL "[%s] all have %s.", ranks, value);
    key->rank = (guint32)g_ascii_strtoull(ranks, NULL, 10);
    return TRUE;
}

static gboolean add_keys(const Invocation *call, const RankSet *ranks, GArray *keys, GError **error)
{
    json_auto_t *values = json_object();
    Invocation part = *call;
    part.ranks = ranks;
    part.result = values;
    if (!values_list(&part, call->args, error))
        return FALSE;

    g_autoptr(RankSet) silent = rank_set_copy(ranks);
    json_t *groups = json_object_get(values, "groups");
    for (gsize i = 0; i < json_array_size(groups); i++) {
        Key key = {0};
        if (!read_key(json_array_get(groups, i), &key, error))
            return FALSE;
        g_array_append_val(keys, key);
        rank_set_remove(silent, key.rank);
    }
    g_autofree char *names = rank_set_format(silent);
    json_t *failure = json_array_get(json_object_get(values, "errors"), 0);
    return rank_set_is_empty(silent) || error_set(error, REFUSAL "[%s] gave none. %s", names,
                                                  failure ? result_text(failure, "message")
                                                          : "They are not under the debugger.");
}

/* A Key for each rank of the job, by value. */
static GArray *read_keys(const Invocation *call, GError **error)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Key));
    g_autoptr(RankSet) left = rank_set_new_all(session_size(call->session));
    while (!rank_set_is_empty(left)) {
        /* Of more values than this, only a few would be listed. */
        g_autoptr(RankSet) ranks = rank_set_take_lowest(left, CROWD_LIMIT);
        if (!add_keys(call, ranks, keys, error))
            return NULL;
    }
    g_array_sort(keys, compare_keys);
    for (guint i = 1; i < keys->len; i++) {
        const Key *key = &g_array_index(keys, Key, i);
        if (key[-1].value == key->value) {
            error_set(error, REFUSAL "[%u,%u] both have %" G_GINT64_FORMAT ".", key[-1].rank,
                      key->rank, key->value);
            return NULL;
        }
    }
    return g_steal_pointer(&keys);
}

/* Rank r becomes numbers[r] in all that the session keeps. */
static void renumber_session(Session *session, const guint32 *numbers, guint32 size)
{
    news_flush(session);
    tracing_renumber(session->tracing, numbers, size);
    assertions_renumber(session, numbers, size);
    roster_renumber(session->roster, numbers);
    value_groups_renumber(session->heap_findings, numbers, size);
    output_log_renumber(session->workspace->output, numbers, size);
    for (guint i = 0; i < session->groups->list->len; i++)
        rank_set_renumber(((Group *)session->groups->list->pdata[i])->ranks, numbers, size);
    for (guint i = 0; i < session->breakpoints->items->len; i++) {
        Breakpoint *breakpoint = session->breakpoints->items->pdata[i];
        rank_set_renumber(breakpoint->ranks, numbers, size);
        rank_set_renumber(breakpoint->disabled, numbers, size);
    }
    rank_set_renumber(session->focus, numbers, size);
    gboolean is_group = g_hash_table_contains(session->groups->by_name, session->focus_name);
    session_set_focus(session, session->focus, is_group ? session->focus_name : NULL);
}

void relabel_undo(Session *session)
{
    if (session->labels)
        renumber_session(session, session->labels->world_of, session->labels->size);
    g_clear_pointer(&session->labels, labels_free);
}

static void relabel(Session *session, const guint32 *numbers, guint32 size)
{
    renumber_session(session, numbers, size);
    Labels *labels = labels_new(session->labels, numbers, size);
    labels_free(session->labels);
    session->labels = labels;

    g_autoptr(RankSet) all = rank_set_new_all(size);
    GVariant *table =
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, labels->of_world, size, sizeof(guint32));
    session_tell(session, all, request_new(REQUEST_RELABEL, "(@au)", table));
    breakpoints_rebind(session, "$rank");
}

static gboolean run_relabel(const Invocation *call, GError **error)
{
    if (!*call->args)
        return command_misused(call, error);
    if (!command_check_whole_job(call, error))
        return FALSE;
    g_autoptr(GArray) keys = read_keys(call, error);
    if (!keys)
        return FALSE;
    if (tracing_has_recorded(call->session->tracing))
        return error_set(error,
                         "The ranks keep their numbers, since the recording has values under "
                         "them. Relabel before the first tracepoint is hit.");

    g_autofree guint32 *numbers = g_new(guint32, keys->len);
    guint32 changed = 0;
    gboolean by_order = FALSE;
    for (guint32 label = 0; label < keys->len; label++) {
        const Key *key = &g_array_index(keys, Key, label);
        numbers[key->rank] = label;
        changed += key->rank != label;
        by_order |= key->value != label;
    }
    relabel(call->session, numbers, keys->len);
    result_set_integer(call->result, "changed", changed);
    result_set_integer(call->result, "size", keys->len);
    result_set_flag(call->result, "by_order", by_order);
    return TRUE;
}

static void render_relabel(json_t *result, GString *text)
{
    int size = result_number(result, "size");
    g_string_append_printf(text, "%d of %d ranks have new numbers.\n",
                           result_number(result, "changed"), size);
    if (result_flag(result, "by_order"))
        g_string_append_printf(
            text, "Ranks run from 0 to %d, so they are numbered in the order of their values.\n",
            size - 1);
}

const Command command_relabel = {
    .name = "relabel",
    .usage = "EXPRESSION",
    .summary = "Renumber the ranks by an integer that is different on each",
    .details = "The rank with the lowest value becomes 0, the next 1, and so on. Groups, the focus "
               "and breakpoints keep their processes; $rank is the new number. restart undoes it.",
    .completes = COMPLETE_EXPRESSION,
    .run = run_relabel,
    .render = render_relabel,
};
