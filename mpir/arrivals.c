#include "mpir/arrivals.h"

#include "common/error.h"
#include "common/rank_set.h"
#include "common/system/descriptors.h"
#include "common/system/warning_signals.h"
#include "proto/hold.h"
#include "target/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

struct Arrivals {
    char *ticket;
    ArrivalFunc arrived;
    gpointer data;
    int listener;        /* for probes, or -1 */
    guint source;        /* accepts probes, or reads the front end's list */
    GHashTable *callers; /* the connections of probes that have yet to report, to their sources */
    RankSet *seen;
    gboolean saw_rank_twice;
};

void arrival_release(Arrival *arrival)
{
    if (arrival->hold_fd >= 0)
        close(arrival->hold_fd);
    if (arrival->suspended && process_birth(arrival->pid) == arrival->birth)
        kill(arrival->pid, SIGCONT);
    free(arrival->core);
    free(arrival->program);
    g_free(arrival);
}

/* A second process with the same rank, from a later job of the same script, is left alone. */
static void announce(Arrivals *arrivals, const Arrival *values)
{
    Arrival *arrival = g_new(Arrival, 1);
    *arrival = *values;
    arrivals->saw_rank_twice |= rank_set_contains(arrivals->seen, arrival->rank);
    if (arrival->rank >= arrival->job_size || arrival->job_size > RANK_LIMIT ||
        rank_set_contains(arrivals->seen, arrival->rank)) {
        arrival_release(arrival);
        return;
    }
    rank_set_add(arrivals->seen, arrival->rank);
    arrivals->arrived(arrival, arrivals->data);
}

static char *read_listed_path(void)
{
    char *path = NULL;
    size_t size = 0;
    if (getdelim(&path, &size, '\0', stdin) < 0)
        g_clear_pointer(&path, free);
    return path;
}

static gboolean read_listed_arrival(gpointer data)
{
    Arrivals *arrivals = data;
    Arrival arrival;
    if (fread(&arrival, sizeof arrival, 1, stdin) != 1) {
        arrivals->source = 0;
        return G_SOURCE_REMOVE;
    }
    arrival.core = arrival.place == ARRIVAL_CORE ? read_listed_path() : NULL;
    arrival.program = arrival.core ? read_listed_path() : NULL;
    /* The rank may have ended while we joined the tree, and its id gone to another process. With an
     * id that no process has, it is reported as lost. */
    if (process_is_alive(arrival.pid) && process_birth(arrival.pid) != arrival.birth)
        arrival.pid = NO_PROCESS;
    announce(arrivals, &arrival);
    return G_SOURCE_CONTINUE;
}

/* 0 unless the peer is a process of this user. */
static pid_t trusted_peer(int fd)
{
    struct ucred peer;
    socklen_t length = sizeof peer;
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != geteuid())
        return 0;
    return peer.pid;
}

static gboolean read_report(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    static const ArrivalPlace places[] = {
        [HOLD_BEFORE_MAIN] = ARRIVAL_BEFORE_MAIN,
        [HOLD_AFTER_INIT] = ARRIVAL_AFTER_INIT,
        [HOLD_DYING] = ARRIVAL_DYING,
    };
    Arrivals *arrivals = data;
    g_hash_table_remove(arrivals->callers, GINT_TO_POINTER(fd));

    HoldReport report;
    if (recv(fd, &report, sizeof report, 0) == sizeof report && report.place < G_N_ELEMENTS(places))
        announce(arrivals, &(Arrival){.rank = report.rank,
                                      .job_size = report.job_size,
                                      .pid = trusted_peer(fd),
                                      .birth = process_birth(trusted_peer(fd)),
                                      .place = places[report.place],
                                      .hold_fd = fd});
    else
        close(fd);
    return G_SOURCE_REMOVE;
}

static gboolean accept_probe(int listener, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    Arrivals *arrivals = data;
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return G_SOURCE_CONTINUE;

    pid_t own_pid = getpid();
    if (trusted_peer(fd) && send(fd, &own_pid, sizeof own_pid, MSG_NOSIGNAL) == sizeof own_pid)
        g_hash_table_insert(arrivals->callers, GINT_TO_POINTER(fd),
                            GUINT_TO_POINTER(g_unix_fd_add(fd, G_IO_IN, read_report, arrivals)));
    else
        close(fd);
    return G_SOURCE_CONTINUE;
}

/* A launcher waits until every holder of a rank's pipes and of its PMI socket has closed them. */
static void close_descriptors_but(int kept)
{
    g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
    GDir *listing = g_dir_open("/proc/self/fd", 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int fd = (int)g_ascii_strtoll(name, NULL, 10);
        if (fd != kept)
            g_array_append_val(fds, fd);
    }
    g_clear_pointer(&listing, g_dir_close);
    for (guint i = 0; i < fds->len; i++)
        close(g_array_index(fds, int, i));

    int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; null >= 0 && fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
}

static void reset_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    warning_signals_ignore();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* The kernel narrows the set to the cores that this job may use. */
static void unbind_from_core(void)
{
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
}

/* Returns the listener. The probe waits for the process that it started, which ends here. */
static int leave_rank(const char *argument, GError **error)
{
    guint64 inherited;
    if (!g_ascii_string_to_unsigned(argument, 10, 0, G_MAXINT, &inherited, error))
        return -1;
    int listener = fcntl((int)inherited, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    pid_t child = listener < 0 ? -1 : fork();
    if (child < 0) {
        error_set(error, "Cannot take over the probes' socket: %s", g_strerror(errno));
        return -1;
    }
    if (child > 0)
        _exit(0);

    close_descriptors_but(listener);
    reset_signals();
    unbind_from_core();
    g_unix_set_fd_nonblocking(listener, TRUE, NULL);
    return listener;
}

Arrivals *arrivals_open(char **argv, ArrivalFunc arrived, gpointer data, GError **error)
{
    if (!g_getenv(HOLD_TICKET_VARIABLE)) {
        error_set(error, HOLD_AGENT_FILE " is started by rankdbg, not by hand.");
        return NULL;
    }
    int listener = argv[1] ? leave_rank(argv[1], error) : -1;
    if (argv[1] && listener < 0)
        return NULL;
    setsid();
    /* Each held rank takes one. */
    descriptors_allow_many();

    Arrivals *arrivals = g_new(Arrivals, 1);
    *arrivals = (Arrivals){
        .ticket = g_strdup(g_getenv(HOLD_TICKET_VARIABLE)),
        .arrived = arrived,
        .data = data,
        .listener = listener,
        .source = listener >= 0 ? g_unix_fd_add(listener, G_IO_IN, accept_probe, arrivals)
                                : g_timeout_add(0, read_listed_arrival, arrivals),
        .callers = g_hash_table_new(NULL, NULL),
        .seen = rank_set_new(),
    };
    g_unsetenv(HOLD_TICKET_VARIABLE);
    return arrivals;
}

static void hang_up(gpointer fd, gpointer source, G_GNUC_UNUSED gpointer data)
{
    g_source_remove(GPOINTER_TO_UINT(source));
    close(GPOINTER_TO_INT(fd));
}

void arrivals_free(Arrivals *arrivals)
{
    g_clear_handle_id(&arrivals->source, g_source_remove);
    if (arrivals->listener >= 0)
        close(arrivals->listener);
    g_hash_table_foreach(arrivals->callers, hang_up, NULL);
    g_hash_table_unref(arrivals->callers);
    rank_set_free(arrivals->seen);
    g_free(arrivals->ticket);
    g_free(arrivals);
}

const char *arrivals_ticket(const Arrivals *arrivals)
{
    return arrivals->ticket;
}

gboolean arrivals_saw_rank_twice(const Arrivals *arrivals)
{
    return arrivals->saw_rank_twice;
}
