/* Each rank swaps a value with its partner, and then all add them up.
 *
 * The job hangs: there is a planted bug. To find it, run it on 4 ranks and type
 *
 *     continue
 *     (Ctrl-C)
 *     why
 */
#include <mpi.h>
#include <stdio.h>

enum {
    TAG_VALUE = 7,
    TAG_CHECKSUM = 8,
};

static int swap(int value, int partner, int is_last_pair)
{
    int send_tag = is_last_pair ? TAG_CHECKSUM : TAG_VALUE; /* the bug: it is always a value */
    MPI_Request sent;
    int received;
    MPI_Isend(&value, 1, MPI_INT, partner, send_tag, MPI_COMM_WORLD, &sent);
    MPI_Recv(&received, 1, MPI_INT, partner, TAG_VALUE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&sent, MPI_STATUS_IGNORE);
    return received;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int value = rank * rank;
    int partner = rank ^ 1;
    if (partner < size)
        value = swap(value, partner, rank / 2 == size / 2 - 1);

    int sum;
    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sum: %d\n", sum);
    MPI_Finalize();
    return 0;
}
