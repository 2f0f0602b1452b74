/* `rankdbg profile`: run a job, measure it into a folder, and say what to fix. */
#include "cli/output.h"
#include "cli/signals.h"
#include "cli/subcommand.h"
#include "cli/subcommands/profile_request.h"
#include "cli/subcommands/report.h"
#include "common/error.h"
#include "common/system/main_loop.h"
#include "frontend/event.h"
#include "frontend/profile/collect/collection.h"
#include "frontend/profile/text.h"
#include "frontend/result.h"
#include "mpir/job.h"

#include <glib-unix.h>
#include <unistd.h>

/* What Slurm allows by default. Open MPI 4's launcher now and then hangs on SIGTERM. */
#define SIGTERM_GRACE_US (30 * G_TIME_SPAN_SECOND)

typedef struct {
    gboolean json;
    gboolean has_ended;
    int status;
    int signal_number;     /* that cut the job short, or 0 */
    gboolean must_end_now; /* a signal other than SIGTERM has come */
    GError *failure;
} Run;

static void on_output(guint32 rank, int stream, const char *bytes, gsize length,
                      G_GNUC_UNUSED gpointer data)
{
    json_auto_t *event = event_new_output(rank, stream, bytes, length);
    output_json(event);
}

static void on_notice(const char *text, G_GNUC_UNUSED gpointer data)
{
    fprintf(stderr, "rankdbg: %s\n", text);
}

static void on_failure(const GError *error, gpointer data)
{
    Run *run = data;
    if (!run->failure)
        run->failure = g_error_copy(error);
}

static void on_ended(int status, gpointer data)
{
    Run *run = data;
    run->has_ended = TRUE;
    if (!run->signal_number)
        run->status = status;
}

static void on_signal(int signal_number, gpointer data)
{
    Run *run = data;
    run->must_end_now |= signal_number != SIGTERM;
    if (!run->has_ended && !run->signal_number)
        run->signal_number = signal_number;
}

/* Launchers pass these two on to their ranks, which often save their state then. */
static gboolean pass_on_usr1(gpointer job)
{
    job_signal(job, SIGUSR1);
    return G_SOURCE_CONTINUE;
}

static gboolean pass_on_usr2(gpointer job)
{
    job_signal(job, SIGUSR2);
    return G_SOURCE_CONTINUE;
}

/* Ranks may have handlers that save their state. */
static void pass_on_sigterm(const Run *run, const Job *job)
{
    job_signal(job, SIGTERM);
    gint64 end_us = g_get_monotonic_time() + SIGTERM_GRACE_US;
    while (!run->has_ended && !run->must_end_now && g_get_monotonic_time() < end_us)
        main_loop_wait(end_us);
}

/* The measurement is fetched before the job is ended: a scheduler's SIGKILL may not wait. */
static gboolean measure(Run *run, const Options *options, const MeasureRequest *request,
                        Store *store, GError **error)
{
    static const JobObserver observer = {
        .output = on_output, .notice = on_notice, .failed = on_failure, .ended = on_ended};
    Collection *collection = collection_new(store, request, error);
    if (!collection)
        return FALSE;
    JobLaunch launch = {
        .argv = request->argv,
        .input_fd = options->session.input_fd,
        .raw_output = !run->json,
        .mpi = options->session.mpi,
        .profiles = TRUE,
    };
    signals_watch(on_signal, run);
    Job *job = job_launch(&launch, collection_ticket(collection), &observer, run, error);
    if (job) {
        g_unix_signal_add(SIGUSR1, pass_on_usr1, job);
        g_unix_signal_add(SIGUSR2, pass_on_usr2, job);
        while (!run->has_ended && !run->signal_number && !run->failure)
            main_loop_wait(NO_DEADLINE);
        collection_finish(collection);
        if (run->signal_number)
            run->status = EXIT_SIGNAL_BASE + run->signal_number;
        if (!store_is_empty(store))
            store_finish(store, run->status, run->signal_number);
        if (run->signal_number == SIGTERM && !store_is_empty(store))
            pass_on_sigterm(run, job);
        job_end(job);
    }
    collection_free(collection);
    job_free(job);
    if (run->failure && store_is_empty(store))
        g_propagate_error(error, g_steal_pointer(&run->failure));
    g_clear_error(&run->failure);
    return !*error;
}

static void explain_empty_profile(const Run *run)
{
    g_autofree char *message = g_strdup_printf(
        "nothing was measured: the job ended with status %d, and no rank got past MPI_Init. %s",
        run->status,
        run->signal_number
            ? "It was cut short by a signal to rankdbg."
            : "Only a program that is linked dynamically to MPICH or Open MPI can be profiled.");
    output_failure("profile", message, 0, run->json);
}

static void summarize(const Run *run, const char *folder)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *result = report_summary(folder, &error);
    if (!result) {
        output_failure("profile", error->message, 0, run->json);
    } else if (run->json) {
        result_set_text(result, "command", "profile");
        result_set_text(result, "folder", folder);
        result_set_integer(result, "job_status", run->status);
        output_json(result);
    } else {
        g_autofree char *text = profile_text_brief(result);
        g_autofree char *quoted = g_shell_quote(folder);
        gboolean is_plain = g_regex_match_simple("^[\\w./-]+$", folder, G_REGEX_RAW, 0);
        fprintf(stderr, "\nrankdbg profile\n%s\nFor the whole report: rankdbg report %s\n", text,
                is_plain ? folder : quoted);
    }
}

static int run_profile(Options *options, GError **error)
{
    g_auto(MeasureRequest) request = {0};
    options->session.input_fd = STDIN_FILENO;
    if (!profile_request_read(&request, options, error))
        return EXIT_OWN_FAILURE;
    g_autoptr(Folder) folder =
        folder_create(options->outputs->len ? options->outputs->pdata[0] : NULL, error);
    if (!folder)
        return EXIT_OWN_FAILURE;

    Run run = {.json = options->json};
    Store *store = store_new(folder, &request);
    gboolean has_run = measure(&run, options, &request, store, error);
    gboolean is_empty = store_is_empty(store);
    store_free(store);
    if (is_empty)
        folder_remove_if_unused(folder);
    if (has_run && is_empty)
        explain_empty_profile(&run);
    else if (has_run)
        summarize(&run, folder_path(folder));
    /* Its notes may be among what could not be written. */
    if (folder_failure(folder))
        fprintf(stderr, "rankdbg: %s. Choose another place with -o, or a smaller --budget.\n",
                folder_failure(folder));
    gboolean has_failed = is_empty || folder_failure(folder);
    return has_failed && run.status == 0 ? EXIT_OWN_FAILURE : run.status;
}

const Subcommand subcommand_profile = {
    .name = "profile",
    .operands = "[--] LAUNCHER ARG...",
    .summary = "Measure a run into a folder, and say what makes it slow",
    .accepts = OPTIONS_LAUNCH | OPTIONS_PROFILE,
    .run = run_profile,
};
