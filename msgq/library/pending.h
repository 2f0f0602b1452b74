/* What an MPI's message-queue debug library says of one rank. */
#pragma once

#include "proto/recorder.h"

enum {
    PENDING_TIMEOUT_S = 5, /* for each rank */
    PENDING_LIMIT = 16384,
};

typedef enum {
    PENDING_SEND,
    PENDING_RECEIVE,
    PENDING_UNEXPECTED,
    PENDING_KIND_COUNT,
} PendingKind;

/* For each operation: a PendingKind, whether it is matched, the peer's world rank, the tag, the
 * bytes, and then the communicator's name, the rank's and the peer's number in it, and its size.
 * A number is RECORDER_ANY for a wildcard, and RECORDER_NONE if it is not known. */
#define PENDING_OPERATION_TYPE "(ybiixsiii)"
/* Whether the library can list unexpected messages, and the operations. */
#define PENDING_TYPE "(ba" PENDING_OPERATION_TYPE ")"
