/* relabel, and attach --pids. */
#include "tests/launch/jobs.h"

#include <signal.h>

static Debugger *launch_shuffled(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 4, test_program(test, "shuffled.c", ""));
    debugger_ok(debugger, "tbreak shuffled.c:%d", test_line("shuffled.c", "PLACED"));
    debugger_ok(debugger, "continue");
    return debugger;
}

static void everything_follows_the_new_numbers(Test *test)
{
    Debugger *debugger = launch_shuffled(test);
    int talk = test_line("shuffled.c", "TALK");
    debugger_ok(debugger, "group pair = 0-1");
    debugger_ok(debugger, "[3] break shuffled.c:%d", talk);
    debugger_ok(debugger, "break shuffled.c:%d if $rank == 0", talk);
    debugger_ok(debugger, "focus 2");

    assert_json(debugger_ok(debugger, "relabel place"), "changed,by_order", "4,false");
    assert_groups(debugger_ok(debugger, "print rank"), "3=2");
    debugger_ok(debugger, "focus all");
    assert_groups(debugger_ok(debugger, "print $rank - place"), "0-3=0");
    assert_groups(debugger_ok(debugger, "[pair] print rank"), "0=1;2=0");
    assert_json(debugger_ok(debugger, "info breakpoints"), "breakpoints.*.ranks", "1;0-3");

    assert_json(debugger_ok(debugger, "continue"), "stopped,running", "0-1,2-3");
    debugger_await(debugger, "stopped", "*\"ranks\":\"0\"*\"breakpoint\":3*");
    debugger_await(debugger, "output", "*\"ranks\":\"3\"*world rank 2*");

    debugger_ok(debugger, "continue");
    json_t *why = debugger_ok(debugger, "why");
    assert_json(why, "verdict,culprits", "deadlock,0,2");
    assert_json_like(why, "waits.*.ranks,call", "*1,3,MPI_Barrier*");
    assert_json_like(why, "waits.*.ranks,peer", "*0,2;*");
    assert_json_like(debugger_ok(debugger, "queues"), "messages.*.kind,from,to,tag",
                     "*unexpected,2,0,8*");
    assert_json(debugger_ok(debugger, "[2] calls"), "groups.0.calls.*.peer_offset", "2;2");

    debugger_ok(debugger, "[0-1] interrupt");
    process_signal(debugger_process(debugger), SIGINT);
    debugger_await(debugger, "stopped", "*\"ranks\":\"2*\"interrupted\"*");

    debugger_ok(debugger, "restart");
    assert_json(debugger_ok(debugger, "output 2"), "lines.*.text", "world rank 2");
    assert_json(debugger_ok(debugger, "groups"), "groups.0.ranks", "0-1");
    assert_json(debugger_ok(debugger, "info breakpoints"), "breakpoints.0.ranks", "3");
}

static void only_unique_integers_are_taken(Test *test)
{
    Debugger *debugger = launch_shuffled(test);
    debugger_fails(debugger, "Usage*", "relabel");
    debugger_fails(debugger, "*[0-1] all have 0*", "relabel rank / 2");
    debugger_fails(debugger, "*[0] has 0.5*", "relabel rank + 0.5");
    debugger_fails(debugger, "*[1] gave none*zero*", "relabel 6 / place");
    debugger_fails(debugger, "No symbol*", "relabel nothing");
    debugger_fails(debugger, "*whole job*", "[0-1] relabel place");
    assert_groups(debugger_ok(debugger, "print $rank - rank"), "0-3=0");

    assert_json(debugger_ok(debugger, "relabel -10 * rank"), "by_order", "true");
    assert_groups(debugger_ok(debugger, "print $rank + rank"), "0-3=3");
    debugger_ok(debugger, "relabel place");
    debugger_ok(debugger, "relabel rank");
    assert_groups(debugger_ok(debugger, "print place"), "0=2;1=0;2=3;3=1");
}

static void a_waiting_hit_is_told_before_its_number_changes(Test *test)
{
    Debugger *debugger = launch_shuffled(test);
    debugger_ok(debugger, "trace shuffled.c:%d rank", test_line("shuffled.c", "TALK"));
    debugger_ok(debugger, "[0] continue");
    debugger_ok(debugger, "relabel place");
    assert_json(debugger_events(debugger, "tracepoint"), "*.ranks,visit", "0,1");
}

static void a_standing_assertion_keeps_its_processes(Test *test)
{
    Debugger *debugger = debugger_start(
        test, "check",
        test_printf(test,
                    "-ex '[0-1] assert finite field at visit' -ex 'relabel -$rank' %s -n 4 %s even",
                    test->mpiexec, test_program(test, "drift.c", "")));
    assert_json(debugger_result(debugger), "changed", "4");
    assert_json(debugger_result(debugger), "visit,ranks", "9,2");
    g_assert_cmpint(debugger_finish(debugger), ==, 120);
}

static void each_rank_keeps_its_program(Test *test)
{
    Debugger *debugger =
        debugger_launch(test, "", 1,
                        test_printf(test, "%s : -n 1 %s", test_program(test, "shuffled.c", ""),
                                    test_program(test, "waiting.c", "")));
    debugger_ok(debugger, "relabel 1 - $rank");
    assert_json_like(debugger_ok(debugger, "[0] ranks"), "positions.0.file,program",
                     "waiting.c,*waiting*");
}

static void listed_processes_are_attached(Test *test)
{
    Process *job = process_start_job(test, 3, test_program(test, "waiting.c", ""));
    pid_t pids[3];
    for (gsize i = 0; i < G_N_ELEMENTS(pids); i++) {
        g_auto(GStrv) words = g_strsplit(process_await(job, "rank * is process *"), " ", 0);
        pids[g_ascii_digit_value(*words[1])] = (pid_t)g_ascii_strtoll(words[4], NULL, 10);
    }

    Debugger *part =
        debugger_start(test, "attach", test_printf(test, "--pids %d,%d", pids[2], pids[0]));
    assert_groups(debugger_ok(part, "print rank"), "0=2;1=0");
    if (test->mpi == ON_OPENMPI)
        assert_json_like(debugger_ok(part, "queues"), "notes.*", "*not numbered as in*");
    debugger_ok(part, "relabel rank");
    assert_groups(debugger_ok(part, "print rank"), "0=0;1=2");
    g_assert_cmpint(debugger_finish(part), ==, 0);

    Debugger *whole = debugger_start(
        test, "attach", test_printf(test, "--pids %d %d %d", pids[1], pids[2], pids[0]));
    assert_groups(debugger_ok(whole, "print rank"), "0=0;1=1;2=2");
    g_assert_cmpint(debugger_finish(whole), ==, 0);

    assert_refusal(process_run(test, "rankdbg attach --batch --pids ,"), 125, "*names no process*");
    assert_refusal(process_run(test, "rankdbg attach --batch --pids %d,x", pids[0]), 125,
                   "*'x' is not a process id*");
    assert_refusal(process_run(test, "rankdbg attach --batch --pids %d,%d", pids[0], pids[0]), 125,
                   "*listed twice*");
    assert_refusal(process_run(test, "rankdbg attach --batch --pids %d,%d", pids[0], G_MAXINT), 125,
                   "*2147483647*");
    finish_waiting_job(test, job, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/relabel", everything_follows_the_new_numbers, ON_BOTH);
    TEST_ADD("/relabel", only_unique_integers_are_taken, ON_OPENMPI);
    TEST_ADD("/relabel", a_waiting_hit_is_told_before_its_number_changes, ON_OPENMPI);
    TEST_ADD("/relabel", a_standing_assertion_keeps_its_processes, ON_OPENMPI);
    TEST_ADD("/relabel", each_rank_keeps_its_program, ON_OPENMPI);
    TEST_ADD("/relabel", listed_processes_are_attached, ON_BOTH);
    return g_test_run();
}
