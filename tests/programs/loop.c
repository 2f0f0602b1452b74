/* Ranks whose variables differ, in a loop that needs no other rank, and then a message. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank;
static int global;
static long counters[5];
static volatile int spinning;
static volatile sig_atomic_t signals;

static int twice(int number)
{
    return 2 * number; /* TWICE */
}

static int visit(int turn)
{
    int local = 100 * rank + turn; /* VISIT */
    counters[0] += twice(local);   /* COUNT */
    return local;                  /* RETURN */
}

static void count_signal(int number)
{
    signals += number > 0;
}

int main(int argc, char **argv)
{
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    global = 10 * rank;
    signal(SIGUSR1, count_signal);
    signal(SIGRTMIN + 2, count_signal);
    raise(SIGUSR1);
    raise(SIGRTMIN + 2);

    int token = 0; /* READY */
    for (int turn = 0; turn < 4; turn++)
        token = visit(turn); /* CALL */
    while (spinning)         /* LOOPED */
        usleep(1000);
    if (rank == 0)
        MPI_Recv(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* RECEIVE */
    else if (rank == 1)
        MPI_Send(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); /* SEND */
    MPI_Barrier(MPI_COMM_WORLD);                            /* BARRIER */
    if (rank == 0)                                          /* PASSED */
        printf("token %d, global %d, signals %d\n", token, global, signals);
    MPI_Finalize();
    return 0;
}
