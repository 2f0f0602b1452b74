/* Compares the calls with which the members of a context make each of its collectives. */
#pragma once

#include "msgq/audit/replay.h"

typedef struct Agreement Agreement;

Agreement *agreement_new(Findings *findings, Replay *replay);
void agreement_free(Agreement *agreement);

void agreement_begin(Agreement *agreement, guint32 rank, const JournalEntry *entry);
/* Ignores an operation that it has not seen begin. */
void agreement_end(Agreement *agreement, guint32 rank, const JournalEntry *entry);

/* How many calls it has made room for, in collectives that still lack some. */
gsize agreement_backlog(const Agreement *agreement);
/* Judges those collectives by the calls that they have, and forgets them. */
void agreement_flush(Agreement *agreement);
