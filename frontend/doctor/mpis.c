/* The MPIs in PATH, and a small job for each. */
#include "frontend/doctor/diagnosis.h"

#include "mpir/tool.h"

#include <stdlib.h>

enum {
    COMPILE_TIMEOUT_S = 120,
};

static const char trial_source[] = "#include <mpi.h>\n"
                                   "int main(int argc, char **argv)\n"
                                   "{\n"
                                   "    MPI_Init(&argc, &argv);\n"
                                   "    return MPI_Finalize();\n"
                                   "}\n";

static void free_tools(gpointer data)
{
    MpiTools *mpi = data;
    g_free(mpi->mpicc);
    g_free(mpi->mpiexec);
    g_free(mpi);
}

/* Debian's mpicc.mpich goes with mpiexec.mpich, and its plain names are links to one such pair. */
static void add_mpi(GPtrArray *mpis, GHashTable *seen, const char *folder, const char *wrapper)
{
    g_autofree char *mpicc = g_build_filename(folder, wrapper, NULL);
    g_autofree char *mpiexec = g_strconcat(folder, "/mpiexec", wrapper + strlen("mpicc"), NULL);
    g_autofree char *real_mpicc = realpath(mpicc, NULL);
    g_autofree char *real_mpiexec = realpath(mpiexec, NULL);
    if (!real_mpicc || !real_mpiexec ||
        !g_hash_table_add(seen, g_strconcat(real_mpicc, "\n", real_mpiexec, NULL)))
        return;
    MpiTools *mpi = g_new(MpiTools, 1);
    *mpi = (MpiTools){g_steal_pointer(&mpicc), g_steal_pointer(&mpiexec)};
    g_ptr_array_add(mpis, mpi);
}

static void search_folder(GPtrArray *mpis, GHashTable *seen, const char *folder)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    GSList *wrappers = NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        if (g_str_has_prefix(name, "mpicc.") || g_str_has_prefix(name, "mpicc-"))
            wrappers = g_slist_insert_sorted(wrappers, g_strdup(name), (GCompareFunc)strcmp);
    }
    for (GSList *link = wrappers; link; link = link->next)
        add_mpi(mpis, seen, folder, link->data);
    add_mpi(mpis, seen, folder, "mpicc");
    g_slist_free_full(wrappers, g_free);
}

GPtrArray *diagnosis_find_mpis(void)
{
    GPtrArray *mpis = g_ptr_array_new_with_free_func(free_tools);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        if (g_path_is_absolute(*folder))
            search_folder(mpis, seen, *folder);
    }
    return mpis;
}

static gboolean compile(const MpiTools *mpi, const char *program, GError **error)
{
    g_autofree char *source = g_strconcat(program, ".c", NULL);
    if (!g_file_set_contents(source, trial_source, -1, error))
        return FALSE;
    const char *argv[] = {mpi->mpicc, "-g", "-o", program, source, NULL};
    g_autofree char *output = tool_output(argv, NULL, COMPILE_TIMEOUT_S, error);
    return output != NULL;
}

gboolean diagnose_mpi(json_t *checks, const MpiTools *mpi, const SessionOptions *options,
                      const gboolean *is_cancelled)
{
    /* Inside an allocation the ranks run on other hosts, which have their own /tmp. */
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "rankdbg", NULL);
    g_autofree char *at_home = tool_make_workshop(cache, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *workshop =
        at_home ? g_steal_pointer(&at_home) : tool_make_workshop(g_get_tmp_dir(), &error);
    if (!workshop)
        return diagnosis_add(checks, mpi->mpiexec, HEALTH_PROBLEM, "%s", error->message);

    g_autofree char *program = g_build_filename(workshop, "trial", NULL);
    SessionOptions trial = *options;
    trial.argv = (char *[]){mpi->mpiexec, "-n", "2", program, NULL};
    gboolean works =
        compile(mpi, program, &error)
            ? diagnose_job(checks, mpi->mpiexec, &trial, TRUE, is_cancelled)
            : diagnosis_add(checks, mpi->mpiexec, HEALTH_PROBLEM,
                            "%s\nMend that compiler, or try a program of your own: rankdbg doctor "
                            "%s -n 2 ./app",
                            error->message, mpi->mpiexec);
    tool_remove_workshop(workshop);
    return works;
}
