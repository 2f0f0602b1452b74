/* `rankdbg check`: run a job unattended, and report if anything is wrong with it. */
#include "cli/output.h"
#include "cli/script.h"
#include "cli/signals.h"
#include "cli/subcommand.h"
#include "common/error.h"
#include "common/text.h"
#include "frontend/check/inspection.h"
#include "frontend/check/report.h"
#include "frontend/check/vigil.h"
#include "frontend/event.h"
#include "frontend/result.h"
#include "frontend/saved_report/dossier.h"
#include "frontend/trace/rec_writer.h"

#include <glib-unix.h>
#include <unistd.h>

typedef struct {
    const Options *options;
    guint timeout_ms, snapshot_ms; /* 0: none */
    Agenda *agenda;
    Dossier *dossier;         /* of -o, or NULL */
    RecWriter *recording;     /* likewise */
    gboolean has_shown_error; /* of a hit that is recorded */
    Vigil *vigil;
} Check;

/* `text` is NULL if the option was not given. */
static gboolean read_seconds(const char *option, const char *text, guint *time_ms, GError **error)
{
    if (!text)
        return TRUE;
    double seconds;
    if (!options_read_seconds(option, text, &seconds, error))
        return FALSE;
    *time_ms = MAX((guint)(seconds * 1000), 1);
    return TRUE;
}

static gboolean open_recording(Check *check, const char *path, GError **error)
{
    if (check->recording)
        return error_set(error, "-o %s: one run makes one recording", path);
    if (!agenda_traces(check->agenda))
        return error_set(error, "-o %s: there is nothing to record; add --trace-at LOC,EXPR", path);
    check->recording = rec_writer_new(path, error);
    return check->recording != NULL;
}

/* Before the job runs, so that hours of it are not spent on a file that cannot be written. */
static gboolean open_outputs(Check *check, Options *options, GError **error)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    for (guint i = 0; i < options->outputs->len; i++) {
        char *path = options->outputs->pdata[i];
        if (!text_has_ending(path, ".rec"))
            g_ptr_array_add(reports, path);
        else if (!open_recording(check, path, error))
            return FALSE;
    }
    options->session.recording = check->recording;
    if (reports->len == 0)
        return TRUE;
    check->dossier = dossier_open("check", reports, options->operands, error);
    options->session.dossier = check->dossier;
    return check->dossier != NULL;
}

static gboolean prepare(Check *check, Options *options, GError **error)
{
    if (!read_seconds("--timeout", options->timeout, &check->timeout_ms, error) ||
        !read_seconds("--snapshot-every", options->snapshot_every, &check->snapshot_ms, error))
        return FALSE;
    g_autoptr(GPtrArray) script = script_load(options->script, error);
    check->agenda = script ? agenda_new(options->break_at, options->trace_at, script, error) : NULL;
    options->session.unattended = TRUE;
    options->session.raw_output = !options->json;
    options->session.input_fd = STDIN_FILENO;
    return check->agenda && options_choose_job(options, error) &&
           open_outputs(check, options, error);
}

/* Hits that go into a recording stay off standard error, but for the first that has an error. */
static gboolean is_shown(Check *check, json_t *event)
{
    const char *name = result_text(event, "event");
    if (!check->recording || !g_str_equal(name, "tracepoint"))
        return !g_str_equal(name, "exited");
    json_t *values = json_object_get(event, "values");
    for (gsize i = 0; !check->has_shown_error && i < json_array_size(values); i++) {
        check->has_shown_error = json_object_get(json_array_get(values, i), "error") != NULL;
        if (check->has_shown_error)
            return TRUE;
    }
    return FALSE;
}

static void on_event(json_t *event, gpointer data)
{
    Check *check = data;
    dossier_take_event(check->dossier, event);
    if (check->options->json) {
        json_t *result = json_object_get(event, "result");
        output_json(result ? result : event);
    } else if (is_shown(check, event)) {
        g_autofree char *text = event_render(event);
        fprintf(stderr, "rankdbg: %s", text);
    }
}

static gboolean on_snapshot_signal(gpointer vigil)
{
    vigil_request_snapshot(vigil);
    return G_SOURCE_CONTINUE;
}

static gboolean pass_on_usr2(gpointer vigil)
{
    vigil_signal_job(vigil, SIGUSR2);
    return G_SOURCE_CONTINUE;
}

static gboolean on_timeout(gpointer data)
{
    const Check *check = data;
    g_autofree char *reason = g_strdup_printf("--timeout %s has run out", check->options->timeout);
    vigil_cut_short(check->vigil, reason);
    return G_SOURCE_REMOVE;
}

static void on_signal(int signal_number, gpointer data)
{
    const Check *check = data;
    g_autofree char *reason =
        g_strdup_printf("rankdbg received a signal (%s)", g_strsignal(signal_number));
    vigil_cut_short(check->vigil, reason);
}

static int exit_status(json_t *report)
{
    const char *verdict = result_text(report, "verdict");
    if (exit_status_of_verdict(verdict) != 0)
        return exit_status_of_verdict(verdict);
    if (!g_str_equal(verdict, "finished") || json_object_get(report, "cut_short"))
        return EXIT_STALLED;
    if (inspection_has_errors(report))
        return EXIT_FINDINGS;
    int status = result_number(report, "job_status");
    return status == 0 && json_object_get(report, "command_failed") ? EXIT_OWN_FAILURE : status;
}

/* The text goes out before the job is ended: a scheduler's SIGKILL may not wait for that. */
static json_t *run_job(Check *check, GError **error)
{
    gint64 started_us = g_get_monotonic_time();
    g_autoptr(Vigil) vigil = check->vigil =
        vigil_new(&check->options->session, check->agenda, check->snapshot_ms, on_event, check);
    dossier_keep_saving(check->dossier, on_event, check);
    signals_watch(on_signal, check);
    g_unix_signal_add(SIGUSR1, on_snapshot_signal, vigil);
    if (!signals_is_ignored(SIGUSR2))
        g_unix_signal_add(SIGUSR2, pass_on_usr2, vigil);
    if (check->timeout_ms > 0)
        g_timeout_add_full(G_PRIORITY_HIGH, check->timeout_ms, on_timeout, check, NULL);
    json_t *report = vigil_keep(vigil, error);
    if (!report) {
        dossier_abandon(check->dossier, (*error)->message);
        return NULL;
    }

    result_set_elapsed(report, started_us);
    g_autofree char *text = report_render(report);
    if (!check->options->json && !report_is_clean(report))
        fprintf(stderr, "\nrankdbg check\n%s", text);
    if (check->recording)
        rec_writer_finish(check->recording, result_text(report, "verdict"), error);
    dossier_conclude(check->dossier, report, *error ? NULL : error);
    return report;
}

static int run(Options *options, GError **error)
{
    Check check = {.options = options};
    json_auto_t *report = prepare(&check, options, error) ? run_job(&check, error) : NULL;
    dossier_free(check.dossier);
    g_clear_pointer(&check.recording, rec_writer_free);
    g_clear_pointer(&check.agenda, agenda_free);
    if (report && options->json)
        output_json(report);
    return exit_status(report);
}

const Subcommand subcommand_check = {
    .name = "check",
    .operands = "[--] LAUNCHER ARG...",
    .summary = "Run a job unattended; report a deadlock, a crash or a misuse of MPI",
    .accepts = OPTIONS_LAUNCH | OPTIONS_MEMORY | OPTIONS_DEBUGGERS | OPTIONS_SCRIPT |
               OPTIONS_CHECK | OPTIONS_RECORDER,
    .run = run,
};
