/* A job as the front end sees it: started or found, with an agent on each of its nodes. The ranks
 * themselves are reported by those agents (mpir/arrivals.h). Callbacks come from the default main
 * context. */
#pragma once

#include "mpir/core_set.h"

#include <sys/types.h>

typedef struct Job Job;

/* How a job's ranks are found. */
typedef enum {
    REACH_BY_PROBE,
    REACH_BY_MPIR,
    REACH_BY_PMIX,
    REACH_BY_PROC
} Reach;

typedef struct {
    /* One line of the job's output, without its newline. The bytes are as the program wrote them.
     * `rank` is RANK_NONE for the launcher's own. `stream` is 1 or 2. */
    void (*output)(guint32 rank, int stream, const char *bytes, gsize length, gpointer data);
    /* Something the user should know about how the job is reached. */
    void (*notice)(const char *text, gpointer data);
    /* The ranks cannot be reached; `error` says why. */
    void (*failed)(const GError *error, gpointer data);
    /* A launched job's launcher has ended and all its output is delivered. `status` is as a shell
     * gives it: the exit status, or 128 plus the signal. */
    void (*ended)(int status, gpointer data);
    /* Optional. What `raw_output` has just copied. */
    void (*copied)(const char *bytes, gsize length, gpointer data);
} JobObserver;

typedef struct {
    char **argv;          /* the user's launcher line */
    int input_fd;         /* the job's standard input; -1 for /dev/null */
    gboolean from_start;  /* hold ranks before main */
    gboolean strict;      /* make sends and collectives synchronous */
    gboolean no_recorder; /* load nothing into the ranks */
    gboolean raw_output;  /* copy its output, untagged, to our own, and not to the observer */
    gboolean profiles;    /* preload the probe that profiles */
    const char *mpi;      /* overrides the guess of the MPI; may be NULL */
    const char *gdb;      /* drives the launcher through MPIR */
    const RankSet *ranks; /* those to debug; NULL for all */
    char **probe_options; /* NAME=VALUE, for hold_option in every rank; may be NULL */
} JobLaunch;

/* A running job. With none of the first three, it is the user's only one. */
typedef struct {
    pid_t pid;             /* its launcher or a rank, or 0 */
    const char *pids;      /* its ranks (mpir/find/listed_job.h), or NULL */
    const char *slurm_job; /* JOB or JOB.STEP, or NULL */
    const RankSet *ranks;  /* those to debug; NULL for all */
} JobTarget;

/* `ticket` is what agents join the tree with. A launcher or program that does not exist gives
 * RANKDBG_ERROR_NOT_FOUND. The job has its own session, so the terminal's signals miss it. */
Job *job_launch(const JobLaunch *launch, const char *ticket, const JobObserver *observer,
                gpointer data, GError **error);
/* If several jobs fit, fails with a message that lists them. Neither stops nor changes the job. */
Job *job_attach(const JobTarget *target, const char *ticket, const JobObserver *observer,
                gpointer data, GError **error);
/* `ranks` are those to debug; NULL for all. */
Job *job_open_cores(const CoreSet *cores, const RankSet *ranks, const char *ticket,
                    const JobObserver *observer, gpointer data, GError **error);
/* Reaps the agents that were started here. Call it once the tree is closed. */
void job_free(Job *job);

/* Fails if `ranks`, from --ranks, go past the last one of a job of that size. */
gboolean job_check_ranks(const RankSet *ranks, guint32 job_size, GError **error);

/* "probe", "mpir", "pmix" or "proc"; or "core". */
const char *job_found_by(const Job *job);
/* Ranks that are known to be out of reach, so that nobody waits for them. The caller frees it. */
RankSet *job_unreachable_ranks(const Job *job);

/* Every rank is under a gdb: a launcher held at MPIR_Breakpoint goes on. */
void job_ranks_attached(Job *job);

/* Sends the signal to the launcher of a launched job. */
void job_signal(const Job *job, int signal_number);

/* The agents are about to kill the ranks. What the launcher then says of that is dropped. */
void job_expect_end(Job *job);
/* Ends a launched job and all that it started, and returns when they are gone. Call it after the
 * agents have killed their ranks; the launcher is given the chance to clean up. */
void job_end(Job *job);
