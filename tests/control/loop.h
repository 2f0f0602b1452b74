/* Sessions on tests/programs/loop.c. */
#pragma once

#include "tests/harness/debugger.h"

/* Stopped at READY, with no breakpoint left and no event waiting. */
Debugger *loop_start(Test *test, const char *options, guint ranks, const char *compiler_flags);
/* "loop.c:21" */
const char *loop_at(Test *test, const char *marker);
int loop_line(const char *marker);
pid_t loop_pid(Debugger *debugger, guint rank);

/* Runs a command, and returns the stops that it caused. */
json_t *stops_after(Debugger *debugger, const char *command);
/* Runs a command, and expects one stop: "RANKS,REASON,LINE". */
#define assert_stop(test, debugger, command, ranks_and_reason, line)                               \
    assert_json(stops_after(debugger, command), "*.ranks,reason,line",                             \
                test_printf(test, "%s,%d", ranks_and_reason, line))
