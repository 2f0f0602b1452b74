/* An agent on the front end's own host, for ranks that have no probe to start one. */
#pragma once

#include "mpir/arrivals.h"

typedef struct LocalAgent LocalAgent;

/* The agent has ended with a failure. Called from the default main context. */
typedef void (*LocalAgentFailed)(const GError *error, gpointer data);

/* `arrivals` (Arrival, with no hold_fd) reach the agent as its standard input. */
LocalAgent *local_agent_start(const char *ticket, const GArray *arrivals, LocalAgentFailed failed,
                              gpointer data, GError **error);
/* Gives it time to leave by itself, and reaps it. */
void local_agent_free(LocalAgent *agent);
