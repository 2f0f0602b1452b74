#include "probe/recorder/abi.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* Every MPI has it, and the probe does not wrap it. */
#define LANDMARK "PMPI_Get_version"

/* Fixed by the MPICH ABI. */
#define MPICH_COMM_WORLD 0x44000000
#define MPICH_COMM_NULL 0x04000000

/* Python loads MPI with RTLD_LOCAL, where only a handle of the library itself finds its symbols. */
static void *open_local_library(void)
{
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
        if (!strstr(object->l_name, "libmpi"))
            continue;
        void *library = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (library && dlsym(library, LANDMARK))
            return library;
    }
    return NULL;
}

void *abi_symbol(const char *name)
{
    if (dlsym(RTLD_NEXT, LANDMARK))
        return dlsym(RTLD_NEXT, name);
    void *library = open_local_library();
    return library ? dlsym(library, name) : NULL;
}

void *abi_variable(const char *name)
{
    void *copy = dlsym(RTLD_DEFAULT, name);
    return copy ? copy : abi_symbol(name);
}

const char *abi_of_loaded_mpi(void)
{
    if (abi_symbol("ompi_mpi_comm_world"))
        return "openmpi";
    return abi_symbol("MPIR_Dup_fn") ? "mpich" : NULL;
}

bool abi_world(int *rank, int *size, bool *spawned)
{
    const char *abi = abi_of_loaded_mpi();
    if (!abi)
        return false;
    bool mpich = strcmp(abi, "mpich") == 0;
    Handle world = mpich ? MPICH_COMM_WORLD : (Handle)abi_variable("ompi_mpi_comm_world");
    int (*comm_rank)(Handle, int *) = abi_symbol("PMPI_Comm_rank");
    int (*comm_size)(Handle, int *) = abi_symbol("PMPI_Comm_size");
    int (*get_parent)(void *) = abi_symbol("PMPI_Comm_get_parent");

    union {
        int mpich;
        void *openmpi;
    } parent;
    if (comm_rank(world, rank) != 0 || comm_size(world, size) != 0 || get_parent(&parent) != 0)
        return false;
    *spawned = mpich ? parent.mpich != MPICH_COMM_NULL
                     : parent.openmpi != abi_variable("ompi_mpi_comm_null");
    return true;
}
