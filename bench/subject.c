/* The job that is measured. With an argument, each rank says its process id after MPI_Init and
 * waits for a debugger to clear `held`. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static volatile int held;
static int steps;
static double scalar = 4242.5;

static void work(void)
{
    while (steps < 1000)
        steps++;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    held = argc > 1;
    if (held)
        dprintf(STDOUT_FILENO, "%d\n", getpid());
    while (held)
        usleep(100000);
    work();
    MPI_Allreduce(MPI_IN_PLACE, &scalar, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
