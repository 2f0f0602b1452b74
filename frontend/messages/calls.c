/* The `calls` command. */
#include "common/error.h"
#include "frontend/commands/commands.h"
#include "frontend/messages/fields.h"
#include "frontend/messages/folding.h"
#include "frontend/result.h"
#include "msgq/reader.h"
#include "proto/request.h"

#include <stdlib.h>

enum {
    SHOWN_BY_DEFAULT = 10,
    COMPARED = 256, /* how far back the first difference is looked for; also the most shown */
    GROUPS_RENDERED = 8,
};

/* One ValueGroup of the answer. */
typedef struct {
    const RankSet *ranks;
    guint64 total;
    json_t *calls; /* the latest, oldest first; each has its "number", from 1 */
} History;

static void clear_history(gpointer history)
{
    json_decref(((History *)history)->calls);
}

static json_t *read_call(GVariant *entry, GVariant *lines, guint64 number)
{
    guint16 name;
    guint16 site;
    guint32 kind;
    gint32 peer;
    gint32 tag;
    const char *comm;
    g_variant_get(entry, "(qquii&s)", &name, &site, &kind, &peer, &tag, &comm);
    json_t *call = json_pack("{sIss}", "number", (json_int_t)number, "call",
                             recorder_call_names[name < recorder_call_count ? name : 0]);
    field_set_line(call, line_of_site(lines, site));
    if (kind == OPERATION_FREE)
        return call;
    json_object_set_new(call, "operation", json_string(operation_name(kind)));
    field_set_number(call, kind == OPERATION_COLLECTIVE ? "root" : "peer_offset", peer);
    field_set_number(call, "tag", tag);
    json_object_set_new(call, "comm", json_string(comm));
    return call;
}

static History read_history(const ValueGroup *group)
{
    History history = {.ranks = group->ranks, .calls = json_array()};
    g_autoptr(GVariant) entries = NULL;
    g_autoptr(GVariant) lines = NULL;
    g_variant_get(group->value, "((t@*)@*)", &history.total, &entries, &lines);
    gsize count = MIN(g_variant_n_children(entries), history.total);
    for (gsize i = 0; i < count; i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
        json_array_append_new(history.calls,
                              read_call(entry, lines, history.total - count + i + 1));
    }
    return history;
}

static guint64 first_number(const History *history)
{
    return history->total - json_array_size(history->calls) + 1;
}

/* Peers and tags are meant to differ between ranks, and so are the roots of different
 * communicators. So only the call, its line and a root in MPI_COMM_WORLD count. */
static json_t *find_difference(const GArray *histories, guint64 number)
{
    g_autoptr(ValueGroups) ways = value_groups_new();
    for (guint i = 0; i < histories->len; i++) {
        const History *history = &g_array_index(histories, History, i);
        json_t *call = json_array_get(history->calls, number - first_number(history));
        gboolean in_world = g_str_equal(result_text(call, "comm"), "MPI_COMM_WORLD");
        GVariant *way =
            g_variant_new("(sssux)", result_text(call, "call"), result_text(call, "function"),
                          result_text(call, "file"), (guint32)MAX(field_number(call, "line"), 0),
                          in_world ? field_number(call, "root") : RECORDER_NONE);
        value_groups_add_set(ways, way, history->ranks);
    }
    if (value_groups_count(ways) < 2)
        return NULL;

    json_t *groups = json_array();
    g_autoptr(GPtrArray) sorted = value_groups_sorted(ways, "(sssux)");
    for (guint i = 0; i < sorted->len; i++) {
        const ValueGroup *way = sorted->pdata[i];
        const char *name;
        SourceLine line;
        gint64 root;
        g_variant_get(way->value, "(&s&s&sux)", &name, &line.function, &line.file, &line.line,
                      &root);
        json_t *group = *name ? json_pack("{ss}", "call", name) : json_object();
        result_set_ranks(group, "ranks", way->ranks);
        field_set_line(group, line);
        field_set_number(group, "root", root);
        json_array_append_new(groups, group);
    }
    return json_pack("{sIso}", "number", (json_int_t)number, "groups", groups);
}

static void compare_histories(const GArray *histories, json_t *result)
{
    guint64 from = 1;
    guint64 to = G_MAXUINT64;
    for (guint i = 0; i < histories->len; i++) {
        from = MAX(from, first_number(&g_array_index(histories, History, i)));
        to = MIN(to, g_array_index(histories, History, i).total + 1);
    }
    if (from > to)
        return;
    result_set_count(result, "compared_from", from);
    json_t *difference = NULL;
    for (guint64 number = from; number <= to && !difference; number++)
        difference = find_difference(histories, number);
    if (difference)
        json_object_set_new(result, "first_difference", difference);
}

/* Histories that differ only in what is not shown become one. */
static json_t *list_histories(const GArray *histories, gsize shown)
{
    g_autoptr(ValueGroups) tails = value_groups_new();
    for (guint i = 0; i < histories->len; i++) {
        const History *history = &g_array_index(histories, History, i);
        json_t *tail = json_pack("{sIs[]}", "total", (json_int_t)history->total, "calls");
        gsize count = json_array_size(history->calls);
        for (gsize j = count - MIN(count, shown); j < count; j++)
            json_array_append(json_object_get(tail, "calls"), json_array_get(history->calls, j));
        char *text = json_dumps(tail, JSON_COMPACT);
        value_groups_add_set(tails, g_variant_new_string(text), history->ranks);
        free(text);
        json_decref(tail);
    }
    json_t *groups = json_array();
    g_autoptr(GPtrArray) sorted = value_groups_sorted(tails, "s");
    for (guint i = 0; i < sorted->len; i++) {
        const ValueGroup *tail = sorted->pdata[i];
        json_t *group = json_loads(g_variant_get_string(tail->value, NULL), 0, NULL);
        result_set_ranks(group, "ranks", tail->ranks);
        json_array_append_new(groups, group);
    }
    return groups;
}

static gboolean require_recorder(const Answer *answer, GError **error)
{
    if (value_groups_count(answer->values) > 0)
        return TRUE;
    const char *cause = answer_commonest_error(answer, "no rank answered");
    return error_set(error,
                     "Cannot tell which calls were made: %s. The recorder runs from "
                     "MPI_Init on, in jobs that rankdbg starts without --no-recorder. "
                     "bt shows which MPI call each rank is in.",
                     cause);
}

static gboolean run_calls(const Invocation *call, GError **error)
{
    guint64 shown = SHOWN_BY_DEFAULT;
    if (*call->args && !command_read_count(call, COMPARED, &shown, error))
        return FALSE;
    g_autoptr(Answer) answer =
        session_ask(call->session, call->ranks, request_new(REQUEST_CALLS, "(u)", COMPARED), error);
    if (!answer || !require_recorder(answer, error))
        return FALSE;

    g_autoptr(GPtrArray) groups =
        value_groups_sorted(answer->values, "(" CALL_LOG_TYPE LINES_TYPE ")");
    g_autoptr(GArray) histories = g_array_new(FALSE, FALSE, sizeof(History));
    g_array_set_clear_func(histories, clear_history);
    g_autoptr(RankSet) unrecorded = rank_set_copy(call->ranks);
    for (guint i = 0; i < groups->len; i++) {
        History history = read_history(groups->pdata[i]);
        g_array_append_val(histories, history);
        rank_set_subtract(unrecorded, history.ranks);
    }
    result_set_integer(call->result, "size", session_size(call->session));
    json_object_set_new(call->result, "groups", list_histories(histories, shown));
    if (histories->len > 0)
        compare_histories(histories, call->result);
    result_add_list(call->result, "notes");
    notes_add(call->result, unrecorded, "No recording: nothing is known of their calls.");
    return TRUE;
}

static void render_call(json_t *call, const RankSet *ranks, guint32 size, GString *text)
{
    g_autoptr(GString) what = g_string_new(result_text(call, "call"));
    gint64 offset = field_number(call, "peer_offset");
    if (offset != RECORDER_NONE)
        g_string_append_printf(what, " %s ", operation_preposition(result_text(call, "operation")));
    if (offset == RECORDER_ANY) {
        g_string_append(what, "any rank");
    } else if (offset >= 0 && rank_set_count(ranks) == 1) {
        g_string_append_printf(what, "%u",
                               picture_peer(rank_set_next(ranks, 0), (gint32)offset, size));
    } else if (offset >= 0) {
        g_autofree char *peer = folding_format_offset(offset, size);
        g_string_append(what, peer);
    }
    field_append_envelope(what, call);
    g_autofree char *where = field_format_line(call);
    g_string_append_printf(text, "%6" G_GINT64_FORMAT "  %-50s  %s\n", field_number(call, "number"),
                           what->str, where);
}

static void render_difference(json_t *result, GString *text)
{
    gint64 from = field_number(result, "compared_from");
    json_t *difference = json_object_get(result, "first_difference");
    if (from < 0) {
        g_string_append(text, "The ranks' counts of calls are too far apart to compare them.\n");
        return;
    }
    if (from > 1)
        g_string_append_printf(
            text, "Calls before number %" G_GINT64_FORMAT " were not compared.\n", from);
    if (!difference) {
        g_string_append(text, "The ranks have made the same calls from the same lines.\n");
        return;
    }
    g_string_append_printf(text, "The ranks first differ at call %" G_GINT64_FORMAT ":\n",
                           field_number(difference, "number"));
    size_t index;
    json_t *group;
    json_array_foreach(json_object_get(difference, "groups"), index, group) {
        g_autofree char *where = field_format_line(group);
        g_string_append_printf(text, "  [%s] ", result_text(group, "ranks"));
        g_string_append(text, result_text(group, "call"));
        field_append_envelope(text, group);
        if (*result_text(group, "call"))
            g_string_append_printf(text, " at %s\n", where);
        else
            g_string_append(text, "no such call yet\n");
    }
}

static void render_calls(json_t *result, GString *text)
{
    json_t *groups = json_object_get(result, "groups");
    if (!groups)
        return;
    guint32 size = (guint32)field_number(result, "size");
    for (size_t i = 0; i < MIN(json_array_size(groups), GROUPS_RENDERED); i++) {
        json_t *group = json_array_get(groups, i);
        g_autoptr(RankSet) ranks = result_read_ranks(group, "ranks");
        g_string_append_printf(text, "[%s] MPI calls so far: %" G_GINT64_FORMAT "\n",
                               result_text(group, "ranks"), field_number(group, "total"));
        size_t index;
        json_t *call;
        json_array_foreach(json_object_get(group, "calls"), index, call)
            render_call(call, ranks, size, text);
    }
    if (json_array_size(groups) > GROUPS_RENDERED)
        g_string_append(text, "For the other ranks, use [SET] calls.\n");
    g_autoptr(RankSet) first = result_read_ranks(json_array_get(groups, 0), "ranks");
    if (json_array_size(groups) > 1 || rank_set_count(first) > 1)
        render_difference(result, text);
    notes_render(result, text);
}

const Command command_calls = {
    .name = "calls",
    .usage = "[COUNT]",
    .summary = "Show each rank's latest MPI calls, and where the ranks first differ",
    .details = "Only calls that communicate or synchronise are counted, and no test or probe that "
               "found nothing.",
    .run = run_calls,
    .render = render_calls,
};
