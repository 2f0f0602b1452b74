/* Misuses of MPI in real jobs, and correct jobs that come close to them. */
#include "tests/check/reports.h"
#include "tests/harness/debugger.h"
#include "tests/harness/hosts.h"

#define SURVIVABLE                                                                                 \
    "small_sends hasty_broadcast other_type other_struct other_operator other_gathered_type "      \
    "unreceived leak overlap errors_return long_message long_message_in_waitall no_such_rank"

static const char *at(Test *test, const char *before, const char *marker)
{
    return test_printf(test, "%s at misuse.c:%d.", before, test_line("misuse.c", marker));
}

static void assert_survivable_findings(Test *test, json_t *report)
{
    static const struct {
        const char *kind_and_ranks, *marker, *message, *other_marker;
    } expected[] = {
        {"truncation,2", "SHORT_RECEIVE", "*room for 16 bytes*rank 0 sent it 40 bytes",
         "LONG_SEND"},
        {"truncation,3", "SHORT_IRECV", "*room for 8 bytes*rank 1 sent it 32 bytes*", NULL},
        {"invalid-argument,1", "NO_SUCH_RANK", "*MPI_Send returns MPI_ERR_RANK*", NULL},
        {"collective-mismatch,0", "OTHER_OPERATOR", "*MPI_MAX where*MPI_SUM*", NULL},
        {"collective-mismatch,2", "OTHER_GATHERED_TYPE", "*MPI_FLOAT where*MPI_INT*", NULL},
        {"type-mismatch,2", "OTHER_STRUCT", "*element 3 as MPI_LONG*MPI_DOUBLE*", NULL},
        {"type-mismatch,3", "OTHER_TYPE", "*MPI_FLOAT*MPI_INT in rank 0's MPI_Send", "SENT_AS_INT"},
        {"buffer-in-use,1", "OVERLAP", "*uses 4 bytes*MPI_Irecv", "FIRST_OWNER"},
        {"potential-deadlock,0-3", "SMALL_SENDS", "*for rank 1*MPI_Send", "SMALL_SENDS"},
        {"potential-deadlock,0", "HASTY_BROADCAST", "*MPI_Bcast*for rank 1*MPI_Recv*", NULL},
        {"unreceived-message,2", "UNRECEIVED", "*12 bytes with tag 77*rank 1 never*", NULL},
        {"request-leak,0", "LEAK", "*MPI_Isend*", NULL},
        {"request-leak,2", "NEVER_FREED", "*MPI_Send_init*", NULL},
    };
    json_t *findings = json_object_get(report, "findings");
    assert_json(report, "verdict,job_status", "finished,0");
    g_assert_cmpuint(json_array_size(findings), ==, G_N_ELEMENTS(expected));
    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
        json_t *finding = json_array_get(findings, i);
        assert_json(finding, "kind,ranks,file,line",
                    test_printf(test, "%s,misuse.c,%d", expected[i].kind_and_ranks,
                                test_line("misuse.c", expected[i].marker)));
        assert_json_like(finding, "message",
                         expected[i].other_marker
                             ? at(test, expected[i].message, expected[i].other_marker)
                             : expected[i].message);
    }
}

static void each_misuse_is_found_at_its_line(Test *test)
{
    assert_survivable_findings(test, report_on(test, job_line(test, "misuse.c", SURVIVABLE), 120));
}

static void misuses_are_found_between_hosts(Test *test)
{
    hosts_create(test, 2);
    const char *line = test_printf(test, "%s -n 4 -host node1:2,node2:2 %s " SURVIVABLE,
                                   test->mpiexec, test_program(test, "misuse.c", "-pthread"));
    assert_survivable_findings(test, report_on(test, line, 120));
}

static void a_leak_alone_leaves_the_status(Test *test)
{
    Outcome outcome = process_run(test, "rankdbg check %s", job_line(test, "misuse.c", "leak"));
    g_assert_cmpint(outcome.status, ==, 0);
    assert_like(outcome.err, "*Finished*[0] request-leak at misuse.c:*");
}

static void a_correct_job_has_no_findings_even_if_strict(Test *test)
{
    const char *line = job_line(test, "correct.c", "quick");
    assert_json(report_on(test, line, 0), "findings,partial", "[],false");
    assert_json(report_on(test, test_printf(test, "--strict %s", line), 0), "findings", "[]");
}

static void threads_make_the_findings_partial(Test *test)
{
    json_t *report = report_on(test, job_line(test, "correct.c", "threads"), 0);
    assert_json(report, "findings,partial", "[],true");
    assert_json_like(report, "notes.0", "[0-3] *several threads*");
}

static void an_overrun_is_admitted_and_hides_only_pairs(Test *test)
{
    json_t *report =
        report_on(test, job_line(test, "misuse.c", "flood other_operator unreceived"), 120);
    assert_json(report, "findings.*.kind", "collective-mismatch;unreceived-message");
    assert_json(report, "partial", "true");
    assert_json_like(report, "notes.0", "[0-3] The findings are partial*");
}

static void strict_brings_out_what_buffering_hides(Test *test)
{
    const char *line = test_printf(test, "--strict %s", job_line(test, "misuse.c", ""));
    assert_json(report_on(test, test_printf(test, "%s small_sends", line), 121), "culprits", "0-3");
    assert_json(report_on(test, test_printf(test, "%s hasty_broadcast", line), 121), "culprits",
                "0-1");
}

static void a_fatal_error_stops_at_the_line_with_both_sizes(Test *test)
{
    const char *program = test_program(test, "misuse.c", "-pthread");
    Debugger *debugger =
        debugger_launch(test, "", 4, test_printf(test, "%s long_message barrier", program));
    assert_json_like(debugger_ok(debugger, "continue"), "findings.*.message",
                     at(test, "*room for 16 bytes*40 bytes", "LONG_SEND"));
    assert_json(debugger_await(debugger, "stopped", "*MPI_ERR_TRUNCATE*"), "ranks,reason,call,line",
                test_printf(test, "2,abort,MPI_Recv,%d", test_line("misuse.c", "SHORT_RECEIVE")));
    assert_groups(debugger_ok(debugger, "[2] print rank"), "2=2");
}

static void a_fatal_error_is_a_crash_with_a_finding(Test *test)
{
    json_t *report = report_on(test, job_line(test, "misuse.c", "no_such_rank barrier"), 122);
    assert_json(report, "verdict,culprits", "crashed,1");
    assert_json(report, "findings.*.kind,ranks,line",
                test_printf(test, "invalid-argument,1,%d", test_line("misuse.c", "NO_SUCH_RANK")));
    report = report_on(test, job_line(test, "misuse.c", "long_message_in_waitall barrier"), 122);
    assert_json_like(report, "findings.*.kind,message", "truncation,*room for 8 bytes*32 bytes*");
}

static void an_error_that_the_program_handles_is_not_fatal(Test *test)
{
    const char *line = test_printf(test, "%s -n 4 %s own_handler", test->mpiexec,
                                   test_program(test, "correct.c", "-O2 -pthread"));
    assert_json(report_on(test, line, 0), "verdict", "finished");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/findings", each_misuse_is_found_at_its_line, ON_BOTH);
    TEST_ADD("/findings", misuses_are_found_between_hosts, ON_OPENMPI);
    TEST_ADD("/findings", a_leak_alone_leaves_the_status, ON_MPICH);
    TEST_ADD("/findings", a_correct_job_has_no_findings_even_if_strict, ON_BOTH);
    TEST_ADD("/findings", threads_make_the_findings_partial, ON_BOTH);
    TEST_ADD("/findings", an_overrun_is_admitted_and_hides_only_pairs, ON_OPENMPI);
    TEST_ADD("/findings", strict_brings_out_what_buffering_hides, ON_BOTH);
    TEST_ADD("/findings", a_fatal_error_stops_at_the_line_with_both_sizes, ON_BOTH | ON_MPICH5);
    TEST_ADD("/findings", a_fatal_error_is_a_crash_with_a_finding, ON_BOTH);
    TEST_ADD("/findings", an_error_that_the_program_handles_is_not_fatal, ON_MPICH);
    return g_test_run();
}
