#include "frontend/check/vigil.h"

#include "common/error.h"
#include "common/system/main_loop.h"
#include "frontend/check/inspection.h"
#include "frontend/check/report.h"
#include "frontend/check/snapshots.h"
#include "frontend/command.h"
#include "frontend/messages/why/explanation.h"
#include "frontend/messages/why/why.h"
#include "frontend/result.h"
#include "frontend/saved_report/dossier.h"
#include "frontend/session/news.h"
#include "frontend/session/state.h"
#include "frontend/trace/rec_writer.h"
#include "msgq/analysis/verdict.h"

enum {
    LOOK_INTERVAL_MS = 150,
    LAST_NEWS_MS = 500,
    LAST_ARRIVAL_MS = 10000,
};

struct Vigil {
    Session *session;
    Agenda *agenda;
    Snapshots *snapshots;
    gboolean is_in_agenda;
    SessionListener listener;
    gpointer data;
    json_t *failures; /* the events of ranks that crashed, aborted or left early */
    gboolean has_bad_exit;
    char *cut_short; /* why, or NULL */
};

static void on_event(json_t *event, gpointer data)
{
    Vigil *vigil = data;
    vigil->has_bad_exit |= result_number(event, "status") != 0;
    if (json_object_get(event, "stack") || json_object_get(event, "signal"))
        json_array_append(vigil->failures, event);
    else if (g_str_equal(result_text(event, "event"), "stopped"))
        snapshots_note_stop(vigil->snapshots, event);
    else
        vigil->listener(event, vigil->data);
}

Vigil *vigil_new(const SessionOptions *options, Agenda *agenda, guint snapshot_ms,
                 SessionListener listener, gpointer data)
{
    Vigil *vigil = g_new(Vigil, 1);
    *vigil = (Vigil){
        .session = session_new(options, on_event, vigil),
        .agenda = agenda,
        .listener = listener,
        .data = data,
        .failures = json_array(),
    };
    vigil->snapshots = snapshots_new(vigil->session, snapshot_ms);
    dossier_follow(options->dossier, vigil->session);
    return vigil;
}

void vigil_free(Vigil *vigil)
{
    json_auto_t *unwanted = json_array();
    assertions_end(vigil->session, ASSERTIONS_ALL, unwanted);
    dossier_follow(vigil->session->options->dossier, NULL);
    session_free(vigil->session);
    snapshots_free(vigil->snapshots);
    json_decref(vigil->failures);
    g_free(vigil->cut_short);
    g_free(vigil);
}

void vigil_cut_short(Vigil *vigil, const char *reason)
{
    const Session *session = vigil->session;
    gboolean has_ended_well = session->launcher_has_ended &&
                              rank_set_is_empty(session->roster->failed) &&
                              rank_set_is_empty(session_ranks_in(session, RANK_RUNNING));
    if (vigil->cut_short || has_ended_well)
        return;
    vigil->cut_short = g_strdup(reason);
    if (vigil->session->is_starting || vigil->is_in_agenda)
        session_interrupt(vigil->session);
}

void vigil_request_snapshot(Vigil *vigil)
{
    snapshots_request(vigil->snapshots);
}

void vigil_signal_job(const Vigil *vigil, int signal_number)
{
    if (vigil->session->job)
        job_signal(vigil->session->job, signal_number);
}

/* One rank's end is often followed by the others', and the first may be reported last. */
static void await_last_news(const Session *session, guint limit_ms)
{
    gint64 end_ms = g_get_monotonic_time() / 1000 + limit_ms;
    while (!rank_set_is_empty(session_ranks_in(session, RANK_RUNNING)) &&
           g_get_monotonic_time() / 1000 < end_ms)
        session_wait(LOOK_INTERVAL_MS);
}

/* A scheduler signals every process, and the ranks' end may be known here before our own signal. */
static void await_own_sigterm(Vigil *vigil)
{
    if (vigil->session->launcher_has_ended)
        await_last_news(vigil->session, LAST_NEWS_MS);
    news_flush(vigil->session);
    gboolean is_terminated = FALSE;
    for (gsize i = 0; i < json_array_size(vigil->failures); i++)
        is_terminated |=
            g_str_equal(result_text(json_array_get(vigil->failures, i), "signal"), "SIGTERM");
    gint64 end_us = g_get_monotonic_time() + LAST_NEWS_MS * G_TIME_SPAN_MILLISECOND;
    while (is_terminated && !vigil->cut_short && g_get_monotonic_time() < end_us)
        main_loop_wait(end_us);
}

/* As after --help. */
static gboolean is_orderly_exit(json_t *failure)
{
    return g_str_has_suffix(result_text(failure, "detail"), " status 0 before MPI_Init");
}

static gboolean is_harmless(const Vigil *vigil, json_t *failure)
{
    /* A scheduler signals the ranks as it does us. And once a rank has returned a status other than
     * 0, Open MPI kills those that are slower to exit. */
    const char *signal = result_text(failure, "signal");
    if (g_str_equal(signal, "SIGTERM") || g_str_equal(signal, "SIGKILL"))
        return vigil->has_bad_exit || vigil->cut_short;
    /* A rank that has not joined may be waiting for the others in MPI_Init. */
    const Roster *roster = vigil->session->roster;
    return is_orderly_exit(failure) &&
           rank_set_count(roster->joined) == roster_count_debugged(roster);
}

static gboolean has_failed(Vigil *vigil)
{
    if (rank_set_is_empty(vigil->session->roster->failed))
        return FALSE;
    news_flush(vigil->session);
    for (gsize i = 0; i < json_array_size(vigil->failures); i++) {
        if (!is_harmless(vigil, json_array_get(vigil->failures, i)))
            return TRUE;
    }
    return FALSE;
}

/* Fills in `report` only if there is one. */
static gboolean prove_deadlock(Session *session, json_t *report)
{
    g_autoptr(Survey) survey = survey_take(session, SURVEY_BRIEF, NULL);
    g_autoptr(Waits) waits = survey ? verdict_deadlocked(survey->matching, survey->ended) : NULL;
    g_clear_pointer(&survey, survey_free);
    json_auto_t *why = json_object();
    return waits && !rank_set_is_empty(waits->stuck) && why_investigate(session, why, NULL) &&
           g_str_equal(result_text(why, "verdict"), "deadlock") &&
           json_object_update(report, why) == 0;
}

/* After a crash, a script may still look at the ranks. */
static gboolean follow_agenda(Vigil *vigil, GError **error)
{
    Session *session = vigil->session;
    gboolean is_sound = TRUE;
    vigil->is_in_agenda = TRUE;
    while (is_sound && !agenda_is_done(vigil->agenda) && !vigil->cut_short) {
        is_sound = agenda_run_next(vigil->agenda, session, error);
        agenda_end_assertions(vigil->agenda, session, ASSERTIONS_FAILED);
    }
    vigil->is_in_agenda = FALSE;
    session->interrupts = 0;
    snapshots_forget_stops(vigil->snapshots);
    return is_sound;
}

static void record_and_go_on(Vigil *vigil)
{
    Session *session = vigil->session;
    snapshots_gather(vigil->snapshots);
    news_flush(session);
    g_autoptr(RankSet) stopped = rank_set_copy(session_ranks_in(session, RANK_STOPPED));
    snapshots_take_stops(vigil->snapshots);
    agenda_end_assertions(vigil->agenda, session, ASSERTIONS_FAILED);
    if (!has_failed(vigil))
        json_decref(command_execute_on(session, stopped, "continue &"));
}

/* The job goes on: its own results may matter more than the recording. */
static void tell_of_failed_write(Session *session)
{
    RecWriter *recording = session->options->recording;
    const char *news = recording ? rec_writer_take_news(recording) : NULL;
    if (news)
        session_notify(session, "The recording has stopped: %s.", news);
}

static void watch(Vigil *vigil, Inspection *inspection, json_t *report)
{
    Session *session = vigil->session;
    gint64 look_at_ms = g_get_monotonic_time() / 1000 + LOOK_INTERVAL_MS;
    while (!has_failed(vigil) && !session->launcher_has_ended && !vigil->cut_short) {
        gint64 left_ms = look_at_ms - g_get_monotonic_time() / 1000;
        if (left_ms > 0 && !rank_set_is_empty(session_ranks_in(session, RANK_STOPPED))) {
            record_and_go_on(vigil);
        } else if (left_ms > 0) {
            session_wait((guint)left_ms);
        } else {
            snapshots_take_due(vigil->snapshots);
            tell_of_failed_write(session);
            inspection_keep_up(inspection);
            if (!inspection_saw_all_move(inspection) && prove_deadlock(session, report))
                return;
            look_at_ms = g_get_monotonic_time() / 1000 + LOOK_INTERVAL_MS;
        }
    }
}

/* Not only the first of them, which is the one that counts as failed. */
static void subtract_killed(const Vigil *vigil, RankSet *ranks)
{
    news_flush(vigil->session);
    for (gsize i = 0; i < json_array_size(vigil->failures); i++) {
        const char *set = result_text(json_array_get(vigil->failures, i), "ranks");
        g_autoptr(RankSet) killed = rank_set_parse(set, RANK_LIMIT, NULL);
        if (killed)
            rank_set_subtract(ranks, killed);
    }
}

static void explain_end(Vigil *vigil, Survey *survey, json_t *report)
{
    const RankSet *failed = vigil->session->roster->failed;
    if (has_failed(vigil)) {
        explanation_fill(survey, failed, report);
        json_object_set_new(report, "failures", json_copy(vigil->failures));
        return;
    }
    /* A recording outlasts its rank, and shows where that was when it was killed. Otherwise the
     * launcher has ended, even if there is no news of some ranks. */
    if (vigil->cut_short)
        subtract_killed(vigil, survey->ended);
    else
        rank_set_add_range(survey->ended, 0, survey->size - 1);
    g_autoptr(RankSet) none = rank_set_new();
    explanation_fill(survey, none, report);
    /* Nothing is left to tell whether the ranks' other threads could have gone on. */
    if (g_str_equal(result_text(report, "verdict"), "deadlock"))
        result_set_text(report, "verdict", "stalled");
}

static gboolean explain(Vigil *vigil, json_t *report, GError **error)
{
    Session *session = vigil->session;
    if (!session->launcher_has_ended && !has_failed(vigil) &&
        why_investigate(session, report, NULL) && rank_set_is_empty(session->roster->failed))
        return TRUE;
    if (!session->is_failing)
        await_last_news(session, LAST_NEWS_MS);
    /* It takes two looks to see that ranks stand still. */
    g_autoptr(Survey) first = survey_take(session, SURVEY_BRIEF, error);
    g_autoptr(Survey) survey = first ? survey_take(session, SURVEY_FULL, error) : NULL;
    if (survey)
        explain_end(vigil, survey, report);
    return survey != NULL;
}

json_t *vigil_keep(Vigil *vigil, GError **error)
{
    Session *session = vigil->session;
    json_auto_t *report = report_new();
    g_autoptr(GError) start_error = NULL;
    if (session_start(session, &start_error)) {
        session->interrupts = 0;
        if (is_orderly_exit(json_array_get(vigil->failures, 0)))
            await_last_news(session, LAST_ARRIVAL_MS);
        g_autoptr(Inspection) inspection = inspection_new(session);
        inspection_keep_up(inspection);
        if (session->options->recording)
            rec_writer_begin(session->options->recording, session->options->argv,
                             session_size(session));
        if (!follow_agenda(vigil, error))
            return NULL;
        watch(vigil, inspection, report);
        await_own_sigterm(vigil);
        if (!*result_text(report, "verdict") && !explain(vigil, report, error))
            return NULL;
        report_add_evidence(report, session);
        inspection_conclude(inspection, vigil->failures, report);
        agenda_conclude(vigil->agenda, session, report);
    } else if (g_error_matches(start_error, RANKDBG_ERROR, RANKDBG_ERROR_CANCELLED)) {
        result_set_text(report, "verdict", "stalled");
        result_set_text(report, "summary", "no rank has returned from MPI_Init");
    } else {
        g_propagate_error(error, g_steal_pointer(&start_error));
        return NULL;
    }

    if (session->launcher_has_ended)
        result_set_integer(report, "job_status", session->launcher_status);
    if (vigil->cut_short)
        result_set_text(report, "cut_short", vigil->cut_short);
    g_autofree char *verdict = report_render(report);
    logbook_add(session->logbook, "verdict", verdict);
    return json_incref(report);
}
