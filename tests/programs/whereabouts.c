/* Each rank finds the number in its host's name, and they add them up. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    char host[256];
    long sum = 0;
    setlinebuf(stdout);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    gethostname(host, sizeof host);
    long node = strtol(host + strcspn(host, "0123456789"), NULL, 10);

    MPI_Allreduce(&node, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD); /* KNOWN */
    if (rank == 0)
        printf("the nodes add up to %ld\n", sum);
    MPI_Finalize();
    return 0;
}
