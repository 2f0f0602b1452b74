/* The ring in a recording that tells of each message and collective, for the checks that need every
 * one of them. The probe writes it and never waits; an agent that falls behind loses entries. */
#pragma once

#include <stdint.h>

/* The datatypes that signatures tell apart, numbered from 1, with their family and size. Two that
 * have those in common agree: programs in several languages rely on that. */
#define JOURNAL_BASIC_TYPES(X)                                                                     \
    X(CHAR, CHARACTER, 1)                                                                          \
    X(SIGNED_CHAR, CHARACTER, 1)                                                                   \
    X(UNSIGNED_CHAR, CHARACTER, 1)                                                                 \
    X(CHARACTER, CHARACTER, 1)                                                                     \
    X(SHORT, SIGNED, sizeof(short))                                                                \
    X(INT, SIGNED, sizeof(int))                                                                    \
    X(LONG, SIGNED, sizeof(long))                                                                  \
    X(LONG_LONG, SIGNED, sizeof(long long))                                                        \
    X(INT32_T, SIGNED, 4)                                                                          \
    X(INT64_T, SIGNED, 8)                                                                          \
    X(INTEGER, SIGNED, 4)                                                                          \
    X(UNSIGNED_SHORT, UNSIGNED, sizeof(short))                                                     \
    X(UNSIGNED, UNSIGNED, sizeof(int))                                                             \
    X(UNSIGNED_LONG, UNSIGNED, sizeof(long))                                                       \
    X(UNSIGNED_LONG_LONG, UNSIGNED, sizeof(long long))                                             \
    X(UINT32_T, UNSIGNED, 4)                                                                       \
    X(UINT64_T, UNSIGNED, 8)                                                                       \
    X(FLOAT, REAL, 4)                                                                              \
    X(DOUBLE, REAL, 8)                                                                             \
    X(LONG_DOUBLE, REAL, sizeof(long double))                                                      \
    X(REAL, REAL, 4)                                                                               \
    X(DOUBLE_PRECISION, REAL, 8)                                                                   \
    X(C_FLOAT_COMPLEX, COMPLEX, 8)                                                                 \
    X(C_DOUBLE_COMPLEX, COMPLEX, 16)                                                               \
    X(COMPLEX, COMPLEX, 8)                                                                         \
    X(DOUBLE_COMPLEX, COMPLEX, 16)

enum {
    JOURNAL_ENTRIES = 8192,
    SIGNATURE_RUNS = 4,
    SIGNATURE_RUN_LIMIT = UINT8_MAX,
};

/* How the elements of a datatype that is repeated for ever begin. Nothing is known past the last
 * run, or from one whose `basic` is 0, as it is for MPI_BYTE and MPI_PACKED. */
typedef struct {
    struct {
        uint8_t basic;
        uint8_t count;
    } runs[SIGNATURE_RUNS];
} Signature;

/* In place of the bytes of a matched probe, or of a collective whose members' sizes may differ. */
#define JOURNAL_UNSIZED UINT64_MAX

typedef enum {
    JOURNAL_BEGIN,
    JOURNAL_PREPARE, /* as BEGIN, for a persistent request, which each RESTART then begins */
    JOURNAL_RESTART,
    JOURNAL_DISCARD, /* the persistent request is gone */
    /* The ends of an operation. A receive from any source or with any tag now has both. */
    JOURNAL_AWAITED,   /* the rank would not have gone on without it */
    JOURNAL_ENDED,     /* the rank might have: it tested, waited for any, or let go of it */
    JOURNAL_CANCELLED, /* it moved no message */
    JOURNAL_LOST,      /* nobody knows whether it did */
    JOURNAL_RELEASE,   /* any of the buffers in flight may be the program's own again */
    JOURNAL_ERROR,     /* a call has returned an error */
    /* Only an agent writes these: msgq/audit/drain.h says what they mean. */
    JOURNAL_OVERRUN,
    JOURNAL_THREADS,
} JournalEvent;

typedef struct {
    uint64_t context_id;
    uint64_t bytes;
    Signature signature;
    union {
        struct {
            uint64_t buffer; /* 0 unless the data is all the `bytes` from there on */
            int32_t peer;    /* a world rank */
            int32_t tag;
        } message;
        struct {
            uint32_t number; /* in its context, modulo 2^32 */
            uint32_t members;
            int32_t root;
            uint32_t reduction;
        } collective;
        struct {
            int32_t code;
            uint32_t is_open_mpi;
        } error;
    };
    uint16_t call;
    uint16_t site;
    uint16_t operation; /* its slot, which is its own from its beginning to its end */
    uint8_t kind;       /* OperationKind */
    uint8_t event;      /* JournalEvent */
} JournalEntry;
