/* rankdbg --batch --json. A command's time is the "ms" of its result. */
#include "bench/figures.h"
#include "tests/harness/debugger.h"

static json_t *next_success(Debugger *debugger)
{
    json_t *result = debugger_result(debugger);
    assert_json(result, "ok", "true");
    assert_json(result, "errors.0", "(none)");
    assert_json(result, "missing", "(none)");
    return result;
}

void measure_batch(Test *test, guint ranks, const char *program, Figures *figures)
{
    g_autoptr(GString) options = g_string_new("--batch -ex 'tbreak work' -ex continue");
    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (guint i = 0; i < SAMPLES; i++)
            g_string_append_printf(options, " -ex '%s'", action_command(action));
    }
    g_string_append(options, " -ex 'print " STEPS_EXPRESSION "'");

    gint64 start_us = g_get_monotonic_time();
    Debugger *debugger = debugger_launch(test, options->str, ranks, program);
    next_success(debugger);
    next_success(debugger);
    figures->launch_s = seconds_since(start_us);

    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (guint i = 0; i < SAMPLES; i++) {
            json_t *result = next_success(debugger);
            figures->samples_ms[action][i] = json_number_value(json_object_get(result, "ms"));
            if (action == ACTION_COMPARE)
                assert_json(result, "groups.*.value", SCALAR_TEXT);
        }
    }
    assert_json(next_success(debugger), "groups.*.value", STEPS_TEXT);
    g_assert_cmpint(debugger_finish(debugger), ==, 0);
}
