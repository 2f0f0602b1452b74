#include "mpir/find/rank_catcher.h"

#include "mpir/find/job_mark.h"
#include "target/activity.h"

#include <signal.h>

enum {
    /* MPI_Init takes some tens of milliseconds. A job that is slow to start is asked less often. */
    EAGER_POLL_MS = 2,
    PATIENT_POLL_MS = 25,
    EAGER_MS = 10000,
    /* A launcher may treat this host as several, each with its own count of ranks. */
    STRAGGLER_MS = 1000,
};

struct RankCatcher {
    ProcTable *table;
    pid_t root;
    const char *mark;
    GArray *suspended; /* RankProcess */
    RankSet *suspended_ranks;
    gint64 last_news_us;
    guint source;
    RanksCaught caught;
    gpointer data;
};

static gint64 quiet_ms(const RankCatcher *catcher)
{
    return (g_get_monotonic_time() - catcher->last_news_us) / G_TIME_SPAN_MILLISECOND;
}

static gboolean look_at_table(RankCatcher *catcher, const ProcessTree *tree)
{
    guint alive = 0;
    for (guint i = 0; i < catcher->table->local->len; i++)
        alive += process_is_alive(g_array_index(catcher->table->local, RankProcess, i).pid) ? 1 : 0;

    g_autoptr(GArray) ranks = proc_table_find_ranks(catcher->table, tree);
    if (ranks->len < alive)
        return FALSE;
    catcher->caught(ranks, catcher->data);
    return TRUE;
}

static void suspend_new_ranks(RankCatcher *catcher, const ProcessTree *tree)
{
    g_autoptr(GArray) ranks = catcher->mark ? job_mark_find_ranks(tree, catcher->mark)
                                            : rank_processes_find(tree, catcher->root);
    for (guint i = 0; i < ranks->len; i++) {
        const RankProcess *rank = &g_array_index(ranks, RankProcess, i);
        if (rank_set_contains(catcher->suspended_ranks, rank->place.rank))
            continue;
        if (!process_stop_is_heeded(rank->pid))
            kill(rank->pid, SIGSTOP);
        rank_set_add(catcher->suspended_ranks, rank->place.rank);
        g_array_append_val(catcher->suspended, *rank);
        catcher->last_news_us = g_get_monotonic_time();
    }
}

/* MPI_Init returns on no rank until every rank has written to its launcher. One that could not be
 * suspended may do so at any moment. */
gboolean rank_catcher_came_before_init(const GArray *ranks)
{
    for (guint i = 0; i < ranks->len; i++) {
        pid_t pid = g_array_index(ranks, RankProcess, i).pid;
        if (process_has_never_written(pid) && !process_stop_is_heeded(pid))
            return TRUE;
    }
    return FALSE;
}

void rank_catcher_release_others(const GArray *ranks, const RankSet *chosen)
{
    for (guint i = 0; chosen && i < ranks->len; i++) {
        const RankProcess *rank = &g_array_index(ranks, RankProcess, i);
        if (!rank_set_contains(chosen, rank->place.rank) && process_birth(rank->pid) == rank->birth)
            kill(rank->pid, SIGCONT);
    }
}

static gboolean look_at_family(RankCatcher *catcher, const ProcessTree *tree)
{
    suspend_new_ranks(catcher, tree);
    const GArray *ranks = catcher->suspended;
    if (ranks->len == 0)
        return FALSE;
    const RankPlace *place = &g_array_index(ranks, RankProcess, 0).place;
    if (ranks->len < place->job_size &&
        (ranks->len < place->ranks_on_host || (!catcher->mark && quiet_ms(catcher) < STRAGGLER_MS)))
        return FALSE;
    catcher->caught(ranks, catcher->data);
    return TRUE;
}

static gboolean look(gpointer data)
{
    RankCatcher *catcher = data;
    catcher->source = 0;
    g_autoptr(ProcessTree) tree = process_tree_read();
    if (!(catcher->table ? look_at_table(catcher, tree) : look_at_family(catcher, tree)))
        catcher->source = g_timeout_add(
            quiet_ms(catcher) < EAGER_MS ? EAGER_POLL_MS : PATIENT_POLL_MS, look, catcher);
    return G_SOURCE_REMOVE;
}

static RankCatcher *catcher_new(ProcTable *table, pid_t root, RanksCaught caught, gpointer data)
{
    RankCatcher *catcher = g_new(RankCatcher, 1);
    *catcher = (RankCatcher){
        .table = table,
        .root = root,
        .suspended = g_array_new(FALSE, FALSE, sizeof(RankProcess)),
        .suspended_ranks = rank_set_new(),
        .last_news_us = g_get_monotonic_time(),
        .source = g_timeout_add(0, look, catcher),
        .caught = caught,
        .data = data,
    };
    return catcher;
}

RankCatcher *rank_catcher_new_for_table(ProcTable *table, RanksCaught caught, gpointer data)
{
    return catcher_new(table, 0, caught, data);
}

RankCatcher *rank_catcher_new_for_family(pid_t root, RanksCaught caught, gpointer data)
{
    return catcher_new(NULL, root, caught, data);
}

static void wake_tasks(const char *mark)
{
    g_autoptr(ProcessTree) tree = process_tree_read();
    g_autoptr(GArray) all = process_tree_family(tree, 0);
    for (guint i = 0; i < all->len; i++) {
        RankProcess task = {.pid = g_array_index(all, pid_t, i)};
        ProcessStatus status;
        if (process_status(task.pid, &status) && status.state == 'T' &&
            rank_place_read(task.pid, &task.place) && process_shares_our_pids(task.pid) &&
            job_mark_fits(tree, &task, mark))
            kill(task.pid, SIGCONT);
    }
}

RankCatcher *rank_catcher_new_for_mark(const char *mark, RanksCaught caught, gpointer data)
{
    wake_tasks(mark);
    RankCatcher *catcher = catcher_new(NULL, 0, caught, data);
    catcher->mark = mark;
    return catcher;
}

void rank_catcher_free(RankCatcher *catcher)
{
    g_clear_handle_id(&catcher->source, g_source_remove);
    g_clear_pointer(&catcher->table, proc_table_free);
    g_array_unref(catcher->suspended);
    rank_set_free(catcher->suspended_ranks);
    g_free(catcher);
}
