#include "mi/gdb.h"

#include "common/error.h"
#include "common/system/main_loop.h"
#include "common/system/warning_signals.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/wait.h>

#define READ_BYTES (1 << 16)
/* A raw gdb command can print without end. */
#define MAX_CONSOLE_BYTES (1 << 22)

/* Starts a command's output. What comes before it is about other inferiors' stops. */
#define OUTPUT_MARK "<rankdbg-output>"

struct GdbCall {
    Gdb *gdb; /* valid until the call is done */
    guint64 token;
    gboolean done;
    gboolean freed; /* by its owner, while gdb still owes the answer */
    MiRecord *result;
    GString *console;
};

struct Gdb {
    GPid pid;
    int input_fd, output_fd;
    guint write_source, read_source;
    GString *unsent, *unparsed;
    GQueue calls; /* unanswered; gdb answers in order */
    guint64 last_token;
    gboolean is_frozen;
    gboolean is_out_of_step; /* a wait for it was given up */
    gboolean is_leaving;
    const GdbObserver *observer;
    gpointer data;
};

static void finish_call(GdbCall *call, MiRecord *result)
{
    call->done = TRUE;
    call->result = result;
    if (call->freed)
        gdb_call_free(call);
}

static void fail_calls(Gdb *gdb)
{
    while (!g_queue_is_empty(&gdb->calls))
        finish_call(g_queue_pop_head(&gdb->calls), NULL);
}

static void keep_text(GString *kept, const MiRecord *record)
{
    if (g_str_has_suffix(mi_text(record->fields), OUTPUT_MARK)) {
        g_string_truncate(kept, 0);
        return;
    }
    if (kept->len >= MAX_CONSOLE_BYTES)
        return;
    g_string_append(kept, mi_text(record->fields));
    if (kept->len >= MAX_CONSOLE_BYTES)
        g_string_append(kept, "\n(The rest is left out: gdb printed more than 4 MiB.)\n");
}

static void handle_line(Gdb *gdb, const char *line)
{
    g_log("mi", G_LOG_LEVEL_DEBUG, "%d > %s", gdb->pid, line);
    g_autoptr(MiRecord) record = mi_record_parse(line);
    GdbCall *call = g_queue_peek_head(&gdb->calls);
    gboolean is_second_result =
        record->kind == MI_RESULT && (!call || record->token != call->token);
    if (record->kind == MI_ASYNC || is_second_result)
        gdb->observer->notified(record, gdb->data);
    else if (record->kind == MI_LOG && gdb->observer->warned)
        gdb->observer->warned(mi_text(record->fields), gdb->data);
    else if (!call)
        return;
    else if (record->kind == MI_RESULT)
        finish_call(g_queue_pop_head(&gdb->calls), g_steal_pointer(&record));
    else if (record->kind == MI_CONSOLE)
        keep_text(call->console, record);
}

static gboolean read_output(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    Gdb *gdb = data;
    char bytes[READ_BYTES];
    ssize_t count = read(fd, bytes, sizeof bytes);
    if (count < 0 && errno == EINTR)
        return G_SOURCE_CONTINUE;
    if (count <= 0) {
        gdb->read_source = 0;
        fail_calls(gdb);
        gdb->observer->died(gdb->data);
        return G_SOURCE_REMOVE;
    }

    const char *start = bytes;
    const char *end = bytes + count;
    for (const char *newline; (newline = memchr(start, '\n', (gsize)(end - start)));) {
        g_string_append_len(gdb->unparsed, start, newline - start);
        handle_line(gdb, gdb->unparsed->str);
        g_string_truncate(gdb->unparsed, 0);
        start = newline + 1;
    }
    g_string_append_len(gdb->unparsed, start, end - start);
    return G_SOURCE_CONTINUE;
}

static gboolean write_input(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    Gdb *gdb = data;
    ssize_t count = write(fd, gdb->unsent->str, gdb->unsent->len);
    if (count >= 0)
        g_string_erase(gdb->unsent, 0, count);
    else if (errno != EAGAIN && errno != EINTR)
        g_string_truncate(gdb->unsent, 0); /* gdb has died, as read_output will find */
    if (gdb->unsent->len > 0)
        return G_SOURCE_CONTINUE;
    gdb->write_source = 0;
    return G_SOURCE_REMOVE;
}

static void leave_terminal(G_GNUC_UNUSED gpointer data)
{
    setsid();
    warning_signals_ignore();
    /* A warning can come at any time, and a closed pipe must not end gdb before it detaches. */
    signal(SIGPIPE, SIG_IGN);
    /* A scheduler sends it to every process of a job, and gdb is still needed for the report. */
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    sigprocmask(SIG_SETMASK, &term, NULL);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

Gdb *gdb_start(const char *program, const GdbObserver *observer, gpointer data, GError **error)
{
    const char *argv[] = {program, "--nx", "--quiet", "--interpreter=mi3", NULL};
    /* We match gdb's messages, and every node must spell a value the same way. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", TRUE);
    environment = g_environ_unsetenv(environment, "LD_PRELOAD");
    environment = g_environ_unsetenv(environment, "DEBUGINFOD_URLS");
    /* Its Python would take the buffer from gdb's output, which then costs a system call a byte. */
    environment = g_environ_unsetenv(environment, "PYTHONUNBUFFERED");

    g_autofree Gdb *gdb = g_new0(Gdb, 1);
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_async_with_pipes(
            NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
            leave_terminal, NULL, &gdb->pid, &gdb->input_fd, &gdb->output_fd, NULL, &failure)) {
        error_set(error, "Cannot start gdb on %s: %s. Install gdb, or name it with --gdb PATH.",
                  g_get_host_name(), failure->message);
        return NULL;
    }
    g_unix_set_fd_nonblocking(gdb->input_fd, TRUE, NULL);
    gdb->unsent = g_string_new(NULL);
    gdb->unparsed = g_string_new(NULL);
    gdb->observer = observer;
    gdb->data = data;
    gdb->read_source = g_unix_fd_add(gdb->output_fd, G_IO_IN, read_output, gdb);

    gdb_post(gdb, "-gdb-set mi-async on");
    gdb_post(gdb, "-gdb-set non-stop on");
    gdb_post(gdb, "-gdb-set confirm off");
    /* It would leave its core in the user's folder, whatever the limit on core files. */
    gdb_post(gdb, "-interpreter-exec console \"maintenance set internal-error corefile no\"");
    /* gdb 18 would colour its errors, even over MI. */
    gdb_post(gdb, "-gdb-set style enabled off");
    gdb_post(gdb, "-gdb-set width 0");
    gdb_post(gdb, "-gdb-set height 0");
    return g_steal_pointer(&gdb);
}

void gdb_free(Gdb *gdb)
{
    if (!gdb)
        return;
    if (gdb->pid)
        kill(-gdb->pid, SIGCONT);
    while (gdb->write_source)
        g_main_context_iteration(NULL, TRUE);
    g_clear_handle_id(&gdb->read_source, g_source_remove);
    fail_calls(gdb);
    close(gdb->input_fd);

    char ignored[READ_BYTES];
    ssize_t count;
    do
        count = read(gdb->output_fd, ignored, sizeof ignored);
    while (count > 0 || (count < 0 && errno == EINTR));
    close(gdb->output_fd);
    if (gdb->pid)
        waitpid(gdb->pid, NULL, 0);

    g_string_free(gdb->unsent, TRUE);
    g_string_free(gdb->unparsed, TRUE);
    g_free(gdb);
}

void gdb_kill(Gdb *gdb)
{
    /* Its process group, for a gdb behind a wrapper script. The id is ours until it is reaped. */
    if (gdb->pid)
        kill(-gdb->pid, SIGKILL);
}

void gdb_dismiss(Gdb *gdb)
{
    gdb->is_leaving = TRUE;
    gdb_post(gdb, "-gdb-exit");
}

void gdb_end(Gdb *gdb, guint timeout_ms)
{
    if (!gdb->pid)
        return;
    kill(-gdb->pid, SIGCONT);
    gdb_dismiss(gdb);
    gint64 until_us = g_get_monotonic_time() + timeout_ms * G_TIME_SPAN_MILLISECOND;
    while (gdb->read_source && g_get_monotonic_time() < until_us)
        main_loop_wait(until_us);
    gdb_kill(gdb);
    TEMP_FAILURE_RETRY(waitpid(gdb->pid, NULL, 0));
    gdb->pid = 0;
}

GPid gdb_pid(const Gdb *gdb)
{
    return gdb->pid;
}

void gdb_set_frozen(Gdb *gdb, gboolean is_frozen)
{
    if (gdb->is_frozen && !is_frozen && gdb->is_out_of_step)
        gdb_dismiss(gdb);
    gdb->is_frozen = is_frozen;
}

gboolean gdb_is_leaving(const Gdb *gdb)
{
    return gdb->is_leaving;
}

gboolean gdb_is_fit(const Gdb *gdb)
{
    return gdb->read_source && !gdb->is_frozen && !gdb->is_out_of_step;
}

/* Runs the main context once, or gives up on a frozen gdb. */
static gboolean keep_waiting(Gdb *gdb)
{
    gdb->is_out_of_step = gdb->is_out_of_step || gdb->is_frozen;
    if (!gdb->is_out_of_step)
        g_main_context_iteration(NULL, TRUE);
    return !gdb->is_out_of_step;
}

G_GNUC_PRINTF(2, 0) static GdbCall *send_command(Gdb *gdb, const char *format, va_list args)
{
    GdbCall *call = g_new0(GdbCall, 1);
    call->gdb = gdb;
    call->token = ++gdb->last_token;
    call->console = g_string_new(NULL);
    call->done = gdb->read_source == 0;
    if (call->done)
        return call;

    g_autofree char *command = g_strdup_vprintf(format, args);
    g_assert(!strchr(command, '\n'));
    g_log("mi", G_LOG_LEVEL_DEBUG, "%d < %" G_GUINT64_FORMAT "%s", gdb->pid, call->token, command);
    g_string_append_printf(gdb->unsent, "%" G_GUINT64_FORMAT "%s\n", call->token, command);
    g_queue_push_tail(&gdb->calls, call);
    /* Written when the main context next runs, so that a pipeline costs one system call. */
    if (!gdb->write_source)
        gdb->write_source = g_unix_fd_add(gdb->input_fd, G_IO_OUT, write_input, gdb);
    return call;
}

GdbCall *gdb_call(Gdb *gdb, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    GdbCall *call = send_command(gdb, format, args);
    va_end(args);
    return call;
}

void gdb_post(Gdb *gdb, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    gdb_call_free(send_command(gdb, format, args));
    va_end(args);
}

void gdb_drain(Gdb *gdb)
{
    while (!g_queue_is_empty(&gdb->calls) && keep_waiting(gdb))
        continue;
}

void gdb_catch_up(Gdb *gdb)
{
    gdb_post(gdb, "-list-features");
    gdb_drain(gdb);
}

gboolean gdb_is_busy(const Gdb *gdb)
{
    return gdb->calls.length > 0;
}

guint64 gdb_call_token(const GdbCall *call)
{
    return call->token;
}

const MiValue *gdb_call_wait(GdbCall *call, GError **error)
{
    while (!call->done && keep_waiting(call->gdb))
        continue;
    if (!call->result) {
        error_set(error, call->done ? "gdb has ended unexpectedly." : "gdb is frozen.");
        return NULL;
    }
    if (g_str_equal(call->result->name, "error")) {
        const char *message = mi_get_text(call->result->fields, "msg");
        error_set(error, "%s", message ? message : "gdb failed and gave no reason.");
        return NULL;
    }
    return call->result->fields;
}

char *gdb_console_arguments(const char *command)
{
    g_autofree char *quoted = mi_quote(command);
    return g_strconcat("console \"echo " OUTPUT_MARK "\" ", quoted, NULL);
}

const char *gdb_call_console(const GdbCall *call)
{
    return call->console->str;
}

void gdb_call_free(GdbCall *call)
{
    if (!call)
        return;
    call->freed = TRUE;
    if (!call->done)
        return;
    mi_record_free(call->result);
    g_string_free(call->console, TRUE);
    g_free(call);
}

GPtrArray *gdb_calls_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gdb_call_free);
}
