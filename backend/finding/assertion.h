/* The breakpoint of an `assert`, on this node.
 *
 * A thread that hits it has a value read and reported, and waits until the front end lets it
 * pass. The rank counts as running all the while. Its other threads are not stopped and its stack
 * is not read, since that would cost several times as much as the visit. */
#pragma once

#include "backend/agent.h"

typedef struct Assertion Assertion;

void assertion_free(Assertion *assertion);

/* Reports the visits that have begun. Returns whether there were any. */
gboolean assertion_take_visits(Agent *agent);
/* Whether the rank is at a visit, so that its stops must be left alone for now. */
gboolean assertion_detains(const Agent *agent, const Rank *rank);
