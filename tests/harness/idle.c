/* Preloaded into tests' MPICH jobs. MPICH spins while it waits, so with more ranks than cores each
 * message would cost a time slice. This sleeps a moment whenever UCX has found nothing to do. */
#include <dlfcn.h>
#include <time.h>

#define NAP_NS 50000

unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*progress)(void *worker);
    if (!progress)
        progress = dlsym(RTLD_NEXT, "ucp_worker_progress");
    unsigned events = progress(worker);
    if (events == 0)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    return events;
}
