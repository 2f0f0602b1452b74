#include "msgq/audit/mpi_error.h"

/* The other bits of an MPICH error code lead to its message. */
#define MPICH_CLASS_MASK 0x7f

static const MpiError errors[] = {
    {"MPI_ERR_TRUNCATE", "a message is longer than its buffer", FINDING_TRUNCATION, 14, 15},
    {"MPI_ERR_BUFFER", "a buffer is invalid", FINDING_INVALID_ARGUMENT, 1, 1},
    {"MPI_ERR_COUNT", "a count is invalid", FINDING_INVALID_ARGUMENT, 2, 2},
    {"MPI_ERR_TYPE", "a datatype is invalid", FINDING_INVALID_ARGUMENT, 3, 3},
    {"MPI_ERR_TAG", "a tag is invalid", FINDING_INVALID_ARGUMENT, 4, 4},
    {"MPI_ERR_COMM", "a communicator is invalid", FINDING_INVALID_ARGUMENT, 5, 5},
    {"MPI_ERR_RANK", "a rank is invalid", FINDING_INVALID_ARGUMENT, 6, 6},
    {"MPI_ERR_ROOT", "the root is invalid", FINDING_INVALID_ARGUMENT, 7, 8},
    {"MPI_ERR_GROUP", "a group is invalid", FINDING_INVALID_ARGUMENT, 8, 9},
    {"MPI_ERR_OP", "the operator is invalid", FINDING_INVALID_ARGUMENT, 9, 10},
    {"MPI_ERR_TOPOLOGY", "the topology is invalid", FINDING_INVALID_ARGUMENT, 10, 11},
    {"MPI_ERR_DIMS", "a dimension is invalid", FINDING_INVALID_ARGUMENT, 11, 12},
    {"MPI_ERR_ARG", "an argument is invalid", FINDING_INVALID_ARGUMENT, 12, 13},
    {"MPI_ERR_REQUEST", "a request is invalid", FINDING_INVALID_ARGUMENT, 19, 7},
    {"MPI_ERR_WIN", "a window is invalid", FINDING_INVALID_ARGUMENT, 45, 53},
};

const MpiError *mpi_error_find(gint32 code, gboolean is_open_mpi)
{
    for (gsize i = 0; i < G_N_ELEMENTS(errors); i++) {
        if (is_open_mpi ? errors[i].open_mpi_class == code
                        : errors[i].mpich_class == (code & MPICH_CLASS_MASK))
            return &errors[i];
    }
    return NULL;
}

const MpiError *mpi_error_named(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(errors); i++) {
        if (g_str_has_prefix(text, errors[i].name))
            return &errors[i];
    }
    return NULL;
}
