#include "tests/control/loop.h"

int loop_line(const char *marker)
{
    return test_line("loop.c", marker);
}

const char *loop_at(Test *test, const char *marker)
{
    return test_printf(test, "loop.c:%d", loop_line(marker));
}

pid_t loop_pid(Debugger *debugger, guint rank)
{
    g_autofree char *text =
        json_text_at(debugger_ok(debugger, "[%u] gdb info proc", rank), "groups.0.value");
    g_assert_true(g_str_has_prefix(text, "process "));
    return (pid_t)g_ascii_strtoll(text + strlen("process "), NULL, 10);
}

json_t *stops_after(Debugger *debugger, const char *command)
{
    debugger_events(debugger, "stopped");
    debugger_ok(debugger, "%s", command);
    return debugger_events(debugger, "stopped");
}

Debugger *loop_start(Test *test, const char *options, guint ranks, const char *compiler_flags)
{
    Debugger *debugger =
        debugger_launch(test, options, ranks, test_program(test, "loop.c", compiler_flags));
    debugger_ok(debugger, "until %s", loop_at(test, "READY"));
    debugger_events(debugger, "stopped");
    return debugger;
}
