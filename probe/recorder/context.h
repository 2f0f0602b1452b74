/* Communicators, windows and files: their members, and identities that hold across the job.
 * Unless a function says otherwise, it is called in an update. */
#pragma once

#include "probe/recorder/call.h"
#include "probe/recorder/library.h"

#pragma GCC visibility push(hidden)

extern Table context_table;

/* The key of a communicator or a window. Above an int in a register, the bits mean nothing. */
static inline uint64_t context_key(Handle handle)
{
    return (uint64_t)(MPI_Comm)handle;
}

/* Under the lock. 0 for what was not made from MPI_COMM_WORLD by the calls that are modelled. */
static inline Slot context_find(uint64_t key)
{
    return table_find(&context_table, key);
}

/* The groups of a context to be. */
typedef struct {
    RecordedRun *runs;
    uint32_t local_runs;
    uint32_t remote_runs;
    uint32_t peers;
    uint64_t hash; /* the same on both sides of an intercommunicator */
} Members;

/* Outside an update. False if a member is not of this job. Either way, the caller frees `runs`. */
bool members_of_comm(MPI_Comm comm, Members *members);
bool members_of_group(MPI_Group group, Members *members);

/* Each returns 0 if there is no room. */
Slot context_add(const Call *call, uint64_t id, const Members *members);
Slot context_add_like(const Call *call, uint64_t id, Slot parent, ContextKind kind);

/* The identity of what the collective last begun on `parent` makes. */
uint64_t context_next_id(Slot parent);
/* For what all its members make in the same order, but with no collective to number it: a new
 * identity each time that `key` is given. 0 if there is no room. */
uint64_t context_repeat_id(uint64_t key);

void context_name(Slot context, const char *name);
/* The program has freed it. Its record stays a while, since others may still be using it. */
void context_release(Slot context);

/* Outside an update: adds MPI_COMM_WORLD and MPI_COMM_SELF. */
void context_add_predefined(void);

#pragma GCC visibility pop
