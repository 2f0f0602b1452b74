#include "mpir/launch/teardown.h"

#include "mpir/rank_process.h"
#include "proto/hold.h"
#include "target/process.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 3000,
    STRAGGLERS_MS = 10000,
    KILL_MS = 5000,
    POLL_US = 3000
};

static gboolean is_agent(pid_t pid)
{
    g_autofree char *executable = process_executable(pid);
    return executable && g_str_has_suffix(executable, "/" HOLD_AGENT_FILE);
}

static gboolean is_under_agent(const ProcessTree *tree, pid_t pid)
{
    while (pid != 0 && pid != getpid() && !is_agent(pid))
        pid = process_tree_parent(tree, pid);
    return pid != 0 && pid != getpid();
}

static GArray *find_descendants(gboolean with_agents)
{
    g_autoptr(ProcessTree) tree = process_tree_read();
    GArray *pids = process_tree_family(tree, getpid());
    for (guint i = pids->len; i-- > 0;) {
        pid_t pid = g_array_index(pids, pid_t, i);
        if (pid == getpid() || (!with_agents && is_under_agent(tree, pid)))
            g_array_remove_index(pids, i);
    }
    return pids;
}

/* Sends the signal (0: none) again and again, since processes may fork meanwhile. */
static gboolean wait_until_gone(gboolean with_agents, int signal_number, guint timeout_ms)
{
    gint64 deadline = g_get_monotonic_time() + timeout_ms * G_TIME_SPAN_MILLISECOND;
    do {
        g_autoptr(GArray) pids = find_descendants(with_agents);
        if (pids->len == 0)
            return TRUE;
        for (guint i = 0; i < pids->len; i++)
            kill(g_array_index(pids, pid_t, i), signal_number);
        g_usleep(POLL_US);
    } while (g_get_monotonic_time() < deadline);
    return FALSE;
}

static gboolean belongs_to_rank(pid_t pid)
{
    RankPlace theirs;
    RankPlace ours;
    return rank_place_read(pid, &theirs) &&
           !(rank_place_read(getpid(), &ours) && rank_place_equal(&theirs, &ours));
}

void teardown_await_stragglers(void)
{
    g_autoptr(GArray) pids = find_descendants(FALSE);
    for (guint i = 0; i < pids->len; i++) {
        if (belongs_to_rank(g_array_index(pids, pid_t, i)))
            return;
    }
    if (pids->len > 0)
        wait_until_gone(FALSE, 0, STRAGGLERS_MS);
}

void teardown_job(void)
{
    g_autoptr(GArray) pids = find_descendants(FALSE);
    for (guint i = pids->len; i-- > 0;) {
        pid_t pid = g_array_index(pids, pid_t, i);
        if (belongs_to_rank(pid)) {
            rank_process_unlink_shared_memory(pid);
            kill(pid, SIGKILL);
        } else {
            kill(pid, SIGTERM);
            kill(pid, SIGCONT);
        }
    }
    /* Open MPI 4 sleeps for a second between its signals to ranks that are dead already. A signal
     * that means nothing new cuts that short. */
    if (!wait_until_gone(FALSE, SIGCHLD, GRACE_MS))
        wait_until_gone(FALSE, SIGKILL, KILL_MS);
}

void teardown_agents(void)
{
    if (!wait_until_gone(TRUE, 0, GRACE_MS))
        wait_until_gone(TRUE, SIGKILL, KILL_MS);

    /* A process counts as dead a moment before it can be reaped: its threads are still ending. */
    gint64 deadline = g_get_monotonic_time() + GRACE_MS * G_TIME_SPAN_MILLISECOND;
    for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) >= 0 && g_get_monotonic_time() < deadline;) {
        if (pid == 0)
            g_usleep(POLL_US);
    }
}
