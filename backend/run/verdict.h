/* Which of a rank's stops, if any, the user is to hear of. */
#pragma once

#include "backend/agent.h"

typedef struct {
    StopCause cause;
    guint breakpoint;
    char *detail; /* the caller frees it; may be NULL */
} Verdict;

/* Selects the thread whose stop matters most, so that its outline can be read. */
void verdict_select_thread(const Agent *agent, Rank *rank);

/* Takes the stops of a paused rank that has its outline, and returns whether it stays stopped.
 * Stops of other threads that matter too are left for the next time. */
gboolean verdict_reach(Agent *agent, Rank *rank, Verdict *verdict);
