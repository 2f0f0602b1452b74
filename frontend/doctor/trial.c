/* A real session on a real job, and what it shows to be missing. */
#include "frontend/doctor/diagnosis.h"

#include "frontend/command.h"
#include "frontend/result.h"
#include "mpir/launch/command_line.h"
#include "proto/hold.h"
#include "target/elf/elf_file.h"
#include "tree/address.h"

enum {
    /* Longer than an agent tries to reach the front end. */
    TRIAL_LIMIT_S = 90,
    WATCH_INTERVAL_MS = 100,
    SHOWN_LINES = 12,
};

typedef struct {
    json_t *checks;
    const char *subject;
    Session *session;
    const gboolean *is_cancelled;
    gint64 deadline_us;
    gboolean is_late;
    GString *said; /* the first of the job's errors, and rankdbg's notices */
    guint said_lines;
    char *stranded; /* what a rank without an agent wrote, or NULL */
} Trial;

static void on_event(json_t *event, gpointer data)
{
    Trial *trial = data;
    const char *text = result_text(event, "text");
    if (!trial->stranded && strstr(text, HOLD_NO_AGENT_MESSAGE))
        trial->stranded = g_strdup(strstr(text, "no agent"));
    if (!g_str_equal(result_text(event, "stream"), "stderr"))
        text = result_text(event, "message");
    /* Open MPI draws rules around its messages. */
    if (text[strspn(text, "-= ")] && trial->said_lines++ < SHOWN_LINES)
        g_string_append_printf(trial->said, "\n  %s", text);
}

static gboolean watch(gpointer data)
{
    Trial *trial = data;
    trial->is_late = g_get_monotonic_time() > trial->deadline_us;
    if (trial->is_late || trial->stranded || *trial->is_cancelled)
        session_interrupt(trial->session);
    return G_SOURCE_CONTINUE;
}

static gboolean explain_stranded(const Trial *trial)
{
    g_autofree char *addresses = tree_address_list_own();
    return diagnosis_add(
        trial->checks, trial->subject, HEALTH_PROBLEM,
        "%s\nThat host must have rankdbg's libraries, and must be able to open a TCP connection to "
        "any port of this one (%s).\nIf a firewall or the routes forbid that, run rankdbg on one "
        "of "
        "the job's own hosts.",
        trial->stranded, *addresses ? addresses : "which has no address");
}

/* The words from the program on are its own, and it may have a -n too. */
static gboolean asks_for_several_ranks(char **argv)
{
    CommandLine line = command_line_inspect(argv);
    g_autoptr(GString) options = g_string_new(NULL);
    for (char **word = argv + line.launcher_index + 1; *word; word++) {
        g_autofree char *program = g_find_program_in_path(*word);
        if (program || (g_file_test(*word, G_FILE_TEST_IS_EXECUTABLE) &&
                        !g_file_test(*word, G_FILE_TEST_IS_DIR)))
            break;
        g_string_append_printf(options, " %s", *word);
    }
    return line.launcher != LAUNCHER_UNKNOWN &&
           g_regex_match_simple(" --?(n|np|ntasks)[ =]?([2-9]|[1-9][0-9])", options->str,
                                G_REGEX_RAW, 0);
}

static gboolean check_ranks(const Trial *trial, char **argv, gboolean has_several_ranks)
{
    const Session *session = trial->session;
    if (session_size(session) == 1 && (has_several_ranks || asks_for_several_ranks(argv)))
        return diagnosis_add(
            trial->checks, trial->subject, HEALTH_PROBLEM,
            "each process took itself for a job of its own.\nThis launcher belongs "
            "to another MPI than the mpicc that built the program: use the two from one MPI. With "
            "srun, choose the MPI's plugin from `srun --mpi=list`.");
    g_autoptr(RankSet) ranks = rank_set_copy(session_ranks_in(session, RANK_LOST));
    rank_set_unite(ranks, session_ranks_in(session, RANK_RUNNING));
    g_autofree char *absent = rank_set_format(ranks);
    return !*absent ||
           diagnosis_add(trial->checks, trial->subject, HEALTH_PROBLEM,
                         "ranks %s did not come under the debugger. Their hosts need gdb and "
                         "rankdbg under the same paths as this one.%s",
                         absent, trial->said->str);
}

static void check_debug_information(const Trial *trial)
{
    json_auto_t *positions = session_positions(trial->session);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize i = 0; i < json_array_size(positions); i++) {
        json_t *position = json_array_get(positions, i);
        const char *program = result_text(position, "program");
        g_autoptr(ElfFile) file = *result_text(position, "path") ? NULL : elf_file_open(program);
        if (file && elf_file_debug_info(file) == DEBUG_INFO_NONE &&
            g_hash_table_add(named, (char *)program))
            diagnosis_add(trial->checks, trial->subject, HEALTH_WARNING,
                          "%s has no debug information, so there are no lines or variables.\n"
                          "Compile and link it with -g, and do not strip it.",
                          program);
    }
}

static void check_recorder(const Trial *trial, const SessionOptions *options)
{
    json_auto_t *ranks = command_execute(trial->session, "ranks");
    json_auto_t *queues = command_execute(trial->session, "queues");
    const char *found_by = result_text(ranks, "found_by");
    gboolean is_recorded = g_str_equal(result_text(queues, "source"), "recorder");
    guint32 count = rank_set_count(session_ranks_in(trial->session, RANK_STOPPED));
    g_autofree char *recorded =
        g_strdup_printf(", and %s MPI calls recorded", count == 1 ? "its" : "their");
    diagnosis_add(trial->checks, trial->subject, HEALTH_OK, "%u %s debugged, found by %s%s", count,
                  count == 1 ? "rank was" : "ranks were", found_by, is_recorded ? recorded : "");
    if (!is_recorded && !options->no_recorder && !options->from_start)
        diagnosis_add(
            trial->checks, trial->subject, HEALTH_WARNING,
            "there is no probe for this MPI, so deadlocks are not proved, and there are no "
            "heap checks or profiles.\nLink MPI dynamically, and run `rankdbg build-probe "
            "MPICC` with its compiler wrapper.%s",
            trial->said->str);
}

static gboolean examine(Trial *trial, const SessionOptions *options, gboolean has_several_ranks)
{
    g_autoptr(GError) error = NULL;
    gboolean started = session_start(trial->session, &error);
    if (trial->stranded)
        return explain_stranded(trial);
    if (!started && trial->is_late)
        return diagnosis_add(trial->checks, trial->subject, HEALTH_PROBLEM,
                             "no rank had returned from MPI_Init after %d s. Check that such a job "
                             "runs without rankdbg.%s",
                             TRIAL_LIMIT_S, trial->said->str);
    if (!started)
        return diagnosis_add(trial->checks, trial->subject, HEALTH_PROBLEM, "the job failed.%s\n%s",
                             trial->said->str, error->message);
    if (!check_ranks(trial, options->argv, has_several_ranks))
        return FALSE;
    check_recorder(trial, options);
    check_debug_information(trial);
    return TRUE;
}

gboolean diagnose_job(json_t *checks, const char *subject, const SessionOptions *options,
                      gboolean has_several_ranks, const gboolean *is_cancelled)
{
    g_autoptr(GString) said = g_string_new(NULL);
    Trial trial = {
        .checks = checks,
        .subject = subject,
        .is_cancelled = is_cancelled,
        .deadline_us = g_get_monotonic_time() + TRIAL_LIMIT_S * G_TIME_SPAN_SECOND,
        .said = said,
    };
    trial.session = session_new(options, on_event, &trial);
    guint watcher = g_timeout_add(WATCH_INTERVAL_MS, watch, &trial);
    gboolean works = examine(&trial, options, has_several_ranks);
    g_source_remove(watcher);
    session_free(trial.session);
    g_free(trial.stranded);
    return works;
}
