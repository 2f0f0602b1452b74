/* Correct uses of MPI that come close to being wrong, and of every family of calls that the
 * recorder wraps. Each checks what it computes. The argument is a case, or "quick" for all but two.
 * With a minus before it, rank 3 leaves out its part, so that the job hangs. For 4 ranks. */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, right, left;
static bool is_absent;

static void wait_for_all(int count, MPI_Request *requests)
{
    MPI_Status statuses[4];
    MPI_Waitall(count, requests, statuses);
}

/* Receives end in another order than they match, and tags overtake each other. */
static void reordered(void)
{
    int whole = -1;
    double real = -1;
    float other = -1;
    MPI_Request requests[3];
    MPI_Irecv(&whole, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, &requests[0]);
    MPI_Irecv(&real, 1, MPI_DOUBLE, left, 1, WORLD, &requests[1]);
    MPI_Irecv(&other, 1, MPI_FLOAT, left, 2, WORLD, &requests[2]);
    MPI_Send(&(float){0.5F}, 1, MPI_FLOAT, right, 2, WORLD);
    MPI_Send(&rank, 1, MPI_INT, right, 1, WORLD);
    MPI_Send(&(double){1.5}, 1, MPI_DOUBLE, right, 1, WORLD);
    for (int i = 2; i >= 0; i--)
        MPI_Wait(&requests[i], IGNORE);
    assert(whole == left && real == 1.5 && other == 0.5F);
}

static void cancelled(void)
{
    char letter;
    int value = -1;
    MPI_Request request;
    MPI_Irecv(&letter, 1, MPI_CHAR, left, 3, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, IGNORE);
    MPI_Barrier(WORLD);
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 3, &value, 1, MPI_INT, left, 3, WORLD, IGNORE);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, left, 3, right, 3, WORLD, IGNORE);
    assert(value == rank);
}

static void exchange(const void *sent, int count, MPI_Datatype type, void *received, int room,
                     MPI_Datatype received_type)
{
    MPI_Sendrecv(sent, count, type, right, 4, received, room, received_type, left, 4, WORLD,
                 IGNORE);
}

/* Types that differ but agree, interleaved buffers, and a handle that is used again. */
static void kindred_types(void)
{
    int sent[4] = {1, 2, 3, 4};
    int received[8];
    MPI_Datatype type;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    exchange(sent, 1, type, received, 8, MPI_INT);
    exchange(sent, 1, type, sent + 1, 1, type);
    MPI_Type_free(&type);
    assert(received[1] == 3 && sent[3] == 3);

    double reals[2];
    MPI_Type_contiguous(2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    exchange(&(double){2.5}, 1, MPI_DOUBLE, reals, 1, type);
    MPI_Type_free(&type);
    exchange(sent, 0, MPI_INT, reals, 2, MPI_DOUBLE);
    exchange(sent, 2, MPI_INT, received, sizeof received, MPI_PACKED);
    assert(reals[0] == 2.5);
}

/* Small sends and those to nobody all have one request handle. */
static void shared_handles(void)
{
    int first = rank;
    int second = rank;
    int value;
    MPI_Request requests[4];
    MPI_Irecv(&value, 1, MPI_INT, left, 5, WORLD, &requests[0]);
    MPI_Isend(&first, 1, MPI_INT, right, 5, WORLD, &requests[1]);
    MPI_Isend(&second, 1, MPI_INT, right, 6, WORLD, &requests[2]);
    wait_for_all(2, requests);
    MPI_Recv(&first, 1, MPI_INT, left, 6, WORLD, IGNORE);
    MPI_Wait(&requests[2], IGNORE);

    MPI_Isend(&first, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[0]);
    MPI_Isend(&second, 1, MPI_INT, right, 7, WORLD, &requests[1]);
    MPI_Wait(&requests[0], IGNORE);
    MPI_Recv(&value, 1, MPI_INT, left, 7, WORLD, IGNORE);
    MPI_Wait(&requests[1], IGNORE);
    assert(first == left && value == left);
}

/* Each sends before it receives, but none has to wait. */
static void sends_first(void)
{
    static char room[MPI_BSEND_OVERHEAD + sizeof(int)];
    int value;
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(&rank, 1, MPI_INT, right, 8, WORLD);
    MPI_Recv(&value, 1, MPI_INT, left, 8, WORLD, IGNORE);
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});

    MPI_Request request;
    MPI_Message message;
    MPI_Isend(&rank, 1, MPI_INT, right, 9, WORLD, &request);
    MPI_Test(&request, &(int){0}, IGNORE);
    MPI_Mprobe(left, 9, WORLD, &message, IGNORE);
    MPI_Mrecv(&value, 1, MPI_INT, &message, IGNORE);
    MPI_Wait(&request, IGNORE);
    assert(value == left);
}

/* Arguments that count on some ranks only are nonsense on the others. */
static void rooted(void)
{
    int all[4] = {0, 1, 2, 3};
    int own = rank;
    if (rank == 2) {
        MPI_Gather(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, all, 1, MPI_INT, 2, WORLD);
        MPI_Scatter(all, 1, MPI_INT, MPI_IN_PLACE, 9, MPI_DOUBLE, 2, WORLD);
    } else {
        MPI_Gather(&own, 1, MPI_INT, NULL, 9, MPI_DOUBLE, 2, WORLD);
        MPI_Scatter(NULL, 9, MPI_DATATYPE_NULL, &own, 1, MPI_INT, 2, WORLD);
    }
    MPI_Comm side;
    MPI_Comm inter;
    MPI_Comm_split(WORLD, rank == 0, rank, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, 9, &inter);
    int root = rank == 0 ? 0 : MPI_PROC_NULL;
    MPI_Bcast(&own, rank < 2, MPI_INT, rank == 1 ? MPI_ROOT : root, inter);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&side);
    assert(own == (rank == 0 ? 1 : rank));
}

/* With -O2, its fflush seems to be called by MPI. */
// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature
static void flush_on_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    (void)code;
    fflush(stdout);
}

static void own_handler(void)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(flush_on_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    int result = MPI_Comm_rank(WORLD, NULL);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    assert(result != MPI_SUCCESS);
}

static void neighbours(void)
{
    MPI_Comm ring;
    MPI_Request request;
    int around[2];
    int back[2];
    MPI_Cart_create(WORLD, 1, (int[]){4}, (int[]){1}, 0, &ring);
    if (is_absent)
        return;
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, around, 1, MPI_INT, ring); /* NEIGHBOURS */
    MPI_Ineighbor_alltoall(around, 1, MPI_INT, back, 1, MPI_INT, ring, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Comm_free(&ring);
    assert(around[0] == left && around[1] == right && back[0] == rank && back[1] == rank);
}

#if MPI_VERSION >= 4
static void partitioned(void)
{
    int sent[2] = {rank, rank};
    int received[2];
    MPI_Request requests[2];
    MPI_Psend_init(sent, 2, 1, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(received, 2, 1, MPI_INT, left, 0, WORLD, MPI_INFO_NULL, &requests[1]);
    for (int round = 0; round < (is_absent ? 1 : 2); round++) {
        MPI_Startall(2, requests);
        MPI_Pready(0, requests[0]);
        MPI_Pready_range(1, 1, requests[0]);
        MPI_Wait(&requests[1], IGNORE); /* PARTITIONED */
        MPI_Wait(&requests[0], IGNORE);
        assert(received[1] == left);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* They may be started in any order. */
static void persistent_collectives(void)
{
    int sum;
    int value = rank;
    MPI_Request requests[2];
    MPI_Allreduce_init(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Bcast_init(&value, 1, MPI_INT, 1, WORLD, MPI_INFO_NULL, &requests[1]);
    for (int round = 0; round < 2 && !is_absent; round++) {
        MPI_Start(&requests[rank % 2]);
        MPI_Start(&requests[1 - rank % 2]);
        MPI_Wait(&requests[0], IGNORE); /* PERSISTENT_COLLECTIVES */
        MPI_Wait(&requests[1], IGNORE);
        assert(sum == 6 && value == 1);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void large_counts(void)
{
    int sent[2] = {rank, rank};
    int received[2];
    MPI_Datatype pair;
    MPI_Request request;
    MPI_Type_contiguous_c(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    if (is_absent)
        return;
    MPI_Isend_c(sent, 1, pair, right, 10, WORLD, &request);
    MPI_Recv_c(received, 2, MPI_INT, left, 10, WORLD, IGNORE); /* LARGE_COUNTS */
    MPI_Wait(&request, IGNORE);
    if (rank % 2)
        MPI_Bcast_c(received, 1, pair, 1, WORLD);
    else
        MPI_Bcast_c(received, 2, MPI_INT, 1, WORLD);
    MPI_Type_free(&pair);
    assert(received[1] == 0);
}
#endif

static void *pass_round(void *number)
{
    int tag = *(int *)number;
    for (int step = 0; step < 20 && !(is_absent && tag == 21); step++) {
        int value;
        MPI_Sendrecv(&tag, 1, MPI_INT, right, tag, &value, 1, MPI_INT, left, tag, /* THREADS */
                     WORLD, IGNORE);
        assert(value == tag);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t others[2];
    int tags[2] = {20, 21};
    for (int i = 0; i < 2; i++)
        pthread_create(&others[i], NULL, pass_round, &tags[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(others[i], NULL);
}

/* Each in turn keeps the others waiting, as on a machine with too much to do. */
static void slow(void)
{
    for (int turn = 0; turn < 4; turn++) {
        for (clock_t end = clock() + CLOCKS_PER_SEC / 4; turn == rank && clock() < end;)
            continue;
        MPI_Barrier(WORLD);
    }
}

int main(int argc, char **argv)
{
#define CASE(name) {#name, name},
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        // clang-format off
        CASE(threads) CASE(slow) CASE(shared_handles) CASE(sends_first) CASE(reordered)
        CASE(cancelled) CASE(kindred_types) CASE(rooted) CASE(own_handler) CASE(neighbours)
#if MPI_VERSION >= 4
        CASE(partitioned) CASE(persistent_collectives) CASE(large_counts)
#endif
        // clang-format on
    };
    const char *name = argv[1] + (argv[1][0] == '-');
    bool hangs = name != argv[1];
    int level = strcmp(name, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(WORLD, &rank);
    right = (rank + 1) % 4;
    left = (rank + 3) % 4;
    is_absent = hangs && rank == 3;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bool is_quick = cases[i].run != threads && cases[i].run != slow;
        if (strcmp(cases[i].name, name) == 0 || (strcmp(name, "quick") == 0 && is_quick))
            cases[i].run();
    }
    MPI_Finalize();
    return 0;
}
