/* --ranks: some ranks are debugged, and the others are left alone. */
#include "common/rank_set.h"
#include "mpir/find/rank_catcher.h"
#include "probe/rank_choice.h"
#include "target/process.h"
#include "tests/launch/jobs.h"

#include <signal.h>

enum {
    ROUNDS = 300,
    LARGEST_JOB = 40
};

static void the_probe_reads_every_set_as_it_was_meant(void)
{
    for (guint round = 0; round < ROUNDS; round++) {
        guint32 size = (guint32)g_test_rand_int_range(1, LARGEST_JOB);
        guint32 stride = (guint32)g_test_rand_int_range(1, 4);
        g_autoptr(RankSet) set = rank_set_new_single(size - 1);
        for (guint32 rank = 0; rank < size; rank += stride) {
            if (g_test_rand_int_range(0, 5) > 0)
                rank_set_add(set, rank);
        }
        g_autofree char *text = rank_set_format(set);
        for (guint32 rank = 0; rank < size; rank++)
            g_assert_cmpint(rank_choice_leaves_out(text, rank, size), ==,
                            !rank_set_contains(set, rank));
    }
}

static void assert_untouched(const char *line)
{
    pid_t pid = (pid_t)g_ascii_strtoll(g_strrstr(line, " "), NULL, 10);
    ProcessStatus status;
    g_assert_true(process_status(pid, &status));
    g_assert_cmpint(status.tracer, ==, 0);
    g_assert_cmpint(status.state, !=, 'T');
}

static void check_launch(Test *test, const char *options)
{
    g_assert_cmpint(process_run(test, "mkfifo in").status, ==, 0);
    write_script(test, "reader", "exec \"$@\" <>in");
    Debugger *debugger = debugger_launch(
        test, options, 3, test_printf(test, "./reader %s", test_program(test, "waiting.c", "")));
    assert_groups(debugger_ok(debugger, "[0-2] ranks"), "1-2=stopped;0=ignored");
    assert_groups(debugger_ok(debugger, "[all] print $rank"), "1=1;2=2");
    assert_json(debugger_ok(debugger, "[0-2] list waiting.c:1,2"), "lines.*.line", "1;2");
    debugger_fails(debugger, "*[0] gave none*", "[all] relabel $rank");
    debugger_ok(debugger, "continue &");
    json_t *event = debugger_await(debugger, "output", "*rank 0 is process*");
    assert_untouched(json_string_value(json_object_get(event, "text")));

    /* They wait for rank 0, which may yet go on, and does. */
    debugger_await(debugger, "output", "*rank 1 is process*");
    debugger_await(debugger, "output", "*rank 2 is process*");
    json_t *why = debugger_ok(debugger, "why");
    assert_json(why, "verdict,partial", "stalled,true");
    g_assert_cmpint(process_run(test, "sh -c 'echo 7 >in'").status, ==, 0);
    debugger_await(debugger, "output", "*the sum is 21*");
    assert_json(debugger_ok(debugger, "output 0-1"), "only", "0-1");
}

static void the_others_run_untraced(Test *test)
{
    check_launch(test, "--ranks 1-2");
}

static void the_same_holds_without_the_probe(Test *test)
{
    check_launch(test, "--ranks 1-2 --no-recorder");
}

static void only_what_the_chosen_ranks_show_is_claimed(Test *test)
{
    const char *program = test_program(test, "examples/deadlock.c", "");
    Outcome cycle =
        process_run(test, "rankdbg check --ranks 2-3 %s -n 4 %s", test->mpiexec, program);
    assert_like(cycle.err, "*Deadlock: ranks 2 and 3 wait for each other*");

    Outcome crash = process_run(test, "rankdbg check --json --ranks 0 %s -n 2 %s crash",
                                test->mpiexec, test_program(test, "failing.c", ""));
    assert_like(crash.out, "*\"verdict\": \"crashed\"*\"culprits\": \"\"*one that is left out*");
}

static void a_bad_set_is_refused(Test *test)
{
    static const char *const cases[][2] = {
        {"--ranks 1,5", "*--ranks names rank 5, but the job has ranks 0-1*"},
        {"--ranks 5 --no-recorder", "*--ranks names rank 5, but the job has ranks 0-1*"},
        {"--ranks one", "*--ranks: 'one' is not a rank set*"},
        {"--ranks 0 --strict", "*--strict*cannot go with --ranks*"},
    };
    const char *program = test_program(test, "ring.c", "");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome =
            process_run(test, "rankdbg --batch %s %s -n 2 %s", cases[i][0], test->mpiexec, program);
        assert_like(outcome.err, cases[i][1]);
        g_assert_cmpint(outcome.status, ==, 125);
    }
}

static void a_process_that_has_taken_a_ranks_id_is_not_woken(Test *test)
{
    Process *other = process_start(test, "cat");
    pid_t pid = process_pid(other);
    process_signal(other, SIGSTOP);
    ProcessStatus status;
    while (process_status(pid, &status) && status.state != 'T')
        continue;

    g_autoptr(RankSet) chosen = rank_set_new_single(1);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(RankProcess));
    g_array_append_vals(ranks, &(RankProcess){.pid = pid, .birth = process_birth(pid) - 1}, 1);
    rank_catcher_release_others(ranks, chosen);
    g_assert_true(process_status(pid, &status) && status.state == 'T');

    g_array_index(ranks, RankProcess, 0).birth++;
    rank_catcher_release_others(ranks, chosen);
    g_assert_true(process_status(pid, &status) && status.state != 'T');
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/subset/the_probe_reads_every_set_as_it_was_meant",
                    the_probe_reads_every_set_as_it_was_meant);
    TEST_ADD("/subset", the_others_run_untraced, ON_BOTH);
    TEST_ADD("/subset", the_same_holds_without_the_probe, ON_BOTH);
    TEST_ADD("/subset", only_what_the_chosen_ranks_show_is_claimed, ON_OPENMPI);
    TEST_ADD("/subset", a_bad_set_is_refused, ON_OPENMPI);
    TEST_ADD("/subset", a_process_that_has_taken_a_ranks_id_is_not_woken, WITHOUT_MPI);
    return g_test_run();
}
