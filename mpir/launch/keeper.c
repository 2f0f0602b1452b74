#include "mpir/launch/keeper.h"

#include "common/error.h"
#include "common/system/exit_status.h"
#include "mpir/launch/keeper_protocol.h"
#include "mpir/private_files.h"
#include "target/process.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

struct Keeper {
    GSubprocess *process;
    pid_t pid;
    pid_t launcher;
    int control_fd;
    int gate_fd;
    guint source;
    KeeperEnded ended;
    gpointer data;
};

static gboolean receive_number(const Keeper *keeper, int *number)
{
    return TEMP_FAILURE_RETRY(recv(keeper->control_fd, number, sizeof *number, 0)) ==
           sizeof *number;
}

static gboolean receive_status(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                               gpointer data)
{
    Keeper *keeper = data;
    keeper->source = 0;
    int status;
    /* If the keeper is killed, the kernel sends the launcher SIGTERM. */
    keeper->ended(receive_number(keeper, &status) ? status : EXIT_SIGNAL_BASE + SIGTERM,
                  keeper->data);
    return G_SOURCE_REMOVE;
}

/* GLib 2.56 does not notice when one descriptor is mapped onto the number of another. */
static int copy_out_of_the_way(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static GPtrArray *command_of(const char *program, int control_fd, int gate_fd, char **argv)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(program));
    g_ptr_array_add(words, g_strdup_printf("%d", control_fd));
    g_ptr_array_add(words, g_strdup_printf("%d", gate_fd));
    for (char **word = argv; *word; word++)
        g_ptr_array_add(words, g_strdup(*word));
    g_ptr_array_add(words, NULL);
    return words;
}

static GSubprocess *spawn(const GPtrArray *words, char **environment, const int streams[3],
                          int control_fd, int gate_fd, GError **error)
{
    /* As in `-hostfile <(...)`. Our own descriptors are all closed on exec. */
    g_autoptr(GSubprocessLauncher) spawner =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_INHERIT_FDS);
    g_subprocess_launcher_set_environ(spawner, environment);
    if (streams[0] >= 0)
        g_subprocess_launcher_take_stdin_fd(spawner, copy_out_of_the_way(streams[0]));
    g_subprocess_launcher_take_stdout_fd(spawner, copy_out_of_the_way(streams[1]));
    g_subprocess_launcher_take_stderr_fd(spawner, copy_out_of_the_way(streams[2]));
    g_subprocess_launcher_take_fd(spawner, copy_out_of_the_way(control_fd), control_fd);
    g_subprocess_launcher_take_fd(spawner, copy_out_of_the_way(gate_fd), gate_fd);
    return g_subprocess_launcher_spawnv(spawner, (const char *const *)words->pdata, error);
}

Keeper *keeper_start(char **argv, char **environment, const int streams[3], KeeperEnded ended,
                     gpointer data, GError **error)
{
    g_autofree char *program = private_file(KEEPER_FILE, error);
    int gate[2];
    if (!program || !g_unix_open_pipe(gate, FD_CLOEXEC, error))
        return NULL;
    int control[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) != 0) {
        error_set(error, "Cannot make a socket: %s", g_strerror(errno));
        close(gate[0]);
        close(gate[1]);
        return NULL;
    }

    Keeper *keeper = g_new(Keeper, 1);
    *keeper = (Keeper){.control_fd = control[0], .gate_fd = gate[1], .ended = ended, .data = data};
    g_autoptr(GPtrArray) words = command_of(program, control[1], gate[0], argv);
    keeper->process = spawn(words, environment, streams, control[1], gate[0], error);
    close(control[1]);
    close(gate[0]);

    ProcessStatus launcher;
    if (!keeper->process || !receive_number(keeper, &keeper->launcher) ||
        !process_status(keeper->launcher, &launcher)) {
        if (keeper->process)
            error_set(error, "%s could not start the launcher. Check `ulimit -u`.", program);
        keeper_free(keeper);
        return NULL;
    }
    keeper->pid = launcher.parent;
    keeper->source = g_unix_fd_add(keeper->control_fd, G_IO_IN, receive_status, keeper);
    return keeper;
}

void keeper_free(Keeper *keeper)
{
    g_clear_handle_id(&keeper->source, g_source_remove);
    close(keeper->control_fd);
    if (keeper->process) {
        g_subprocess_wait(keeper->process, NULL, NULL);
        g_object_unref(keeper->process);
    }
    keeper_open_gate(keeper);
    g_free(keeper);
}

pid_t keeper_launcher(const Keeper *keeper)
{
    return keeper->launcher;
}

pid_t keeper_pid(const Keeper *keeper)
{
    return keeper->pid;
}

void keeper_open_gate(Keeper *keeper)
{
    if (keeper->gate_fd >= 0)
        close(keeper->gate_fd);
    keeper->gate_fd = -1;
}

static void send_request(const Keeper *keeper, char request)
{
    send(keeper->control_fd, &request, sizeof request, MSG_NOSIGNAL);
}

void keeper_signal_launcher(const Keeper *keeper, int signal_number)
{
    send_request(keeper, (char)signal_number);
}

void keeper_outlast_sigterm(const Keeper *keeper)
{
    send_request(keeper, KEEPER_OUTLAST_SIGTERM);
}

void keeper_end_job(Keeper *keeper)
{
    g_clear_handle_id(&keeper->source, g_source_remove);
    send_request(keeper, KEEPER_END_JOB);
}

gboolean keeper_wait_for_end(Keeper *keeper, int timeout_ms)
{
    struct pollfd control = {keeper->control_fd, POLLIN, 0};
    int status;
    return poll(&control, 1, timeout_ms) > 0 && !receive_number(keeper, &status);
}
