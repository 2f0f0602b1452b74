#include "tests/harness/supervisor.h"

#include "tests/harness/family.h"

#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define LOG_NAME "test.log"
#define SHARED_MEMORY "/dev/shm"
#define SHOWN_LOG_LINES 200
/* Processes may still be on their way out when the body ends. */
#define SETTLING_S 15
#define EVERY_CHILD 0

static sigset_t awaited_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

/* Where we may, tests get a /dev/shm of their own: it shows just what they left, and takes the
 * segments of killed MPI jobs with it. */
static gboolean mount_private_shared_memory(void)
{
    return unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("tmpfs", SHARED_MEMORY, "tmpfs", 0, NULL) == 0;
}

static void G_GNUC_NORETURN be_the_test(SupervisedFunc body, gconstpointer data, const char *folder,
                                        gboolean keep_stderr)
{
    sigset_t signals = awaited_signals();
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    g_assert_cmpint(chdir(folder), ==, 0);
    g_assert_nonnull(freopen("/dev/null", "r", stdin));
    g_assert_nonnull(freopen(LOG_NAME, "a", stdout));
    g_assert_cmpint(setvbuf(stdout, NULL, _IONBF, 0), ==, 0);
    if (!keep_stderr)
        dup2(STDOUT_FILENO, STDERR_FILENO);
    g_setenv("TMPDIR", folder, TRUE);
    g_setenv("PWD", folder, TRUE);
    body(folder, data);
    exit(g_test_failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* Reaps children until `pid` or EVERY_CHILD has ended. FALSE if time runs out. */
static gboolean reap_until(pid_t pid, guint limit_s, int *status)
{
    sigset_t signals = awaited_signals();
    gint64 deadline_us = g_get_monotonic_time() + limit_s * G_TIME_SPAN_SECOND;
    while (g_get_monotonic_time() < deadline_us) {
        pid_t ended = waitpid(-1, status, WNOHANG | __WALL);
        if (ended < 0 || (ended > 0 && ended == pid))
            return TRUE;
        if (ended > 0)
            continue;
        int received = sigtimedwait(&signals, NULL, &(struct timespec){.tv_sec = 1});
        if (received > 0 && received != SIGCHLD) {
            family_kill();
            exit(128 + received);
        }
    }
    return FALSE;
}

static void report_processes(const char *complaint)
{
    g_test_message("%s:", complaint);
    g_autoptr(GArray) pids = family_list(getpid());
    for (guint i = 0; i < pids->len; i++) {
        g_autofree char *text = family_describe(g_array_index(pids, pid_t, i));
        g_test_message("  %s", text);
    }
    g_test_fail();
}

static void report_files_of_ours(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (strstr(name, "rankdbg")) {
            g_test_message("Left behind: %s/%s", folder, name);
            g_test_fail();
        }
    }
}

static char **read_log(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LOG_NAME, NULL);
    g_autofree char *log = NULL;
    g_file_get_contents(path, &log, NULL, NULL);
    return g_strsplit(log ? g_strchomp(log) : "", "\n", 0);
}

static void show_log(const char *folder)
{
    g_auto(GStrv) lines = read_log(folder);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, SHOWN_LOG_LINES); i < count; i++)
        g_test_message("| %s", lines[i]);
    g_test_message("The test's folder is kept: %s", folder);
}

static void skip_as_logged(const char *folder)
{
    g_auto(GStrv) lines = read_log(folder);
    g_test_skip(lines[0] ? lines[g_strv_length(lines) - 1] : NULL);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* Returns the body's wait status. */
static int watch_over(pid_t test, guint limit_s)
{
    int status = 0;
    if (!reap_until(test, limit_s, &status))
        report_processes("The watchdog ended the test. These were running");
    else if (status == 0 && !reap_until(EVERY_CHILD, SETTLING_S, NULL))
        report_processes("Processes were left behind");
    family_kill();
    return status;
}

void supervise(SupervisedFunc body, gconstpointer data, guint limit_s, gboolean keep_stderr)
{
    g_autofree char *folder = g_dir_make_tmp("rankdbg-test-XXXXXX", NULL);
    g_assert_nonnull(folder);
    gboolean private_memory = mount_private_shared_memory();
    sigset_t signals = awaited_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    (void)fflush(NULL);
    pid_t test = fork();
    g_assert_cmpint(test, >=, 0);
    if (test == 0)
        be_the_test(body, data, folder, keep_stderr);

    int status = watch_over(test, limit_s);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    if (private_memory) {
        report_files_of_ours(SHARED_MEMORY);
        umount2(SHARED_MEMORY, MNT_DETACH);
    }
    gboolean skipped = WIFEXITED(status) && WEXITSTATUS(status) == SUPERVISED_SKIP;
    if (g_test_failed() || (status != 0 && !skipped)) {
        show_log(folder);
        g_test_fail();
        return;
    }
    if (skipped)
        skip_as_logged(folder);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
