/* However the front end goes, a launched job goes with it. The harness fails a test that leaves a
 * process behind. */
#include "tests/harness/family.h"
#include "tests/launch/jobs.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void adopt_orphans(void)
{
    g_assert_cmpint(prctl(PR_SET_CHILD_SUBREAPER, 1), ==, 0);
}

static void assert_file_is_gone(gpointer path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        g_error("%s was left behind", (char *)path);
}

/* Checked when the test ends, by when the job must have gone. */
static void expect_shared_memory_to_go(Test *test, pid_t front_end)
{
    g_autoptr(GArray) family = family_list(front_end);
    for (guint i = 0; i < family->len; i++) {
        g_autofree char *maps = family_read(g_array_index(family, pid_t, i), "maps");
        for (const char *at = maps; (at = strstr(at, "/dev/shm/")); at++)
            test_own(test, (char *)test_printf(test, "%.*s", (int)strcspn(at, "\n"), at),
                     assert_file_is_gone);
    }
}

/* Its ranks never end by themselves, and each has a child that has left its session. */
static Debugger *launch_endless_job(Test *test, const char *options)
{
    adopt_orphans();
    const char *wrapper = write_script(test, "wrapper", "setsid sleep 1000 &\n\"$@\"\nsleep 1000");
    const char *program = test_printf(test, "%s %s", wrapper, test_program(test, "ring.c", ""));
    Debugger *debugger = debugger_launch(test, options, 2, program);
    assert_groups(debugger_ok(debugger, "ranks"), "0-1=stopped");
    expect_shared_memory_to_go(test, process_pid(debugger_process(debugger)));
    return debugger;
}

static void assert_no_process_is_left(void)
{
    g_autoptr(GArray) left = family_list(getpid());
    g_assert_cmpuint(left->len, ==, 0);
}

static void quit_leaves_nothing(Test *test)
{
    const char *options[] = {"", "--no-recorder"};
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        Debugger *debugger = launch_endless_job(test, options[i]);
        debugger_send(debugger, "quit");
        g_assert_cmpint(debugger_finish(debugger), ==, 0);
        assert_no_process_is_left();
    }
}

static void end_by_signal(Test *test, const char *options, int signal_number)
{
    Debugger *debugger = launch_endless_job(test, options);
    process_signal(debugger_process(debugger), signal_number);
    debugger_finish(debugger);
}

static void termination_and_hangup_leave_nothing(Test *test)
{
    end_by_signal(test, "", SIGTERM);
    assert_no_process_is_left();
    end_by_signal(test, "", SIGHUP);
    assert_no_process_is_left();
}

static void a_killed_front_end_leaves_nothing(Test *test)
{
    end_by_signal(test, "", SIGKILL);
    end_by_signal(test, "--no-recorder", SIGKILL);
    /* The keepers end the jobs, and then themselves. */
    while (wait(NULL) > 0)
        continue;
}

static void a_job_that_is_still_starting_is_ended_too(Test *test)
{
    adopt_orphans();
    const char *slow = write_script(test, "slow", "echo starting\nsleep 1000");
    const char *line = test_printf(test, "'%s' -n 1 %s : -n 1 %s", test->mpiexec,
                                   test_program(test, "ring.c", ""), slow);
    Debugger *debugger = debugger_start(test, "run", line);
    debugger_await(debugger, "output", "*starting*");
    process_signal(debugger_process(debugger), SIGTERM);
    debugger_finish(debugger);
    assert_no_process_is_left();
}

static void restart_replaces_every_process(Test *test)
{
    Debugger *debugger = launch_endless_job(test, "");
    g_autoptr(GArray) before = family_list(process_pid(debugger_process(debugger)));
    debugger_ok(debugger, "restart");
    assert_groups(debugger_ok(debugger, "ranks"), "0-1=stopped");
    g_assert_cmpuint(before->len, >, 0);
    for (guint i = 0; i < before->len; i++)
        g_assert_cmpint(kill(g_array_index(before, pid_t, i), 0), ==, -1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/ending", quit_leaves_nothing, ON_ALL);
    TEST_ADD("/ending", termination_and_hangup_leave_nothing, ON_BOTH);
    TEST_ADD("/ending", a_killed_front_end_leaves_nothing, ON_ALL);
    TEST_ADD("/ending", a_job_that_is_still_starting_is_ended_too, ON_BOTH);
    TEST_ADD("/ending", restart_replaces_every_process, ON_BOTH);
    return g_test_run();
}
