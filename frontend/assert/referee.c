#include "frontend/assert/referee.h"

#include "frontend/session/state.h"
#include "proto/event.h"

/* Each wait that proves vain halves the next, so that a program whose ranks never come together
 * loses about two seconds in all. */
#define FIRST_PATIENCE_MS 1000

struct Referee {
    Session *session;
    guint number;
    const RankSet *ranks;
    Ledger *ledger;
    guint patience_ms;
    guint timer;
    gboolean has_ruled;
};

Referee *referee_new(Session *session, const RankSet *ranks)
{
    Referee *referee = g_new(Referee, 1);
    *referee = (Referee){session, ++session->last_assertion, ranks, ledger_new(ranks),
                         .patience_ms = FIRST_PATIENCE_MS};
    session->referees = g_slist_prepend(session->referees, referee);
    return referee;
}

static void order(const Referee *referee, const RankSet *ranks, AssertOrder what)
{
    session_tell(referee->session, ranks,
                 request_new(REQUEST_ASSERT_ORDER, "(uy)", referee->number, what));
}

void referee_free(Referee *referee)
{
    order(referee, referee->ranks, ASSERT_END);
    referee->session->referees = g_slist_remove(referee->session->referees, referee);
    g_clear_handle_id(&referee->timer, g_source_remove);
    ledger_free(referee->ledger);
    g_free(referee);
}

void referee_renumber(Referee *referee, const guint32 *numbers, guint32 size)
{
    ledger_renumber(referee->ledger, numbers, size);
}

const Ledger *referee_ledger(const Referee *referee)
{
    return referee->ledger;
}

guint referee_number(const Referee *referee)
{
    return referee->number;
}

gboolean referee_has_ruled(const Referee *referee)
{
    return referee->has_ruled;
}

static gboolean on_overdue(gpointer data);

/* Ranks that are behind get the time to come up to the faulty visit, as long as they move. */
static void close_in(Referee *referee, const RankSet *running, gboolean is_overdue)
{
    g_clear_handle_id(&referee->timer, g_source_remove);
    g_autoptr(RankSet) behind = ledger_behind_fault(referee->ledger, running);
    referee->has_ruled = is_overdue || rank_set_is_empty(behind);
    if (referee->has_ruled)
        order(referee, referee->ranks, ASSERT_STOP);
    else
        referee->timer = g_timeout_add(FIRST_PATIENCE_MS, on_overdue, referee);
}

static void decide(Referee *referee, gboolean is_overdue)
{
    Ledger *ledger = referee->ledger;
    g_autoptr(RankSet) running =
        rank_set_intersection(referee->ranks, session_ranks_in(referee->session, RANK_RUNNING));
    g_autoptr(RankSet) released = ledger_release(ledger, running, is_overdue);
    order(referee, released, ASSERT_PASS);

    if (ledger->fault > 0)
        close_in(referee, running, is_overdue);
    else if (rank_set_is_empty(ledger->waiting))
        g_clear_handle_id(&referee->timer, g_source_remove);
    else if (!referee->timer)
        referee->timer = g_timeout_add(referee->patience_ms, on_overdue, referee);
}

static gboolean on_overdue(gpointer data)
{
    Referee *referee = data;
    referee->timer = 0;
    referee->patience_ms = MAX(referee->patience_ms / 2, 1);
    decide(referee, TRUE);
    return G_SOURCE_REMOVE;
}

void referee_receive(Referee *referee, const Answer *events)
{
    if (referee->has_ruled)
        return;
    g_autoptr(GPtrArray) visits = value_groups_sorted(events->values, EVENT_VISIT_TYPE);
    for (guint i = 0; i < visits->len; i++) {
        const ValueGroup *group = visits->pdata[i];
        guint number;
        guint64 visit;
        guchar outcome;
        g_variant_get(group->value, EVENT_VISIT_TYPE, &number, &visit, &outcome, NULL, NULL, NULL);
        if (number == referee->number)
            ledger_add(referee->ledger, visit, group, outcome != OBSERVATION_SOUND);
    }
    decide(referee, FALSE);
}
