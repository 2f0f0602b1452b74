/* `rankdbg doctor`: what works on this machine, and how to mend the rest. */
#include "cli/output.h"
#include "cli/signals.h"
#include "cli/subcommand.h"
#include "common/formats/result_fields.h"
#include "frontend/doctor/diagnosis.h"

typedef struct {
    const Options *options;
    json_t *checks;
    gsize shown;
    gboolean is_cancelled;
    int signal_number;
} Visit;

static void on_signal(int signal_number, gpointer data)
{
    Visit *visit = data;
    visit->is_cancelled = TRUE;
    visit->signal_number = signal_number;
}

/* A trial may take a while, so what is known is shown at once. */
static void show_news(Visit *visit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (visit->shown < json_array_size(visit->checks))
        diagnosis_render(json_array_get(visit->checks, visit->shown++), text);
    if (!visit->options->json && !visit->is_cancelled)
        output_text(stdout, text->str);
}

static gboolean try_each_mpi(Visit *visit)
{
    /* Open MPI would refuse two ranks on one core. */
    g_setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", FALSE);
    g_setenv("PRTE_MCA_rmaps_default_mapping_policy", "slot:oversubscribe", FALSE);
    g_autoptr(GPtrArray) mpis = diagnosis_find_mpis();
    if (mpis->len == 0)
        return diagnosis_add(
            visit->checks, "MPI", HEALTH_PROBLEM,
            "no folder in PATH has both mpicc and mpiexec.\nLoad your MPI's module, "
            "or try a job of your own: rankdbg doctor srun -n 2 ./app");
    gboolean any_works = FALSE;
    for (guint i = 0; i < mpis->len && !visit->is_cancelled; i++) {
        any_works |= diagnose_mpi(visit->checks, mpis->pdata[i], &visit->options->session,
                                  &visit->is_cancelled);
        show_news(visit);
    }
    return any_works;
}

static gboolean examine(Visit *visit)
{
    const SessionOptions *session = &visit->options->session;
    gboolean is_fit = diagnose_machine(visit->checks, session->gdb);
    diagnose_installation(visit->checks);
    show_news(visit);
    /* The user's own job may run on hosts that allow what this one does not. */
    if (session->argv)
        return diagnose_job(visit->checks, session->argv[0], session, FALSE, &visit->is_cancelled);
    return is_fit && try_each_mpi(visit);
}

static int doctor(Options *options, GError **error)
{
    if (options->operands[0] && !options_choose_job(options, error))
        return EXIT_OWN_FAILURE;
    gint64 started_us = g_get_monotonic_time();
    json_auto_t *checks = json_array();
    Visit visit = {.options = options, .checks = checks};
    signals_watch(on_signal, &visit);
    gboolean works = examine(&visit);
    show_news(&visit);
    if (visit.is_cancelled)
        return EXIT_SIGNAL_BASE + visit.signal_number;

    const char *verdict = works ? "A job can be debugged." : "No job could be debugged.";
    json_auto_t *result = result_new("doctor");
    result_set_elapsed(result, started_us);
    json_object_set(result, "checks", checks);
    if (works)
        result_set_text(result, "summary", verdict);
    else
        result_fail(result, verdict);
    if (options->json)
        output_json(result);
    else
        puts(verdict);
    return works ? 0 : EXIT_COMMAND_FAILED;
}

const Subcommand subcommand_doctor = {
    .name = "doctor",
    .operands = "[LAUNCHER ARG...]",
    .summary = "Try a small job with each MPI, or else yours, and say how to mend what fails",
    .accepts = OPTIONS_LAUNCH | OPTIONS_FIRST_STOP | OPTIONS_RECORDER | OPTIONS_DEBUGGERS,
    .run = doctor,
};
