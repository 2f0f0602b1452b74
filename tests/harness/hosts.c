#include "tests/harness/hosts.h"

#include "tests/harness/family.h"
#include "tests/harness/process.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#define SCRIPTS TOP_SOURCE_DIR "/tests/harness"
/* A block that is set aside for network tests (RFC 2544). */
#define NETWORK "198.18.0."
#define LOGIN_ADDRESS NETWORK "254"

static void run_ip(Test *test, const char *arguments)
{
    g_assert_cmpint(process_run(test, "ip %s", arguments).status, ==, 0);
}

static void become_login_host(Test *test)
{
    if (unshare(CLONE_NEWNET | CLONE_NEWUTS | CLONE_NEWNS) != 0)
        test_skip("only root can make hosts from namespaces");
    g_assert_cmpint(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), ==, 0);
    g_assert_cmpint(sethostname("login", strlen("login")), ==, 0);
    run_ip(test, "link set lo up");
    run_ip(test, "link add eth0 up type bridge");
    run_ip(test, "address add " LOGIN_ADDRESS "/24 dev eth0");
}

static void name_hosts(guint count)
{
    g_autoptr(GString) table = g_string_new("127.0.0.1 localhost\n" LOGIN_ADDRESS " login\n");
    for (guint number = 1; number <= count; number++)
        g_string_append_printf(table, NETWORK "%u node%u\n", number, number);
    g_assert_true(g_file_set_contents("hosts", table->str, -1, NULL));
    g_assert_cmpint(mount("hosts", "/etc/hosts", NULL, MS_BIND, NULL), ==, 0);
}

static void expect_empty_host(gpointer host)
{
    process_close_input(host);
    g_assert_cmpint(process_finish(host), ==, 0);
}

static void add_host(Test *test, guint number)
{
    const char *name = test_printf(test, "node%u", number);
    Process *host = process_start(
        test, "unshare --net --uts --ipc --pid --mount-proc --fork '%s' %s " NETWORK "%u/24",
        SCRIPTS "/host.sh", name, number);
    process_await(host, "ready");
    g_autoptr(GArray) inside = family_list(process_pid(host));
    const char *pid = test_printf(test, "%d", g_array_index(inside, pid_t, 0));
    g_assert_true(g_file_set_contents(test_printf(test, "%s.pid", name), pid, -1, NULL));

    run_ip(test,
           test_printf(test, "link add %s up master eth0 type veth peer eth0 netns %s", name, pid));
    process_write_line(host, "plugged in");
    process_await(host, "up");
    test_own(test, host, expect_empty_host);
}

void hosts_create(Test *test, guint count)
{
    test_need("ip");
    test_need("nsenter");
    become_login_host(test);
    name_hosts(count);
    for (guint number = 1; number <= count; number++)
        add_host(test, number);

    g_setenv("HYDRA_LAUNCHER", "rsh", TRUE);
    g_setenv("HYDRA_LAUNCHER_EXEC", SCRIPTS "/remote-shell.sh", TRUE);
    g_setenv("OMPI_MCA_plm_rsh_agent", SCRIPTS "/remote-shell.sh", TRUE);
    /* One host cannot enter another's namespaces. */
    g_setenv("OMPI_MCA_plm_rsh_no_tree_spawn", "1", TRUE);
}
