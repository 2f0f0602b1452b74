/* The classes of MPI error that say the program has misused MPI. The ABIs number them apart. */
#pragma once

#include "msgq/audit/findings.h"

typedef struct {
    const char *name;
    const char *meaning;
    FindingKind kind;
    gint32 mpich_class, open_mpi_class;
} MpiError;

/* Each returns NULL for any other class. */
const MpiError *mpi_error_find(gint32 code, gboolean is_open_mpi);
/* By the name with which `text` begins. */
const MpiError *mpi_error_named(const char *text);
