/* What the recorder keeps in a rank's shared memory. The probe writes it; an agent maps it through
 * /proc/PID/fd and reads it without stopping the rank. It is a memfd, so it ends with its users.
 *
 * Tables are indexed from 1, and 0 means none. Nothing here is a pointer or depends on the MPI's
 * ABI, and no struct has padding, so that equal records have equal bytes. */
#pragma once

#include "proto/journal.h"

#define RECORDER_MEMFD_NAME "rankdbg-recorder"
/* "rankdbg", then the version: raise it with any change to this file or to the table of calls. */
#define RECORDER_FORMAT UINT64_C(0x72616e6b64626703)

enum {
    RECORDER_THREADS = 256,
    RECORDER_HELPERS = 32,
    RECORDER_SITES = 8192,
    RECORDER_CONTEXTS = 1024,
    RECORDER_RUNS = 16384,
    RECORDER_OPERATIONS = 16384,
    RECORDER_TALLIES = 12288,
    RECORDER_CALLS = 1024,
    RECORDER_COLLECTIVES = 8, /* remembered in each context */
    RECORDER_BATCHES = 4,     /* remembered in each tally */
    RECORDER_TAG_CLASSES = 13,
    RECORDER_NAME_SIZE = 64,
    RECORDER_SELF_SLOT = 2, /* MPI_COMM_SELF among the contexts */
};

/* In place of a peer, a root or a tag. */
enum {
    RECORDER_ANY = -1,
    RECORDER_NONE = -2,
};

/* The names of the wrapped calls, "MPI_Send" and so on, by number. Number 0 is no call. */
extern const char *const recorder_call_names[];
extern const unsigned recorder_call_count;

/* The predefined reductions, numbered from 1. */
#define RECORDER_REDUCTIONS(X)                                                                     \
    X(SUM) X(MAX) X(MIN) X(PROD) X(LAND) X(BAND) X(LOR) X(BOR) X(LXOR) X(BXOR) X(MINLOC) X(MAXLOC)

typedef enum {
    WAIT_NONE,     /* outside MPI, or in a call that needs no other rank */
    WAIT_ALL,      /* for all of its operations */
    WAIT_ANY,      /* for one of them */
    WAIT_UNKNOWN,  /* in a call, or for a request, that is not modelled */
    WAIT_FINALIZE, /* past the last point at which it could communicate */
    WAIT_POLL,     /* only in a picture: it keeps testing its operations */
    WAIT_KIND_COUNT,
} WaitKind;

typedef struct {
    int32_t tid;     /* 0: a free slot */
    uint32_t serial; /* its call waits for the operations whose `waiter` equals this */
    uint16_t call;
    uint16_t site;
    uint32_t wait; /* WaitKind */
} RecordedThread;

/* Members first, first + stride, ... of a group, as world ranks. */
typedef struct {
    int32_t first;
    int32_t stride;
    uint32_t count;
} RecordedRun;

typedef struct {
    int32_t root; /* a rank of the context, or RECORDER_NONE */
    uint16_t call;
    uint16_t site;
    uint32_t reduction; /* 0: none, or the user's own */
} RecordedCollective;

typedef enum {
    CONTEXT_COMM,
    CONTEXT_WINDOW,
    CONTEXT_FILE,
    CONTEXT_REQUEST, /* a persistent collective or a partitioned transfer: it matches only itself */
    CONTEXT_KIND_COUNT,
} ContextKind;

enum {
    CONTEXT_MESSAGES_UNSURE = 1 << 0,    /* its tallies may be wrong */
    CONTEXT_COLLECTIVES_UNSURE = 1 << 1, /* its count of collectives may be wrong */
    CONTEXT_UNSURE = CONTEXT_MESSAGES_UNSURE | CONTEXT_COLLECTIVES_UNSURE,
};

/* Anything within which messages and collectives match. */
typedef struct {
    uint64_t id;          /* the same on every member; 0: a free slot */
    uint64_t collectives; /* how many this rank has begun; number n is recent[n % its length] */
    RecordedCollective recent[RECORDER_COLLECTIVES];
    uint32_t peers;     /* the size of the group that ranks name: the remote one, if there is one */
    uint16_t first_run; /* the local group's runs, then the remote group's */
    uint16_t local_runs;
    uint16_t remote_runs;
    uint16_t call; /* what made it, and where */
    uint16_t site;
    uint8_t kind; /* ContextKind */
    uint8_t flags;
    char name[RECORDER_NAME_SIZE];
} RecordedContext;

typedef enum {
    OPERATION_FREE,
    OPERATION_SEND, /* standard, ready or synchronous */
    OPERATION_BUFFERED_SEND,
    OPERATION_RECEIVE,
    OPERATION_PROBE,
    OPERATION_COLLECTIVE,
    OPERATION_SHARED_LOCK,
    OPERATION_EXCLUSIVE_LOCK,
    OPERATION_KIND_COUNT,
} OperationKind;

enum {
    OPERATION_ACTIVE = 1 << 0, /* clear in a persistent request that is not started */
    OPERATION_PERSISTENT = 1 << 1,
    OPERATION_CANCELLED = 1 << 2,
    OPERATION_UNREADY =
        1 << 3, /* a partitioned send that lacks a Pready; a lock not yet returned */
    OPERATION_GRANTED = 1 << 4,   /* a lock that this rank may know it holds */
    OPERATION_UNORDERED = 1 << 5, /* a receive whose place among those posted is not certain */
};

/* Post and complete are recorded as messages on their window, with these tags. */
enum {
    WINDOW_TAG_POST,
    WINDOW_TAG_COMPLETE,
};

/* An open request, a part of a blocking call, or a lock. */
typedef struct {
    uint64_t bytes;
    /* A send: its tally's count with it. A collective: its number. A receive: rises with time. */
    uint64_t ordinal;
    uint32_t waiter;
    uint32_t polled; /* the low half of the version at which it was last tested in vain */
    int32_t peer;    /* a rank of the context; the root of a collective */
    int32_t tag;
    uint16_t context;
    uint16_t call;
    uint16_t site;
    uint8_t kind; /* OperationKind */
    uint8_t flags;
} RecordedOperation;

/* Consecutive messages that are alike. */
typedef struct {
    uint64_t bytes;
    int32_t tag;
    uint16_t site;
    uint16_t count;
} RecordedBatch;

typedef enum {
    TALLY_SENT,
    TALLY_RECEIVED,
} TallyDirection;

/* Every message begun to, or received from, one peer with one class of tags. The sender's sums less
 * the receiver's tell which tags are still under way, in a space that no number of tags can fill.
 */
typedef struct {
    uint64_t count;
    uint64_t tag_sum;
    uint64_t tag_hash_sum;
    int32_t peer;
    uint16_t context;  /* 0: a free slot */
    uint8_t direction; /* TallyDirection */
    uint8_t tag_class;
    RecordedBatch latest[RECORDER_BATCHES]; /* those sent, newest first */
} RecordedTally;

typedef struct {
    uint64_t context_id;
    uint64_t bytes;
    int32_t peer;
    int32_t tag;
    uint16_t call;
    uint16_t site;
    uint32_t kind; /* OperationKind */
} RecordedCall;

/* The latest Test or Iprobe that found nothing. It is written outside of any update, so that a
 * polling rank does not look as if it made progress. */
typedef struct {
    uint64_t count;
    uint64_t version;
    RecordedOperation probe; /* what an Iprobe looked for; the call and site of any poll */
} RecordedPoll;

enum {
    RECORDING_THREADED = 1 << 0,   /* its thread level lets any thread call MPI */
    RECORDING_CONCURRENT = 1 << 1, /* several threads have done so */
    RECORDING_FORGOT = 1 << 2,     /* a context that it lacks may still have been used */
    RECORDING_FULL = 1 << 3,       /* a table overflowed; the contexts concerned are unsure */
    RECORDING_BROKEN = 1 << 4,     /* calls were missed: nothing can be proved */
    RECORDING_FINALIZED = 1 << 5,
};

typedef struct {
    uint64_t format;
    uint64_t version;     /* odd during an update; it moves with every call but a poll in vain */
    uint64_t calls;       /* how many were logged; number n, from 0, is log[n % RECORDER_CALLS] */
    uint64_t journal_end; /* likewise for the journal */
    int32_t rank;
    int32_t size;
    uint32_t flags;
    /* The highest slot of each table that has been used; for runs, how many are in use. */
    uint32_t last_thread;
    uint32_t last_site;
    uint32_t last_context;
    uint32_t last_operation;
    uint32_t last_tally;
    uint32_t run_count;
    uint32_t helper_count;
    RecordedPoll poll;

    int32_t helpers[RECORDER_HELPERS]; /* the threads that MPI_Init started */
    RecordedThread threads[RECORDER_THREADS];
    uint64_t sites[RECORDER_SITES]; /* return addresses in the user's code */
    RecordedContext contexts[RECORDER_CONTEXTS];
    RecordedRun runs[RECORDER_RUNS];
    RecordedOperation operations[RECORDER_OPERATIONS];
    RecordedTally tallies[RECORDER_TALLIES];
    RecordedCall log[RECORDER_CALLS];
    JournalEntry journal[JOURNAL_ENTRIES];
} Recording;

/* The probe's private tables take the rest of a rank's 4 MiB. */
_Static_assert(sizeof(Recording) <= 2688 << 10, "the recording is too large");

/* Mixes `value` into `seed`. It is far from linear, so that sums of hashes tell multisets apart. */
static inline uint64_t recorder_hash(uint64_t seed, uint64_t value)
{
    /* Identities are hashes of hashes, so the two arguments must not be interchangeable. */
    uint64_t mixed =
        (seed * UINT64_C(0xff51afd7ed558ccd) + value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 31)) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ (mixed >> 29);
}

static inline uint8_t recorder_tag_class(int32_t tag)
{
    return (uint8_t)((uint32_t)tag % RECORDER_TAG_CLASSES);
}

static inline void recorder_tally_add(RecordedTally *tally, int32_t tag, int64_t count)
{
    tally->count += (uint64_t)count;
    tally->tag_sum += (uint64_t)count * (uint64_t)tag;
    tally->tag_hash_sum += (uint64_t)count * recorder_hash(0, (uint64_t)tag);
}

static inline void recorder_tally_add_sent(RecordedTally *tally, int32_t tag, uint64_t bytes,
                                           uint16_t site)
{
    recorder_tally_add(tally, tag, 1);
    RecordedBatch *latest = tally->latest;
    if (latest->tag == tag && latest->bytes == bytes && latest->site == site &&
        latest->count < UINT16_MAX) {
        latest->count++;
        return;
    }
    for (int i = RECORDER_BATCHES - 1; i > 0; i--)
        latest[i] = latest[i - 1];
    *latest = (RecordedBatch){.bytes = bytes, .tag = tag, .site = site, .count = 1};
}

/* The world rank of member `index` of a group, or RECORDER_NONE. */
static inline int64_t recorder_member(const RecordedRun *runs, uint32_t run_count, uint32_t index)
{
    for (uint32_t i = 0; i < run_count; index -= runs[i++].count) {
        if (index < runs[i].count)
            return runs[i].first + (int64_t)runs[i].stride * index;
    }
    return RECORDER_NONE;
}

/* The place in a group of a world rank, or RECORDER_NONE. No stride is 0. */
static inline int32_t recorder_place(const RecordedRun *runs, uint32_t run_count, int32_t world)
{
    uint32_t before = 0;
    for (uint32_t i = 0; i < run_count; before += runs[i++].count) {
        int32_t offset = world - runs[i].first;
        if (offset % runs[i].stride == 0 && (uint32_t)(offset / runs[i].stride) < runs[i].count)
            return (int32_t)before + offset / runs[i].stride;
    }
    return RECORDER_NONE;
}
