/* One way to hang, or to look as if it did, for each name given as the argument. For 4 ranks. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank;
static int value;
static int sum;

static void wrong_tag(void)
{
    /* The step as the tag, as many programs have it. */
    for (int step = 0; step < 20000; step++)
        MPI_Sendrecv(&rank, 1, MPI_INT, rank, step, &value, 1, MPI_INT, rank, step, WORLD, IGNORE);
    if (rank == 3)
        MPI_Send(&rank, 1, MPI_INT, 2, 8, WORLD); /* WRONG_TAG */
    if (rank >= 2)
        MPI_Recv(&value, 1, MPI_INT, rank ^ 1, 7, WORLD, IGNORE); /* CYCLE */
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
}

static void conditional_sum(void)
{
    if (rank != 2)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD); /* CONDITIONAL_SUM */
    else
        MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void skipped_sum(void)
{
    if (rank != 2)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD); /* SKIPPED_SUM */
    MPI_Allreduce(&rank, &value, 1, MPI_INT, MPI_SUM, WORLD);
}

static void other_collective(void)
{
    MPI_Request request;
    if (rank == 1) {
        MPI_Ibarrier(WORLD, &request);
        MPI_Wait(&request, IGNORE);
    } else {
        MPI_Barrier(WORLD);
    }
}

static void other_root(void)
{
    MPI_Bcast(&value, 1, MPI_INT, rank == 2 ? 1 : 0, WORLD);
    MPI_Recv(&value, 1, MPI_INT, rank ^ 1, 0, WORLD, IGNORE);
}

static void early_finalize(void)
{
    if (rank != 1)
        MPI_Barrier(WORLD);
}

static void large_sends(void)
{
    enum {
        LARGE = 1 << 20
    };
    static char buffer[LARGE];
    for (int size = 1; size <= LARGE; size *= LARGE) {
        MPI_Send(buffer, size, MPI_CHAR, (rank + 1) % 4, 0, WORLD);
        MPI_Recv(buffer, size, MPI_CHAR, (rank + 3) % 4, 0, WORLD, IGNORE);
    }
}

/* Rank 0 takes whatever comes first for a header, and then waits for that rank's data. */
static void wildcard_probe(void)
{
    MPI_Status status;
    if (rank == 1)
        MPI_Send(&rank, 1, MPI_INT, 0, 2, WORLD);
    if (rank == 0) {
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
        MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, 2, WORLD, IGNORE);
    }
    MPI_Barrier(WORLD);
}

static void other_comm(void)
{
    MPI_Comm half;
    MPI_Comm twin;
    MPI_Request request;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    for (int i = 0; i < 40; i++) {
        MPI_Comm_dup(half, &twin);
        MPI_Comm_free(&twin);
    }
    MPI_Comm_dup(half, &twin);
    MPI_Comm_set_name(half, "=half");
    MPI_Comm_set_name(twin, "twin");
    MPI_Send(&rank, 1, MPI_INT, 1 - rank / 2, 5, twin);
    MPI_Recv_init(&value, 1, MPI_INT, 1 - rank / 2, 5, half, &request);
    MPI_Start(&request);
    MPI_Wait(&request, IGNORE);
}

static void intercomm(void)
{
    MPI_Comm half;
    MPI_Comm inter;
    MPI_Comm_split(WORLD, rank / 2, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 9, &inter);
    if (rank % 2)
        MPI_Recv(&value, 1, MPI_INT, 1, 0, inter, IGNORE);
}

static void missing_complete(void)
{
    MPI_Win window;
    MPI_Group world;
    MPI_Group origin;
    int *base;
    MPI_Win_allocate(sizeof *base, 1, MPI_INFO_NULL, WORLD, &base, &window);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, (int[]){1}, &origin);
    if (rank == 0) {
        MPI_Win_post(origin, 0, window);
        MPI_Win_wait(window);
    }
    MPI_Win_free(&window);
}

static void polling(void)
{
    for (int found = 0; rank == 0 && !found;)
        MPI_Iprobe(1, 4, WORLD, &found, IGNORE);
    MPI_Barrier(WORLD);
}

static void busy_rank(void)
{
    if (rank == 3)
        pause();
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
}

static void *sleep_for_ever(void *unused)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&mutex);
    while (!unused)
        pthread_cond_wait(&never, &mutex);
    return NULL;
}

static void *sleep_for_long(void *unused)
{
    nanosleep(&(struct timespec){.tv_sec = 1000}, NULL);
    return unused;
}

static void cycle_beside(void *(*other_thread)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, other_thread, NULL);
    MPI_Recv(&value, 1, MPI_INT, rank ^ 1, 0, WORLD, IGNORE);
}

static void idle_thread(void)
{
    cycle_beside(sleep_for_ever);
}

static void timed_thread(void)
{
    cycle_beside(sleep_for_long);
}

static void full_table(void)
{
    enum {
        MANY = 17000
    };
    static MPI_Request requests[MANY];
    for (int i = 0; rank == 0 && i < MANY; i++)
        MPI_Recv_init(&value, 1, MPI_INT, 1, 1, WORLD, &requests[i]);
    if (rank < 2)
        MPI_Recv(&value, 1, MPI_INT, rank ^ 1, 0, WORLD, IGNORE);
}

int main(int argc, char **argv)
{
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        CASE(wrong_tag),      CASE(conditional_sum),  CASE(skipped_sum),    CASE(other_collective),
        CASE(early_finalize), CASE(large_sends),      CASE(wildcard_probe), CASE(other_comm),
        CASE(intercomm),      CASE(missing_complete), CASE(polling),        CASE(busy_rank),
        CASE(idle_thread),    CASE(timed_thread),     CASE(full_table),     CASE(other_root),
    };
    int level = strstr(argv[1], "thread") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(WORLD, &rank);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0)
            cases[i].run();
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
