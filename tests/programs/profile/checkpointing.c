/* Runs until a signal, as a job does that saves its state when its time is nearly up. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    /* Before MPI starts its threads, which inherit the mask. */
    sigset_t warning;
    sigemptyset(&warning);
    sigaddset(&warning, SIGUSR1);
    sigaddset(&warning, SIGUSR2);
    sigaddset(&warning, SIGTERM);
    sigprocmask(SIG_BLOCK, &warning, NULL);

    MPI_Init(&argc, &argv);
    puts("computing");
    fflush(stdout);
    int number;
    sigwait(&warning, &number);
    puts("saved");
    MPI_Finalize();
    return 0;
}
