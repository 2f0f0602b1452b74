/* The baseline: one stock gdb for each rank, all driven at once over MI. They attach after
 * MPI_Init, which is their fastest way, and nothing is spent on merging their answers. */
#include "bench/figures.h"
#include "tests/harness/process.h"

static double ask_all_ms(const GPtrArray *gdbs, const char *command, const char *reply)
{
    gint64 start_us = g_get_monotonic_time();
    for (guint i = 0; i < gdbs->len; i++)
        process_write_line(gdbs->pdata[i], command);
    for (guint i = 0; i < gdbs->len; i++)
        process_await(gdbs->pdata[i], reply);
    return 1000 * seconds_since(start_us);
}

void measure_stock_gdbs(Test *test, guint ranks, const char *program, Figures *figures)
{
    static const char *const exchanges[ACTION_COUNT][2] = {
        {"-data-evaluate-expression scalar", "^done,value=\"" SCALAR_TEXT "\""},
        {"-stack-list-frames", "^done,stack=*main*"},
        {"-exec-next", "*stopped,reason=\"end-stepping-range\"*"},
    };
    gint64 start_us = g_get_monotonic_time();
    Process *job = process_start_job(test, ranks, test_printf(test, "%s hold", program));
    g_autoptr(GPtrArray) gdbs = g_ptr_array_new();
    while (gdbs->len < ranks) {
        g_ptr_array_add(gdbs,
                        process_start(test, "gdb -nx -q -i=mi -p %s", process_await(job, "?*")));
    }
    ask_all_ms(gdbs, "-break-insert -t subject.c:work\n-gdb-set var held = 0\n-exec-continue",
               "*stopped,reason=\"breakpoint-hit\"*");
    figures->launch_s = seconds_since(start_us);

    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (guint i = 0; i < SAMPLES; i++)
            figures->samples_ms[action][i] =
                ask_all_ms(gdbs, exchanges[action][0], exchanges[action][1]);
    }
    ask_all_ms(gdbs, "-data-evaluate-expression " STEPS_EXPRESSION, "*\"" STEPS_TEXT "\"");
    figures_measure_at_rest(figures);

    ask_all_ms(gdbs, "-gdb-exit", "^exit");
    for (guint i = 0; i < gdbs->len; i++)
        process_finish(gdbs->pdata[i]);
    g_assert_cmpint(process_finish(job), ==, 0);
}
