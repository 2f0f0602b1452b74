/* What `rankdbg doctor` finds: a JSON list of {subject, state, message}. A message that tells of a
 * fault also says how to mend it. */
#pragma once

#include "frontend/session/session.h"

typedef enum {
    HEALTH_OK,
    HEALTH_WARNING, /* a job can be debugged, but something is lost */
    HEALTH_PROBLEM,
} Health;

/* Returns whether `health` is short of a problem. */
gboolean diagnosis_add(json_t *checks, const char *subject, Health health, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void diagnosis_render(json_t *check, GString *text);

/* Warns of each optional library that is absent. */
void diagnose_installation(json_t *checks);

/* Each of these adds its checks, and returns whether they leave a job possible to debug. */

/* gdb, ptrace and the network. `gdb` may be NULL for the one in PATH. */
gboolean diagnose_machine(json_t *checks, const char *gdb);

/* Launches the job of `options` as far as its first stop, and ends it. Without
 * `has_several_ranks`, the launcher line says whether it has. Setting *is_cancelled from the main
 * context cuts it short. */
gboolean diagnose_job(json_t *checks, const char *subject, const SessionOptions *options,
                      gboolean has_several_ranks, const gboolean *is_cancelled);

/* An MPI in PATH. */
typedef struct {
    char *mpicc, *mpiexec;
} MpiTools;

/* MpiTools, one for each installation. The caller frees the result. */
GPtrArray *diagnosis_find_mpis(void);
/* Compiles a small program, and tries it on two ranks. */
gboolean diagnose_mpi(json_t *checks, const MpiTools *mpi, const SessionOptions *options,
                      const gboolean *is_cancelled);
