#include "mpir/proc_table.h"

#include "common/error.h"
#include "common/rank_set.h"
#include "target/memory.h"

#include <netdb.h>
#include <string.h>

/* MPIR_PROCDESC. A stripped launcher has no type for it, but the interface fixes its layout. */
typedef struct {
    guintptr host;
    guintptr executable;
    int pid;
} Entry;

static gboolean read_variable(pid_t launcher, const char *name, void *value, gsize size,
                              GError **error)
{
    guint64 address = memory_find_symbol(launcher, name);
    if (!address)
        return error_set(error, "The launcher has no %s", name);
    return memory_read(launcher, address, value, size, error);
}

/* Launchers differ in whether they keep the domain. */
static gboolean is_this_host(const char *host)
{
    const char *ours = g_get_host_name();
    gsize length = strcspn(ours, ".");
    return strcmp(host, "localhost") == 0 || strcmp(host, "127.0.0.1") == 0 ||
           (strcspn(host, ".") == length && g_ascii_strncasecmp(host, ours, length) == 0);
}

static gboolean has_rank(pid_t pid, guint32 rank, guint32 job_size)
{
    RankPlace place;
    return rank_place_read(pid, &place) && place.rank == rank && place.job_size == job_size;
}

static gboolean read_entry(pid_t launcher, guint64 address, guint32 rank, const ProcessTree *tree,
                           ProcTable *table, GError **error)
{
    Entry entry;
    if (!memory_read(launcher, address, &entry, sizeof entry, error))
        return FALSE;
    g_autofree char *host = memory_read_string(launcher, entry.host, NI_MAXHOST, error);
    if (!host)
        return FALSE;

    /* This host may go by another name; a pid alone proves nothing, as other hosts use it too. */
    gboolean local = is_this_host(host) || (process_tree_is_under(tree, entry.pid, launcher) &&
                                            has_rank(entry.pid, rank, table->job_size));
    if (local && entry.pid > 0) {
        RankProcess process = {{.rank = rank, .job_size = table->job_size}, entry.pid};
        g_array_append_val(table->local, process);
    }
    return TRUE;
}

ProcTable *proc_table_read(pid_t launcher, GError **error)
{
    int size = 0;
    guintptr entries = 0;
    if (!read_variable(launcher, "MPIR_proctable_size", &size, sizeof size, error) ||
        !read_variable(launcher, "MPIR_proctable", &entries, sizeof entries, error))
        return NULL;
    if (size <= 0 || (guint)size > RANK_LIMIT) {
        error_set(error, "The launcher's MPIR table has %d entries", size);
        return NULL;
    }

    g_autoptr(ProcessTree) tree = process_tree_read();
    g_autoptr(ProcTable) table = g_new(ProcTable, 1);
    *table = (ProcTable){(guint32)size, g_array_new(FALSE, FALSE, sizeof(RankProcess))};
    for (guint32 rank = 0; rank < table->job_size; rank++) {
        if (!read_entry(launcher, entries + rank * sizeof(Entry), rank, tree, table, error)) {
            g_prefix_error(error, "MPIR entry of rank %u: ", rank);
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}

void proc_table_free(ProcTable *table)
{
    g_array_unref(table->local);
    g_free(table);
}

GArray *proc_table_find_ranks(const ProcTable *table, const ProcessTree *tree)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(RankProcess));
    for (guint i = 0; i < table->local->len; i++) {
        RankProcess process = g_array_index(table->local, RankProcess, i);
        process.pid = rank_process_under(tree, process.pid);

        /* The pid of a rank that has ended may have gone to another. */
        RankPlace told;
        if (process.pid && (!rank_place_read(process.pid, &told) ||
                            has_rank(process.pid, process.place.rank, table->job_size)))
            g_array_append_val(ranks, process);
    }
    return ranks;
}
