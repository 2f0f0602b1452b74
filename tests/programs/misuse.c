/* Misuses of MPI that a run can survive, and errors that it cannot. Each argument names one. For 4
 * ranks. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank;
static int ints[16];
static int more_ints[16];

static void other_type(void)
{
    if (rank == 0)
        MPI_Send(ints, 2, MPI_INT, 3, 0, WORLD); /* SENT_AS_INT */
    if (rank == 3)
        MPI_Recv(ints, 2, MPI_FLOAT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE); /* OTHER_TYPE */
}

static void other_struct(void)
{
    MPI_Datatype record;
    MPI_Request request;
    MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, 16},
                           (MPI_Datatype[]){MPI_INT, rank == 1 ? MPI_DOUBLE : MPI_LONG}, &record);
    MPI_Type_commit(&record);
    if (rank == 1)
        MPI_Send(ints, 1, record, 2, 0, WORLD);
    if (rank == 2) {
        MPI_Recv_init(ints, 2, record, 1, 0, WORLD, &request); /* OTHER_STRUCT */
        MPI_Start(&request);
        MPI_Wait(&request, IGNORE);
        MPI_Request_free(&request);
    }
    MPI_Type_free(&record);
}

static void other_operator(void)
{
    MPI_Op op = rank == 0 ? MPI_MAX : MPI_SUM;
    MPI_Allreduce(ints, more_ints, 1, MPI_INT, op, WORLD); /* OTHER_OPERATOR */
}

static void other_gathered_type(void)
{
    MPI_Datatype type = rank == 2 ? MPI_FLOAT : MPI_INT;
    MPI_Gather(ints, 1, type, more_ints, 1, MPI_INT, 1, WORLD); /* OTHER_GATHERED_TYPE */
}

static void unreceived(void)
{
    if (rank == 2)
        MPI_Send(ints, 3, MPI_INT, 1, 77, WORLD); /* UNRECEIVED */
}

static void leak(void)
{
    static int value;
    MPI_Request request;
    if (rank == 0)
        MPI_Isend(&value, 1, MPI_INT, 1, 5, WORLD, &request); /* LEAK */
    if (rank == 1)
        MPI_Recv(&value, 1, MPI_INT, 0, 5, WORLD, IGNORE);
    if (rank == 2)
        MPI_Send_init(&value, 1, MPI_INT, 1, 5, WORLD, &request); /* NEVER_FREED */
}

static void overlap(void)
{
    MPI_Request requests[2];
    if (rank == 0) {
        MPI_Send(ints, 4, MPI_INT, 1, 1, WORLD);
        MPI_Send(ints, 4, MPI_INT, 1, 2, WORLD);
    }
    if (rank == 1) {
        MPI_Irecv(ints, 4, MPI_INT, 0, 1, WORLD, &requests[0]);     /* FIRST_OWNER */
        MPI_Irecv(ints + 3, 4, MPI_INT, 0, 2, WORLD, &requests[1]); /* OVERLAP */
        MPI_Waitall(2, requests, (MPI_Status[2]){0});
    }
}

static void small_sends(void)
{
    MPI_Send(ints, 1, MPI_INT, (rank + 1) % 4, 0, WORLD); /* SMALL_SENDS */
    MPI_Recv(ints, 1, MPI_INT, (rank + 3) % 4, 0, WORLD, IGNORE);
}

static void hasty_broadcast(void)
{
    if (rank == 1)
        MPI_Recv(ints, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Bcast(ints, 1, MPI_INT, 0, WORLD); /* HASTY_BROADCAST */
    if (rank == 0)
        MPI_Send(ints, 1, MPI_INT, 1, 0, WORLD);
}

static void errors_return(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
}

static void long_message(void)
{
    if (rank == 0)
        MPI_Send(ints, 10, MPI_INT, 2, 0, WORLD); /* LONG_SEND */
    if (rank == 2)
        MPI_Recv(ints, 4, MPI_INT, 0, 0, WORLD, IGNORE); /* SHORT_RECEIVE */
}

static void long_message_in_waitall(void)
{
    MPI_Request request;
    if (rank == 1)
        MPI_Send(ints, 8, MPI_INT, 3, 0, WORLD);
    if (rank == 3) {
        MPI_Irecv(ints, 2, MPI_INT, 1, 0, WORLD, &request); /* SHORT_IRECV */
        MPI_Waitall(1, &request, (MPI_Status[1]){0});
    }
}

static void no_such_rank(void)
{
    if (rank == 1)
        MPI_Send(ints, 1, MPI_INT, 4, 0, WORLD); /* NO_SUCH_RANK */
}

static void flood(void)
{
    for (int i = 0; i < 300000; i++)
        MPI_Sendrecv(ints, 1, MPI_INT, 0, i, more_ints, 1, MPI_INT, 0, i, MPI_COMM_SELF, IGNORE);
    MPI_Barrier(WORLD);
}

static void crash(void)
{
    volatile int divisor = rank - 2;
    if (divisor == 0)
        raise(SIGFPE); /* CRASH */
}

static void be_killed(void)
{
    if (rank == 3)
        raise(SIGKILL);
}

/* Once the others wait for it, rank 3 says so. Only a signal ends this. */
static void linger(void)
{
    if (rank < 3) {
        MPI_Sendrecv(ints, 1, MPI_INT, 3, 0, more_ints, 1, MPI_INT, 3, 0, /* AWAITS_LINGERER */
                     WORLD, IGNORE);
        return;
    }
    for (int other = 0; other < 3; other++)
        MPI_Recv(ints, 1, MPI_INT, other, 0, WORLD, IGNORE);
    puts("lingering");
    fflush(stdout);
    pause();
}

static void barrier(void)
{
    MPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
#define CASE(name) {#name, name},
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        // clang-format off
        CASE(other_type) CASE(other_struct) CASE(other_operator) CASE(other_gathered_type)
        CASE(unreceived) CASE(leak) CASE(overlap) CASE(small_sends) CASE(hasty_broadcast)
        CASE(errors_return) CASE(long_message) CASE(long_message_in_waitall) CASE(no_such_rank)
        CASE(flood) CASE(crash) CASE(be_killed) CASE(linger) CASE(barrier)
        // clang-format on
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    for (int arg = 1; arg < argc; arg++) {
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            if (strcmp(cases[i].name, argv[arg]) == 0)
                cases[i].run();
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
