#include "backend/run/traps.h"

#include "backend/arch.h"
#include "mi/placement.h"

/* The user's breakpoints are tagged with their numbers, which stay below this. */
#define FIRST_TAG (1U << 30)

typedef enum {
    TRAP_INIT,
    TRAP_FINALIZE,
    TRAP_ABORT,
    TRAP_ERROR,
    TRAP_EXIT,
} TrapKind;

/* Every binding ends up in the profiling interface. */
static const struct {
    const char *function;
    TrapKind kind;
} trapped[] = {
    {"PMPI_Init", TRAP_INIT},   {"PMPI_Init_thread", TRAP_INIT}, {"PMPI_Finalize", TRAP_FINALIZE},
    {"PMPI_Abort", TRAP_ABORT}, {"ompi_mpi_abort", TRAP_ERROR},  {"_exit", TRAP_EXIT},
};

struct Traps {
    Placements *placements[G_N_ELEMENTS(trapped)];
    GHashTable *tracers[G_N_ELEMENTS(trapped)]; /* that have the trap */
};

Traps *traps_new(void)
{
    Traps *traps = g_new(Traps, 1);
    for (guint i = 0; i < G_N_ELEMENTS(trapped); i++) {
        traps->placements[i] = placements_new(FIRST_TAG + trapped[i].kind);
        traps->tracers[i] = g_hash_table_new(NULL, NULL);
    }
    return traps;
}

void traps_free(Traps *traps)
{
    for (guint i = 0; i < G_N_ELEMENTS(trapped); i++) {
        placements_free(traps->placements[i]);
        g_hash_table_unref(traps->tracers[i]);
    }
    g_free(traps);
}

void traps_place(Traps *traps, GPtrArray *ranks)
{
    for (guint i = 0; i < G_N_ELEMENTS(trapped); i++) {
        g_autoptr(GPtrArray) sites = sites_new();
        for (guint r = 0; r < ranks->len; r++) {
            const Rank *rank = ranks->pdata[r];
            /* Each trap slows every stop a little, and this one is seldom of use. */
            gboolean is_useful = trapped[i].kind != TRAP_INIT || rank->stage == MPI_STAGE_STARTING;
            if (is_useful && rank->inferior->fate == INFERIOR_ALIVE &&
                g_hash_table_add(traps->tracers[i], rank->inferior->tracer))
                sites_add(sites, inferior_place(rank->inferior));
        }
        placements_break(traps->placements[i], trapped[i].function, PLACE_PENDING | PLACE_QUALIFIED,
                         sites);
    }
}

gboolean traps_own_tag(guint tag)
{
    return tag >= FIRST_TAG;
}

static char *read_argument(Rank *rank, guint thread, const char *register_name)
{
    g_autoptr(GdbCall) call = place_evaluate((Place){rank->inferior, thread, 0}, register_name);
    const char *value = mi_get_text(gdb_call_wait(call, NULL), "value");
    return g_strdup(value ? value : "unknown");
}

gboolean traps_judge(guint tag, Rank *rank, guint thread, StopCause *cause, char **detail)
{
    TrapKind kind = tag - FIRST_TAG;
    if (kind == TRAP_INIT || rank->stage == MPI_STAGE_ABORTING)
        return FALSE;
    if (kind == TRAP_FINALIZE)
        rank->stage = MPI_STAGE_FINALISING;
    if (kind == TRAP_FINALIZE || (kind == TRAP_EXIT && rank->stage == MPI_STAGE_FINALISING))
        return FALSE;

    g_autofree char *code = read_argument(
        rank, thread, kind == TRAP_EXIT ? FIRST_ARGUMENT_REGISTER : SECOND_ARGUMENT_REGISTER);
    *cause = kind == TRAP_EXIT ? CAUSE_EARLY_EXIT : CAUSE_ABORT;
    if (kind == TRAP_EXIT)
        *detail = g_strdup_printf("exit with status %s%s", code,
                                  rank->stage == MPI_STAGE_UNKNOWN ? "" : " before MPI_Finalize");
    else
        *detail = g_strdup_printf("%s with error code %s",
                                  kind == TRAP_ABORT ? "MPI_Abort" : "fatal MPI error", code);
    rank->stage = MPI_STAGE_ABORTING;
    return TRUE;
}
