/* The `assert` command. */
#include "frontend/assert/assert.h"

#include "common/error.h"
#include "frontend/assert/difference.h"
#include "frontend/assert/referee.h"
#include "frontend/commands/commands.h"
#include "frontend/commands/location.h"
#include "frontend/result.h"
#include "frontend/session/motion.h"
#include "frontend/session/state.h"
#include "proto/event.h"

/* Each takes rounds of its own, and every rank may have another value. */
#define MAX_LOCATED 8

static const char *const claim_names[] = {[CLAIM_SAME] = "same", [CLAIM_FINITE] = "finite"};

static gboolean claims_same(json_t *result)
{
    return g_str_equal(result_text(result, "claim"), claim_names[CLAIM_SAME]);
}

/* Sets the breakpoint, and "claim", "expression" and the site's frame in the result. */
static gboolean place(const Invocation *call, const Referee *referee, GError **error)
{
    /* The last `at` counts: the expression may have one of its own. */
    g_auto(GStrv) parts = g_regex_split_simple("^(same|finite)\\s+(.*\\S)\\s+at\\s+(.+)$",
                                               call->args, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) < 4)
        return command_misused(call, error);
    Claim claim = g_ascii_strcasecmp(parts[1], "same") == 0 ? CLAIM_SAME : CLAIM_FINITE;
    if (claim == CLAIM_SAME && rank_set_count(call->ranks) < 2)
        return error_set(error, "assert same compares ranks, so it needs two or more. Widen the "
                                "focus, or write [all] before it.");
    /* gdb would plant an address in its other ranks too, where it may be in mid-instruction. */
    if (*parts[3] == '*')
        return error_set(error, "assert takes a function or a line, not an address.");
    g_autofree char *location = location_complete(call, parts[3], error);
    if (!location)
        return FALSE;
    g_autoptr(Answer) answer = command_ask(
        call,
        request_new(REQUEST_ASSERT, "(uyss)", referee_number(referee), claim, parts[2], location),
        error);
    if (!answer)
        return FALSE;

    result_set_text(call->result, "claim", claim_names[claim]);
    result_set_text(call->result, "expression", parts[2]);
    result_set_text(call->result, "location", location);
    g_autoptr(GPtrArray) sites = value_groups_sorted(answer->values, SITE_TYPE);
    if (sites->len > 0) {
        g_autoptr(GVariant) frame =
            g_variant_get_child_value(((ValueGroup *)sites->pdata[0])->value, 0);
        result_set_frame(call->result, frame);
    }
    return TRUE;
}

/* Lists what the ranks had at the faulty visit, and adds the odd ones to `odd`. */
static gboolean add_observations(const Invocation *call, const Referee *referee, RankSet *odd,
                                 GError **error)
{
    const Ledger *ledger = referee_ledger(referee);
    json_t *groups = result_add_list(call->result, "groups");
    gboolean is_same = claims_same(call->result);
    g_autoptr(GPtrArray) observations =
        value_groups_sorted(ledger_fault_observations(ledger), EVENT_VISIT_TYPE);
    for (guint i = 0; i < observations->len; i++) {
        const ValueGroup *observation = observations->pdata[i];
        guchar outcome;
        const char *text;
        const char *index;
        g_variant_get(observation->value, "(ut(y&s&st))", NULL, NULL, &outcome, &text, &index,
                      NULL);
        if (outcome == OBSERVATION_FAILED) {
            g_autofree char *ranks = rank_set_format(observation->ranks);
            return error_set(error, "[%s] cannot read %s at visit %" G_GUINT64_FORMAT ": %s", ranks,
                             result_text(call->result, "expression"), ledger->fault, text);
        }
        if (!is_same && outcome == OBSERVATION_SOUND)
            continue;
        json_t *group = result_add_group(groups, observation->ranks);
        result_set_text(group, "value", text);
        if (*index)
            result_set_text(group, "index", index);
        if (is_same && i > 0 && i <= MAX_LOCATED)
            difference_locate(call->session, referee_number(referee), ledger->fault,
                              rank_set_next(((ValueGroup *)observations->pdata[0])->ranks, 0),
                              rank_set_next(observation->ranks, 0), group);
        if (!json_object_get(call->result, "index") && json_object_get(group, "index"))
            result_set_text(call->result, "index", result_text(group, "index"));
        if (!is_same || i > 0)
            rank_set_unite(odd, observation->ranks);
    }
    return TRUE;
}

static void add_finding(json_t *result, guint64 visit, const RankSet *odd)
{
    g_autofree char *message = g_strdup_printf(
        "%s %s at visit %" G_GUINT64_FORMAT ".", result_text(result, "expression"),
        claims_same(result) ? "differs from the other ranks'" : "is not finite", visit);
    json_t *finding = result_add_group(json_object_get(result, "findings"), odd);
    result_set_text(finding, "kind", "assertion");
    json_object_set(finding, "file", json_object_get(result, "file"));
    json_object_set(finding, "line", json_object_get(result, "line"));
    result_set_text(finding, "message", message);
}

static gboolean describe_fault(const Invocation *call, const Referee *referee, GError **error)
{
    const Ledger *ledger = referee_ledger(referee);
    g_autoptr(RankSet) odd = rank_set_new();
    if (!add_observations(call, referee, odd, error))
        return FALSE;
    result_set_count(call->result, "visit", ledger->fault);
    result_set_ranks(call->result, "ranks", odd);
    add_finding(call->result, ledger->fault, odd);

    g_autoptr(RankSet) behind = ledger_behind_fault(ledger, call->ranks);
    g_autoptr(RankSet) past = rank_set_difference(call->ranks, behind);
    rank_set_subtract(past, ledger->at_fault);
    notes_add(call->result, behind, "Did not reach that visit; none of theirs failed.");
    notes_add(call->result, past, "Had gone past that visit, since other ranks came late.");
    return TRUE;
}

static gboolean describe_outcome(const Invocation *call, const Referee *referee, GError **error)
{
    const Ledger *ledger = referee_ledger(referee);
    result_set_flag(call->result, "holds", ledger->fault == 0);
    if (!json_object_get(call->result, "findings"))
        result_add_list(call->result, "findings");
    result_add_list(call->result, "notes");
    notes_add(call->result, ledger->uncompared,
              "Not always compared: they were over " G_STRINGIFY(LEDGER_MEMORY) " visits behind.");
    if (ledger->fault > 0)
        return describe_fault(call, referee, error);

    guint64 visits = ledger->passed + !rank_set_is_empty(ledger->waiting);
    result_set_count(call->result, "visits", visits);
    g_autoptr(RankSet) absent = rank_set_difference(call->ranks, ledger->visitors);
    if (visits > 0)
        notes_add(call->result, absent, "Never came there.");
    return TRUE;
}

typedef struct {
    RankSet *ranks;
    Referee *referee;
    json_t *result;
} Standing;

static void free_standing(Standing *standing)
{
    referee_free(standing->referee);
    rank_set_free(standing->ranks);
    json_decref(standing->result);
    g_free(standing);
}

static gboolean stand(const Invocation *call, GError **error)
{
    Session *session = call->session;
    Standing *standing = g_new0(Standing, 1);
    standing->ranks = rank_set_copy(call->ranks);
    standing->referee = referee_new(session, standing->ranks);
    if (!place(call, standing->referee, error)) {
        free_standing(standing);
        return FALSE;
    }
    standing->result = json_deep_copy(call->result);
    result_set_flag(call->result, "stands", TRUE);
    session->standing_assertions = g_slist_append(session->standing_assertions, standing);
    return TRUE;
}

void assertions_end(Session *session, AssertionChoice choice, json_t *results)
{
    g_autoptr(GSList) all = g_slist_copy(session->standing_assertions);
    for (const GSList *link = all; link; link = link->next) {
        Standing *standing = link->data;
        if (choice == ASSERTIONS_FAILED && !referee_has_ruled(standing->referee))
            continue;
        Invocation call = {&command_assert, session, standing->ranks, .result = standing->result};
        g_autoptr(GError) error = NULL;
        if (!describe_outcome(&call, standing->referee, &error))
            result_fail(call.result, error->message);
        json_array_append(results, call.result);
        session->standing_assertions = g_slist_remove(session->standing_assertions, standing);
        free_standing(standing);
    }
}

void assertions_renumber(Session *session, const guint32 *numbers, guint32 size)
{
    for (const GSList *link = session->standing_assertions; link; link = link->next) {
        Standing *standing = link->data;
        rank_set_renumber(standing->ranks, numbers, size);
        referee_renumber(standing->referee, numbers, size);
    }
}

static gboolean run_assert(const Invocation *call, GError **error)
{
    g_autoptr(RankSet) running =
        rank_set_intersection(call->ranks, session_ranks_in(call->session, RANK_RUNNING));
    if (!rank_set_is_empty(running))
        return error_set(error, "Some ranks are running, so their visits would not be counted from "
                                "one point. Stop them at a breakpoint first.");
    if (call->session->options->unattended)
        return stand(call, error);
    g_autoptr(Referee) referee = referee_new(call->session, call->ranks);
    if (!place(call, referee, error))
        return FALSE;
    g_autoptr(Answer) answer =
        motion_begin(call, request_new(REQUEST_RESUME, "(ys)", MOTION_CONTINUE, ""), error);
    if (!answer)
        return FALSE;
    motion_wait(call);
    motion_describe(call);
    return describe_outcome(call, referee, error);
}

static void render_groups(json_t *result, GString *text)
{
    json_t *groups = json_object_get(result, "groups");
    int width = render_label_width(groups);
    for (gsize i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i);
        render_label(group, width, text);
        if (*result_text(group, "index"))
            g_string_append_printf(text, "first at %s: ", result_text(group, "index"));
        g_string_append(text, result_text(group, "value"));
        if (json_object_get(group, "expected"))
            g_string_append_printf(text, ", not %s", result_text(group, "expected"));
        g_string_append_c(text, '\n');
    }
}

static void render_assert(json_t *result, GString *text)
{
    const char *location = result_text(result, "location");
    int visits = result_number(result, "visits");
    if (visits > 0)
        g_string_append_printf(text, "The assertion held for %d visit%s to %s.\n", visits,
                               visits == 1 ? "" : "s", location);
    else if (json_object_get(result, "visits"))
        g_string_append_printf(text, "No rank came to %s, so nothing was checked.\n", location);
    motion_render(result, text);
    render_groups(result, text);
    notes_render(result, text);
}

const Command command_assert = {
    .name = "assert",
    .usage = "same|finite EXPRESSION at LOCATION",
    .summary = "Run until the ranks disagree on a value, or it has a NaN or an infinity",
    .details = "Each rank's first visit to the location is compared with the others' first, and so "
               "on. The assertion ends when the prompt returns, which is as for continue.",
    .completes = COMPLETE_EXPRESSION,
    .needs_living_job = TRUE,
    .run = run_assert,
    .render = render_assert,
};
