/* Sessions with no terminal: batch mode, pipes, JSON, signals and the examples. */
#include "tests/harness/debugger.h"

#include <signal.h>

static const char *job(Test *test, const char *source)
{
    return test_printf(test, "%s -n 2 %s", test->mpiexec, test_program(test, source, ""));
}

static void every_command_runs_in_order_even_after_one_fails(Test *test)
{
    static const char from_windows[] = "\xef\xbb\xbfprint 102\r\n\r\n  # note\r\n\tprint 103";
    g_assert_true(g_file_set_contents("commands", from_windows, -1, NULL));
    Outcome outcome = process_run(
        test, "rankdbg --batch -ex 'print 101' -ex nonsense -x commands -ex 'print 104' %s",
        job(test, "repeater.c"));
    g_assert_cmpint(outcome.status, ==, 1);
    assert_like(outcome.out, "*[0-1]*101\n[0-1]*102\n[0-1]*103\n[0-1]*104\n*");
    assert_like(outcome.err, "*nonsense*");
}

static void json_holds_nothing_else_and_the_job_gets_our_input(Test *test)
{
    Process *process =
        process_start(test, "rankdbg --batch --json -ex bt -ex c %s", job(test, "repeater.c"));
    process_write_line(process, "\033[2J\xc2\x9b");
    process_close_input(process);

    json_auto_t *lines = json_array();
    for (const char *line; (line = process_read_line(process));) {
        g_assert_true(g_str_is_ascii(line));
        g_assert_cmpint(json_array_append_new(lines, json_loads(line, 0, NULL)), ==, 0);
    }
    g_assert_cmpint(process_finish(process), ==, 0);
    assert_json(lines, "0.event,format", "start,1");
    assert_json_like(lines, "*.command,ok", "*backtrace,true*continue,true*");
    assert_json_like(lines, "*.event,ranks,text", "*output,0,read \033[2J*");
}

static void piped_commands_read_as_a_transcript_and_leave_the_input_alone(Test *test)
{
    g_assert_true(g_file_set_contents("input", "from the file\n", -1, NULL));
    Process *process = process_start(test, "rankdbg --input input %s", job(test, "repeater.c"));
    process_write_line(process, "nonsense\nfocus 1\nprint $rank + 40\nfocus all\ncontinue");
    process_await(process, "(rankdbg 1) print $rank + 40");
    assert_like(process_read_line(process), "[1]*41");
    process_await(process, "[0]*read from the file");
    process_close_input(process);
    g_assert_cmpint(process_finish(process), ==, 0);
}

/* The harness fails a test that leaves any process behind. */
static void a_signal_ends_the_session_and_the_job(Test *test)
{
    static const int signals[] = {SIGTERM, SIGHUP};
    const char *program = test_program(test, "repeater.c", "");
    g_assert_true(g_file_set_contents("input", "started\n", -1, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        Process *process =
            process_start(test, "env --default-signal rankdbg -ex continue %s -n 2 %s input",
                          test->mpiexec, program);
        process_await(process, "*read started");
        process_signal(process, signals[i]);
        g_assert_cmpint(process_finish(process), ==, 128 + signals[i]);
    }
}

static void a_closed_output_ends_the_session(Test *test)
{
    Outcome outcome = process_run(
        test, "sh -c '{ rankdbg --batch -ex continue %s /dev/null; echo $? >&2; } | head -n 1'",
        job(test, "repeater.c"));
    assert_like(outcome.err, "*141\n");
}

static void a_full_disk_is_a_failure(Test *test)
{
    Outcome outcome =
        process_run(test, "sh -c 'rankdbg --batch -ex bt %s >/dev/full'", job(test, "repeater.c"));
    g_assert_cmpint(outcome.status, ==, 125);
    assert_like(outcome.err, "*could not be written*");
}

static void the_demo_finds_the_planted_bug(Test *test)
{
    Outcome outcome = process_run(test, "rankdbg --batch --echo -x '%s' %s -n 4 %s",
                                  TOP_SOURCE_DIR "/examples/demo.rankdbg", test->mpiexec,
                                  test_program(test, "examples/heat.c", ""));
    g_assert_cmpint(outcome.status, ==, 0);
    assert_like(outcome.out, "*compare alpha\n[0-2]  0.25\n[3]    0.2197265625\n*"
                             "compare cells\n[0-2]  16\n[3]    15\n*the bug*");
}

static void the_deadlock_example_is_explained(Test *test)
{
    Debugger *debugger =
        debugger_launch(test, "", 4, test_program(test, "examples/deadlock.c", ""));
    debugger_ok(debugger, "continue &");
    json_t *why;
    do
        why = debugger_ok(debugger, "why");
    while (g_strcmp0(json_string_value(json_object_get(why, "verdict")), "deadlock") != 0);
    assert_json(why, "culprits", "2-3");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/batch", every_command_runs_in_order_even_after_one_fails, ON_MPICH);
    TEST_ADD("/batch", json_holds_nothing_else_and_the_job_gets_our_input, ON_BOTH);
    TEST_ADD("/batch", piped_commands_read_as_a_transcript_and_leave_the_input_alone, ON_MPICH);
    TEST_ADD("/batch", a_signal_ends_the_session_and_the_job, ON_MPICH);
    TEST_ADD("/batch", a_closed_output_ends_the_session, ON_MPICH);
    TEST_ADD("/batch", a_full_disk_is_a_failure, ON_MPICH);
    TEST_ADD("/batch", the_demo_finds_the_planted_bug, ON_BOTH);
    TEST_ADD("/batch", the_deadlock_example_is_explained, ON_MPICH);
    return g_test_run();
}
