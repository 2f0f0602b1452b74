/* assert same and assert finite, whatever the order in which ranks come. */
#include "tests/harness/debugger.h"

#include <signal.h>

static Debugger *launch_drift(Test *test, const char *arguments)
{
    return debugger_launch(
        test, "", 4, test_printf(test, "%s %s", test_program(test, "drift.c", ""), arguments));
}

static void all_ranks_stop_at_the_first_faulty_visit(Test *test)
{
    Debugger *debugger = launch_drift(test, "together");
    int line = test_line("drift.c", "VISIT");
    json_t *result = debugger_ok(debugger, "assert same dt at drift.c:%d", line);
    assert_json(result, "holds,visit,ranks,stopped", "false,7,2,0-3");
    assert_groups(result, "0-1,3=0.25;2=0.2500305");
    assert_json(result, "findings.*.kind,ranks,file,line",
                test_printf(test, "assertion,2,drift.c,%d", line));
    debugger_await(debugger, "stopped", "*\"ranks\":\"0-3\"*\"assertion\"*");
    assert_groups(debugger_ok(debugger, "print step"), "0-3=7");

    result = debugger_ok(debugger, "assert same field at visit");
    assert_json(result, "visit,ranks,index", "1,2,[613]");
    assert_json(result, "groups.1.value,expected", "1e-09,0");
    assert_json(debugger_ok(debugger, "assert finite field at visit"), "visit,ranks,index",
                "1,1,[40]");
    assert_groups(debugger_ok(debugger, "print step"), "0-3=9");

    debugger_ok(debugger, "tbreak visit if step == 11");
    assert_json(debugger_ok(debugger, "assert same step at visit"), "holds,visits,stopped",
                "true,2,0-3");
    assert_json(debugger_ok(debugger, "continue"), "job_status", "0");
}

static void a_rank_is_compared_with_those_that_have_passed(Test *test)
{
    json_t *result = debugger_ok(launch_drift(test, "chain"), "assert same field at visit");
    assert_json(result, "visit,ranks,index,stopped", "7,2,[613],0-3");
    assert_json_like(result, "notes.*", "[3] Did not reach*;[0-1] Had gone past*");
}

static void correct_programs_run_to_their_end(Test *test)
{
    static const char *const orders[] = {"chain 30", "rotating 30", "uneven 30"};
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++) {
        Debugger *debugger = launch_drift(test, orders[i]);
        json_t *result = debugger_ok(debugger, "assert same field at visit");
        gboolean is_uneven = g_str_has_prefix(orders[i], "uneven");
        assert_json(result, "holds,job_status,visits", is_uneven ? "true,0,12" : "true,0,30");
        assert_json(result, "notes.*", is_uneven ? "[0] Never came there." : "");
        g_assert_cmpint(debugger_finish(debugger), ==, 0);
    }
}

static void indices_are_in_the_programs_language(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 4, test_program(test, "suspects.f90", ""));
    int line = test_line("suspects.f90", "ADVANCE");
    assert_json(debugger_ok(debugger, "assert same MESH at suspects.f90:%d", line),
                "visit,ranks,index", "1,1,%spacing");
    assert_json(debugger_ok(debugger, "assert finite heat at suspects.f90:%d", line),
                "visit,ranks,index", "2,2,(3,2)");

    debugger = debugger_launch(test, "", 4, test_program(test, "suspects.cc", ""));
    assert_json(debugger_ok(debugger, "assert finite domain at advance"), "visit,ranks,index",
                "3,2,.energy[21]");
}

static void bad_input_leaves_the_job_whole(Test *test)
{
    Debugger *debugger = launch_drift(test, "together 9");
    debugger_fails(debugger, "Usage*", "assert same dt");
    debugger_fails(debugger, "Usage*", "assert equal dt at visit");
    debugger_fails(debugger, "*two or more*", "[1] assert same dt at visit");
    debugger_fails(debugger, "*nowhere*not defined*", "assert same dt at nowhere");
    debugger_fails(debugger, "[0-3] cannot read dx at visit 1: No symbol*",
                   "assert same dx at visit");
    debugger_fails(debugger, "*not an address*", "assert same dt at *visit");
    debugger_fails(debugger, "*changes nothing*", "assert same dt = 1 at visit");
    debugger_fails(debugger, "*is a pointer*", "assert finite &dt at visit");
    debugger_fails(debugger, "*Cannot access*", "assert finite ((double *)8)[0]@4 at visit");
    debugger_fails(debugger, "*cannot have -3 elements*", "assert same field[0]@-3 at visit");
    assert_json(debugger_ok(debugger, "assert finite dt at visit"), "visits,job_status", "4,0");
}

static void some_ranks_are_checked_until_ctrl_c(Test *test)
{
    g_setenv("PYTHONUNBUFFERED", "1", TRUE);
    Debugger *debugger = launch_drift(test, "apart 1000000000");
    assert_json_like(debugger_ok(debugger, "[0] gdb show environment PYTHONUNBUFFERED"), "groups",
                     "*not defined*");
    debugger_ok(debugger, "[1] tbreak visit if step == 3");
    debugger_send(debugger, "[1-3] assert same step at visit");
    debugger_await(debugger, "stopped", "*\"ranks\":\"1\"*\"breakpoint\"*");
    process_signal(debugger_process(debugger), SIGINT);
    assert_json(debugger_result(debugger), "ok,holds,stopped", "true,true,1-3");
    assert_groups(debugger_ok(debugger, "[0] print total"), "0=0");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/assert", all_ranks_stop_at_the_first_faulty_visit, ON_BOTH | IN_EACH_GDB_MODE);
    TEST_ADD("/assert", a_rank_is_compared_with_those_that_have_passed, ON_MPICH);
    TEST_ADD("/assert", correct_programs_run_to_their_end, ON_OPENMPI);
    TEST_ADD("/assert", indices_are_in_the_programs_language, ON_BOTH);
    TEST_ADD("/assert", bad_input_leaves_the_job_whole, ON_OPENMPI);
    TEST_ADD("/assert", some_ranks_are_checked_until_ctrl_c, ON_MPICH);
    return g_test_run();
}
