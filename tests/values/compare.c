/* compare, on C programs. */
#include "tests/harness/debugger.h"

#include <glib/gstdio.h>

static Debugger *stop_when_ready(Test *test)
{
    Debugger *debugger = debugger_launch(test, "", 4, test_program(test, "values.c", ""));
    debugger_ok(debugger, "break values.c:%d", test_line("values.c", "READY"));
    debugger_ok(debugger, "continue");
    return debugger;
}

static void check_scalars(Debugger *debugger)
{
    assert_groups(debugger_ok(debugger, "print tenth"), "0-3=0.1");
    assert_groups(debugger_ok(debugger, "print third"), "0-3=0.33333334");
    assert_groups(debugger_ok(debugger, "print tenth + 0.2"), "0-3=0.30000000000000004");
    assert_groups(debugger_ok(debugger, "set var third = 0.1"), "0-3=0.1");
    assert_groups(debugger_ok(debugger, "print level += 1"), "0-3=2");
    assert_groups(debugger_ok(debugger, "print --level"), "0-3=1");
    assert_groups(debugger_ok(debugger, "print (unsigned char)44"), "0-3=44");
    assert_groups(debugger_ok(debugger, "print/x 255"), "0-3=0xff");
    assert_groups(debugger_ok(debugger, "compare not_a_number"), "0-3=nan");
    assert_groups(debugger_ok(debugger, "compare zero"), "0-1,3=0;2=-0");
    assert_groups(debugger_ok(debugger, "compare name"), "0-3=\"same\"");
    assert_groups(debugger_ok(debugger, "compare field[$rank]"), "0=0;1=1;2=2;3=3");
}

static void check_precision(Debugger *debugger)
{
    assert_json(debugger_ok(debugger, "compare noisy"), "groups.#", "4");
    assert_groups(debugger_ok(debugger, "compare --digits 3 noisy"), "0-1,3=1;2=50");
    assert_groups(debugger_ok(debugger, "compare noisy --rtol=1e-6"), "0-1,3=1;2=50");
    assert_json(debugger_ok(debugger, "compare --tol 1e-12 zero"), "groups.*.ranks", "0-3");
    assert_json(debugger_ok(debugger, "compare --tol 0.5 (1L << 62) + rank"), "groups.#", "4");
    assert_groups(debugger_ok(debugger, "compare --digits 17 (1L << 53) + rank / 2"),
                  "0-1=9007199254740992;2-3=9007199254740993");
    assert_json(debugger_ok(debugger, "compare --tol 1e-6 wave[0] + noisy"), "groups.*.ranks",
                "0-1,3;2");
    assert_json(debugger_ok(debugger, "compare --tol 3.5 wave[1]"), "groups.*.ranks", "0-1,3;2");
    assert_json(debugger_ok(debugger, "compare --tol 1e-9 1 + rank * 1e-18L"), "groups.#", "1");
    assert_json(debugger_ok(debugger, "compare --tol 1e-30 0.1 * rank"), "groups.#", "4");
    assert_json(debugger_ok(debugger, "compare --tol 1e-30 0.1F * rank"), "groups.#", "4");
    debugger_fails(debugger, "*Compare exactly*", "compare --tol 1e-19 1 + rank * 1e-18L");
    debugger_fails(debugger, "*Compare exactly*", "compare --digits 3 (1 + rank) * 1e400L");
    debugger_fails(debugger, "*Compare exactly*", "compare --rtol 1e-3 (1 + rank) * 1e-400L");
    /* Neighbours agree, but a group does not grow by a chain of them. */
    assert_json(debugger_ok(debugger, "compare --tol 1 rank"), "groups.*.ranks,low,high",
                "0-1,0,1;2-3,2,3");
    debugger_ok(debugger, "compare --digits 3 --group near noisy");
    assert_json(debugger_ok(debugger, "groups"), "groups.*.name,ranks", "near.1,0-1,3;near.2,2");
}

static void check_statistics(Debugger *debugger)
{
    json_t *result = debugger_ok(debugger, "compare --stats --plot rank * 2");
    assert_json(result, "stats.min,max,mean,variance,distinct,nan,min_ranks,max_ranks",
                "0.0,6.0,3.0,5.0,4,0,0,3");
    assert_json(result, "stats.histogram.*.count", "1;1;1;1");
    assert_json(result, "plot.*.ranks,value", "0,0.0;1,2.0;2,4.0;3,6.0");
    assert_json(debugger_ok(debugger, "compare --stats not_a_number"), "stats.nan,mean", "4,nan");
    assert_groups(debugger_ok(debugger, "compare --if 'abs($value - $mean) > 1.5*$stddev' noisy"),
                  "2=50");
    assert_groups(debugger_ok(debugger, "compare --if 'fabs($value) > 0.05 && $rank < 2' tenth"),
                  "0-1=0.1");
    assert_json(debugger_ok(debugger, "compare --if '$value != $mean' third"), "groups.#", "0");
    /* The variance of these is beyond a double. */
    static const char *const scales[] = {"1e200", "1e-200"};
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++)
        assert_json(debugger_ok(debugger, "compare --if 'abs($value - $mean) > $stddev' noisy * %s",
                                scales[i]),
                    "groups.*.ranks", "2");
    result = debugger_ok(debugger, "compare --stats 9223372036854775807 - rank");
    assert_json(result, "stats.max", "9223372036854775807");
    assert_json(result, "stats.histogram.#", "0");
    assert_json(debugger_ok(debugger, "compare --stats rank - 1UL"), "stats.max_text",
                "18446744073709551615");
}

static void scalars_are_binned_filtered_and_summed_up(Test *test)
{
    Debugger *debugger = stop_when_ready(test);
    check_scalars(debugger);
    check_precision(debugger);
    check_statistics(debugger);

    debugger_ok(debugger, "break values.c:%d", test_line("values.c", "INNER"));
    debugger_ok(debugger, "break values.c:%d", test_line("values.c", "OUTER"));
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "compare level"), "0-3=1");
    assert_groups(debugger_ok(debugger, "compare count"), "0-1,3=3;2=4");
    assert_groups(debugger_ok(debugger, "compare --no-align level"), "0-1,3=1;2=99");
    assert_json_like(debugger_ok(debugger, "compare --no-align count"), "errors.*.ranks,message",
                     "2,No symbol*");
}

#define DIFFERENCES "groups.*.ranks,differing,first_diff"

static void check_arrays(Debugger *debugger)
{
    json_t *result = debugger_ok(debugger, "compare field[0]@200000");
    assert_json(result, DIFFERENCES, "0-1,(none),(none);2,2,[70000];3,1,[199999]");
    assert_json(result, "groups.1.max_error,first_value,first_reference", "2.0,70000.25,70000");
    assert_json(debugger_ok(debugger, "compare --tol 0.5 *field@200000"), DIFFERENCES,
                "0-1,3,(none),(none);2,1,[199999]");
    assert_json(debugger_ok(debugger, "compare grid"), "groups.1.ranks,first_diff", "2,[3][1]");
    assert_json(debugger_ok(debugger, "compare wave"), "groups.1.max_error", "5.0");
    assert_json(debugger_ok(debugger, "compare singles"), "groups.*.value,nan", "{0, nan, 0},1");
    assert_json(debugger_ok(debugger, "compare varying"), "groups.*.bounds,value",
                "[3],{0, -1, -2};[4],{0, -1, -2, -3}");
    assert_groups(debugger_ok(debugger, "compare sum(varying)"), "0-1,3=-3;2=-6");
    assert_groups(debugger_ok(debugger, "compare norm(wave) + max(grid)"), "0-1,3=0;2=5.5");
    assert_groups(debugger_ok(debugger, "compare min(singles)"), "0-3=nan");
}

static void check_structures(Debugger *debugger)
{
    assert_json(debugger_ok(debugger, "compare nodes"), DIFFERENCES,
                "0-1,3,(none),(none);2,1,[40].cell[2]");
    json_t *result = debugger_ok(debugger, "compare settings");
    assert_json(result, "groups.*.ranks", "0-1,3;2");
    assert_json(result, "groups.1.fields.*.name,value,reference", "steps,11,10");
    assert_groups(debugger_ok(debugger, "compare flags"), "0-3={{bit = 0}, {bit = 0}}");
    assert_groups(debugger_ok(debugger, "compare actions"), "0-3={<address>}");
    assert_json(debugger_ok(debugger, "compare *nodes[0].next"), "groups.*.ranks", "0-3");
    assert_json_like(debugger_ok(debugger, "[0] print nodes[0]"), "groups.0.value", "*next = 0x*");
}

static void check_tables(Test *test, Debugger *debugger)
{
    debugger_ok(debugger, "[1-2] compare --csv '~/a b.csv' varying");
    const char *table = "rank,index,value\r\n1,[0],0\r\n1,[1],-1\r\n1,[2],-2\r\n"
                        "2,[0],0\r\n2,[1],-1\r\n2,[2],-2\r\n2,[3],-3\r\n";
    g_assert_cmpstr(test_read_file(test, "a b.csv"), ==, table);
    debugger_fails(debugger, "No symbol*", "compare --csv 'a b.csv' nonsense");
    g_assert_cmpstr(test_read_file(test, "a b.csv"), ==, table);
    debugger_fails(debugger, "cannot write*", "compare --csv missing/a.csv rank");
    g_assert_cmpint(g_mkdir("folder", 0700), ==, 0);
    debugger_fails(debugger, "*it is a folder*", "compare --csv folder rank");

    debugger_ok(debugger, "[0-2] compare --csv a.csv --digits 1 -0.25 + 1 / ($rank - 1)");
    g_assert_cmpstr(test_read_file(test, "a.csv"), ==,
                    "rank,value,error\r\n0,-1.25,\r\n1,,Division by zero\r\n2,0.75,\r\n");
    debugger_ok(debugger, "[0] compare --csv a.csv formula");
    g_assert_cmpstr(test_read_file(test, "a.csv"), ==, "rank,value\r\n0,\"'=1+1,\"\"x\"\"\"\r\n");
    debugger_ok(debugger, "[0] compare --csv a.csv \"C:\\\\area\"");
    g_assert_cmpstr(test_read_file(test, "a.csv"), ==, "rank,value\r\n0,C:\\area\r\n");
    assert_json(debugger_ok(debugger, "compare --stats 9007199254740993 + $rank"),
                "stats.min,max_ranks,variance", "9007199254740993,3,1.25");
    debugger_ok(debugger, "[3] compare --csv a.csv field[0]@200000");
    g_assert_true(g_str_has_suffix(test_read_file(test, "a.csv"), "3,[199999],199998.999999\r\n"));
}

static void check_bad_input(Debugger *debugger)
{
    static const char *const cases[][2] = {
        {"wild[0]@10", "Cannot access*"},
        {"*(Node *)wild", "Cannot access*"},
        {"field[0]@-1", "*cannot have -1 elements*"},
        {"field[0]@1000000000000", "Cannot access*"},
        {"field[0]@1000000000000000000", "*larger than any memory*"},
        {"--if noisy rank", "*not boolean*"},
        {"--if grid rank", "*not boolean*"},
        {"--if '$VALUE > $Mean' 1.0 / rank", "*not finite*inf on [0]*"},
        {"--stats grid", "*need one number*"},
        {"sum(rank)", "*one array of numbers*"},
        {"level = 5", "compare changes nothing*"},
        {"grid[1", "*']' is missing*"},
        {"--digits 0 rank", "--digits takes*"},
        {"--tol nan rank", "--tol takes*"},
        {"--digits 2 --tol 1 rank", "*not both*"},
        {"--group all rank", "*all*"},
        {"--nonsense rank", "Unknown option*"},
        {"rank --stat", "Unknown option --stat*"},
        {"--stats", "Usage:*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        debugger_fails(debugger, cases[i][1], "compare %s", cases[i][0]);
    json_t *result = debugger_ok(debugger, "compare (rank == 1 ? wild : field)[0]@2");
    assert_groups(result, "0,2-3={0, 1}");
    assert_json(result, "errors.*.ranks", "1");
}

static void arrays_and_structures_are_compared_and_exported(Test *test)
{
    Debugger *debugger = stop_when_ready(test);
    check_arrays(debugger);
    check_structures(debugger);
    check_tables(test, debugger);
    check_bad_input(debugger);
}

static void check_threads(Test *test, const char *flags)
{
    Debugger *debugger = debugger_launch(test, "", 2, test_program(test, "teams.c", flags));
    debugger_ok(debugger, "break meet");
    debugger_ok(debugger, "continue");
    /* Each thread has asked the runtime for its number. */
    assert_json(debugger_ok(debugger, "compare --threads mine"), "groups.*.value", "0;1;2");
    for (int number = 0; number < 3; number++) {
        json_t *result =
            debugger_ok(debugger, "compare --threads --if '$value == %d' mine", number);
        assert_json(result, "groups.0.threads.*.rank,omp",
                    test_printf(test, "0,%d;1,%d", number, number));
    }
    assert_json(debugger_ok(debugger, "compare --threads --csv a.csv row"),
                "groups.*.count,first_diff", "4,(none);2,[1]");
    assert_like(test_read_file(test, "a.csv"), "rank,thread,index,value\r\n0,1,[0],1\r\n*");
    assert_json(debugger_ok(debugger, "compare --threads --no-align mine"),
                "errors.0.threads.*.rank,thread", "0,1;1,1");
}

static void threads_have_gnu_openmp_numbers(Test *test)
{
    check_threads(test, "-fopenmp");
}

static void threads_have_llvm_openmp_numbers(Test *test)
{
    /* libomp has libgomp's entry points too, and is found first. */
    check_threads(test, "-fopenmp -Wl,--no-as-needed -l:libomp.so.5");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/compare", scalars_are_binned_filtered_and_summed_up, ON_OPENMPI | IN_EACH_GDB_MODE);
    TEST_ADD("/compare", arrays_and_structures_are_compared_and_exported,
             ON_OPENMPI | IN_EACH_GDB_MODE);
    TEST_ADD("/compare", threads_have_gnu_openmp_numbers, ON_OPENMPI | IN_EACH_GDB_MODE);
    TEST_ADD("/compare", threads_have_llvm_openmp_numbers, ON_MPICH);
    return g_test_run();
}
