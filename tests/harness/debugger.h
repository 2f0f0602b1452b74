/* A `rankdbg --json` in line mode, over pipes. If the test does not end it, the test's end does,
 * and expects status 0. */
#pragma once

#include "tests/harness/expect.h"
#include "tests/harness/process.h"

typedef struct Debugger Debugger;

/* These return at once; the first command waits for the first stop. */

/* rankdbg SUBCOMMAND --json GDB-MODE ARGUMENTS */
Debugger *debugger_start(Test *test, const char *subcommand, const char *arguments);
/* rankdbg run ... OPTIONS mpiexec -n RANKS PROGRAM, where `program` may have arguments. */
Debugger *debugger_launch(Test *test, const char *options, guint ranks, const char *program);
Debugger *debugger_attach(Test *test, const char *options, pid_t pid);

/* Runs a command that must succeed, and returns its result. */
json_t *debugger_ok(Debugger *debugger, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Runs a command that must fail with an error that matches the glob `pattern`. */
json_t *debugger_fails(Debugger *debugger, const char *pattern, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* The two halves of a command, for doing something in between. */
void debugger_send(Debugger *debugger, const char *line);
json_t *debugger_result(Debugger *debugger);

/* Takes the oldest event of this kind whose compact JSON matches the glob `pattern`, and waits if
 * there is none yet. */
json_t *debugger_await(Debugger *debugger, const char *kind, const char *pattern);
/* Takes all events of this kind that were read so far, as an array. */
json_t *debugger_events(Debugger *debugger, const char *kind);

/* For process_signal and process_pid. */
Process *debugger_process(const Debugger *debugger);
/* Closes its input, reads its last events, and returns its status. */
int debugger_finish(Debugger *debugger);
