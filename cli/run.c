/* `rankdbg run`: launch a job and debug it. */
#include "cli/debug.h"
#include "cli/subcommand.h"
#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static gboolean choose_job_input(Options *options, GError **error)
{
    if (!options->input) {
        /* In every other case our standard input is the user's way to give commands. */
        if (options->batch && !isatty(STDIN_FILENO))
            options->session.input_fd = STDIN_FILENO;
        return TRUE;
    }
    if (g_file_test(options->input, G_FILE_TEST_IS_DIR))
        return error_set(error, "--input needs a file, and %s is a folder", options->input);
    options->session.input_fd = open(options->input, O_RDONLY | O_CLOEXEC);
    if (options->session.input_fd < 0)
        return error_set(error, "cannot read the job's input %s: %s", options->input,
                         g_strerror(errno));
    return TRUE;
}

static int run(Options *options, GError **error)
{
    if (!options->operands[0]) {
        error_set(error, "no job to debug. Put rankdbg before the line that launches it, as in "
                         "`rankdbg mpiexec -n 4 ./app`, or see `rankdbg --help`");
        return EXIT_OWN_FAILURE;
    }
    options->session.argv = options->operands;
    return choose_job_input(options, error) ? debug_job(options, error) : EXIT_OWN_FAILURE;
}

const Subcommand subcommand_run = {
    .name = "run",
    .operands = "[--] LAUNCHER ARG...",
    .summary = "Launch a job and debug it: rankdbg mpiexec -n 8 ./app in.dat",
    .accepts = OPTIONS_COMMANDS | OPTIONS_LAUNCH | OPTIONS_DEBUGGERS,
    .run = run,
};
