/* why, queues and calls on real jobs. */
#include "tests/harness/debugger.h"

#include <unistd.h>

static Debugger *launch_hang(Test *test, const char *name)
{
    const char *program = test_program(test, "hangs.c", "-pthread");
    return debugger_launch(test, "", 4, test_printf(test, "%s %s", program, name));
}

/* Lets the job run until `why` has this verdict and these waits. */
static json_t *await_why(Debugger *debugger, const char *verdict, const char *waits)
{
    debugger_ok(debugger, "continue &");
    for (;;) {
        json_t *why = debugger_ok(debugger, "why");
        g_autofree char *seen_verdict = json_text_at(why, "verdict");
        g_autofree char *seen_waits = json_text_at(why, "waits.*.ranks,call");
        if (g_str_equal(seen_verdict, verdict) && g_pattern_match_simple(waits, seen_waits))
            return why;
        g_assert_true(g_str_equal(verdict, "deadlock") || !g_str_equal(seen_verdict, "deadlock"));
    }
}

static void a_cycle_is_told_from_those_who_wait_for_it(Test *test)
{
    Debugger *debugger = launch_hang(test, "wrong_tag");
    json_t *why = await_why(debugger, "deadlock", "2,MPI_Recv;3,MPI_Recv;0-1,MPI_Allreduce");
    assert_json(why, "culprits", "2-3");
    assert_json(why, "waits.0.peer,tag,comm,file,line",
                test_printf(test, "3,7,MPI_COMM_WORLD,hangs.c,%d", test_line("hangs.c", "CYCLE")));
    assert_json(why, "hints.0",
                test_printf(test,
                            "Rank 2 has an unread message from 3 with tag 8, sent at hangs.c:%d.",
                            test_line("hangs.c", "WRONG_TAG")));

    /* The file is written, and the link to it stays. */
    g_assert_true(g_file_set_contents("q.dot", "", 0, NULL));
    g_assert_cmpint(symlink("q.dot", "link.dot"), ==, 0);
    json_t *queues = debugger_ok(debugger, "queues --dot ~/link.dot");
    assert_json(queues, "messages.*.kind,from,to,tag,bytes",
                "receive,3,2,7,4;unexpected,3,2,8,4;receive,2,3,7,4");
    assert_like(test_read_file(test, "q.dot"),
                "*3 -> 2 [color=green, penwidth=3*3 -> 2 [color=blue*");
    json_t *calls = debugger_ok(debugger, "calls 1");
    assert_json(calls, "first_difference.number", "40001");
    assert_json(calls, "first_difference.groups.*.ranks,call",
                "0-1,MPI_Allreduce;2,MPI_Recv;3,MPI_Send");
}

static void each_kind_of_deadlock_has_its_culprits(Test *test)
{
    static const struct {
        const char *name, *waits, *culprits, *hint;
    } cases[] = {
        {"conditional_sum", "0,MPI_Allreduce;2,MPI_Recv;1,3,MPI_Allreduce", "0,2",
         "Rank 2 has not begun*"},
        {"skipped_sum", "2,MPI_Finalize;0-1,3,MPI_Allreduce", "2",
         "*Its MPI_Allreduce at * was paired*"},
        {"other_collective", "1,MPI_Wait;0,2-3,MPI_Barrier", "1", "*differs*[1] MPI_Ibarrier*"},
        {"early_finalize", "1,MPI_Finalize;0,2-3,MPI_Barrier", "1", "Rank 1 has not begun*"},
        {"large_sends", "0,MPI_Send;1,MPI_Send;2,MPI_Send;3,MPI_Send", "0-3", "Each sends before*"},
        {"wildcard_probe", "0,MPI_Recv;1,MPI_Barrier;2-3,MPI_Barrier", "0-1", "*"},
        {"intercomm", "1,MPI_Recv;3,MPI_Recv;0,2,MPI_Finalize", "1,3", "*"},
        {"missing_complete", "0,MPI_Win_wait;1,MPI_Win_free;2-3,MPI_Win_free", "0-1", "*"},
        {"idle_thread", "0,MPI_Recv;1,MPI_Recv;2,MPI_Recv;3,MPI_Recv", "0-3", "*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Debugger *debugger = launch_hang(test, cases[i].name);
        json_t *why = await_why(debugger, "deadlock", cases[i].waits);
        assert_json(why, "culprits", cases[i].culprits);
        assert_json_like(why, "hints.0", cases[i].hint);
        g_assert_cmpint(debugger_finish(debugger), ==, 0);
    }
}

static void what_may_yet_end_is_only_stalled(Test *test)
{
    static const struct {
        const char *name, *waits, *culprits, *note;
    } cases[] = {
        {"polling", "0,MPI_Iprobe;1,MPI_Barrier;2-3,MPI_Barrier", "0-1", "*polls may give up*"},
        {"busy_rank", "0-2,MPI_Recv", "3", "*"},
        {"timed_thread", "0,MPI_Recv;1,MPI_Recv;2,MPI_Recv;3,MPI_Recv", "0-3", "*another thread*"},
        {"full_table", "0,MPI_Recv;1,MPI_Recv;2-3,MPI_Finalize", "", "[0] The picture is partial*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Debugger *debugger = launch_hang(test, cases[i].name);
        json_t *why = await_why(debugger, "stalled", cases[i].waits);
        assert_json(why, "culprits", cases[i].culprits);
        assert_json_like(why, "notes.0", cases[i].note);
        g_assert_cmpint(debugger_finish(debugger), ==, 0);
    }
}

static void queues_are_shown_by_communicator(Test *test)
{
    Debugger *debugger = launch_hang(test, "other_comm");
    json_t *why = await_why(debugger, "deadlock", "0,MPI_Wait;1,MPI_Wait;2,MPI_Wait;3,MPI_Wait");
    assert_json_like(why, "hints.0", "*from 2 with tag 5 on another communicator, twin*");
    json_t *queues = debugger_ok(debugger, "[1] queues --comm twin --local");
    assert_json(queues, "messages.*.kind,from,to,local_from,local_to", "unexpected,3,1,1,0");
    debugger_ok(debugger, "[1] queues --comm =half --csv=~/q.csv");
    assert_like(test_read_file(test, "q.csv"),
                "kind,from,to,*\r\nreceive,3,1,5,*'=half*,4,1,hangs.c,*");
    debugger_fails(debugger, "No communicator is named nosuch*", "queues --comm nosuch");
    debugger_fails(debugger, "*help queues*", "queues --nosuch");
}

static void alike_messages_are_counted_in_any_order(Test *test)
{
    Outcome outcome =
        process_run(test,
                    "rankdbg --batch -ex 'break preposted' -ex continue -ex '[1] until stuck.c:%d' "
                    "-ex '[1] queues --dot q.dot' %s -n 3 %s preposted",
                    test_line("stuck.c", "PREPOSTED"), test->mpiexec,
                    test_program(test, "stuck.c", "-pthread"));
    assert_like(outcome.out,
                "*[1] receive from 2, tag 0, *, 2 times*[1] receive from 2, tag 1, *, 2 times*");
    assert_like(test_read_file(test, "q.dot"), "*2 -> 1 *tag 0, MPI_COMM_WORLD, 2 times*");
}

static void a_remote_peer_is_not_the_rank_itself(Test *test)
{
    Outcome outcome = process_run(
        test,
        "rankdbg --batch -ex continue -ex 'queues --local' -ex '[0] calls' %s -n 4 %s opposite",
        test->mpiexec, test_program(test, "stuck.c", "-pthread"));
    assert_like(outcome.out,
                "*[0-1] receive from local 0,*[2-3] receive from local 1,*calls so far*");
    /* Nor has one rank any others to agree with. */
    g_assert_null(strstr(outcome.out, "the same calls"));
}

static void calls_differ_by_their_root(Test *test)
{
    Debugger *debugger = launch_hang(test, "other_root");
    debugger_ok(debugger, "continue");
    assert_json(debugger_ok(debugger, "calls"), "first_difference.groups.*.ranks,call,root",
                "0-1,3,MPI_Bcast,0;2,MPI_Bcast,1");
}

static void a_deadlock_announces_itself(Test *test)
{
    Debugger *debugger = launch_hang(test, "early_finalize");
    debugger_ok(debugger, "continue");
    debugger_await(debugger, "notice", "*Deadlock: rank 1 has called MPI_Finalize*");
    assert_json(debugger_ok(debugger, "why"), "verdict,culprits", "deadlock,1");
}

static void a_deadlock_announces_itself_at_the_prompt(Test *test)
{
    Debugger *debugger = launch_hang(test, "large_sends");
    debugger_ok(debugger, "continue &");
    debugger_await(debugger, "notice", "*Deadlock: ranks 0-3 wait for each other*");
}

static void waiting_for_a_stopped_rank_is_said(Test *test)
{
    Debugger *debugger = launch_hang(test, "conditional_sum");
    assert_json(debugger_ok(debugger, "[2] continue"), "blocked.*.ranks,message",
                "2,waits in MPI_Recv for rank 0, which is stopped");
    assert_json(debugger_ok(debugger, "why"), "verdict,culprits", "stalled,0");
    assert_json(debugger_ok(debugger, "why"), "positions.*.ranks,function", "0,main");
}

static void a_slow_correct_job_is_never_deadlocked(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 6, test_program(test, "slow.c", ""));
    debugger_ok(debugger, "break slow.c:%d", test_line("slow.c", "SUM"));
    debugger_ok(debugger, "continue");
    assert_json(debugger_ok(debugger, "queues"), "messages.#", "0");
    debugger_ok(debugger, "continue");
    debugger_await(debugger, "output", "*total 30*");
    assert_json(debugger_ok(debugger, "why"), "verdict", "finished");
    g_autofree char *notices = json_text_at(debugger_events(debugger, "notice"), "*");
    g_assert_false(g_pattern_match_simple("*Deadlock*", notices));
}

static void check_binding(Test *test, const char *source, const char *flags)
{
    Debugger *debugger = debugger_launch(test, "", 2, test_program(test, source, flags));
    await_why(debugger, "deadlock", "0,MPI_Recv;1,MPI_Recv");
    assert_json(debugger_ok(debugger, "[0] queues"), "messages.*.kind,tag,file,line",
                test_printf(test, "receive,7,%s,%d;unexpected,8,%s,%d", source,
                            test_line(source, "RECEIVE"), source, test_line(source, "SEND")));
    g_assert_cmpint(debugger_finish(debugger), ==, 0);
}

static void lines_are_the_users_in_every_binding(Test *test)
{
    check_binding(test, "cycle.f90", "-cpp -ffree-line-length-none -DBINDING=77");
    check_binding(test, "cycle.f90", "-cpp -ffree-line-length-none -DBINDING=90");
    check_binding(test, "cycle.f90", "-cpp -ffree-line-length-none -DBINDING=2008");
    check_binding(test, "cycle.cc", "");
    check_binding(test, "cycle.cc", "-O2");
}

/* Debian's mpi4py is built for its own Python and Open MPI. */
static void mpi4py_is_recorded(Test *test)
{
    if (process_run(test, "/usr/bin/python3 -c 'import mpi4py'").status != 0)
        test_skip("mpi4py is not installed");
    const char *program =
        test_printf(test, "/usr/bin/python3 '%s'", TOP_SOURCE_DIR "/tests/programs/msgq/cycle.py");
    json_t *why =
        await_why(debugger_launch(test, "", 2, program), "deadlock", "0,MPI_Mprobe;1,MPI_Mprobe");
    assert_json_like(why, "hints.0", "Rank 0 has an unread message from 1 with tag 8*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/messages", a_cycle_is_told_from_those_who_wait_for_it, ON_BOTH | ON_MPICH5);
    TEST_ADD("/messages", each_kind_of_deadlock_has_its_culprits, ON_BOTH);
    TEST_ADD("/messages", what_may_yet_end_is_only_stalled, ON_BOTH);
    TEST_ADD("/messages", queues_are_shown_by_communicator, ON_BOTH);
    TEST_ADD("/messages", alike_messages_are_counted_in_any_order, ON_OPENMPI);
    TEST_ADD("/messages", a_remote_peer_is_not_the_rank_itself, ON_OPENMPI);
    TEST_ADD("/messages", calls_differ_by_their_root, ON_OPENMPI);
    TEST_ADD("/messages", a_deadlock_announces_itself, ON_BOTH);
    TEST_ADD("/messages", waiting_for_a_stopped_rank_is_said, ON_BOTH);
    TEST_ADD("/messages", a_slow_correct_job_is_never_deadlocked, ON_BOTH);
    TEST_ADD("/messages", a_deadlock_announces_itself_at_the_prompt, ON_BOTH);
    TEST_ADD("/messages", lines_are_the_users_in_every_binding, ON_BOTH);
    TEST_ADD("/messages", mpi4py_is_recorded, ON_OPENMPI);
    return g_test_run();
}
