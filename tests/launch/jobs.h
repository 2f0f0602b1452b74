/* What the tests of launching and attaching share. */
#pragma once

#include "tests/harness/debugger.h"

#define ON_ALL (ON_BOTH | ON_MPICH5)

/* Writes an executable shell script, and returns "./NAME". */
const char *write_script(Test *test, const char *name, const char *body);
/* A wrapper that stays as the parent of the program that it is given. */
const char *write_wrapper(Test *test);

/* How ranks are found without the probe: Debian's MPICH has no MPIR. */
const char *found_without_probe(const Test *test);

/* `ranks` are all stopped, and some stack passes through the marked line. */
void assert_stopped_at(Debugger *debugger, const char *ranks, const char *source,
                       const char *marker);

/* Reads the first lines of a job of waiting.c, and returns the pid of one of its ranks. */
pid_t await_waiting_ranks(Process *job, guint ranks);
/* Makes such a job compute its sum, which must be right, and end well. */
void finish_waiting_job(Test *test, Process *job, guint ranks);
