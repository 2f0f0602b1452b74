#include "probe/recorder/library.h"

#include "proto/recorder.h"

#include <stddef.h>

Library library;

#define ONE(name) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum */
enum {
    REDUCTION_COUNT = RECORDER_REDUCTIONS(ONE)
};
static MPI_Op reductions[REDUCTION_COUNT];

bool library_load(void)
{
    bool found = true;
#define LOAD(name)                                                                                 \
    library.name = abi_symbol("PMPI_" #name);                                                      \
    found &= library.name != NULL;
    LIBRARY_FUNCTIONS(LOAD)

    MPI_Op *reduction = reductions;
#define STORE(name) *reduction++ = MPI_##name;
    RECORDER_REDUCTIONS(STORE)

    library.comm_world = MPI_COMM_WORLD;
    library.comm_null = MPI_COMM_NULL;
    library.type_null = MPI_DATATYPE_NULL;
    library.group_null = MPI_GROUP_NULL;
    library.request_null = MPI_REQUEST_NULL;
    return found;
}

uint32_t library_reduction(Handle op)
{
    for (uint32_t i = 0; op && i < REDUCTION_COUNT; i++) {
        if (reductions[i] == (MPI_Op)op)
            return i + 1;
    }
    return 0;
}
