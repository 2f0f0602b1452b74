/* Heat spreads along a rod, of which each rank holds one piece.
 *
 * The ends are insulated, so the total heat should stay the same. It does not: there is a planted
 * bug. To find it, type
 *
 *     break relax
 *     continue
 *     compare alpha
 */
#include <mpi.h>
#include <stdio.h>

#define CELLS 16 /* on each rank */
#define STEPS 200

static int rank, size;

/* u[0] and u[CELLS + 1] mirror the neighbours' edge cells. */
static void exchange_edges(double *u)
{
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    u[0] = u[1];
    u[CELLS + 1] = u[CELLS];
    MPI_Sendrecv(&u[1], 1, MPI_DOUBLE, left, 0, &u[CELLS + 1], 1, MPI_DOUBLE, right, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&u[CELLS], 1, MPI_DOUBLE, right, 1, &u[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void relax(double *u, double alpha)
{
    double before = u[0];
    for (int i = 1; i <= CELLS; i++) {
        double here = u[i];
        u[i] += alpha * (before - 2 * here + u[i + 1]);
        before = here;
    }
}

static double cell_width(void)
{
    double piece = 1.0 / size;
    double start = rank * piece;
    double end = start + piece;
    int cells = CELLS;
    if (rank == size - 1)
        cells--; /* the bug: the last piece has as many cells as any other */
    return (end - start) / cells;
}

static double total_heat(const double *u)
{
    double mine = 0;
    for (int i = 1; i <= CELLS; i++)
        mine += u[i];
    double total;
    MPI_Allreduce(&mine, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double u[CELLS + 2];
    for (int i = 1; i <= CELLS; i++)
        u[i] = rank * CELLS + i;

    double dx = cell_width();
    double dt = 0.25 / (size * CELLS) / (size * CELLS);
    double alpha = dt / (dx * dx);

    double at_start = total_heat(u);
    for (int step = 0; step < STEPS; step++) {
        exchange_edges(u);
        relax(u, alpha);
    }
    double at_end = total_heat(u);

    if (rank == 0)
        printf("heat: %.3f at the start, %.3f at the end\n", at_start, at_end);
    MPI_Finalize();
    return 0;
}
