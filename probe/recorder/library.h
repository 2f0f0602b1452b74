/* The MPI functions and constants that the recorder itself uses, found when MPI_Init returns. */
#pragma once

#include "probe/recorder/abi.h"

#include <mpi.h>

#ifdef OPEN_MPI
/* Its constants are the addresses of variables, which the probe must not name. */
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)abi_variable(#global))
#endif

#define LIBRARY_FUNCTIONS(X)                                                                       \
    X(Comm_create_keyval)                                                                          \
    X(Comm_group)                                                                                  \
    X(Comm_remote_group)                                                                           \
    X(Comm_set_attr)                                                                               \
    X(Comm_test_inter)                                                                             \
    X(Group_free)                                                                                  \
    X(Group_size)                                                                                  \
    X(Group_translate_ranks)                                                                       \
    X(Query_thread)                                                                                \
    X(Test_cancelled)                                                                              \
    X(Type_size_x)

typedef struct {
#define DECLARE(name) __typeof__(PMPI_##name) *(name);
    LIBRARY_FUNCTIONS(DECLARE)
#undef DECLARE
    MPI_Comm comm_world;
    MPI_Comm comm_null;
    MPI_Datatype type_null;
    MPI_Group group_null;
    MPI_Request request_null;
} Library;

extern Library library __attribute__((visibility("hidden")));

/* False if the library lacks something. */
bool library_load(void);

/* The number that RECORDER_REDUCTIONS gives a predefined operator, else 0. */
uint32_t library_reduction(Handle op);

/* 0 for arguments that MPI is about to refuse: it must be the program's own call that fails. */
static inline uint64_t library_bytes(int64_t count, Handle type)
{
    MPI_Count size = 0;
    if (count > 0 && (MPI_Datatype)type && (MPI_Datatype)type != library.type_null)
        library.Type_size_x((MPI_Datatype)type, &size);
    return (uint64_t)count * (uint64_t)size;
}
