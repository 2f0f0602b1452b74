/* The harness must notice what it promises to notice. */
#include "tests/harness/debugger.h"

#include <signal.h>

static void a_bare_job_runs(Test *test)
{
    Process *job = process_start_job(test, 4, test_program(test, "ring.c", "-no-pie"));
    process_await(job, "the token came back as 4");
    g_assert_cmpint(process_finish(job), ==, 0);
}

static void paths_read_json(Test *test G_GNUC_UNUSED)
{
    json_auto_t *result = json_pack("{s[{ssss}{sssi}]}", "groups", "ranks", "0-2", "value", "5",
                                    "ranks", "3", "value", 7);
    assert_groups(result, "0-2=5;3=7");
    assert_json(result, "groups.#", "2");
    assert_json(result, "groups.1", "{\"ranks\":\"3\",\"value\":7}");
    assert_json(result, "groups.*.value,ranks", "5,0-2;7,3");
    assert_json(result, "groups.2.value", "(none)");
}

static void fail_an_assertion(Test *test)
{
    process_run(test, "sh -c 'setsid sleep 1000 >/dev/null 2>&1 & echo $! >$PID_FILE'");
    assert_like("this", "that*");
}

static void lack_a_tool(Test *test G_GNUC_UNUSED)
{
    test_need("no-such-tool");
}

static Outcome run_subject(Test *test, const char *environment, const char *name)
{
    const char *self = test_own(test, g_file_read_link("/proc/self/exe", NULL), g_free);
    return process_run(test, "env %s SUBJECTS=1 '%s' --tap -k -p /subject/%s", environment, self,
                       name);
}

static void a_failure_is_shown_and_its_processes_are_killed(Test *test)
{
    Outcome outcome = run_subject(test, test_printf(test, "PID_FILE='%s/pid'", test->folder),
                                  "fail_an_assertion");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_like(outcome.out, "*is 'this', not 'that*folder is kept*not ok*");
    pid_t stray = (pid_t)g_ascii_strtoll(test_read_file(test, "pid"), NULL, 10);
    g_assert_cmpint(kill(stray, 0), ==, -1);
}

static void a_missing_tool_is_a_skip_but_in_ci(Test *test)
{
    assert_like(run_subject(test, "-u CI", "lack_a_tool").out, "*SKIP no-such-tool is not*");
    g_assert_cmpint(run_subject(test, "CI=true", "lack_a_tool").status, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    if (g_getenv("SUBJECTS")) {
        TEST_ADD("/subject", fail_an_assertion, WITHOUT_MPI);
        TEST_ADD("/subject", lack_a_tool, WITHOUT_MPI);
    }
    TEST_ADD("/harness", a_bare_job_runs, ON_BOTH | ON_MPICH5);
    TEST_ADD("/harness", paths_read_json, WITHOUT_MPI);
    TEST_ADD("/harness", a_failure_is_shown_and_its_processes_are_killed, WITHOUT_MPI);
    TEST_ADD("/harness", a_missing_tool_is_a_skip_but_in_ci, WITHOUT_MPI);
    return g_test_run();
}
