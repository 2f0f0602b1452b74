/* rankdbg-scout carries out an order (mpir/remote/order.h) on its host. It stays as long as the
 * agent does, since Slurm ends whatever outlives a step; and it succeeds even when the agent fails,
 * or the launcher would end the other hosts' scouts too. */
#include "common/system/warning_signals.h"
#include "mpir/agent_start.h"
#include "mpir/candidates.h"
#include "mpir/find/job_mark.h"
#include "mpir/find/rank_catcher.h"
#include "mpir/remote/order.h"
#include "target/process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define DETACH_LIMIT_US (5 * G_TIME_SPAN_SECOND)
#define DETACH_POLL_US 10000

typedef struct {
    const ScoutOrder *order;
    GArray *ranks; /* RankProcess; NULL while they are awaited */
    gboolean has_ended;
    GError *failure;
} Scout;

static char *host_name(void)
{
    const char *node = g_getenv("SLURMD_NODENAME");
    return (char *)(node ? node : g_get_host_name());
}

static guint32 job_size_of(const GArray *ranks)
{
    return ranks->len > 0 ? g_array_index(ranks, RankProcess, 0).place.job_size : 0;
}

static void print_report(const ScoutReport *report)
{
    g_autofree char *line = scout_report_format(report);
    puts(line);
    fflush(stdout);
}

static void report_sighting(gpointer candidate, G_GNUC_UNUSED gpointer data)
{
    const JobCandidate *job = candidate;
    if (job->ranks->len == 0 || !job->mark)
        return;
    pid_t rank = g_array_index(job->ranks, RankProcess, 0).pid;
    g_autofree char *slurm_job = job_mark_slurm_job(rank);
    if (!slurm_job || g_strcmp0(slurm_job, g_getenv("SLURM_JOB_ID")) != 0)
        return;
    g_auto(GStrv) environment = process_environment(rank);
    g_autofree char *step = g_strdup(g_environ_getenv(environment, "SLURM_STEP_ID"));
    g_autofree char *command = job_describe_command(rank);
    g_autoptr(RankSet) ranks = rank_processes_numbers(job->ranks);
    print_report(&(ScoutReport){SCOUT_SIGHTED, host_name(), job_size_of(job->ranks), ranks,
                                job->mark, step, command});
}

static void tell(ScoutNews news, const GArray *ranks, guint32 job_size, const GError *error)
{
    g_autoptr(RankSet) numbers = rank_processes_numbers(ranks);
    print_report(&(ScoutReport){news, host_name(), job_size, numbers,
                                .text = error ? error->message : NULL});
}

static void take_ranks(const GArray *ranks, gpointer data)
{
    Scout *scout = data;
    scout->ranks = g_array_new(FALSE, FALSE, sizeof(RankProcess));
    g_array_append_vals(scout->ranks, ranks->data, ranks->len);
}

static void find_ranks(Scout *scout)
{
    const ScoutOrder *order = scout->order;
    if (order->task == SCOUT_RUNNING) {
        g_autoptr(ProcessTree) tree = process_tree_read();
        scout->ranks = job_mark_find_ranks(tree, order->mark);
        return;
    }
    RankCatcher *catcher = rank_catcher_new_for_mark(order->mark, take_ranks, scout);
    while (!scout->ranks)
        g_main_context_iteration(NULL, TRUE);
    rank_catcher_free(catcher);
}

static void note_end_of_agent(const GError *error, gpointer data)
{
    Scout *scout = data;
    scout->has_ended = TRUE;
    scout->failure = error ? g_error_copy(error) : NULL;
}

/* The gdbs of an agent that was killed still have to take their breakpoints out. */
static void await_detaching(const GArray *ranks)
{
    gint64 until_us = g_get_monotonic_time() + DETACH_LIMIT_US;
    for (guint i = 0; i < ranks->len; i++) {
        ProcessStatus status;
        while (process_status(g_array_index(ranks, RankProcess, i).pid, &status) && status.tracer &&
               g_get_monotonic_time() < until_us)
            g_usleep(DETACH_POLL_US);
    }
}

static void run_agent(Scout *scout)
{
    const ScoutOrder *order = scout->order;
    g_autoptr(GBytes) list = local_agent_list_ranks(
        scout->ranks, order->task == SCOUT_HELD ? ARRIVAL_BEFORE_INIT : ARRIVAL_RUNNING,
        order->task != SCOUT_RUNNING);
    LocalAgent *agent =
        local_agent_start(order->ticket, list, note_end_of_agent, scout, &scout->failure);
    while (agent && !scout->has_ended)
        g_main_context_iteration(NULL, TRUE);
    g_clear_pointer(&agent, local_agent_free);
    if (scout->failure)
        await_detaching(scout->ranks);
}

static void serve(Scout *scout)
{
    const ScoutOrder *order = scout->order;
    find_ranks(scout);
    guint32 job_size = job_size_of(scout->ranks);
    if (order->job_size != 0 && job_size != order->job_size) {
        g_array_set_size(scout->ranks, 0);
        job_size = 0;
    }
    if (order->task != SCOUT_RUNNING)
        rank_catcher_release_others(scout->ranks, order->chosen);
    rank_processes_keep(scout->ranks, order->chosen);

    gboolean is_open = rank_processes_check(scout->ranks, &scout->failure);
    tell(is_open ? SCOUT_FOUND : SCOUT_REFUSED, scout->ranks, job_size, scout->failure);
    if (!is_open || scout->ranks->len == 0)
        return;
    run_agent(scout);
    if (scout->failure)
        tell(SCOUT_FAILED, scout->ranks, job_size, scout->failure);
}

static ScoutOrder *read_order(void)
{
    g_autofree char *text = g_strdup(g_getenv(SCOUT_ORDER_VARIABLE));
    size_t room = 0;
    if (!text && getline(&text, &room, stdin) < 0)
        return NULL;
    g_unsetenv(SCOUT_ORDER_VARIABLE);
    return scout_order_parse(text);
}

int main(void)
{
    g_autoptr(ScoutOrder) order = read_order();
    if (!order) {
        g_printerr(SCOUT_FILE " on %s has no order that it understands. rankdbg starts it, and "
                              "must be the same version on every host.\n",
                   host_name());
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    warning_signals_ignore();
    if (order->task == SCOUT_LIST) {
        g_autoptr(GPtrArray) jobs = job_candidates_find();
        g_ptr_array_foreach(jobs, report_sighting, NULL);
        return EXIT_SUCCESS;
    }
    Scout scout = {.order = order};
    serve(&scout);
    g_array_unref(scout.ranks);
    g_clear_error(&scout.failure);
    return EXIT_SUCCESS;
}
