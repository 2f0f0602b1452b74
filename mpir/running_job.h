/* Finds a job that was started without us. Nothing here stops or changes a process. */
#pragma once

#include "mpir/rank_process.h"

/* `pid` is a launcher, a script around one, a rank, or a rank's wrapper; or 0 for the user's only
 * job. Gives its ranks on this host as RankProcess, at least one, all open to ptrace. `by_mpir`
 * says whether the launcher's own table named them. The caller frees the result. */
GArray *running_job_find(pid_t pid, gboolean *by_mpir, GError **error);
