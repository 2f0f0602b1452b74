#include "frontend/messages/queues/pending.h"

#include "frontend/messages/fields.h"
#include "frontend/result.h"
#include "frontend/session/state.h"
#include "msgq/analysis/wait_graph.h"
#include "msgq/library/pending.h"
#include "proto/request.h"

#include <stdlib.h>

static const char *const kind_names[PENDING_KIND_COUNT] = {"send", "receive", "unexpected"};

static gboolean is_kind(json_t *message, PendingKind kind)
{
    return g_str_equal(result_text(message, "kind"), kind_names[kind]);
}

gint64 pending_peer(json_t *message)
{
    return field_number(message, is_kind(message, PENDING_SEND) ? "to" : "from");
}

static json_t *add_message(json_t *messages, PendingKind kind, guint32 rank, gint32 peer)
{
    json_t *message = json_pack("{ss si}", "kind", kind_names[kind], "count", 1);
    field_set_number(message, kind == PENDING_SEND ? "from" : "to", rank);
    field_set_number(message, kind == PENDING_SEND ? "to" : "from", peer);
    json_array_append_new(messages, message);
    return message;
}

static void add_listed(json_t *messages, GVariant *operation, guint32 rank, const Session *session)
{
    guchar kind;
    gboolean is_matched;
    gint32 peer, tag, local_rank, local_peer, comm_size; /* as PENDING_OPERATION_TYPE has them */
    gint64 bytes;
    g_autofree char *comm = NULL;
    g_variant_get(operation, PENDING_OPERATION_TYPE, &kind, &is_matched, &peer, &tag, &bytes, &comm,
                  &local_rank, &local_peer, &comm_size);
    if (kind >= PENDING_KIND_COUNT)
        return;
    if (peer >= (gint64)session_size(session))
        peer = RECORDER_NONE;
    if (peer >= 0 && session->labels)
        peer = (gint32)session->labels->of_world[peer];
    json_t *message = add_message(messages, kind, rank, peer);
    field_set_number(message, "tag", tag);
    result_set_text(message, "comm", comm);
    field_set_number(message, "bytes", bytes);
    field_set_number(message, kind == PENDING_SEND ? "local_from" : "local_to", local_rank);
    field_set_number(message, kind == PENDING_SEND ? "local_to" : "local_from", local_peer);
    field_set_number(message, "comm_size", comm_size);
    if (is_matched)
        result_set_flag(message, "matched", TRUE);
}

/* Returns the ranks for which the library cannot list unexpected messages. */
static RankSet *add_library_answer(Pending *pending, const Answer *answer, const Session *session)
{
    RankSet *blind = rank_set_new();
    g_autoptr(GPtrArray) groups = value_groups_sorted(answer->values, PENDING_TYPE);
    for (guint i = 0; i < groups->len; i++) {
        const ValueGroup *group = groups->pdata[i];
        gboolean has_unexpected;
        g_autoptr(GVariant) operations = NULL;
        g_variant_get(group->value, "(b@*)", &has_unexpected, &operations);
        if (!has_unexpected)
            rank_set_unite(blind, group->ranks);
        for (gsize j = 0; j < g_variant_n_children(operations); j++) {
            g_autoptr(GVariant) operation = g_variant_get_child_value(operations, j);
            RANK_SET_FOREACH(rank, group->ranks)
                add_listed(json_array_get(pending->by_rank, rank), operation, rank, session);
        }
    }
    return blind;
}

static gboolean may_wait_for(CallKind call, json_t *message)
{
    if (call == CALL_COMPLETES)
        return !is_kind(message, PENDING_UNEXPECTED);
    return (call == CALL_SENDS && is_kind(message, PENDING_SEND)) ||
           (call == CALL_RECEIVES && is_kind(message, PENDING_RECEIVE));
}

/* A blocking send or receive is pending itself. So if it is the only one, its line is known. */
static void link_to_call(json_t *messages, const Sample *sample, guint32 rank, gboolean is_listed)
{
    CallKind call = sample_call_kind(sample, rank);
    gboolean has_own = call == CALL_SENDS || call == CALL_RECEIVES;
    if (has_own && !is_listed)
        add_message(messages, call == CALL_SENDS ? PENDING_SEND : PENDING_RECEIVE, rank,
                    RECORDER_NONE);
    g_autoptr(GPtrArray) awaited = g_ptr_array_new();
    size_t index;
    json_t *message;
    json_array_foreach(messages, index, message) {
        if (!may_wait_for(call, message))
            continue;
        result_set_flag(message, "awaited", TRUE);
        g_ptr_array_add(awaited, message);
    }
    if (has_own && awaited->len == 1)
        json_object_update(awaited->pdata[0], sample->calls[rank]);
}

/* The rank that must act for it to complete, or a negative number. */
static gint64 awaited_rank(json_t *message)
{
    return json_object_get(message, "awaited") && !json_object_get(message, "matched")
               ? pending_peer(message)
               : RECORDER_NONE;
}

/* `need` is how many of the operations that the rank's call may wait for must complete. */
static void link_waiter(WaitGraph *graph, guint32 rank, json_t *messages, WaitNeed need)
{
    WaitNode call = wait_graph_add(graph, need);
    gboolean has_peer = FALSE;
    gboolean one_may_complete = FALSE;
    size_t index;
    json_t *message;
    json_array_foreach(messages, index, message) {
        gint64 peer = awaited_rank(message);
        if (peer >= 0)
            wait_graph_link(graph, call, (WaitNode)peer);
        has_peer |= peer >= 0;
        one_may_complete |= peer < 0 && result_flag(message, "awaited");
    }
    if (has_peer && (need == NEEDS_ALL || !one_may_complete))
        wait_graph_link(graph, rank, call);
}

/* The library does not say which operations a call waits for, and programs post receives long
 * before they need them. So while some rank is not stuck in MPI, only MPI_Waitall is taken to need
 * them all. */
static WaitNeed guess_need(const Sample *sample, guint32 rank, gboolean all_are_still)
{
    return all_are_still || g_str_equal(result_text(sample->calls[rank], "call"), "MPI_Waitall")
               ? NEEDS_ALL
               : NEEDS_ANY;
}

static void find_cycle(Pending *pending, const Sample *sample)
{
    g_autoptr(WaitGraph) graph = wait_graph_new(0);
    for (guint32 rank = 0; rank < sample->size; rank++)
        wait_graph_add(graph, NEEDS_ALL);
    gboolean all_are_still = rank_set_count(sample->still) == sample->size;
    RANK_SET_FOREACH(rank, sample->still)
        link_waiter(graph, rank, json_array_get(pending->by_rank, rank),
                    guess_need(sample, rank, all_are_still));
    wait_graph_solve(graph, sample->size, FALSE);
    size_t index;
    json_t *message;
    RANK_SET_FOREACH(rank, sample->still) {
        if (wait_graph_knot_size(graph, rank) == 0)
            continue;
        rank_set_add(pending->cycle, rank);
        json_array_foreach(json_array_get(pending->by_rank, rank), index, message) {
            gint64 peer = awaited_rank(message);
            if (peer >= 0 && wait_graph_knot_size(graph, (WaitNode)peer) > 0)
                result_set_flag(message, "on_cycle", TRUE);
        }
    }
}

static void describe_source(const Sample *sample, const Answer *answer, const RankSet *listed,
                            json_t *result)
{
    result_set_text(result, "source", rank_set_is_empty(listed) ? "stacks" : "debug-library");
    result_set_integer(result, "size", sample->size);
    result_set_flag(result, "partial", TRUE);
    result_add_list(result, "notes");
    notes_add(result, listed,
              "Source: stacks, and the MPI's debug library, which does not show what probes and "
              "collectives wait for.");
    g_autoptr(GPtrArray) failures = value_groups_sorted(answer->errors, "s");
    for (guint i = 0; i < failures->len; i++) {
        const ValueGroup *group = failures->pdata[i];
        g_autoptr(RankSet) ranks = rank_set_intersection(group->ranks, sample->seen);
        g_autofree char *text = g_strdup_printf(
            "Source: stacks, which show no peers, tags or requests. No message-queue debug "
            "library: %s.",
            g_variant_get_string(group->value, NULL));
        notes_add(result, ranks, text);
    }
}

Pending *pending_read(Session *session, const Sample *sample, json_t *result, GError **error)
{
    /* Agents have other working folders. */
    const char *chosen = session->options->queue_library;
    g_autofree char *library = chosen ? realpath(chosen, NULL) : NULL;
    g_autoptr(Answer) answer =
        session->options->cores
            ? answer_new()
            : session_ask(session, sample->seen,
                          request_new(REQUEST_PENDING, "(^ay)", library ? library : ""), error);
    if (!answer)
        return NULL;

    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){json_array(), rank_set_new()};
    for (guint32 rank = 0; rank < sample->size; rank++)
        json_array_append_new(pending->by_rank, json_array());
    g_autoptr(RankSet) listed = value_groups_ranks(answer->values);
    g_autoptr(RankSet) blind = add_library_answer(pending, answer, session);
    /* One that has moved may have left its call since the sample. */
    RANK_SET_FOREACH(rank, sample->still)
        link_to_call(json_array_get(pending->by_rank, rank), sample, rank,
                     rank_set_contains(listed, rank));
    find_cycle(pending, sample);

    g_autoptr(RankSet) unseen = rank_set_new_all(sample->size);
    rank_set_subtract(unseen, sample->seen);
    rank_set_subtract(unseen, session_ranks_in(session, RANK_EXITED));
    describe_source(sample, answer, listed, result);
    if (session->options->cores)
        notes_add(result, sample->seen,
                  "Source: stacks, which show no peers, tags or requests. Only the cores of a job "
                  "that rankdbg started have those.");
    notes_add(result, blind, "The library does not show unexpected messages.");
    /* MPICH's library, which has unexpected messages, also lists a collective's inner ones. */
    g_autoptr(RankSet) meeting = sample_ranks_in(sample, CALL_OTHER);
    rank_set_intersect(meeting, listed);
    rank_set_subtract(meeting, blind);
    notes_add(result, meeting, "In a collective, whose own messages may be listed too.");
    notes_add(result, unseen, "Not under the debugger: nothing is known of their calls.");
    return pending;
}

void pending_free(Pending *pending)
{
    json_decref(pending->by_rank);
    rank_set_free(pending->cycle);
    g_free(pending);
}
