/* Running `rankdbg check` on the programs of tests/programs. */
#pragma once

#include "tests/harness/expect.h"
#include "tests/harness/process.h"

/* The launcher line for 4 ranks of `source` with these arguments. */
const char *job_line(Test *test, const char *source, const char *arguments);
/* The last line of `rankdbg check --json ARGUMENTS`, which must exit with `status`. */
json_t *report_on(Test *test, const char *arguments, int status);
