#include "cli/signals.h"

#include <glib-unix.h>
#include <unistd.h>

typedef struct {
    int number;
    SignalHandler handler;
    gpointer data;
} Watch;

static Watch *watch_new(int number, SignalHandler handler, gpointer data)
{
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){number, handler, data};
    return watch;
}

static gboolean on_signal(gpointer data)
{
    const Watch *watch = data;
    watch->handler(watch->number, watch->data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_output_closed(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                                 gpointer watch)
{
    on_signal(watch);
    return G_SOURCE_REMOVE;
}

static void do_nothing(G_GNUC_UNUSED int signal_number)
{
}

/* Not SIG_IGN, which the job would inherit. */
void signals_survive(int signal_number)
{
    sigaction(signal_number, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
              NULL);
}

gboolean signals_is_ignored(int signal_number)
{
    struct sigaction action;
    sigaction(signal_number, NULL, &action);
    return action.sa_handler == SIG_IGN;
}

static void watch_signal(int number, SignalHandler handler, gpointer data)
{
    g_unix_signal_add_full(G_PRIORITY_HIGH, number, on_signal, watch_new(number, handler, data),
                           g_free);
}

void signals_watch(SignalHandler handler, gpointer data)
{
    signals_survive(SIGPIPE);
    g_unix_fd_add_full(G_PRIORITY_DEFAULT, STDOUT_FILENO, G_IO_ERR | G_IO_HUP, on_output_closed,
                       watch_new(SIGPIPE, handler, data), g_free);
    watch_signal(SIGINT, handler, data);
    watch_signal(SIGTERM, handler, data);

    if (!signals_is_ignored(SIGHUP)) /* as under nohup */
        watch_signal(SIGHUP, handler, data);
}
