/* Whole sessions over SIMULATED ranks, with real tree nodes. bench/features/scale.c has more. */
#include "frontend/command.h"
#include "tests/harness/debugger.h"

#include <math.h>

enum {
    RANKS = 12000
};

static Debugger *simulate(Test *test, const char *options)
{
    return debugger_start(
        test, "run",
        test_printf(test, "--fanout 2 simulated-mpiexec -n %d --agents 8 %s", RANKS, options));
}

static void simulated_ranks_that_agree_are_one_group(Test *test)
{
    Debugger *debugger = simulate(test, "");
    assert_json(debugger_ok(debugger, "next"), "stopped", "0-11999");
    assert_groups(debugger_ok(debugger, "compare alpha"), "0-16,18-11999=0.25;17=0.2500305");
    assert_groups(debugger_ok(debugger, "compare parity"), "0-11998:2=0;1-11999:2=1");
    assert_json(debugger_ok(debugger, "bt"), "tree.*.ranks", "0-11999");

    json_t *locals = debugger_ok(debugger, "info locals");
    assert_json(locals, "variables.0.groups.*.count", "11999;1");
    assert_json(locals, "variables.2.name,groups", "rank,[]");
    assert_json(locals, "variables.2.others.ranks", "0-11999");
}

static double residual_of(guint rank)
{
    return rank % 1000 == 999 ? 0 : 2 + sin(rank);
}

static void simulated_ranks_that_all_differ_are_summed_up(Test *test)
{
    Debugger *debugger = simulate(test, "");
    json_t *result = debugger_ok(debugger, "compare --stats --plot rank");
    assert_json(result, "groups.#", "32");
    assert_json(result, "groups.31.ranks,value", "31,31");
    assert_json(result, "others.ranks,distinct", "32-11999,11968");
    assert_json(result, "stats.mean,max,max_ranks,distinct", "5999.5,11999.0,11999,12000");
    assert_json(result, "plot.0.ranks,value", "0-187,0.0");
    /* An infinity in the last column does not hide what is unusual in the others. */
    assert_json(debugger_ok(debugger, "compare --plot pressure"), "plot.62.ranks,value",
                "11656-11843,11843.125");

    /* No agent sees more than two of these zeros. */
    assert_json(debugger_ok(debugger, "print residual"), "groups.0.ranks,value",
                "999-11999:1000,0");

    guint near_three = 0;
    for (guint rank = 0; rank < RANKS; rank++)
        near_three += residual_of(rank) > 2.5;
    result = debugger_ok(debugger, "compare --digits 1 residual");
    assert_json(result, "groups.#", "4");
    assert_json(result, "others", "(none)");
    assert_json_like(result, "groups.*.value,count", test_printf(test, "*3,%u;*", near_three));

    result = debugger_ok(debugger, "group g by rank");
    g_autoptr(GString) text = g_string_new(NULL);
    command_find("group", NULL)->render(result, text);
    assert_like(text->str, "*g.32 *11968 ranks with 11968 more values are in none*");
    g_autofree char *display = command_render(debugger_ok(debugger, "display rank"));
    assert_like(display, "*[31]*[32-11999]  more than 4096 values*");
    assert_json(debugger_ok(debugger, "relabel rank"), "size,changed", "12000,0");
}

static void simulated_ranks_that_all_differ_are_all_exported(Test *test)
{
    debugger_ok(simulate(test, ""), "compare --csv all.csv residual");
    g_auto(GStrv) rows = g_strsplit(test_read_file(test, "all.csv"), "\r\n", 0);
    g_assert_cmpuint(g_strv_length(rows), ==, RANKS + 2);
    for (guint rank = 0; rank < RANKS; rank++) {
        char *comma;
        g_assert_cmpuint(g_ascii_strtoull(rows[rank + 1], &comma, 10), ==, rank);
        g_assert_cmpfloat(g_ascii_strtod(comma + 1, NULL), ==, residual_of(rank));
    }
}

static void simulated_threads_that_all_differ_are_summed_up(Test *test)
{
    Debugger *debugger = simulate(test, "");
    json_t *result = debugger_ok(debugger, "compare --threads --stats --csv all.csv rank");
    assert_json(result, "groups.#", "32");
    assert_json(result, "groups.31.ranks,value", "15,15.5");
    assert_json(result, "groups.31.threads.*.rank,thread,omp", "15,2,1");
    assert_json(result, "others.ranks,count,distinct", "16-11999,23968,23968");
    assert_json(result, "stats.count,mean,max,max_ranks", "24000,5999.75,11999.5,11999");
    assert_json(result, "errors.*.ranks,count,message", "0-11999,12000,No frame.");

    g_autoptr(GString) rows = g_string_new("rank,thread,value,error\r\n");
    for (guint rank = 0; rank < RANKS; rank++)
        g_string_append_printf(rows, "%u,1,%u,\r\n%u,2,%u.5,\r\n%u,3,,No frame.\r\n", rank, rank,
                               rank, rank, rank);
    g_assert_true(g_str_equal(test_read_file(test, "all.csv"), rows->str));
}

static void very_many_simulated_threads_are_listed_by_their_numbers(Test *test)
{
    Debugger *debugger = debugger_start(test, "run", "simulated-mpiexec -n 200000");
    json_t *result = debugger_ok(debugger, "compare --threads size");
    assert_json(result, "groups.1.threads.*.ranks,thread,omp", "0-199999,2,1");
    assert_json(result, "errors.0.threads.*.ranks,thread", "0-199999,3");
}

static void outliers_finds_one_simulated_rank_among_values_that_all_differ(Test *test)
{
    json_t *result = debugger_ok(simulate(test, ""), "outliers");
    assert_json(result, "variables.*.name,kind,distinct",
                "pressure,not-finite,(none);alpha,lone,2;energy,far,(none);parity,split,2;"
                "quarter,split,4;residual,varies,(none);rank,rank-number,(none)");
    assert_json(result, "variables.0.ranks", "11996-11997");
    assert_json(result, "variables.2.ranks", "4321");
    assert_json(result, "variables.2.groups.0.ranks,value", "4321,1000");
}

static void simulated_ranks_that_wait_alike_share_a_wait(Test *test)
{
    Debugger *pair = simulate(test, "");
    debugger_ok(pair, "continue &");
    json_t *why = debugger_ok(pair, "why");
    assert_json(why, "verdict,culprits", "deadlock,11998-11999");
    assert_json(why, "waits.*.ranks,peer", "11998,11999;11999,11998;0-11997,(none)");

    Debugger *ring = simulate(test, "--ring");
    debugger_ok(ring, "continue &");
    assert_json(debugger_ok(ring, "why"), "waits.*.ranks,peer,peer_offset",
                "0,2-11999,(none),-1;1,0,(none)");
    assert_like(process_run(test, "rankdbg check simulated-mpiexec -n %d --ring", RANKS).err,
                "*[0-11999] MPI_Recv from rank-1, tag 7*");
}

static void more_agents_than_open_files_can_join(Test *test)
{
    Outcome outcome = process_run(
        test,
        "sh -c 'ulimit -Sn 64; exec rankdbg --batch --fanout 100 -ex \"print size\" -ex restart "
        "sh -c \"ulimit -Sn; exec simulated-mpiexec -n 80 --agents 80\"'");
    g_assert_cmpint(outcome.status, ==, 0);
    assert_like(outcome.out, "64\n*[0-79]  80\n*64\n*");
}

static void a_set_too_long_to_write_can_be_given(void)
{
    g_autoptr(RankSet) scattered = rank_set_new();
    for (guint32 first = 0; first < 100000; first += 3)
        rank_set_add_range(scattered, first, first + 1);
    SessionOptions options = {.input_fd = -1};
    Session *session = session_new(&options, NULL, NULL);
    json_auto_t *result = command_execute_on(session, scattered, "focus");
    assert_json(result, "ok", "true");
    g_assert_true(rank_set_equal(session_focus(session), scattered));
    session_free(session);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scale/a_set_too_long_to_write_can_be_given",
                    a_set_too_long_to_write_can_be_given);
    TEST_ADD("/scale", simulated_ranks_that_agree_are_one_group, WITHOUT_MPI);
    TEST_ADD("/scale", simulated_ranks_that_all_differ_are_summed_up, WITHOUT_MPI);
    TEST_ADD("/scale", simulated_ranks_that_all_differ_are_all_exported, WITHOUT_MPI);
    TEST_ADD("/scale", simulated_threads_that_all_differ_are_summed_up, WITHOUT_MPI);
    TEST_ADD("/scale", very_many_simulated_threads_are_listed_by_their_numbers, WITHOUT_MPI);
    TEST_ADD("/scale", outliers_finds_one_simulated_rank_among_values_that_all_differ, WITHOUT_MPI);
    TEST_ADD("/scale", simulated_ranks_that_wait_alike_share_a_wait, WITHOUT_MPI);
    TEST_ADD("/scale", more_agents_than_open_files_can_join, WITHOUT_MPI);
    return g_test_run();
}
