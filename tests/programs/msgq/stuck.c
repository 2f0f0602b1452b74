/* For 4 ranks, which say when they are about to hang in the way that the argument names. */
#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank;
static int values[4];

static void cycle(void)
{
    if (rank >= 2)
        MPI_Recv(values, 3, MPI_INT, rank ^ 1, 7, WORLD, IGNORE); /* CYCLE */
    MPI_Barrier(WORLD);
}

static void reading(void)
{
    if (rank == 0)
        values[0] = getchar(); /* READING */
    MPI_Barrier(WORLD);
}

static void synchronise(MPI_Comm comm)
{
    MPI_Barrier(comm);
}

static void wrapped(void)
{
    MPI_Comm other;
    MPI_Comm_dup(WORLD, &other);
    if (rank == 1)
        synchronise(other); /* DETOUR */
    synchronise(WORLD);
}

static void finalized(void)
{
    if (rank == 0)
        MPI_Barrier(WORLD);
}

static MPI_Comm half, inter;

static void split_by_parity(void)
{
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    MPI_Comm_set_name(half, "half");
    MPI_Intercomm_create(half, 0, WORLD, 1 - rank % 2, 9, &inter);
    MPI_Comm_set_name(inter, "inter");
}

/* Each waits for the rank that has its own number in the other half. */
static void opposite(void)
{
    split_by_parity();
    MPI_Recv(values, 1, MPI_INT, rank / 2, 0, inter, MPI_STATUS_IGNORE);
}

static void requests(void)
{
    MPI_Request pending[5];
    MPI_Status statuses[5];
    split_by_parity();
    MPI_Recv_init(values, 1, MPI_INT, 0, 1, WORLD, &pending[0]); /* never started */
    MPI_Irecv(values, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &pending[1]);
    MPI_Issend(values + 1, 2, MPI_INT, 1 - rank / 2, 5, half, &pending[2]);
    MPI_Irecv(values + 3, 1, MPI_INT, 1, 6, inter, &pending[3]);
    MPI_Isend(&rank, 1, MPI_INT, 0, 8, inter, &pending[4]); /* complete at once */
    MPI_Waitall(5, pending, statuses);
}

/* Ranks 1 and 2 have receives from each other posted, but wait for rank 0, which reads. */
static void preposted(void)
{
    MPI_Request pending[4];
    MPI_Status statuses[4];
    if (rank == 0) {
        values[0] = getchar();
        for (int peer = 1; peer <= 2; peer++)
            MPI_Send(values, 1, MPI_INT, peer, 9, WORLD);
    } else if (rank <= 2) {
        int token;
        for (int i = 0; i < 4; i++)
            MPI_Irecv(&values[i], 1, MPI_INT, 3 - rank, i % 2, WORLD, &pending[i]);
        MPI_Recv(&token, 1, MPI_INT, 0, 9, WORLD, IGNORE); /* PREPOSTED */
        for (int i = 0; i < 4; i++)
            MPI_Send(&token, 1, MPI_INT, 3 - rank, i % 2, WORLD);
        MPI_Waitall(4, pending, statuses);
    }
    MPI_Barrier(WORLD);
}

static void *run_cycle(void *unused)
{
    cycle();
    return unused;
}

static void threaded(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, run_cycle, NULL);
    pthread_join(thread, NULL);
}

/* No hang, though every look finds every rank on one line. */
static void looping(void)
{
    for (unsigned step = 1; step > 0; step++)
        MPI_Barrier(WORLD);
}

static void counting(void)
{
    for (values[0] = 0; values[0] < INT_MAX; values[0]++)
        MPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"cycle", cycle},         {"reading", reading},   {"wrapped", wrapped},
        {"finalized", finalized}, {"requests", requests}, {"threaded", threaded},
        {"looping", looping},     {"counting", counting}, {"preposted", preposted},
        {"opposite", opposite},
    };
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Barrier(WORLD);
    if (rank == 0)
        puts("started");
    fflush(stdout);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0)
            cases[i].run();
    }
    MPI_Finalize();
    return 0;
}
