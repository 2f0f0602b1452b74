/* why and queues on jobs that have no recorder. */
#include "config.h"

#include "tests/harness/debugger.h"

static Process *start_stuck(Test *test, const char *name)
{
    const char *program = test_program(test, "stuck.c", "-pthread");
    Process *job = process_start_job(test, 4, test_printf(test, "%s %s", program, name));
    process_await(job, "started");
    return job;
}

static void release_json(gpointer value)
{
    json_decref(value);
}

/* The last line of `rankdbg why --json`. */
static json_t *ask_why(Test *test, const char *options, const Process *job, int status)
{
    Outcome outcome = process_run(test, "rankdbg why --json %s %d", options, process_pid(job));
    g_assert_cmpint(outcome.status, ==, status);
    return test_own(test, json_loads(g_strrstr(outcome.out, "\n{"), 0, NULL), release_json);
}

static void need_library(void)
{
#ifndef HAVE_OPEN_MPI_TYPES
    test_skip("built without libdwarf, or without Open MPI's internal headers");
#endif
}

static void the_odd_ranks_are_named_with_their_lines(Test *test)
{
    if (test->mpi == ON_OPENMPI)
        need_library();
    static const char *const names[] = {"cycle", "threaded"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        Process *job = start_stuck(test, names[i]);
        json_t *why = ask_why(test, "", job, 124);
        assert_json(why, "verdict,culprits", "stalled,2-3");
        assert_json(why, "waits.0.call,file,line",
                    test_printf(test, "MPI_Recv,stuck.c,%d", test_line("stuck.c", "CYCLE")));
        assert_json(why, "source", test->mpi == ON_MPICH ? "stacks" : "debug-library");
        assert_json(why, "waits.*.ranks,peer,tag",
                    test->mpi == ON_MPICH ? "2-3,(none),(none);0-1,(none),(none)"
                                          : "2,3,7;3,2,7;0-1,(none),(none)");
        process_end(job);
    }
}

static void a_job_that_waits_for_input_runs_on(Test *test)
{
    Process *job = start_stuck(test, "reading");
    Outcome outcome = process_run(test, "rankdbg why %d", process_pid(job));
    g_assert_cmpint(outcome.status, ==, 124);
    assert_like(outcome.out, test_printf(test,
                                         "Stalled: rank 0 is busy outside MPI*[0] reading () at "
                                         "stuck.c:%d*[1-3] waiting in MPI_Barrier*Source: stacks*",
                                         test_line("stuck.c", "READING")));
    process_write_line(job, "");
    g_assert_cmpint(process_finish(job), ==, 0);
}

static void one_line_is_not_one_place(Test *test)
{
    Process *job = start_stuck(test, "wrapped");
    json_t *why = ask_why(test, "", job, 124);
    assert_json(why, "culprits", "1");
    assert_json_like(why, "hints.0",
                     test_printf(test, "*rank 1*stuck.c:%d,*", test_line("stuck.c", "DETOUR")));
}

static void those_who_skip_a_collective_are_blamed_however_many(Test *test)
{
    assert_json(ask_why(test, "", start_stuck(test, "finalized"), 124), "culprits", "1-3");
}

static void a_loop_round_one_call_is_running(Test *test)
{
    Process *job = start_stuck(test, "looping");
    assert_json(ask_why(test, "", job, 0), "verdict,culprits", "running,");
    process_end(job);
    assert_json(ask_why(test, "", start_stuck(test, "counting"), 0), "verdict", "running");
}

static void the_debug_library_lists_just_what_is_pending(Test *test)
{
    need_library();
    Debugger *debugger = debugger_attach(test, "", process_pid(start_stuck(test, "requests")));
    debugger_ok(debugger, "continue &");
    assert_json(debugger_ok(debugger, "why"), "verdict,culprits", "stalled,0-3");
    json_t *queues = debugger_ok(debugger, "[3] queues");
    assert_json(queues, "source", "debug-library");
    assert_json(queues, "messages.*.kind,from,to,tag,comm,bytes",
                "receive,any,3,any,MPI_COMM_WORLD,4;send,3,1,5,half,8;receive,(none),3,6,inter,4");
    assert_json(debugger_ok(debugger, "[3] queues --comm half --local"),
                "messages.*.local_from,local_to", "1,0");
}

static void receives_posted_ahead_make_no_cycle(Test *test)
{
    need_library();
    Process *job = start_stuck(test, "preposted");
    assert_json(ask_why(test, "", job, 124), "source,culprits", "debug-library,0");
    process_write_line(job, "");
    g_assert_cmpint(process_finish(job), ==, 0);
}

static void stacks_show_a_blocking_receive(Test *test)
{
    Debugger *debugger = debugger_attach(test, "", process_pid(start_stuck(test, "cycle")));
    debugger_ok(debugger, "continue &");
    debugger_ok(debugger, "why");
    json_t *queues = debugger_ok(debugger, "queues");
    assert_json(queues, "source", "stacks");
    assert_json(queues, "messages.*.kind,from,to,tag",
                "receive,(none),2,(none);receive,(none),3,(none)");
    debugger_fails(debugger, "*no communicators*", "queues --comm MPI_COMM_WORLD");
}

static void a_launch_without_the_recorder_is_explained(Test *test)
{
    const char *program = test_printf(test, "%s cycle", test_program(test, "stuck.c", "-pthread"));
    Debugger *debugger = debugger_launch(test, "--no-recorder", 4, program);
    assert_json(debugger_ok(debugger, "why"), "verdict", "running");
    debugger_ok(debugger, "[1-3] continue");
    assert_json(debugger_ok(debugger, "why"), "verdict,summary",
                "stalled,rank 0 is stopped, while others wait");
    debugger_fails(debugger, "Cannot tell which calls were made*", "calls");
}

static void empty_queues_under_ucx_are_not_believed(Test *test)
{
    need_library();
    g_setenv("OMPI_MCA_pml", "ucx", TRUE);
    g_setenv("OMPI_MCA_pml_ucx_tls", "any", TRUE);
    g_setenv("OMPI_MCA_pml_ucx_devices", "any", TRUE);
    json_t *why = ask_why(test, "", start_stuck(test, "cycle"), 124);
    assert_json(why, "source,culprits", "stacks,2-3");
    assert_json_like(why, "notes.0", "*pml ucx*");
}

static void a_bad_library_does_not_harm_the_job(Test *test)
{
    static const struct {
        const char *flags, *note;
    } cases[] = {
        {"-shared -fPIC", "*it crashed*"},
        {"-shared -fPIC -DHANGS", "*did not answer within 5 seconds*"},
    };
    need_library();
    /* For scripts/sanitize: this crash is meant. */
    g_setenv("ASAN_OPTIONS", "handle_segv=0", TRUE);
    Process *job = start_stuck(test, "reading");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *library = test_program(test, "bad_library.c", cases[i].flags);
        json_t *why = ask_why(test, test_printf(test, "--queue-library %s", library), job, 124);
        assert_json(why, "source,culprits", "stacks,0");
        assert_json_like(why, "notes.0", cases[i].note);
    }
    Outcome outcome = process_run(test, "rankdbg why --queue-library none %d", process_pid(job));
    g_assert_cmpint(outcome.status, ==, 125);
    assert_like(outcome.err, "*--queue-library needs a file*");
    process_write_line(job, "");
    g_assert_cmpint(process_finish(job), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/unrecorded", the_odd_ranks_are_named_with_their_lines, ON_BOTH);
    TEST_ADD("/unrecorded", a_job_that_waits_for_input_runs_on, ON_BOTH);
    TEST_ADD("/unrecorded", one_line_is_not_one_place, ON_MPICH);
    TEST_ADD("/unrecorded", those_who_skip_a_collective_are_blamed_however_many, ON_OPENMPI);
    TEST_ADD("/unrecorded", a_loop_round_one_call_is_running, ON_BOTH);
    TEST_ADD("/unrecorded", the_debug_library_lists_just_what_is_pending, ON_OPENMPI);
    TEST_ADD("/unrecorded", receives_posted_ahead_make_no_cycle, ON_OPENMPI);
    TEST_ADD("/unrecorded", stacks_show_a_blocking_receive, ON_MPICH);
    TEST_ADD("/unrecorded", a_launch_without_the_recorder_is_explained, ON_OPENMPI);
    TEST_ADD("/unrecorded", empty_queues_under_ucx_are_not_believed, ON_OPENMPI);
    TEST_ADD("/unrecorded", a_bad_library_does_not_harm_the_job, ON_OPENMPI);
    return g_test_run();
}
