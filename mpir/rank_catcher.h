/* Watches a launched job that has no probe until its ranks on this host have become MPI processes:
 * at first a rank is still the launcher's fork, a wrapper script or an interpreter. */
#pragma once

#include "mpir/arrivals.h"
#include "mpir/proc_table.h"

typedef struct RankCatcher RankCatcher;

/* Called once, from the default main context, with the RankProcess of each rank; there may be none.
 * `suspended`: they were sent SIGSTOP. */
typedef void (*RanksCaught)(const GArray *ranks, ArrivalPlace place, gboolean suspended,
                            gpointer data);

/* For ranks that their launcher holds in MPI_Init. Takes the table. */
RankCatcher *rank_catcher_new_for_table(ProcTable *table, RanksCaught caught, gpointer data);
/* For ranks that nothing holds: stops each descendant of `root` as soon as it is seen to be one. */
RankCatcher *rank_catcher_new_for_family(pid_t root, RanksCaught caught, gpointer data);
void rank_catcher_free(RankCatcher *catcher);
