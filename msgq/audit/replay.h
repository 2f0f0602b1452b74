/* Runs the job again, on paper, as an MPI would that buffers no send and synchronises every
 * collective. Where that comes to a cycle of waits, the job has a potential deadlock. */
#pragma once

#include "msgq/audit/findings.h"
#include "proto/recorder.h"

/* For a hash table of the operations that are open in a job. */
#define OPERATION_KEY(rank, entry)                                                                 \
    GSIZE_TO_POINTER((gsize)(rank)*RECORDER_OPERATIONS + (entry)->operation)

typedef struct Replay Replay;

/* A point in a rank's run: it has been through so many waits. */
typedef struct {
    guint32 rank;
    guint64 waits;
} Milestone;

/* Opens once the ranks have reached each of a number of milestones. */
typedef struct Gate Gate;

Gate *gate_new(guint32 milestones);
Gate *gate_ref(Gate *gate);
void gate_unref(Gate *gate);
void gate_add(Gate *gate, Milestone milestone);

Replay *replay_new(guint32 job_size, Findings *findings);
void replay_free(Replay *replay);

/* Where the rank is after the waits that were added so far. */
Milestone replay_milestone(const Replay *replay, guint32 rank);
/* The operation that `begun` describes, and that needs `gate` to be open, has ended. */
void replay_add_end(Replay *replay, guint32 rank, const JournalEntry *begun, JournalEvent how,
                    Gate *gate);
/* From now on what the rank does may depend on timing, so a cycle through it shows nothing. */
void replay_mark_adaptive(Replay *replay, guint32 rank);
/* The rest of its waits will never be known: nobody gets past a later milestone of its. */
void replay_leave(Replay *replay, guint32 rank);

/* Goes as far as is known. Returns FALSE once it has given up, because too many waits are left. */
gboolean replay_run(Replay *replay);
