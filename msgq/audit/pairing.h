/* Pairs each send with its receive, compares the two, and forgets them. Messages do not overtake:
 * the nth send with some envelope goes to the nth posted of the receives that end up with it. */
#pragma once

#include "msgq/audit/replay.h"

typedef struct Pairing Pairing;

Pairing *pairing_new(guint32 job_size, Findings *findings, Replay *replay);
void pairing_free(Pairing *pairing);

void pairing_begin(Pairing *pairing, guint32 rank, const JournalEntry *entry);
/* Ignores an operation that it has not seen begin. */
void pairing_end(Pairing *pairing, guint32 rank, const JournalEntry *entry);
/* How many sends and receives it holds. */
gsize pairing_backlog(const Pairing *pairing);
