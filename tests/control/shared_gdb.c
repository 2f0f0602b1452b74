/* Where a gdb with several inferiors gives wrong answers unless it is kept from it. */
#include "tests/control/loop.h"

#include <signal.h>

static void check_values_are_each_ranks_own(Test *test, Debugger *debugger)
{
    debugger_ok(debugger, "tbreak %s", loop_at(test, "COUNT"));
    for (int round = 0; round < 2; round++) {
        assert_stop(test, debugger, round == 0 ? "continue" : "next",
                    round == 0 ? "0-2,breakpoint" : "0-2,step", loop_line("COUNT") + round);
        assert_groups(debugger_ok(debugger, "print local"), "0=0;1=100;2=200");
        assert_groups(debugger_ok(debugger, "print global"), "0=0;1=10;2=20");
    }
    assert_groups(debugger_ok(debugger, "[1] set var local = 7"), "1=7");
    assert_groups(debugger_ok(debugger, "print local"), "0=0;1=7;2=200");
    assert_groups(debugger_ok(debugger, "print signals"), "0-2=2");
}

static void check_conditions_are_each_ranks_own(Test *test, Debugger *debugger)
{
    debugger_ok(debugger, "break visit if global == 10 * turn - 10 && $rank == rank");
    assert_stop(test, debugger, "continue", "0-2,breakpoint", loop_line("VISIT"));
    assert_groups(debugger_ok(debugger, "print turn"), "0=1;1=2;2=3");
    debugger_ok(debugger, "delete");
}

static void check_an_address_stays_in_its_rank(Test *test, Debugger *debugger)
{
    json_t *address = debugger_ok(debugger, "[2] print/x (long)&twice");
    g_autofree char *text = json_text_at(address, "groups.0.value");
    debugger_ok(debugger, "[2] break *%s", text);
    debugger_ok(debugger, "[0-1] break %s", loop_at(test, "LOOPED"));
    /* Reading a library's symbols makes gdb work out every location anew. */
    debugger_ok(debugger, "bt --all");
    assert_json(stops_after(debugger, "continue"), "*.ranks,function", "0-1,main;2,twice");
}

static void check_symbols_stay_each_ranks_own(Debugger *debugger)
{
    /* This looks up lines in every rank, while the last to stop is gdb's current one. */
    debugger_ok(debugger, "calls");
    assert_json(debugger_ok(debugger, "bt --all"), "tree.0.ranks", "0-2");
    assert_groups(debugger_ok(debugger, "print global"), "0=0;1=10;2=20");
}

static void check_answers(Test *test, const char *compiler_flags)
{
    Debugger *debugger = loop_start(test, "", 3, compiler_flags);
    check_values_are_each_ranks_own(test, debugger);
    check_conditions_are_each_ranks_own(test, debugger);
    check_symbols_stay_each_ranks_own(debugger);
    check_an_address_stays_in_its_rank(test, debugger);
}

static void answers_are_each_ranks_own_with_pie(Test *test)
{
    check_answers(test, "-fPIE -pie");
}

static void answers_are_each_ranks_own_without_pie(Test *test)
{
    check_answers(test, "-no-pie");
}

static void thirty_two_ranks_share_one_gdb(Test *test)
{
    Debugger *debugger = loop_start(test, "--gdbs 1", 32, "");
    assert_groups(debugger_ok(debugger, "gdb print $_inferior >= 1 && $_inferior <= 32"), "0-31=1");
    assert_json(debugger_ok(debugger, "print $_inferior"), "groups.#", "32");
    debugger_ok(debugger, "break %s if local == 10 * global + rank %% 4", loop_at(test, "COUNT"));
    assert_stop(test, debugger, "continue", "0-31,breakpoint", loop_line("COUNT"));
    assert_groups(debugger_ok(debugger, "print turn"), "0-28:4=0;1-29:4=1;2-30:4=2;3-31:4=3");
    assert_groups(debugger_ok(debugger, "print local / 100 == $rank"), "0-31=1");
}

static void check_inactive_breakpoints_stay_so(Test *test, const char *compiler_flags)
{
    Debugger *debugger = loop_start(test, "", 3, compiler_flags);
    debugger_ok(debugger, "break visit");
    debugger_ok(debugger, "[0] disable 1");
    debugger_ok(debugger, "[1] delete 1");
    debugger_ok(debugger, "break %s", loop_at(test, "LOOPED"));
    debugger_ok(debugger, "bt --all");
    assert_json(stops_after(debugger, "continue"), "*.ranks,breakpoint", "0-1,2;2,1");
    assert_json(debugger_ok(debugger, "info breakpoints"), "breakpoints.*.ranks,disabled,hits",
                "0,2,0,1;0-2,,2");
}

static void inactive_breakpoints_stay_so(Test *test)
{
    check_inactive_breakpoints_stay_so(test, test->mpi == ON_MPICH ? "-no-pie" : "");
}

static void a_fifth_watchpoint_is_refused_and_harms_nothing(Test *test)
{
    Debugger *debugger = loop_start(test, "", 2, test->mpi == ON_MPICH ? "-no-pie" : "");
    for (int i = 0; i < 4; i++)
        debugger_ok(debugger, "[1] watch counters[%d]", i);
    debugger_fails(debugger, "*cannot watch*", "[1] watch counters[4]");
    debugger_fails(debugger, "*cannot watch*", "[0] watch counters");
    debugger_ok(debugger, "[0] break %s", loop_at(test, "LOOPED"));
    json_t *stops = stops_after(debugger, "continue");
    assert_json(stops, "*.ranks,reason,detail", "0,breakpoint,(none);1,watchpoint,0 -> 200");
}

static void calls_cannot_freeze_other_ranks(Test *test)
{
    Debugger *debugger = loop_start(test, "", 2, test->mpi == ON_MPICH ? "-no-pie" : "");
    debugger_fails(debugger, "*use the call command*", "print twice(1)");
    debugger_ok(debugger, "break twice");
    debugger_fails(debugger, "*more than once*", "print abs(global++)");
    assert_groups(debugger_ok(debugger, "call abs(-twice (++global)) + abs(--global)"), "0=2;1=32");
    assert_groups(debugger_ok(debugger, "call twice(abs(-global))"), "0=0;1=20");
    assert_groups(debugger_ok(debugger, "call twice(global)"), "0=0;1=20");
    debugger_send(debugger, "[0] call (int)pause()");
    assert_json_like(debugger_result(debugger), "error", "*did not return*");

    assert_json(debugger_ok(debugger, "bt"), "tree.*.ranks,line",
                test_printf(test, "0-1,%d", loop_line("READY")));
    assert_stop(test, debugger, "continue", "0-1,breakpoint", loop_line("TWICE"));

    /* A signal that is waiting makes gdb count the breakpoint again as it steps over it. */
    debugger_ok(debugger, "break %s", loop_at(test, "RETURN"));
    for (guint rank = 0; rank < 2; rank++)
        kill(loop_pid(debugger, rank), SIGUSR1);
    assert_json(stops_after(debugger, "continue"), "*.ranks,breakpoint", "0-1,2");
    debugger_ok(debugger, "delete");
    assert_json(debugger_ok(debugger, "continue"), "job_status", "0");
}

static void raw_commands_act_on_their_own_rank(Test *test)
{
    Debugger *debugger = loop_start(test, "", 3, "");
    assert_groups(debugger_ok(debugger, "gdb p global / 20"), "0-1=0;2=1");
    assert_groups(debugger_ok(debugger, "gdb whatis global"), "0-2=type = int");
    debugger_ok(debugger, "[0-1] gdb set var $mine = global");
    assert_groups(debugger_ok(debugger, "print $mine"), "0=0;1=10;2=void");
    assert_json(stops_after(debugger, "[1] gdb stepi"), "*.ranks,reason", "1,step");
    debugger_fails(debugger, "Undefined command*", "gdb frobnicate");
    debugger_fails(debugger, "*use restart*", "gdb run");
    debugger_fails(debugger, "*further lines*", "gdb define x");
    debugger_fails(debugger, "*further lines*", "gdb comm");
    debugger_fails(debugger, "*use restart*", "gdb ru");
    debugger_fails(debugger, "*own detach*", "gdb det");
    debugger_fails(debugger, "*own continue*", "gdb c");
    static const char *const wrapped[] = {
        "thread apply all continue",
        "t a a -q c",
        "thread apply 1 2-3 frame apply 1 cont",
        "taas c",
        "with print pretty -- continue",
        "|c|cat",
        "pipe -d X c X cat",
        "eval \"continue\"",
        "interpreter-exec console \"continue\"",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(wrapped); i++)
        debugger_fails(debugger, "*own continue*", "gdb %s", wrapped[i]);
    debugger_fails(debugger, "*stepi by itself*", "gdb thread apply all stepi");
    assert_json_like(debugger_ok(debugger, "[1] gdb thread apply all frame"), "groups.0.value",
                     "*#0*");
    assert_json_like(debugger_ok(debugger, "gdb inf line"), "groups.*.value", "*ine*");
    assert_groups(debugger_ok(debugger, "ranks"), "0-2=stopped");
    assert_json(debugger_ok(debugger, "continue"), "job_status", "0");
}

static void gdbs_own_variables_are_not_shared(Test *test)
{
    Debugger *debugger = loop_start(test, "--gdbs 1", 2, "");
    debugger_fails(debugger, "*shared with the other ranks*", "set var $mine = global");
    debugger_fails(debugger, "*shared with the other ranks*", "print $1");
    assert_groups(debugger_ok(debugger, "print \"$rank\""), "0-1=\"$rank\"");
}

static void libraries_are_read_when_they_matter(Test *test)
{
    test_program(test, "plugin.c", "-shared -fPIC");
    const char *program =
        test_program(test, "plugin_user.c", test->mpi == ON_MPICH ? "-lm -no-pie" : "-lm");
    Debugger *debugger = debugger_launch(test, "", 2, program);
    assert_json(debugger_ok(debugger, "[0] break plugin_square if number == 2"), "pending", "true");
    debugger_ok(debugger, "[1] break plugin_user.c:%d", test_line("plugin_user.c", "USE"));
    assert_json(stops_after(debugger, "continue"), "*.ranks,function", "0,plugin_square;1,main");
    assert_stop(test, debugger, "[1] step", "1,step", test_line("plugin.c", "SQUARE"));
    assert_groups(debugger_ok(debugger, "print number"), "0=2;1=3");

    debugger_ok(debugger, "break cbrt");
    debugger_ok(debugger, "continue");
    assert_json(debugger_ok(debugger, "bt"), "tree.*.ranks,function,line",
                test_printf(test, "0-1,main,%d", test_line("plugin_user.c", "ROOT")));
}

static void ranks_may_start_other_programs(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 4, test_program(test, "spawner.c", ""));
    debugger_ok(debugger, "break finished");
    assert_json(stops_after(debugger, "continue"), "*.ranks,function", "0-3,finished");
    assert_groups(debugger_ok(debugger, "print statuses"), "0-3=80");
}

static void a_pause_shows_the_main_thread(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 2, test_program(test, "team.c", "-fopenmp"));
    debugger_ok(debugger, "tbreak team.c:%d", test_line("team.c", "TICK"));
    debugger_ok(debugger, "[0] continue");
    debugger_ok(debugger, "[0] continue");
    assert_json(stops_after(debugger, "[0] interrupt"), "*.function", "main");
}

static void threads_stop_and_step_together(Test *test)
{
    const char *flags = test->mpi == ON_MPICH ? "-fopenmp -no-pie" : "-fopenmp";
    Debugger *debugger = debugger_launch(test, "", 2, test_program(test, "team.c", flags));
    debugger_ok(debugger, "break add");
    debugger_ok(debugger, "break team.c:%d", test_line("team.c", "BETWEEN"));
    for (int hit = 0; hit < 3; hit++)
        assert_stop(test, debugger, "continue", "0-1,breakpoint", test_line("team.c", "ADD"));
    assert_stop(test, debugger, "continue", "0-1,breakpoint", test_line("team.c", "BETWEEN"));
    debugger_ok(debugger, "delete");

    g_autofree char *ticks = json_text_at(debugger_ok(debugger, "print ticks"), "groups.*.value");
    debugger_ok(debugger, "bt --all");
    assert_json(debugger_ok(debugger, "print ticks"), "groups.*.value", ticks);
    assert_json_like(debugger_ok(debugger, "bt"), "tree.*.function", "*main*");
    assert_json_like(debugger_ok(debugger, "bt"), "tree.*.function", "*tick*");

    assert_stop(test, debugger, "next", "0-1,step", test_line("team.c", "AFTER"));
    assert_groups(debugger_ok(debugger, "print total"), "0-1=36");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    const TestFlags everywhere = ON_BOTH | IN_EACH_GDB_MODE;
    TEST_ADD("/shared-gdb", answers_are_each_ranks_own_with_pie, ON_OPENMPI | IN_EACH_GDB_MODE);
    TEST_ADD("/shared-gdb", answers_are_each_ranks_own_without_pie, ON_MPICH | IN_EACH_GDB_MODE);
    TEST_ADD("/shared-gdb", thirty_two_ranks_share_one_gdb, ON_OPENMPI);
    TEST_ADD("/shared-gdb", inactive_breakpoints_stay_so, everywhere);
    TEST_ADD("/shared-gdb", a_fifth_watchpoint_is_refused_and_harms_nothing, everywhere);
    TEST_ADD("/shared-gdb", calls_cannot_freeze_other_ranks, everywhere);
    TEST_ADD("/shared-gdb", raw_commands_act_on_their_own_rank, everywhere);
    TEST_ADD("/shared-gdb", gdbs_own_variables_are_not_shared, ON_MPICH);
    TEST_ADD("/shared-gdb", libraries_are_read_when_they_matter, everywhere);
    TEST_ADD("/shared-gdb", ranks_may_start_other_programs, everywhere);
    TEST_ADD("/shared-gdb", a_pause_shows_the_main_thread, ON_OPENMPI);
    TEST_ADD("/shared-gdb", threads_stop_and_step_together, everywhere);
    return g_test_run();
}
