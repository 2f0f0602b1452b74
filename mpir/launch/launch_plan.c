#include "mpir/launch/launch_plan.h"

#include "common/error.h"
#include "mpir/launch/command_line.h"
#include "mpir/launch/fork_agent.h"
#include "mpir/private_files.h"
#include "mpir/probe_store.h"
#include "proto/hold.h"
#include "target/process.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ORTE_TAG_VARIABLE "OMPI_MCA_orte_tag_output"

static const char *const probe_mpis[] = {"mpich", "openmpi", NULL};

static gboolean check_launcher(const char *name, GError **error)
{
    g_autofree char *path = g_find_program_in_path(name);
    if (path)
        return TRUE;
    if (strchr(name, '/') && g_file_test(name, G_FILE_TEST_EXISTS))
        return error_set(error, "The launcher %s is not an executable file. Check its permissions.",
                         name);
    g_set_error(error, RANKDBG_ERROR, RANKDBG_ERROR_NOT_FOUND,
                "The launcher %s was not found. Check its spelling, and that your MPI is in PATH.",
                name);
    return FALSE;
}

/* With no clue any probe will do: inside a rank it changes to the right one. Also gives the folder
 * that it lies in, which the caller frees. */
static const char *choose_probe(const JobLaunch *launch, const CommandLine *line, char **folder)
{
    const char *guess = launch->mpi ? launch->mpi : line->mpi;
    /* srun and scripts belong to no MPI, but the user's module puts that one first in PATH. */
    gboolean names_mpi = line->launcher != LAUNCHER_UNKNOWN && line->launcher != LAUNCHER_SRUN;
    const char *sibling = names_mpi ? launch->argv[line->launcher_index] : "mpicc";
    for (const char *const *mpi = probe_mpis; *mpi; mpi++) {
        if ((!guess || g_ascii_strcasecmp(guess, *mpi) == 0) &&
            (*folder = probe_store_find(*mpi, sibling)))
            return *mpi;
    }
    return NULL;
}

/* Why the probe cannot be used, or NULL. */
static char *obstacle_to_probe(const JobLaunch *launch, const CommandLine *line, const char *probe)
{
    if (launch->no_recorder)
        return g_strdup("--no-recorder was given");
    if (line->static_program)
        return g_strdup_printf("%s has its MPI linked statically", line->static_program);
    if (!probe)
        return g_strdup_printf(
            "there is no probe for %s; `rankdbg build-probe` makes one for MPICH or Open MPI",
            line->mpi ? line->mpi : "any MPI");
    return NULL;
}

static void set_variable(LaunchPlan *plan, const char *name, const char *value)
{
    plan->environment = g_environ_setenv(plan->environment, name, value, TRUE);
}

/* Hydra has no variable for it, but reads further options from a file. */
static gboolean tag_through_hydra_config(LaunchPlan *plan)
{
    g_autofree char *users_own = command_line_hydra_config();
    plan->hydra_config_fd = users_own ? -1 : memfd_create("hydra.conf", MFD_CLOEXEC);
    if (plan->hydra_config_fd < 0)
        return FALSE;
    dprintf(plan->hydra_config_fd, "-prepend-pattern %s\n", OUTPUT_HYDRA_TAG);
    g_autofree char *path = process_descriptor_path(getpid(), plan->hydra_config_fd);
    set_variable(plan, HYDRA_CONFIG_VARIABLE, path);
    return TRUE;
}

/* Makes the launcher tag its output. Returns the variables that this took, joined by '+'. */
static char *ask_for_tags(LaunchPlan *plan, const CommandLine *line, gboolean with_probe)
{
    if (line->redirects_output)
        return g_strdup("");
    if (line->launcher != LAUNCHER_UNKNOWN && line->launcher != LAUNCHER_ORTE) {
        plan->tags = line->launcher == LAUNCHER_SRUN   ? TAGS_NUMBERS
                     : line->launcher == LAUNCHER_PRTE ? TAGS_SPACED
                                                       : TAGS_BRACKETS;
        g_auto(GStrv) untagged = plan->argv;
        plan->argv = command_line_with_tags(untagged, line);
    }

    /* A script may send its launcher's output to a file, which only the probe would notice. */
    gboolean in_script = line->launcher == LAUNCHER_UNKNOWN && with_probe;
    GString *names = g_string_new(NULL);
    if ((in_script || line->launcher == LAUNCHER_ORTE) && !g_getenv(ORTE_TAG_VARIABLE)) {
        set_variable(plan, ORTE_TAG_VARIABLE, "1");
        g_string_append(names, ORTE_TAG_VARIABLE);
    }
    if (in_script && tag_through_hydra_config(plan))
        g_string_append(names, "+" HYDRA_CONFIG_VARIABLE);
    return g_string_free(names, FALSE);
}

/* `list` is what srun is to export, perhaps after "--export=". The caller frees the result. */
static char *export_probe_too(const char *list, const char *folder)
{
    if (g_regex_match_simple("^(--export=)?ALL(,|$)", list, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return g_strdup(list);
    g_autoptr(GRegex) none =
        g_regex_new("^(--export=)?NONE$", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autofree char *own = g_regex_replace(none, list, -1, 0, "\\1LD_PRELOAD", 0, NULL);
    /* See needs_library_path in probe/environment.c. */
    const char *library_path = strchr(folder, ' ') ? ",LD_LIBRARY_PATH" : NULL;
    return g_strconcat(own, ",LD_PRELOAD," HOLD_VARIABLE, library_path, NULL);
}

/* srun forwards the whole environment, unless it or the sbatch around it was told otherwise. */
static void export_through_srun(LaunchPlan *plan, const CommandLine *line, const char *folder)
{
    static const char *const variables[] = {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"};
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *own = g_getenv(variables[i]);
        g_autofree char *list = own ? export_probe_too(own, folder) : NULL;
        if (list)
            set_variable(plan, variables[i], list);
    }
    char **word = command_line_find_export(plan->argv, line);
    if (word) {
        g_autofree char *own = *word;
        *word = export_probe_too(own, folder);
    }
}

/* Ranks on this host inherit the probe, so the job may do without a fork agent. */
static void export_through_open_mpi(LaunchPlan *plan, const CommandLine *line, const char *folder)
{
    g_autofree char *program = g_build_filename(folder, HOLD_PRELOAD_FILE, NULL);
    g_autoptr(GError) error = NULL;
    if (!fork_agent_set(&plan->environment, program, &error) && line->launcher != LAUNCHER_HYDRA &&
        line->launcher != LAUNCHER_SRUN)
        plan->notice = g_strdup(error->message);
}

/* Makes the plan run its command with a library preloaded, under the HOLD_VARIABLE `settings`.
 * `folder` has that library; NULL is the installed one. */
static gboolean preload(LaunchPlan *plan, const char *folder, const char *settings, GError **error)
{
    g_autofree char *program = folder ? g_build_filename(folder, HOLD_PRELOAD_FILE, NULL)
                                      : private_file(HOLD_PRELOAD_FILE, error);
    if (!program)
        return FALSE;
    if (strchr(program, ':'))
        return error_set(error,
                         "Nothing can be preloaded from %s, because of the colon. Install "
                         "rankdbg in another folder.",
                         program);
    if (sizeof HOLD_VARIABLE + strlen(settings) >= HOLD_VARIABLE_LIMIT)
        return error_set(error,
                         "The rank sets and paths in the options take more than %d bytes. Write "
                         "sets with ranges and strides, like 0-1022:2.",
                         HOLD_VARIABLE_LIMIT);
    set_variable(plan, HOLD_VARIABLE, settings);

    guint count = g_strv_length(plan->argv) + 1;
    plan->argv = g_renew(char *, plan->argv, count + 1);
    memmove(plan->argv + 1, plan->argv, count * sizeof *plan->argv);
    plan->argv[0] = g_steal_pointer(&program);
    return TRUE;
}

static guint64 inode_of(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 ? file.st_ino : 0;
}

static gboolean plan_without_probe(LaunchPlan *plan, const JobLaunch *launch,
                                   const CommandLine *line, const char *obstacle, GError **error)
{
    if (launch->from_start)
        return error_set(error,
                         "--from-start needs the probe, but %s. Leave out --from-start to stop "
                         "where MPI_Init returns.",
                         obstacle);

    if (launch->profiles)
        return error_set(error, "Profiling needs the probe, but %s.", obstacle);

    if (launch->strict)
        return error_set(error, "--strict needs the probe, but %s.", obstacle);

    plan->reach = line->has_mpir ? REACH_BY_MPIR : REACH_BY_PROC;
    if (plan->reach == REACH_BY_PROC)
        plan->notice = g_strdup_printf(
            "Nothing is loaded into the ranks (%s), and the launcher has no MPIR: ranks are found "
            "through /proc as they start, and may have run past MPI_Init by then.",
            obstacle);
    else if (!launch->no_recorder)
        plan->notice = g_strdup_printf(
            "Nothing is loaded into the ranks (%s): launching through MPIR, with no recorder.",
            obstacle);

    if (line->launcher != LAUNCHER_ORTE)
        return TRUE;
    set_variable(plan, "OMPI_MPIR_DO_NOT_WARN", "1");
    /* See probe/orte_only.c. */
    return preload(plan, NULL, ",0,orte,,0,0,,", error);
}

static void append_option(GString *options, const char *entry)
{
    g_string_append_uri_escaped(options, entry, "=:/", FALSE);
    g_string_append_c(options, '&');
}

static char *format_options(const JobLaunch *launch)
{
    GString *options = g_string_new(NULL);
    for (char **entry = launch->probe_options; entry && *entry; entry++)
        append_option(options, *entry);
    if (launch->ranks) {
        g_autofree char *set = rank_set_format(launch->ranks);
        g_autofree char *entry = g_strconcat(HOLD_OPTION_RANKS "=", set, NULL);
        append_option(options, entry);
    }
    return g_string_free(options, FALSE);
}

LaunchPlan *launch_plan_new(const JobLaunch *launch, const char *ticket, const int output_fds[2],
                            GError **error)
{
    if (!check_launcher(launch->argv[0], error))
        return NULL;
    CommandLine line = command_line_inspect(launch->argv);
    g_autofree char *folder = NULL;
    const char *probe = choose_probe(launch, &line, &folder);
    if (launch->mpi && !probe) {
        error_set(error,
                  "--mpi %s: there is no such probe. The names are mpich and openmpi, and "
                  "`rankdbg build-probe MPICC` makes one that is missing.",
                  launch->mpi);
        return NULL;
    }

    g_autoptr(LaunchPlan) plan = g_new0(LaunchPlan, 1);
    plan->argv = g_strdupv(launch->argv);
    plan->environment = g_get_environ();
    plan->hydra_config_fd = -1;

    g_autofree char *obstacle = obstacle_to_probe(launch, &line, probe);
    g_autofree char *tagging =
        launch->raw_output ? g_strdup("") : ask_for_tags(plan, &line, obstacle == NULL);
    if (obstacle)
        return plan_without_probe(plan, launch, &line, obstacle, error) ? g_steal_pointer(&plan)
                                                                        : NULL;
    plan->reach = REACH_BY_PROBE;
    export_through_srun(plan, &line, folder);
    export_through_open_mpi(plan, &line, folder);

    int modes = (launch->from_start ? HOLD_FROM_START : 0) | (launch->strict ? HOLD_STRICT : 0);
    g_autofree char *options = format_options(launch);
    g_autofree char *settings = g_strdup_printf(
        "%08x%08x%08x%08x,%d,%s%s,%s,%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT ",%s,%s",
        g_random_int(), g_random_int(), g_random_int(), g_random_int(), modes, probe,
        launch->profiles ? HOLD_PROFILING_SUFFIX : "", tagging, inode_of(output_fds[0]),
        inode_of(output_fds[1]), options, ticket);
    return preload(plan, folder, settings, error) ? g_steal_pointer(&plan) : NULL;
}

void launch_plan_free(LaunchPlan *plan)
{
    g_strfreev(plan->argv);
    g_strfreev(plan->environment);
    g_free(plan->notice);
    if (plan->hydra_config_fd >= 0)
        close(plan->hydra_config_fd);
    g_free(plan);
}
