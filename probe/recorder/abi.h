/* Which MPI library this process has loaded, and its symbols. The probe names none of them itself.
 *
 * The build defines PROBE_ABI, "mpich" or "openmpi": the ABI that this probe can record. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An MPI handle as an argument: an int in MPICH, a pointer in Open MPI. Wrappers take the wider of
 * the two, so that they can pass on the calls of either. */
typedef uintptr_t Handle;

/* "mpich", "openmpi", or NULL if no MPI or an unknown one is loaded. Usable from a constructor. */
const char *abi_of_loaded_mpi(void);

/* The MPI library's own definition of a symbol, never the probe's. NULL if there is none. */
void *abi_symbol(const char *name);

/* One of its variables, or the copy that the linker has put in the program. */
void *abi_variable(const char *name);

/* After MPI_Init, in either ABI: this process's place in MPI_COMM_WORLD. False in an unknown MPI.
 */
bool abi_world(int *rank, int *size, bool *spawned);
