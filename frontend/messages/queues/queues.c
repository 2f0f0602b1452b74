/* The `queues` command. */
#include "common/error.h"
#include "common/system/main_loop.h"
#include "common/system/safe_file.h"
#include "frontend/arguments.h"
#include "frontend/commands/commands.h"
#include "frontend/messages/fields.h"
#include "frontend/messages/folding.h"
#include "frontend/messages/queues/export.h"
#include "frontend/messages/queues/pending.h"
#include "frontend/messages/queues/repeats.h"
#include "frontend/messages/survey.h"
#include "msgq/analysis/unread.h"
#include "msgq/analysis/verdict.h"

/* More unexpected messages that are alike than this become one element with a larger "count". */
enum {
    LISTED_SINGLY = 100
};

#define MAX_MESSAGES 250000

typedef struct {
    char *comm, *dot, *csv;
    gboolean local;
} Options;

static void options_clear(Options *options)
{
    g_free(options->comm);
    g_free(options->dot);
    g_free(options->csv);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean parse_options(const char *args, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"comm", 0, 0, G_OPTION_ARG_FILENAME, &options->comm, NULL, NULL},
        {"dot", 0, 0, G_OPTION_ARG_FILENAME, &options->dot, NULL, NULL},
        {"csv", 0, 0, G_OPTION_ARG_FILENAME, &options->csv, NULL, NULL},
        {"local", 0, 0, G_OPTION_ARG_NONE, &options->local, NULL, NULL},
        {0},
    };
    g_auto(GStrv) operands = arguments_parse_options("queues", args, entries, error);
    arguments_expand_home(&options->dot);
    arguments_expand_home(&options->csv);
    return operands &&
           (!*operands || error_set(error, "queues takes only options. See help queues."));
}

typedef struct {
    const Survey *survey;
    const Options *options;
    const RankSet *ranks;
    const Waits *waits;
    json_t *messages;
} Listing;

static gboolean is_chosen(const Options *options, const RecordedContext *context)
{
    g_autofree char *name = options->comm ? context_format(context) : NULL;
    return !name || g_ascii_strcasecmp(name, options->comm) == 0;
}

/* Its number in whichever of the context's groups it is in. */
static gint64 local_rank(const Picture *picture, const RecordedContext *context, gint64 world)
{
    if (world < 0)
        return world;
    const RecordedRun *runs = &picture->runs[context->first_run];
    gint32 local = recorder_place(runs, context->local_runs, (gint32)world);
    return local >= 0
               ? local
               : recorder_place(runs + context->local_runs, context->remote_runs, (gint32)world);
}

/* `witness` is the rank whose picture has `context`. */
static json_t *new_message(const Listing *listing, const char *kind, gint64 from, gint64 to,
                           guint32 witness, const RecordedContext *context)
{
    json_t *message = json_pack("{ss}", "kind", kind);
    field_set_number(message, "from", from);
    field_set_number(message, "to", to);
    field_set_comm(message, context);
    field_set_number(message, "count", 1);
    if (listing->options->local) {
        const Picture *picture = listing->survey->pictures[witness];
        field_set_number(message, "local_from", local_rank(picture, context, from));
        field_set_number(message, "local_to", local_rank(picture, context, to));
        field_set_number(message, "comm_size", context->peers);
    }
    return message;
}

static void add_operation(const Listing *listing, guint32 rank, const RecordedOperation *op)
{
    const Survey *survey = listing->survey;
    const Picture *picture = survey->pictures[rank];
    const RecordedContext *context = &picture->contexts[op->context];
    gboolean sends = op->kind == OPERATION_SEND || op->kind == OPERATION_BUFFERED_SEND;
    Fate fate = matching_fate(survey->matching, rank, op);
    if ((!sends && op->kind != OPERATION_RECEIVE) || context->kind == CONTEXT_WINDOW ||
        fate == FATE_RECEIVED || !is_chosen(listing->options, context))
        return;

    gint64 peer = op->peer < 0 ? op->peer : (gint64)picture_peer(rank, op->peer, survey->size);
    json_t *message = new_message(listing, operation_name(op->kind), sends ? rank : peer,
                                  sends ? peer : rank, rank, context);
    field_set_number(message, "tag", op->tag);
    field_set_number(message, "bytes", (gint64)(op->bytes & G_MAXINT64));
    json_object_set_new(message, "call", json_string(recorder_call_names[op->call]));
    field_set_line(message, line_of_site(picture->lines, op->site));
    if (fate == FATE_MATCHED)
        result_set_flag(message, "matched", TRUE);
    const RankSet *cycle = listing->waits->cycle;
    if (op->waiter && fate == FATE_UNMATCHED && rank_set_contains(cycle, rank) &&
        (peer < 0 || rank_set_contains(cycle, (guint32)peer)))
        result_set_flag(message, "on_cycle", TRUE);
    json_array_append_new(listing->messages, message);
}

static void add_unread(const Listing *listing, const Unread *unread)
{
    const Messages *route = unread->messages;
    if (!is_chosen(listing->options, route->context))
        return;
    json_t *message =
        new_message(listing, "unexpected", route->from, route->to, route->from, route->context);
    field_set_number(message, "tag", route->tag);
    if (unread->is_known) {
        field_set_number(message, "bytes", (gint64)(unread->bytes & G_MAXINT64));
        field_set_line(message,
                       line_of_site(listing->survey->pictures[route->from]->lines, unread->site));
    }
    if (route->wildcard_takers > 0)
        result_set_flag(message, "matched", TRUE);
    if (unread->count > LISTED_SINGLY)
        field_set_number(message, "count", unread->count);
    for (guint32 i = unread->count > LISTED_SINGLY ? 1 : unread->count; i > 0; i--)
        json_array_append(listing->messages, message);
    json_decref(message);
}

static void add_rank(const Listing *listing, guint32 rank)
{
    const Picture *picture = listing->survey->pictures[rank];
    for (gsize i = 0; picture && i < picture->operation_count; i++)
        add_operation(listing, rank, &picture->operations[i]);
    g_autoptr(GArray) inbox = unread_list(listing->survey->matching, rank, FALSE);
    for (guint i = 0; i < inbox->len; i++)
        add_unread(listing, &g_array_index(inbox, Unread, i));
}

static gboolean check_comm(const Survey *survey, const Options *options, GError **error)
{
    for (guint i = 0; i < survey->distinct->len; i++) {
        const Picture *picture = survey->distinct->pdata[i];
        for (gsize j = 0; j < picture->context_count; j++) {
            if (is_chosen(options, &picture->contexts[j]))
                return TRUE;
        }
    }
    return !options->comm || g_ascii_strcasecmp(options->comm, "MPI_COMM_SELF") == 0 ||
           error_set(error, "No communicator is named %s. Plain queues shows the names.",
                     options->comm);
}

static gboolean export(const char *path, char *(*format)(json_t *), json_t *messages,
                       GError **error)
{
    g_autofree char *text = path ? format(messages) : NULL;
    return !path || safe_file_write(path, text, error);
}

/* It stops once there are too many. */
static void add_ranks(gpointer data)
{
    Listing *listing = data;
    g_autoptr(Waits) waits = verdict_stalled(listing->survey->matching, listing->survey->ended);
    listing->waits = waits;
    RANK_SET_FOREACH(rank, listing->ranks) {
        add_rank(listing, rank);
        if (json_array_size(listing->messages) > MAX_MESSAGES)
            break;
    }
    listing->waits = NULL;
}

static gboolean list_recorded(const Invocation *call, const Options *options, json_t *messages,
                              GError **error)
{
    g_autoptr(Survey) survey = survey_take(call->session, SURVEY_FULL, error);
    if (!survey || !check_comm(survey, options, error))
        return FALSE;
    main_loop_compute(add_ranks, &(Listing){survey, options, call->ranks, NULL, messages});
    if (json_array_size(messages) > MAX_MESSAGES) {
        json_array_clear(messages);
        return error_set(error,
                         "There are more than %d messages to list. Choose fewer ranks, as in "
                         "[0-999] queues, or use why.",
                         MAX_MESSAGES);
    }

    survey_describe(survey, call->result);
    g_autoptr(RankSet) steady = survey_ranks_with(survey, PICTURE_STEADY);
    g_autoptr(RankSet) moving = rank_set_new_all(survey->size);
    rank_set_subtract(moving, steady);
    rank_set_subtract(moving, survey->unrecorded);
    rank_set_subtract(moving, survey->ignored);
    notes_add(call->result, moving,
              "Making MPI calls meanwhile: interrupt gives an exact picture.");
    return TRUE;
}

static gboolean list_unrecorded(const Invocation *call, const Options *options, json_t *messages,
                                GError **error)
{
    g_autoptr(Sample) earlier = sample_take(call->session, error);
    g_autoptr(Sample) sample = earlier ? sample_take(call->session, error) : NULL;
    g_autoptr(Pending) pending =
        sample ? pending_read(call->session, sample, call->result, error) : NULL;
    if (!pending)
        return FALSE;
    if ((options->comm || options->local) &&
        g_str_equal(result_text(call->result, "source"), "stacks"))
        return error_set(error, "Only stacks are known of this job, and they show no "
                                "communicators. Plain queues says why.");
    RANK_SET_FOREACH(rank, call->ranks) {
        size_t index;
        json_t *message;
        json_array_foreach(json_array_get(pending->by_rank, rank), index, message) {
            if (!options->comm ||
                g_ascii_strcasecmp(result_text(message, "comm"), options->comm) == 0)
                json_array_append(messages, message);
        }
    }
    return TRUE;
}

static gboolean run_queues(const Invocation *call, GError **error)
{
    g_auto(Options) options = {0};
    if (!parse_options(call->args, &options, error))
        return FALSE;
    /* This round is also what the next is compared with. */
    g_autoptr(Survey) earlier = survey_take(call->session, SURVEY_BRIEF, error);
    if (!earlier)
        return FALSE;
    json_t *messages = result_add_list(call->result, "messages");
    result_set_flag(call->result, "local", options.local);
    return (earlier->distinct->len > 0 ? list_recorded(call, &options, messages, error)
                                       : list_unrecorded(call, &options, messages, error)) &&
           export(options.dot, queue_export_dot, messages, error) &&
           export(options.csv, queue_export_csv, messages, error);
}

static void fold_message(Folding *folding, json_t *message, gint64 count, json_t *result)
{
    const char *kind = result_text(message, "kind");
    gboolean sends = g_str_equal(kind, "send");
    gboolean local = result_flag(result, "local") && json_object_get(message, "comm_size");
    const char *ends[2][2] = {{"from", "to"}, {"local_from", "local_to"}};
    g_autofree char *before =
        g_strdup_printf("%s %s%s ", kind, operation_preposition(kind), local ? " local" : "");
    gint64 peer = field_number(message, ends[local][sends]);
    g_autoptr(GString) after = g_string_new(peer == RECORDER_NONE ? "an unknown rank" : "");
    field_append_envelope(after, message);
    if (json_object_get(message, "bytes"))
        g_string_append_printf(after, ", %" G_GINT64_FORMAT " bytes",
                               field_number(message, "bytes"));
    if (count > 1)
        g_string_append_printf(after, ", %" G_GINT64_FORMAT " times", count);
    if (json_object_get(message, "matched"))
        g_string_append(after, " (may be matched)");
    g_autofree char *where = field_format_line(message);
    gint64 self = field_number(message, ends[local][!sends]);
    /* Across an intercommunicator, the peer with a rank's own number is not "itself". */
    if (self == peer && field_number(message, "from") != field_number(message, "to"))
        self = RECORDER_NONE;
    folding_add(
        folding, (guint32)field_number(message, ends[0][!sends]),
        (FoldedLine){before, after->str, where, peer, self,
                     local ? field_number(message, "comm_size") : field_number(result, "size")});
}

static void render_queues(json_t *result, GString *text)
{
    json_t *messages = json_object_get(result, "messages");
    if (!messages)
        return;
    g_autoptr(Folding) folding = folding_new();
    g_autoptr(GArray) repeats = repeats_count(messages);
    for (guint i = 0; i < repeats->len; i++) {
        const Repeat *repeat = &g_array_index(repeats, Repeat, i);
        fold_message(folding, repeat->message, repeat->count, result);
    }
    folding_render(folding, "", text);
    if (json_array_size(messages) == 0)
        g_string_append(text, "No pending sends, receives or messages are seen. For waits in "
                              "collectives and probes, use why.\n");
    notes_render(result, text);
}

const Command command_queues = {
    .name = "queues",
    .usage = "[--comm NAME] [--local] [--dot FILE] [--csv FILE]",
    .summary = "Show unfinished sends, posted receives and unexpected messages",
    .details = "--comm chooses one communicator, by the name that is shown. --local numbers peers "
               "as their communicator does. --dot writes a Graphviz graph and --csv a table, both "
               "in world ranks.",
    .run = run_queues,
    .render = render_queues,
};
