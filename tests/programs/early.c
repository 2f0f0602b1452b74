/* Meets the fate that its argument names, before MPI_Init. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int overflow(int depth)
{
    volatile char frame[1 << 20];
    frame[0] = (char)depth;
    return depth < 0 ? 0 : overflow(depth + 1) + frame[0];
}

static void meet_fate(const char *fate)
{
    if (strcmp(fate, "segv") == 0)
        *(volatile int *)8 = 1; /* SEGV */
    if (strcmp(fate, "abort") == 0)
        abort(); /* ABORT */
    if (strcmp(fate, "exit") == 0)
        exit(3); /* EXIT */
    if (strcmp(fate, "help") == 0)
        exit(0);
    if (strcmp(fate, "overflow") == 0)
        overflow(0); /* OVERFLOW */
    if (strcmp(fate, "fork") == 0) {
        if (fork() == 0)
            exit(0);
        wait(NULL);
    }
    if (strcmp(fate, "exec") == 0)
        execv("/proc/self/exe", (char *[]){"early", "none", NULL});
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "version") == 0)
        return 0;
    meet_fate(argv[1]);
    MPI_Init(&argc, &argv);
    MPI_Finalize(); /* SURVIVED */
    return 0;
}
