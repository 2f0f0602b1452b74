/* OpenMP regions, and a thread that never rests. */
#include <mpi.h>
#include <pthread.h>
#include <unistd.h>

static volatile long ticks;
static int total;

static void *tick(void *unused)
{
    for (;; usleep(100))
        ticks++; /* TICK */
    return unused;
}

static void add(int amount)
{
    __atomic_add_fetch(&total, amount, __ATOMIC_RELAXED); /* ADD */
}

int main(int argc, char **argv)
{
    int provided;
    pthread_t ticker;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    pthread_create(&ticker, NULL, tick, NULL);
#pragma omp parallel num_threads(3)
    add(1);
    total *= 10; /* BETWEEN */
#pragma omp parallel num_threads(3)
    add(2);
    MPI_Finalize(); /* AFTER */
    return 0;
}
