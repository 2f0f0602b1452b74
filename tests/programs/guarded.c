/* A correct program that unprotects a page when it first touches it. */
#include <mpi.h>
#include <signal.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096
};

static volatile char *page;

static void unprotect(int signal_number)
{
    (void)signal_number;
    mprotect((void *)page, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    page = mmap(0, PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = unprotect}, 0);
    page[0] = 1;
    MPI_Finalize();
    return page[0] - 1;
}
