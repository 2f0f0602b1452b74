/* Rank 0 prints its standard input. Given a file, it prints that, and the job never ends. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static void repeat(FILE *input)
{
    char line[256];
    while (input && fgets(line, sizeof line, input)) {
        printf("read %s", line);
        fflush(stdout);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) /* SECOND */
        repeat(argc > 1 ? fopen(argv[1], "r") : stdin);
    if (argc > 1) { /* THIRD */
        for (;;)
            pause();
    }
    MPI_Finalize();
    return 0;
}
