/* Recording real runs with check, and comparing them with diff. */
#include "tests/harness/debugger.h"
#include "tests/harness/hosts.h"

#include <signal.h>
#include <unistd.h>

#define PLATE "u[0]@((rows + 2) * 8) shape (rows + 2, 8) halo 1 offset (first_row, 0)"

/* The options that trace plate.c. */
static const char *trace_plate(Test *test)
{
    test_program(test, "plate.c", "");
    return test_printf(test, "--trace-at plate.c:%d,step,peak --trace-at 'plate.c:%d," PLATE "'",
                       test_line("plate.c", "PEAKED"), test_line("plate.c", "STEPPED"));
}

static void record(Test *test, const char *path, const char *options, const char *job, int status)
{
    Outcome outcome =
        process_run(test, "rankdbg check -o %s %s %s %s", path, options, test->mpiexec, job);
    g_assert_cmpint(outcome.status, ==, status);
}

static json_t *diff(Test *test, const char *arguments, int status)
{
    Debugger *debugger = debugger_start(test, "diff", arguments);
    json_t *result = debugger_result(debugger);
    g_assert_cmpint(debugger_finish(debugger), ==, status);
    return result;
}

static void runs_of_different_sizes_part_at_one_cell(Test *test)
{
    const char *options = trace_plate(test);
    record(test, "good.rec", options, "-n 2 ./plate 8", 0);
    record(test, "bad.rec", options, "-n 4 ./plate 8 nudge", 0);
    json_t *result = diff(test, "good.rec bad.rec", 1);
    assert_json(result, "first.location,visit,ranks,index,rank_in_a",
                test_printf(test, "plate.c:%d,4,2,[5][2],1", test_line("plate.c", "STEPPED")));
    assert_json(result, "growth.1.visits.*.differing", "1;4;9;15;21");
    assert_json(diff(test, "--tol 2e-6 good.rec bad.rec", 0), "same", "true");
    assert_like(process_run(test, "rankdbg diff good.rec bad.rec").out,
                "The runs part at plate.c:*, visit 4:\n[2] u*[5][2] of the global array\n*");

    record(test, "bad.rec", options, "-n 2 ./plate 8 crash", 122);
    result = diff(test, "good.rec bad.rec", 1);
    assert_json(result, "first.visit,b", "4,null");
    assert_json_like(result, "notes.*", "*bad.rec did not finish: crashed*");
    g_assert_cmpstr(process_run(test, "find . -name '*.rec.*'").out, ==, "");
}

static void fortran_indices_are_those_of_the_global_array(Test *test)
{
    test_program(test, "plate.f90", "");
    const char *options =
        test_printf(test, "--trace-at 'plate.f90:%d,wave,u halo 1 OFFSET (0, before)'",
                    test_line("plate.f90", "STEPPED"));
    record(test, "good.rec", options, "-n 2 ./plate", 0);
    record(test, "bad.rec", options, "-n 3 ./plate nudge", 0);
    assert_json(diff(test, "good.rec bad.rec", 1), "first.visit,expression,ranks,index,a,b",
                "2,u,2,(3,4),234,0.5");
}

static void what_cannot_be_compared_is_never_the_same(Test *test)
{
    test_program(test, "plate.c", "");
    record(test, "a.rec", "--trace-at relax,u", "-n 1 ./plate 1", 0);
    assert_json_like(diff(test, "a.rec a.rec", 125), "error", "*it is a pointer*");
    record(test, "b.rec", "--trace-at 'relax,*(int *)8'", "-n 1 ./plate 1", 0);
    assert_json_like(diff(test, "b.rec b.rec", 125), "error", "*neither run could read it*");
    assert_json_like(diff(test, "a.rec b.rec", 125), "error", "*no value in common*");
}

static void the_order_of_threads_is_no_difference(Test *test)
{
    test_program(test, "team.c", "-fopenmp -pthread");
    record(test, "a.rec", "--trace-at 'add,amount'", "-n 1 ./team", 0);
    assert_json(diff(test, "a.rec a.rec", 0), "compared", "6");
    record(test, "a.rec", "--trace-at 'add,$size + amount'", "-n 1 ./team", 0);
    record(test, "b.rec", "--trace-at 'add,$size + amount'", "-n 2 ./team", 0);
    assert_json_like(diff(test, "a.rec b.rec", 125), "error", "*several threads of a rank*");
}

static void only_what_both_runs_chose_is_compared(Test *test)
{
    test_program(test, "plate.c", "");
    record(test, "a.rec", "--trace-at 'relax,rows every 2'", "-n 2 ./plate 9", 0);
    record(test, "b.rec", "--ranks 1 --trace-at 'relax,rows from 3 at most 4'", "-n 2 ./plate 9",
           0);
    assert_json(diff(test, "a.rec b.rec", 0), "compared", "2");
}

static void a_rank_keeps_one_number_in_a_recording(Test *test)
{
    test_program(test, "plate.c", "");
    record(test, "a.rec", "-ex '[1] trace find_peak, size'", "-n 2 ./plate 3", 0);
    record(test, "b.rec",
           "-ex '[0] trace find_peak, size' -ex 'tbreak relax' -ex continue -ex 'relabel 1 - rank'",
           "-n 2 ./plate 3", 0);
    assert_json(diff(test, "a.rec b.rec", 0), "compared", "3");

    Outcome late = process_run(test,
                               "rankdbg check -o c.rec --trace-at exchange,rank -ex 'tbreak relax' "
                               "-ex continue -ex 'relabel 1 - rank' %s -n 2 ./plate 3",
                               test->mpiexec);
    assert_like(late.err, "*Relabel before the first tracepoint is hit*");
    record(test, "d.rec", "--trace-at exchange,rank", "-n 2 ./plate 3", 0);
    assert_json(diff(test, "c.rec d.rec", 0), "compared", "6");
}

static void a_recording_outlives_sigkill(Test *test)
{
    const char *options = trace_plate(test);
    record(test, "good.rec", options, "-n 2 ./plate 8", 0);
    g_assert_true(g_file_set_contents("cut.rec", "earlier", -1, NULL));
    Debugger *debugger = debugger_start(
        test, "check",
        test_printf(test, "-o cut.rec %s %s -n 2 ./plate 1 spin", options, test->mpiexec));
    debugger_await(debugger, "tracepoint", "*\"visit\":20,*");
    process_signal(debugger_process(debugger), SIGKILL);
    g_assert_cmpint(process_finish(debugger_process(debugger)), ==, 128 + SIGKILL);
    debugger_finish(debugger);
    json_t *result = diff(test, "good.rec cut.rec", 1);
    assert_json(result, "first.visit,a", "9,null");
    assert_json_like(result, "notes.0", "cut.rec is truncated: it ends at byte *, after visit *");

    g_assert_cmpstr(test_read_file(test, "cut.rec.rankdbg-old"), ==, "earlier");
    record(test, "cut.rec", options, "-n 1 ./plate 1", 0);
    g_assert_cmpstr(process_run(test, "find . -name '*.rec.*'").out, ==, "");
}

static void a_failed_run_or_write_keeps_the_earlier_file(Test *test)
{
    const char *options = trace_plate(test);
    g_assert_true(g_file_set_contents("a.rec", "earlier", -1, NULL));
    record(test, "a.rec", "--trace-at relax,rows --trace-at nowhere,rows", "-n 1 ./plate 1", 125);
    g_assert_cmpstr(test_read_file(test, "a.rec"), ==, "earlier");
    record(test, "new.rec", "--trace-at nowhere,rows", "-n 1 ./plate 1", 125);
    g_assert_cmpstr(process_run(test, "find . -name '*.rec*'").out, ==, "./a.rec\n");

    /* The limit is rankdbg's alone: MPI needs larger files. */
    Outcome outcome = process_run(test,
                                  "prlimit --fsize=70000: rankdbg check -o a.rec %s prlimit "
                                  "--fsize=unlimited: %s -n 1 ./plate 150",
                                  options, test->mpiexec);
    g_assert_cmpint(outcome.status, ==, 125);
    assert_like(outcome.out, "peak*");
    assert_like(outcome.err, "*cannot write a.rec: File too large*earlier file is kept*");
    g_assert_cmpstr(test_read_file(test, "a.rec"), ==, "earlier");

    g_assert_cmpint(symlink("/dev/full", "full.rec"), ==, 0);
    outcome = process_run(test, "rankdbg check -o full.rec %s touch ran", options);
    assert_like(outcome.err, "*cannot write full.rec: No space*");
    g_assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
}

static void large_arrays_come_from_every_host(Test *test)
{
    hosts_create(test, 2);
    test_program(test, "rod.c", "");
    const char *options = test_printf(test, "--fanout 1 --trace-at 'rod.c:%d,u[0]@n offset first'",
                                      test_line("rod.c", "STEPPED"));
    record(test, "good.rec", options, "-hosts node1,node2 -n 2 ./rod", 0);
    record(test, "bad.rec", options, "-hosts node1,node2 -n 3 ./rod 777777", 0);
    json_t *result = diff(test, "good.rec bad.rec", 1);
    assert_json(result, "first.visit,ranks,index", "2,2,[777777]");
    assert_json(result, "growth.0.visits.*.compared,differing", "1000000,1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/recording", runs_of_different_sizes_part_at_one_cell, ON_OPENMPI);
    TEST_ADD("/recording", fortran_indices_are_those_of_the_global_array, ON_MPICH);
    TEST_ADD("/recording", what_cannot_be_compared_is_never_the_same, ON_MPICH);
    TEST_ADD("/recording", the_order_of_threads_is_no_difference, ON_OPENMPI);
    TEST_ADD("/recording", only_what_both_runs_chose_is_compared, ON_MPICH);
    TEST_ADD("/recording", a_rank_keeps_one_number_in_a_recording, ON_MPICH);
    TEST_ADD("/recording", a_recording_outlives_sigkill, ON_MPICH);
    TEST_ADD("/recording", a_failed_run_or_write_keeps_the_earlier_file, ON_MPICH);
    TEST_ADD("/recording", large_arrays_come_from_every_host, ON_MPICH);
    return g_test_run();
}
