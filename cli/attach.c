/* `rankdbg attach`: join a job that is already running. */
#include "cli/debug.h"
#include "cli/subcommand.h"
#include "common/error.h"

static gboolean read_pid(char **operands, pid_t *pid, GError **error)
{
    if (!operands[0])
        return TRUE;
    if (operands[1])
        return error_set(error, "attach takes one process id: the launcher's, or any rank's");

    guint64 number;
    if (!g_ascii_string_to_unsigned(operands[0], 10, 1, G_MAXINT, &number, NULL))
        return error_set(error, "'%s' is not a process id; give the launcher's, or any rank's",
                         operands[0]);
    *pid = (pid_t)number;
    return TRUE;
}

static int attach(Options *options, GError **error)
{
    SessionOptions *session = &options->session;
    /* In --pids $(pidof app), all but the first are operands. */
    g_autofree char *more = g_strjoinv(",", options->operands);
    g_autofree char *pids = NULL;
    if (session->attach_pids)
        session->attach_pids = pids = g_strjoin(",", session->attach_pids, more, NULL);
    else if (!read_pid(options->operands, &session->attach_pid, error))
        return EXIT_OWN_FAILURE;
    return debug_job(options, error);
}

const Subcommand subcommand_attach = {
    .name = "attach",
    .operands = "[PID]",
    .summary = "Join your running job. If there are several, PID is a launcher or a rank",
    .accepts = OPTIONS_COMMANDS | OPTIONS_ATTACH | OPTIONS_DEBUGGERS,
    .run = attach,
};
