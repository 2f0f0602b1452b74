#include "mpir/running_job.h"

#include "common/error.h"
#include "common/text.h"
#include "mpir/command_line.h"
#include "mpir/proc_table.h"
#include "target/process.h"
#include "target/tracing.h"

#include <string.h>

static gboolean is_launcher(pid_t pid)
{
    g_autofree char *executable = process_executable(pid);
    return executable && launcher_kind(executable) != LAUNCHER_UNKNOWN;
}

static gboolean is_launcher_daemon(pid_t pid)
{
    g_autofree char *executable = process_executable(pid);
    return executable && (g_str_has_suffix(executable, "/hydra_pmi_proxy") ||
                          g_str_has_suffix(executable, "/orted"));
}

/* The first ancestor that is no wrapper started the rank. If that is a daemon, its launcher may
 * be on this host too. */
static pid_t launcher_of(const ProcessTree *tree, const RankProcess *rank)
{
    pid_t starter = rank->pid;
    RankPlace place;
    do
        starter = process_tree_parent(tree, starter);
    while (rank_place_read(starter, &place) && rank_place_equal(&place, &rank->place));

    if (is_launcher_daemon(starter)) {
        for (pid_t above = starter; above != 0; above = process_tree_parent(tree, above)) {
            if (is_launcher(above))
                return above;
        }
    }
    return starter;
}

/* Each launcher's pid, with its ranks. */
static GHashTable *find_jobs(const ProcessTree *tree)
{
    GHashTable *jobs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) ranks = rank_processes_find(tree, 0);
    for (guint i = 0; i < ranks->len; i++) {
        const RankProcess *rank = &g_array_index(ranks, RankProcess, i);
        pid_t launcher = launcher_of(tree, rank);
        /* Orphans have lost the job that they belonged to. */
        if (launcher <= 1)
            continue;
        GArray *job = g_hash_table_lookup(jobs, GINT_TO_POINTER(launcher));
        if (!job) {
            job = g_array_new(FALSE, FALSE, sizeof(RankProcess));
            g_hash_table_insert(jobs, GINT_TO_POINTER(launcher), job);
        }
        g_array_append_val(job, *rank);
    }
    return jobs;
}

static gint compare_pids(gconstpointer a, gconstpointer b)
{
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

static gboolean in_one_line(const ProcessTree *tree, pid_t a, pid_t b)
{
    return process_tree_is_under(tree, a, b) || process_tree_is_under(tree, b, a);
}

static gboolean is_related_to_ranks(const ProcessTree *tree, pid_t pid, const GArray *ranks)
{
    for (guint i = 0; i < ranks->len; i++) {
        if (in_one_line(tree, pid, g_array_index(ranks, RankProcess, i).pid))
            return TRUE;
    }
    return FALSE;
}

/* The launchers of the jobs that have a rank above or below `pid`. */
static GList *match_launchers(const ProcessTree *tree, GHashTable *jobs, pid_t pid)
{
    GList *matches = NULL;
    g_autoptr(GList) launchers = g_hash_table_get_keys(jobs);
    for (GList *link = launchers; link; link = link->next) {
        if (is_related_to_ranks(tree, pid, g_hash_table_lookup(jobs, link->data)))
            matches = g_list_insert_sorted(matches, link->data, compare_pids);
    }
    return matches;
}

static char *describe_command(pid_t pid)
{
    g_auto(GStrv) arguments = process_arguments(pid);
    g_autofree char *command = arguments ? g_strjoinv(" ", arguments) : g_strdup("");
    return text_for_terminal(g_strdelimit(command, "\n", ' '), -1);
}

static void append_candidate(GString *text, pid_t launcher)
{
    g_autofree char *command = describe_command(launcher);
    g_string_append_printf(text, "\n  %d  %s", launcher, command);

    g_autoptr(GDateTime) start = process_start_time(launcher);
    g_autofree char *folder = process_folder(launcher);
    if (start && folder) {
        g_autofree char *when = g_date_time_format(start, "%F %T");
        g_autofree char *where = text_for_terminal(folder, -1);
        g_string_append_printf(text, "  (started %s in %s)", when, where);
    }
}

static void explain_several(GList *launchers, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (GList *link = launchers; link; link = link->next)
        append_candidate(text, GPOINTER_TO_INT(link->data));
    error_set(error, "Several MPI jobs are running. Give the pid of one:%s", text->str);
}

static void explain_none(pid_t pid, GError **error)
{
    if (pid == 0) {
        error_set(error, "No MPI job of yours is running on this host. Run this on a host that has "
                         "some of its ranks, or start one with `rankdbg mpiexec ...`.");
    } else if (tracing_check(pid, error)) {
        g_autofree char *command = describe_command(pid);
        error_set(error,
                  "Process %d (%s) is not part of an MPI job that has ranks on this host. Give the "
                  "pid of a launcher or of a rank, or no pid to have the job found.",
                  pid, command);
    }
}

static GArray *ranks_by_mpir(const ProcessTree *tree, pid_t launcher)
{
    g_autoptr(ProcTable) table = proc_table_read(launcher, NULL);
    g_autoptr(GArray) ranks = table ? proc_table_find_ranks(table, tree) : NULL;
    return ranks && ranks->len > 0 ? g_steal_pointer(&ranks) : NULL;
}

static gboolean check_ranks(const GArray *ranks, GError **error)
{
    for (guint i = 0; i < ranks->len; i++) {
        const RankProcess *rank = &g_array_index(ranks, RankProcess, i);
        if (!tracing_check(rank->pid, error)) {
            g_prefix_error(error, "Cannot attach to rank %u. ", rank->place.rank);
            return FALSE;
        }
    }
    return TRUE;
}

GArray *running_job_find(pid_t pid, gboolean *by_mpir, GError **error)
{
    if (pid != 0 && !tracing_check_owner(pid, error))
        return NULL;

    g_autoptr(ProcessTree) tree = process_tree_read();
    g_autoptr(GHashTable) jobs = find_jobs(tree);
    g_autoptr(GList) launchers = match_launchers(tree, jobs, pid);
    if (launchers && launchers->next) {
        explain_several(launchers, error);
        return NULL;
    }

    /* A launcher that we do not recognise may still have the table. */
    pid_t launcher = launchers ? GPOINTER_TO_INT(launchers->data) : pid;
    g_autoptr(GArray) ranks = ranks_by_mpir(tree, launcher);
    *by_mpir = ranks != NULL;
    if (!ranks && !launchers) {
        explain_none(pid, error);
        return NULL;
    }
    if (!ranks)
        ranks = g_array_ref(g_hash_table_lookup(jobs, launchers->data));
    return check_ranks(ranks, error) ? g_steal_pointer(&ranks) : NULL;
}
