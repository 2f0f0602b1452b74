#include "mpir/launch/command_line.h"

#include "mpir/launch/output_parser.h"
#include "mpir/rank_process.h"

#include <stdlib.h>
#include <string.h>

static char *resolve_program(const char *word)
{
    g_autofree char *found = g_find_program_in_path(word);
    if (!found && !g_file_test(word, G_FILE_TEST_IS_EXECUTABLE))
        return NULL;
    return realpath(found ? found : word, NULL);
}

static const char *mpi_of_libraries(const ElfFile *file)
{
    static const char *const mpis[][2] = {
        {"libmpich", "mpich"},         {"libmpi.so.12", "mpich"},
        {"libmpifort.so.12", "mpich"}, {"libmpi.so.40", "openmpi"},
        {"libmpi_mpifh", "openmpi"},   {"libmpi_usempi", "openmpi"},
        {"libmpi_abi", "libmpi_abi"},  {"libmpi.so.20", "libmpi.so.20"},
    };
    g_auto(GStrv) libraries = elf_file_libraries(file);
    for (char **library = libraries; *library; library++) {
        for (gsize i = 0; i < G_N_ELEMENTS(mpis); i++) {
            if (g_str_has_prefix(*library, mpis[i][0]))
                return mpis[i][1];
        }
    }
    return NULL;
}

static gboolean is_program(const char *word)
{
    g_autofree char *path = resolve_program(word);
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static gboolean is_script(const char *word)
{
    g_autofree char *path = resolve_program(word);
    g_autoptr(ElfFile) file = path ? elf_file_open(path) : NULL;
    return !file && is_program(word);
}

/* In `./job.sh mpiexec 4` the launcher is only named, and our option would become the script's $2.
 * A line of its own goes on with a program, or with options and then one that may be elsewhere.
 * But `./job.sh mpiexec ./app` may well run `$1 -n 4 $2`. */
static gboolean is_launchers_line(const char *first_word, char **rest)
{
    if (*rest && **rest != '-')
        return is_program(*rest) && !is_script(first_word);
    while (*rest && !strchr(*rest, '/') && !is_program(*rest))
        rest++;
    return *rest != NULL;
}

static void inspect_word(char **argv, guint index, CommandLine *line)
{
    g_autofree char *path = resolve_program(argv[index]);
    g_autoptr(ElfFile) file = path ? elf_file_open(path) : NULL;
    if (!file)
        return;

    if (line->launcher == LAUNCHER_UNKNOWN && launcher_kind(path) != LAUNCHER_UNKNOWN) {
        if (index > 0 && !is_launchers_line(argv[0], argv + index + 1))
            return;
        line->launcher = launcher_kind(path);
        line->launcher_index = index;
        /* Open MPI has it in a library. Debian strips it from Hydra. */
        line->has_mpir = line->launcher == LAUNCHER_ORTE ||
                         elf_file_find_symbol(file, "MPIR_being_debugged", NULL);
    } else if (rank_program_has_mpi_built_in(file)) {
        line->static_program = argv[index];
    } else if (!line->mpi) {
        line->mpi = mpi_of_libraries(file);
    }
}

/* Whether `word` is an option of srun whose value is the next word. */
static gboolean srun_option_awaits_value(const char *word)
{
    if (word[1] != '-')
        return strlen(word) == 2 && strchr("AaBbcCDdeGiJLMmNnopqrSTtWwx", word[1]);
    return !strchr(word, '=') &&
           !LAUNCHER_OPTION_IS(word, "bcast", "compress", "contiguous", "disable-status", "exact",
                               "exclusive", "hold", "immediate", "kill-on-bad-exit", "label",
                               "multi-prog", "nice", "no-allocate", "no-kill", "overcommit",
                               "overlap", "oversubscribe", "preserve-env", "propagate", "pty",
                               "quiet", "quit-on-interrupt", "reboot", "resv-ports", "send-libs",
                               "spread-job", "test-only", "unbuffered", "use-min-nodes", "verbose",
                               "whole", "x11");
}

/* Programs use some of the same options, such as -o. */
static char **end_of_srun_options(char **words)
{
    while (*words && **words == '-')
        words += srun_option_awaits_value(*words) && words[1] ? 2 : 1;
    return words;
}

static gboolean srun_redirects_output(char **words)
{
    for (char **end = end_of_srun_options(words); words < end; words++) {
        /* Short options may be joined, and long ones shortened. */
        if (g_regex_match_simple("^(-[ElOQsuv]*[oe]|--(ou|er|pty))", *words, G_REGEX_RAW, 0))
            return TRUE;
    }
    return g_getenv("SLURM_STDOUTMODE") || g_getenv("SLURM_STDERRMODE") ||
           g_getenv("SRUN_OUTPUT") || g_getenv("SRUN_ERROR");
}

/* Of the option at `words`, or NULL. */
static const char *value_of(char **words)
{
    const char *equals = strchr(*words, '=');
    return equals ? equals + 1 : words[1];
}

/* A pipe is taken to do so, since to read it would empty it. */
static gboolean hydra_config_redirects_output(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("^[^#\\n]*-(out|err)file", text, G_REGEX_MULTILINE | G_REGEX_RAW,
                                0);
}

static gboolean option_redirects_output(char **words, LauncherKind launcher)
{
    const char *value = value_of(words);
    if (launcher == LAUNCHER_HYDRA && LAUNCHER_OPTION_IS(*words, "configfile"))
        return value && hydra_config_redirects_output(value);
    if (launcher == LAUNCHER_PRTE && LAUNCHER_OPTION_IS(*words, "output"))
        return value && g_regex_match_simple("(^|,)(file|dir|xml)", value,
                                             G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return LAUNCHER_OPTION_IS(*words, "outfile-pattern", "errfile-pattern", "outfile", "errfile",
                              "output-filename", "output-directory", "xml", "xml-file", "xterm");
}

static gboolean is_mpi_program(const char *word)
{
    g_autofree char *path = resolve_program(word);
    g_autoptr(ElfFile) file = path ? elf_file_open(path) : NULL;
    return file && (mpi_of_libraries(file) || rank_program_has_mpi_built_in(file));
}

static gboolean redirects_output(char **argv, const CommandLine *line)
{
    char **words = argv + line->launcher_index + 1;
    if (line->launcher == LAUNCHER_SRUN)
        return srun_redirects_output(words);
    g_autofree char *config = line->launcher == LAUNCHER_HYDRA ? command_line_hydra_config() : NULL;
    if (config && hydra_config_redirects_output(config))
        return TRUE;
    /* Programs have options of the same names. What a script does with its words is not known. */
    for (gboolean is_programs = FALSE; *words; words++) {
        if (!is_programs && option_redirects_output(words, line->launcher))
            return TRUE;
        is_programs = is_programs ? !g_str_equal(*words, ":")
                                  : line->launcher != LAUNCHER_UNKNOWN && is_mpi_program(*words);
    }
    return FALSE;
}

char *command_line_hydra_config(void)
{
    const char *named = g_getenv(HYDRA_CONFIG_VARIABLE);
    if (named)
        return g_strdup(named);
    g_autofree char *own = g_build_filename(g_get_home_dir(), ".mpiexec.hydra.conf", NULL);
    return g_file_test(own, G_FILE_TEST_EXISTS) ? g_steal_pointer(&own) : NULL;
}

char **command_line_find_export(char **argv, const CommandLine *line)
{
    char **words = argv + line->launcher_index + 1;
    char **found = NULL;
    for (char **end = end_of_srun_options(words); words < end; words++) {
        if (LAUNCHER_OPTION_IS(*words, "export"))
            found = strchr(*words, '=') ? words : words + 1;
    }
    return line->launcher == LAUNCHER_SRUN && found && *found ? found : NULL;
}

/* Looking at every word spares us each launcher's and each wrapper's grammar. */
CommandLine command_line_inspect(char **argv)
{
    CommandLine line = {0};
    for (guint i = 0; argv[i]; i++)
        inspect_word(argv, i, &line);
    line.redirects_output = redirects_output(argv, &line);
    if (!line.mpi && line.launcher != LAUNCHER_UNKNOWN && line.launcher != LAUNCHER_SRUN)
        line.mpi = line.launcher == LAUNCHER_HYDRA ? "mpich" : "openmpi";
    return line;
}

/* How many words the Hydra option at `words` takes up, itself included. */
static guint hydra_option_length(char **words)
{
    if (!words[1] || strchr(words[0], '=') ||
        LAUNCHER_OPTION_IS(
            words[0], "l", "prepend-rank", "genvnone", "genvall", "envnone", "envall", "v",
            "verbose", "debug", "enable-x", "disable-x", "print-all-exitcodes", "profile",
            "enable-auto-cleanup", "disable-auto-cleanup", "enable-hostname-propagation",
            "disable-hostname-propagation", "pmi-port", "skip-launch-node", "report-bindings"))
        return 1;
    return LAUNCHER_OPTION_IS(words[0], "genv", "env") && !strchr(words[1], '=') && words[2] ? 3
                                                                                             : 2;
}

/* Hydra refuses a second prefix, so the user's own is taken out of the line and follows ours. */
static void append_hydra_words(GPtrArray *result, char **words)
{
    guint first = result->len;
    const char *own_prefix = "";
    gboolean in_options = TRUE;
    while (*words) {
        in_options = in_options && words[0][0] == '-';
        guint length = in_options ? hydra_option_length(words) : 1;
        if (in_options && LAUNCHER_OPTION_IS(*words, "l", "prepend-rank")) {
            own_prefix = "[%r] ";
        } else if (in_options && LAUNCHER_OPTION_IS(*words, "prepend-pattern") && words[1]) {
            own_prefix = value_of(words);
        } else {
            for (guint i = 0; i < length; i++)
                g_ptr_array_add(result, g_strdup(words[i]));
        }
        in_options = in_options || strcmp(*words, ":") == 0;
        words += length;
    }
    g_ptr_array_insert(result, (gint)first, g_strdup("-prepend-pattern"));
    g_ptr_array_insert(result, (gint)first + 1, g_strconcat(OUTPUT_HYDRA_TAG, own_prefix, NULL));
}

GStrv command_line_with_tags(char **argv, const CommandLine *line)
{
    GPtrArray *result = g_ptr_array_new();
    for (guint i = 0; i <= line->launcher_index; i++)
        g_ptr_array_add(result, g_strdup(argv[i]));
    char **rest = argv + line->launcher_index + 1;
    if (line->launcher == LAUNCHER_HYDRA) {
        append_hydra_words(result, rest);
    } else {
        g_ptr_array_add(result,
                        g_strdup(line->launcher == LAUNCHER_SRUN ? "--label" : "--tag-output"));
        for (; *rest; rest++)
            g_ptr_array_add(result, g_strdup(*rest));
    }
    g_ptr_array_add(result, NULL);
    return (GStrv)g_ptr_array_free(result, FALSE);
}
