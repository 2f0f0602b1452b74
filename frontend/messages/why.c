#include "frontend/messages/why.h"

#include "frontend/commands/commands.h"
#include "frontend/messages/explanation.h"
#include "frontend/session_state.h"
#include "msgq/verdict.h"

enum {
    LOOK_INTERVAL_MS = 40,
    LOOK_LIMIT = 50,
    STALL_MS = 400, /* a rank that makes no MPI call for this long stands still */
};

static void let_job_run(const Session *session, guint duration_ms)
{
    gint64 end_ms = g_get_monotonic_time() / 1000 + duration_ms;
    for (gint64 left_ms = duration_ms; left_ms > 0;
         left_ms = end_ms - g_get_monotonic_time() / 1000) {
        if (rank_set_is_empty(session_ranks_in(session, RANK_RUNNING)))
            return;
        session_wait((guint)left_ms);
    }
}

/* Whether looking for longer could show more of a deadlock. */
static gboolean has_untried_ranks(const Survey *survey)
{
    for (guint32 rank = 0; rank < survey->size; rank++) {
        const Picture *picture = survey->pictures[rank];
        if (picture && picture->thread_count > 0 && !(picture->flags & PICTURE_TRIED) &&
            !(picture->flags & RECORDING_FINALIZED) && !rank_set_contains(survey->stopped, rank) &&
            !rank_set_contains(survey->ended, rank))
            return TRUE;
    }
    return FALSE;
}

gboolean why_investigate(Session *session, json_t *result, GError **error)
{
    gboolean proved = FALSE;
    for (guint look = 1; look <= LOOK_LIMIT; look++) {
        g_autoptr(Survey) survey = survey_take(session, SURVEY_BRIEF, error);
        if (!survey || !survey_require_recorder(survey->answer, "what the ranks wait for", error))
            return FALSE;
        g_autoptr(Waits) waits = verdict_deadlocked(survey->matching, survey->ended);
        proved = !rank_set_is_empty(waits->stuck);
        /* The second look is the first to see threads asleep, and the third confirms it. */
        if (look >= 3 && !has_untried_ranks(survey))
            break;
        let_job_run(session, LOOK_INTERVAL_MS);
    }
    if (!proved)
        let_job_run(session, STALL_MS);
    g_autoptr(Survey) survey = survey_take(session, SURVEY_FULL, error);
    if (survey)
        explanation_fill(survey, session->roster->failed, result);
    return survey != NULL;
}

static gboolean run_why(const Invocation *call, GError **error)
{
    return why_investigate(call->session, call->result, error);
}

const Command command_why = {
    .name = "why",
    .summary =
        "Say whether the job is deadlocked, stalled or running, and which ranks are to blame",
    .details = "It looks at the whole job, whatever the focus, and does not stop it. A deadlock is "
               "proved; stalled means that ranks wait and nothing moves, but something yet may.",
    .run = run_why,
    .render = explanation_render,
};
