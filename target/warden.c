#include "target/warden.h"

#include "common/error.h"
#include "target/process.h"
#include "target/stale_traps.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_US (10 * G_TIME_SPAN_MILLISECOND)

struct Warden {
    GPid pid;
    int orders_fd;
};

typedef struct {
    guint64 birth;
    pid_t pid;
    gboolean guards;
} Order;

/* What ends a job politely must leave the warden to outlast the agent. */
static void shelter(G_GNUC_UNUSED gpointer data)
{
    setsid();
    signal(SIGHUP, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
}

Warden *warden_start(GError **error)
{
    const char *argv[] = {"/proc/self/exe", WARDEN_NAME, NULL};
    g_autofree Warden *warden = g_new(Warden, 1);
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)argv, NULL,
                                  G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                  shelter, NULL, &warden->pid, &warden->orders_fd, NULL, NULL,
                                  &failure)) {
        error_set(error, "Cannot start a process: %s. Check `ulimit -u`.", failure->message);
        return NULL;
    }
    return g_steal_pointer(&warden);
}

void warden_free(Warden *warden)
{
    /* A scheduler may have suspended it. Once it is exiting, a SIGCONT could cancel the SIGSTOP
     * that LeakSanitizer waits for. */
    kill(warden->pid, SIGCONT);
    close(warden->orders_fd);
    TEMP_FAILURE_RETRY(waitpid(warden->pid, NULL, 0));
    g_free(warden);
}

static void send_order(const Warden *warden, Order order)
{
    TEMP_FAILURE_RETRY(write(warden->orders_fd, &order, sizeof order));
}

void warden_guard(Warden *warden, pid_t pid, guint64 birth)
{
    send_order(warden, (Order){birth, pid, TRUE});
}

void warden_forget(Warden *warden, pid_t pid)
{
    send_order(warden, (Order){.pid = pid});
}

typedef struct {
    pid_t pid;
    guint64 birth;
    int fuse[2];
} Ward;

static gboolean is_same_process(const Ward *ward)
{
    return process_birth(ward->pid) == ward->birth;
}

/* When one end of a pipe closes, the kernel signals the owner of the other. It knows the owner as a
 * process and not as a number, and does so however we end. */
static Ward *ward_new(const Order *order)
{
    Ward *ward = g_new(Ward, 1);
    *ward = (Ward){order->pid, order->birth, {-1, -1}};
    if (!is_same_process(ward) || pipe(ward->fuse) != 0)
        return ward;
    for (gsize i = 0; i < G_N_ELEMENTS(ward->fuse); i++) {
        fcntl(ward->fuse[i], F_SETOWN, ward->pid);
        fcntl(ward->fuse[i], F_SETSIG, SIGCONT);
        fcntl(ward->fuse[i], F_SETFL, O_ASYNC);
    }
    return ward;
}

static void ward_free(gpointer data)
{
    Ward *ward = data;
    for (gsize i = 0; i < G_N_ELEMENTS(ward->fuse); i++)
        fcntl(ward->fuse[i], F_SETFL, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(ward->fuse); i++)
        close(ward->fuse[i]);
    g_free(ward);
}

/* FALSE while gdb still has it. A gdb that died has left its breakpoints. */
static gboolean try_release(G_GNUC_UNUSED gpointer pid, gpointer data,
                            G_GNUC_UNUSED gpointer unused)
{
    const Ward *ward = data;
    ProcessStatus status;
    if (!process_status(ward->pid, &status) || !is_same_process(ward))
        return TRUE;
    if (status.tracer != 0)
        return FALSE;
    stale_traps_free(stale_traps_remove(ward->pid));
    kill(ward->pid, SIGCONT);
    return TRUE;
}

void warden_run(void)
{
    prctl(PR_SET_NAME, WARDEN_NAME);
    g_autoptr(GHashTable) wards = g_hash_table_new_full(NULL, NULL, NULL, ward_free);
    for (Order order; fread(&order, sizeof order, 1, stdin) == 1;) {
        if (order.guards)
            g_hash_table_insert(wards, GINT_TO_POINTER(order.pid), ward_new(&order));
        else
            g_hash_table_remove(wards, GINT_TO_POINTER(order.pid));
    }
    for (;;) {
        g_hash_table_foreach_remove(wards, try_release, NULL);
        if (g_hash_table_size(wards) == 0)
            return;
        g_usleep(POLL_US);
    }
}
