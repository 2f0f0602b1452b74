/* Preloaded into tests' MPICH jobs on several hosts. Over TCP, MPICH 4.0 can hang in MPI_Finalize
 * by itself: a rank that has closed its connections waits in the launcher's barrier, deaf to a peer
 * that needs its answer to close them too. This leaves them open until after that barrier, when
 * MPICH destroys them with their worker. */
#include <stddef.h>

void *ucp_disconnect_nb(void *endpoint);

void *ucp_disconnect_nb(void *endpoint)
{
    (void)endpoint;
    return NULL; /* UCS_OK: there is nothing to wait for. */
}
