/* Real ranks and real agents on several hosts. */
#include "tests/harness/debugger.h"
#include "tests/harness/hosts.h"

#include <signal.h>

static Debugger *stop_on_hosts(Test *test, guint hosts, const char *options, const char *placement)
{
    hosts_create(test, hosts);
    const char *program = test_program(test, "whereabouts.c", "");
    Debugger *debugger =
        debugger_launch(test, options, 4, test_printf(test, "-host %s %s", placement, program));
    debugger_ok(debugger, "break whereabouts.c:%d", test_line("whereabouts.c", "KNOWN"));
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "ranks"), "0-3=stopped");
    return debugger;
}

static void the_hosts_run_a_bare_job(Test *test)
{
    hosts_create(test, 2);
    const char *program = test_program(test, "whereabouts.c", "");
    Process *job =
        process_start_job(test, 4, test_printf(test, "-host node1:2,node2:2 %s", program));
    process_await(job, "the nodes add up to 6");
}

static void a_job_on_two_hosts_is_debugged_from_a_third(Test *test)
{
    Debugger *debugger = stop_on_hosts(test, 2, "", "node1:2,node2:2");
    assert_groups(debugger_ok(debugger, "compare node"), "0-1=1;2-3=2");
    assert_json(debugger_ok(debugger, "compare node@1"), "groups.1.first_value,first_reference",
                "2,1");
    debugger_ok(debugger, "[3] set var node = 10");
    debugger_ok(debugger, "next");
    assert_groups(debugger_ok(debugger, "compare sum"), "0-3=14");
    assert_json(debugger_ok(debugger, "backtrace"), "tree.*.ranks,function", "0-3,main");
    debugger_ok(debugger, "next 2");
    assert_json(debugger_await(debugger, "output", "*add up to 14*"), "ranks", "0");
}

static void answers_merge_through_four_levels_of_agents(Test *test)
{
    Debugger *debugger = stop_on_hosts(test, 3, "--fanout 1", "login:1,node1:1,node2:1,node3:1");
    assert_groups(debugger_ok(debugger, "compare node"), "0=0;1=1;2=2;3=3");
    assert_groups(debugger_ok(debugger, "[1-3] compare node > 1"), "2-3=1;1=0");
    debugger_ok(debugger, "next");
    assert_groups(debugger_ok(debugger, "compare sum"), "0-3=6");
}

/* The harness checks that every host is empty afterwards. */
static void killing_the_front_end_clears_every_host(Test *test)
{
    Debugger *debugger = stop_on_hosts(test, 2, "--fanout 1", "node1:2,node2:2");
    process_signal(debugger_process(debugger), SIGKILL);
    g_assert_cmpint(debugger_finish(debugger), ==, 128 + SIGKILL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/cluster", the_hosts_run_a_bare_job, ON_BOTH);
    TEST_ADD("/cluster", a_job_on_two_hosts_is_debugged_from_a_third, ON_BOTH);
    TEST_ADD("/cluster", answers_merge_through_four_levels_of_agents, ON_BOTH);
    TEST_ADD("/cluster", killing_the_front_end_clears_every_host, ON_BOTH);
    return g_test_run();
}
