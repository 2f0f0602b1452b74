/* The syntax of trace. No MPI. */
#include "frontend/trace/definition.h"
#include "tests/harness/expect.h"
#include "tests/harness/process.h"

static void clauses_are_told_from_variables(Test *test)
{
    static const char *const cases[][2] = {
        {"f(int, int),a[i, j] ,b", "f(int, int)||1 1 0|[('a[i, j]', *), ('b', *)]"},
        {"'a b.c':3 x if i > 2 every 5 AT  MOST 2", "'a b.c':3|i > 2|1 5 2|[('x', *)]"},
        {"f x from 3 if from", "f|from|3 1 0|[('x', *)]"},
        {"f p[0]@count offset offset", "*[('p[0]@count', [@as [], [], [], ['offset']])]"},
        {"f (int) count - 1 + halo", "*[('(int) count - 1 + halo', [@as [], [], [], []])]"},
        {"f u halo 1 offset(i, (j + 1) * 2)",
         "*[('u', [@as [], ['1'], [], ['i', '(j + 1) * 2']])]"},
        {"f u offset (a + b) * n, v", "*['(a + b) * n']]), ('v', *)]"},
        {"f a, ,b", "An expression is missing*"},
        {"f u offset (1,)", "offset needs an expression*"},
        {"f a from 1e3", "'from' takes a whole number*"},
        {"f a if", "'if' needs a condition*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TraceDefinition) parsed = {0};
        g_autoptr(GError) error = NULL;
        g_autofree char *columns = trace_definition_parse(&parsed, cases[i][0], &error)
                                       ? g_variant_print(parsed.columns, TRUE)
                                       : NULL;
        assert_like(error
                        ? error->message
                        : test_printf(test, "%s|%s|%d %d %d|%s", parsed.location, parsed.condition,
                                      (int)parsed.schedule.from, (int)parsed.schedule.every,
                                      (int)parsed.schedule.at_most, columns),
                    cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/trace", clauses_are_told_from_variables, WITHOUT_MPI);
    return g_test_run();
}
