/* The wrappers of MPI_Init and MPI_Init_thread, where the probe comes to life. */
#include "probe/hold.h"
#include "probe/recorder/abi.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int MPI_Init(int *argc, char ***argv);
EXPORTED int PMPI_Init(int *argc, char ***argv);
EXPORTED int MPI_Init_thread(int *argc, char ***argv, int required, int *provided);
EXPORTED int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided);

/* One of these wrappers may reach another, through the library or through the user's own tool. */
static int depth;

static void init_begins(void)
{
    if (depth++ == 0)
        hold_init_begins();
}

static void init_ends(int result)
{
    int rank;
    int size;
    bool spawned;
    if (--depth > 0 || result != 0 || !abi_world(&rank, &size, &spawned) || spawned)
        return;
    hold_init_done(rank, size);
}

#define DEFINE_INIT(name, parameters, arguments)                                                   \
    int name parameters                                                                            \
    {                                                                                              \
        __typeof__(name) *next = abi_symbol(#name);                                                \
        init_begins();                                                                             \
        int result = next arguments;                                                               \
        init_ends(result);                                                                         \
        return result;                                                                             \
    }

DEFINE_INIT(MPI_Init, (int *argc, char ***argv), (argc, argv))
DEFINE_INIT(PMPI_Init, (int *argc, char ***argv), (argc, argv))
DEFINE_INIT(MPI_Init_thread, (int *argc, char ***argv, int required, int *provided),
            (argc, argv, required, provided))
DEFINE_INIT(PMPI_Init_thread, (int *argc, char ***argv, int required, int *provided),
            (argc, argv, required, provided))
