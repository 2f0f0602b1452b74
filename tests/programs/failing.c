/* Rank 1 fails as the argument says, while the others wait for it. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static volatile int bottomless = 1;

static int recurse(int depth)
{
    return bottomless ? recurse(depth + 1) + 1 : 0;
}

static void fail(const char *how, volatile int *nowhere)
{
    if (strcmp(how, "crash") == 0)
        *nowhere = 1; /* CRASH */ /* NOLINT(clang-analyzer-core.NullDereference) */
    if (strcmp(how, "assert") == 0)
        abort(); /* ASSERT */
    if (strcmp(how, "abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 7); /* ABORT */
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(how, "overflow") == 0)
        recurse(0);
    exit(3); /* EXIT */
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1 && strcmp(argv[1], "return") == 0)
        return 4;
    if (rank == 1)
        fail(argv[1], NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
