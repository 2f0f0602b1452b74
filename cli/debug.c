#include "cli/debug.h"

#include "cli/line_view.h"
#include "cli/script.h"
#include "cli/stream_view.h"
#include "cli/subcommand.h"
#include "common/error.h"
#include "frontend/command.h"
#include "tui/screen.h"

#include <glib-unix.h>
#include <unistd.h>

typedef struct {
    const Options *options;
    View *view;
    Session *session;
    gboolean command_failed;
    int ending_signal; /* what ended the session from outside, or 0 */
} Debugger;

static View *choose_view(const Options *options)
{
    if (options->batch || options->json || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return stream_view_new(options->json, options->echo);
    View *screen = options->cli ? NULL : screen_new();
    return screen ? screen : line_view_new();
}

static gboolean end_by(Debugger *debugger, int signal_number)
{
    if (!debugger->ending_signal)
        debugger->ending_signal = signal_number;
    session_quit(debugger->session);
    return G_SOURCE_CONTINUE;
}

static gboolean on_terminate(gpointer debugger)
{
    return end_by(debugger, SIGTERM);
}

static gboolean on_hangup(gpointer debugger)
{
    return end_by(debugger, SIGHUP);
}

static gboolean on_output_closed(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                                 gpointer debugger)
{
    end_by(debugger, SIGPIPE);
    return G_SOURCE_REMOVE;
}

static gboolean on_interrupt(gpointer data)
{
    Debugger *debugger = data;
    if (debugger->view->interrupt)
        debugger->view->interrupt(debugger->view);
    session_interrupt(debugger->session);
    return G_SOURCE_CONTINUE;
}

static void do_nothing(G_GNUC_UNUSED int signal_number)
{
}

static void watch_signals(Debugger *debugger)
{
    /* Not SIG_IGN, which the job would inherit. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
    g_unix_fd_add(STDOUT_FILENO, G_IO_ERR | G_IO_HUP, on_output_closed, debugger);
    g_unix_signal_add_full(G_PRIORITY_HIGH, SIGINT, on_interrupt, debugger, NULL);
    g_unix_signal_add_full(G_PRIORITY_HIGH, SIGTERM, on_terminate, debugger, NULL);

    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* as under nohup */
        g_unix_signal_add_full(G_PRIORITY_HIGH, SIGHUP, on_hangup, debugger, NULL);
}

static void on_event(json_t *event, gpointer data)
{
    Debugger *debugger = data;
    debugger->view->show_event(debugger->view, event);
}

static void execute(Debugger *debugger, const char *line)
{
    json_auto_t *result = command_execute(debugger->session, line);
    if (!result)
        return;
    if (!json_is_true(json_object_get(result, "ok")))
        debugger->command_failed = TRUE;
    debugger->view->show_result(debugger->view, result);
}

static void run_commands(Debugger *debugger, const GPtrArray *script, GError **error)
{
    View *view = debugger->view;
    Session *session = debugger->session;
    for (guint i = 0; i < script->len && !session_has_quit(session); i++) {
        view->show_command(view, session, script->pdata[i]);
        execute(debugger, script->pdata[i]);
    }
    while (!debugger->options->batch && !session_has_quit(session)) {
        g_autofree char *line = view->read_line(view, session, error);
        if (!line)
            break;
        execute(debugger, line);
    }
}

static void run_session(Debugger *debugger, const GPtrArray *script, GError **error)
{
    View *view = debugger->view;
    if (!session_start(debugger->session, error))
        return;
    if (view->open && !view->open(view, debugger->session, error))
        return;
    run_commands(debugger, script, error);
    if (view->close)
        view->close(view);
}

static int exit_status(const Debugger *debugger, GError **error)
{
    if (debugger->ending_signal) {
        g_clear_error(error);
        return EXIT_SIGNAL_BASE + debugger->ending_signal;
    }
    if (ferror(stdout) && !*error)
        error_set(error, "some results could not be written to standard output; is the disk full?");
    return debugger->options->batch && debugger->command_failed ? EXIT_COMMAND_FAILED : 0;
}

int debug_job(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) script = script_load(options->script, error);
    if (!script)
        return EXIT_OWN_FAILURE;

    Debugger debugger = {.options = options, .view = choose_view(options)};
    debugger.session = session_new(&options->session, on_event, &debugger);
    watch_signals(&debugger);
    run_session(&debugger, script, error);
    session_free(debugger.session);
    debugger.view->free(debugger.view);
    /* The sources stay, but the main context never runs again: a late signal is simply ignored. */
    return exit_status(&debugger, error);
}
