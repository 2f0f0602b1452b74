#include "mpir/agent_start.h"

#include "common/error.h"
#include "mpir/private_files.h"
#include "proto/hold.h"
#include "target/process.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 3000
};

struct LocalAgent {
    GPid pid;
    guint watch; /* 0 once it is reaped */
    LocalAgentFailed failed;
    gpointer data;
};

static void on_exit_of_agent(GPid pid, int status, gpointer data)
{
    (void)pid;
    LocalAgent *agent = data;
    agent->watch = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_check_exit_status(status, &error)) {
        g_prefix_error(&error, "The agent on %s failed: ", g_get_host_name());
        agent->failed(error, agent->data);
    }
}

static void take_as_input(gpointer fd)
{
    dup2(GPOINTER_TO_INT(fd), STDIN_FILENO);
}

/* A file, unlike a pipe, takes any number of them without a reader. */
static int store_arrivals(const GArray *arrivals, GError **error)
{
    gsize size = arrivals->len * sizeof(Arrival);
    int fd = memfd_create("arrivals", MFD_CLOEXEC);
    if (fd >= 0 && pwrite(fd, arrivals->data, size, 0) == (ssize_t)size)
        return fd;
    error_set(error, "Cannot pass the ranks to their agent: %s", g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

LocalAgent *local_agent_start(const char *ticket, const GArray *arrivals, LocalAgentFailed failed,
                              gpointer data, GError **error)
{
    g_autofree char *program = private_file(HOLD_AGENT_FILE, error);
    int input = program ? store_arrivals(arrivals, error) : -1;
    if (input < 0)
        return NULL;

    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), HOLD_TICKET_VARIABLE, ticket, TRUE);
    environment = g_environ_unsetenv(environment, "LD_PRELOAD");
    GPid pid;
    gboolean started =
        g_spawn_async(NULL, (char *[]){program, NULL}, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                      take_as_input, GINT_TO_POINTER(input), &pid, error);
    close(input);
    if (!started)
        return NULL;

    LocalAgent *agent = g_new(LocalAgent, 1);
    *agent = (LocalAgent){pid, g_child_watch_add(pid, on_exit_of_agent, agent), failed, data};
    return agent;
}

void local_agent_free(LocalAgent *agent)
{
    if (agent->watch) {
        g_source_remove(agent->watch);
        if (!process_wait_until_dead(agent->pid, GRACE_MS))
            kill(agent->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(agent->pid, NULL, 0));
    }
    g_free(agent);
}
