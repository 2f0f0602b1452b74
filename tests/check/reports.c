#include "tests/check/reports.h"

#include <string.h>

const char *job_line(Test *test, const char *source, const char *arguments)
{
    return test_printf(test, "%s -n 4 %s %s", test->mpiexec, test_program(test, source, "-pthread"),
                       arguments);
}

static void release_json(gpointer value)
{
    json_decref(value);
}

json_t *report_on(Test *test, const char *arguments, int status)
{
    Outcome outcome = process_run(test, "rankdbg check --json %s", arguments);
    g_assert_cmpint(outcome.status, ==, status);
    json_t *report = json_loads(g_strrstr(outcome.out, "\n{"), 0, NULL);
    assert_json(report, "command,ok", "check,true");
    return test_own(test, report, release_json);
}
