/* Run control: sets ranks going, and decides what each stop means. */
#pragma once

#include "backend/agent.h"

/* Deals with every stop and exit so far. A rank either reports an event, with all of its threads
 * stopped, or goes on towards its goal. Returns whether there was anything to do. */
gboolean run_settle(Agent *agent);

/* Runs the main context once, waiting for something to happen only if `may_block`. */
void run_wait(Agent *agent, gboolean may_block);

/* Reports a paused rank, which has its outline, as stopped. `detail` may be NULL. */
void run_report_stop(Agent *agent, Rank *rank, StopCause cause, guint breakpoint,
                     const char *detail);

/* Notes that the rank's selected thread has been set going alone. */
void run_note_step(Rank *rank);
