#include "mpir/job.h"

#include "common/error.h"
#include "common/system/descriptors.h"
#include "mpir/agent_start.h"
#include "mpir/launch/job_output.h"
#include "mpir/launch/keeper.h"
#include "mpir/launch/launch_plan.h"
#include "mpir/launch/terminal_input.h"
#include "mpir/roundup.h"

#include <sys/resource.h>

enum {
    DRAIN_INTERVAL_MS = 5
};

struct Job {
    const JobObserver *observer;
    gpointer data;
    char *ticket;
    Reach reach;
    RankSet *chosen; /* NULL for all */
    RankSet *unreachable;
    gboolean ranks_attached;
    /* Every agent connects to us, so our limit on open files is raised while the job lasts, but
     * not before a launcher has inherited the user's. */
    struct rlimit users_file_limit;

    /* Of a launched job. */
    LaunchPlan *plan;
    guint notice_source;
    TerminalInput *input; /* NULL unless it reads our terminal */
    JobOutput *output;
    Keeper *keeper;

    Roundup *roundup; /* of a job without the probe */
    LocalAgent *core_agent;
};

static Job *job_new(const char *ticket, const RankSet *chosen, const JobObserver *observer,
                    gpointer data)
{
    Job *job = g_new0(Job, 1);
    job->observer = observer;
    job->data = data;
    job->ticket = g_strdup(ticket);
    job->chosen = chosen ? rank_set_copy(chosen) : NULL;
    job->unreachable = rank_set_new();
    getrlimit(RLIMIT_NOFILE, &job->users_file_limit);
    job->roundup = roundup_new(job->ticket, job->chosen, job->unreachable, observer, data);
    return job;
}

static gboolean deliver_notice(gpointer data)
{
    Job *job = data;
    job->notice_source = 0;
    job->observer->notice(job->plan->notice, job->data);
    return G_SOURCE_REMOVE;
}

static void note_rank_without_agent(guint32 rank, gpointer data)
{
    Job *job = data;
    rank_set_add(job->unreachable, rank);
}

static void explain_early_end(Job *job, int status, GError **error)
{
    const char *program = job_output_unrunnable_program(job->output);
    if (status != 0 && program)
        g_set_error(error, RANKDBG_ERROR, RANKDBG_ERROR_NOT_FOUND,
                    "The program %s was not found, or is not executable. Check its path; one in "
                    "this folder is written ./NAME.",
                    program);
    else if (job->reach == REACH_BY_PROBE && !rank_set_is_empty(job->unreachable))
        error_set(error, "Ranks ran without the debugger, because no agent on their host reached "
                         "the front end. `rankdbg doctor LAUNCHER...` says what to check.");
}

static void on_launcher_ended(int status, gpointer data)
{
    Job *job = data;
    roundup_stop(job->roundup);
    g_clear_pointer(&job->input, terminal_input_free);
    job_output_finish(job->output);

    g_autoptr(GError) error = NULL;
    if (!job->ranks_attached)
        explain_early_end(job, status, &error);
    if (error)
        job->observer->failed(error, job->data);
    job->observer->ended(status, job->data);
}

static gboolean start_launcher(Job *job, const JobLaunch *launch, GError **error)
{
    job->output = job_output_new(job->observer, job->data, launch->raw_output, error);
    if (!job->output)
        return FALSE;
    const int *output_fds = job_output_fds(job->output);
    job->plan = launch_plan_new(launch, job->ticket, output_fds, error);
    if (!job->plan)
        return FALSE;
    job->reach = job->plan->reach;
    job_output_expect(job->output, job->plan->tags, note_rank_without_agent, job);

    job->input = terminal_input_new(launch->input_fd);
    int input_fd = job->input ? terminal_input_fd(job->input) : launch->input_fd;
    int streams[] = {input_fd, output_fds[0], output_fds[1]};
    job->keeper = keeper_start(job->plan->argv, job->plan->environment, streams, on_launcher_ended,
                               job, error);
    return job->keeper != NULL;
}

static gboolean prepare_to_catch(Job *job, const char *gdb, GError **error)
{
    if (job->reach == REACH_BY_PROC)
        roundup_by_proc(job->roundup, keeper_pid(job->keeper));
    return job->reach != REACH_BY_MPIR ||
           roundup_by_mpir(job->roundup, gdb ? gdb : "gdb", keeper_launcher(job->keeper), error);
}

Job *job_launch(const JobLaunch *launch, const char *ticket, const JobObserver *observer,
                gpointer data, GError **error)
{
    Job *job = job_new(ticket, launch->ranks, observer, data);
    if (!start_launcher(job, launch, error) || !prepare_to_catch(job, launch->gdb, error)) {
        job_free(job);
        return NULL;
    }
    if (job->plan->notice)
        job->notice_source = g_timeout_add(0, deliver_notice, job);
    descriptors_allow_many();
    if (launch->profiles)
        keeper_outlast_sigterm(job->keeper);
    keeper_open_gate(job->keeper);
    return job;
}

Job *job_attach(const JobTarget *target, const char *ticket, const JobObserver *observer,
                gpointer data, GError **error)
{
    g_autoptr(RunningJob) found = running_job_find(target, error);
    if (!found)
        return NULL;

    Job *job = job_new(ticket, target->ranks, observer, data);
    job->reach = found->reach;
    descriptors_allow_many();
    if (!roundup_running(job->roundup, found, error)) {
        job_free(job);
        return NULL;
    }
    return job;
}

static void on_core_agent_ended(const GError *error, gpointer data)
{
    Job *job = data;
    if (error)
        job->observer->failed(error, job->data);
}

Job *job_open_cores(const CoreSet *cores, const RankSet *ranks, const char *ticket,
                    const JobObserver *observer, gpointer data, GError **error)
{
    g_autoptr(RankSet) chosen = rank_set_intersection(cores->ranks, ranks ?: cores->ranks);
    if (rank_set_is_empty(chosen)) {
        error_set(error, "None of those cores is of a rank that --ranks names.");
        return NULL;
    }
    Job *job = job_new(ticket, ranks, observer, data);
    rank_set_add_range(job->unreachable, 0, cores->job_size - 1);
    rank_set_subtract(job->unreachable, cores->ranks);
    g_autoptr(GBytes) list = local_agent_list_cores(cores, chosen);
    job->core_agent = local_agent_start(ticket, list, on_core_agent_ended, job, error);
    if (!job->core_agent)
        g_clear_pointer(&job, job_free);
    return job;
}

void job_free(Job *job)
{
    if (!job)
        return;
    roundup_stop(job->roundup);
    g_clear_pointer(&job->keeper, keeper_free);
    roundup_free(job->roundup);
    g_clear_pointer(&job->core_agent, local_agent_free);
    g_clear_pointer(&job->input, terminal_input_free);
    g_clear_pointer(&job->output, job_output_free);
    g_clear_pointer(&job->plan, launch_plan_free);
    g_clear_handle_id(&job->notice_source, g_source_remove);
    g_clear_pointer(&job->chosen, rank_set_free);
    rank_set_free(job->unreachable);
    setrlimit(RLIMIT_NOFILE, &job->users_file_limit);
    g_free(job->ticket);
    g_free(job);
}

gboolean job_check_ranks(const RankSet *ranks, guint32 job_size, GError **error)
{
    guint32 beyond = rank_set_next(ranks, job_size);
    return beyond == RANK_NONE ||
           error_set(error, "--ranks names rank %u, but the job has ranks 0-%u.", beyond,
                     job_size - 1);
}

const char *job_found_by(const Job *job)
{
    static const char *const names[] = {
        [REACH_BY_PROBE] = "probe",
        [REACH_BY_MPIR] = "mpir",
        [REACH_BY_PMIX] = "pmix",
        [REACH_BY_PROC] = "proc",
    };
    return job->core_agent ? "core" : names[job->reach];
}

RankSet *job_unreachable_ranks(const Job *job)
{
    return rank_set_copy(job->unreachable);
}

void job_ranks_attached(Job *job)
{
    job->ranks_attached = TRUE;
    roundup_stop(job->roundup);
}

void job_signal(const Job *job, int signal_number)
{
    keeper_signal_launcher(job->keeper, signal_number);
}

void job_expect_end(Job *job)
{
    if (job->output)
        job_output_mute_launcher(job->output);
}

void job_end(Job *job)
{
    if (!job->keeper)
        return;
    roundup_stop(job->roundup);

    job_expect_end(job);
    keeper_end_job(job->keeper);
    while (!keeper_wait_for_end(job->keeper, DRAIN_INTERVAL_MS))
        job_output_drain(job->output);
    job_output_finish(job->output);
}
