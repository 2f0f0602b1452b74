#include "tests/control/loop.h"

int loop_line(const char *marker)
{
    return test_line("loop.c", marker);
}

const char *loop_at(Test *test, const char *marker)
{
    return test_printf(test, "loop.c:%d", loop_line(marker));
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
