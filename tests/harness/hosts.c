#include "tests/harness/hosts.h"

#include "tests/harness/family.h"

#include <glib/gstdio.h>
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
    run_ip(test, "link add eth0 up index 100 type bridge");
    run_ip(test, "address add " LOGIN_ADDRESS "/24 dev eth0");
}

static void replace_file(const char *path, const char *text)
{
    g_autofree char *name = g_path_get_basename(path);
    g_assert_true(g_file_set_contents(name, text, -1, NULL));
    g_assert_cmpint(mount(name, path, NULL, MS_BIND, NULL), ==, 0);
}

/* ssh takes the home folder from the list of users, and daemons keep their sockets in /run. */
static void hide_machine_state(Test *test)
{
    replace_file("/etc/passwd", test_printf(test, "root:x:0:0::%s:/bin/sh\n%s", test->folder,
                                            test_read_file(test, "/etc/passwd")));
    g_assert_cmpint(mount("tmpfs", "/run", "tmpfs", 0, "mode=755"), ==, 0);
}

static void name_hosts(guint count)
{
    g_autoptr(GString) table = g_string_new("127.0.0.1 localhost\n" LOGIN_ADDRESS " login\n");
    for (guint number = 1; number <= count; number++)
        g_string_append_printf(table, NETWORK "%u node%u\n", number, number);
    replace_file("/etc/hosts", table->str);
}

static void expect_empty_host(gpointer host)
{
    process_close_input(host);
    g_assert_cmpint(process_finish(host), ==, 0);
}

static Process *add_host(Test *test, guint number)
{
    const char *name = test_printf(test, "node%u", number);
    Process *host = process_start(
        test, "unshare --net --uts --ipc --pid --mount-proc --fork '%s' %s " NETWORK "%u/24",
        SCRIPTS "/host.sh", name, number);
    process_await(host, "ready");
    g_autoptr(GArray) inside = family_list(process_pid(host));
    const char *pid = test_printf(test, "%d", g_array_index(inside, pid_t, 0));
    g_assert_true(g_file_set_contents(test_printf(test, "%s.pid", name), pid, -1, NULL));

    /* If both ends had the same index, the kernel would take up to a second to see the carrier. */
    run_ip(test,
           test_printf(test,
                       "link add %s up index %u master eth0 type veth peer eth0 index 2 netns %s",
                       name, 100 + number, pid));
    process_write_line(host, "plugged in");
    process_await(host, "up");
    return test_own(test, host, expect_empty_host);
}

Hosts *hosts_create(Test *test, guint count)
{
    test_need("ip");
    test_need("nsenter");
    become_login_host(test);
    hide_machine_state(test);
    name_hosts(count);
    Hosts *hosts = test_own(test, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (guint number = 1; number <= count; number++)
        g_ptr_array_add(hosts, add_host(test, number));

    if (test->mpi == ON_MPICH)
        g_setenv("LD_PRELOAD",
                 test_printf(test, "%s:" TOP_BUILD_DIR "/tests/harness/connected.so",
                             g_getenv("LD_PRELOAD")),
                 TRUE);
    g_setenv("HYDRA_LAUNCHER", "rsh", TRUE);
    g_setenv("HYDRA_LAUNCHER_EXEC", SCRIPTS "/remote-shell.sh", TRUE);
    g_setenv("OMPI_MCA_plm_rsh_agent", SCRIPTS "/remote-shell.sh", TRUE);
    g_setenv("PRTE_MCA_plm_ssh_agent", SCRIPTS "/remote-shell.sh", TRUE);
    /* One host cannot enter another's namespaces. */
    g_setenv("OMPI_MCA_plm_rsh_no_tree_spawn", "1", TRUE);
    g_setenv("PRTE_MCA_plm_ssh_no_tree_spawn", "1", TRUE);
    return hosts;
}

void hosts_set_login_apart(Test *test)
{
    /* Its low index puts it before the cluster's network. */
    run_ip(test, "link add outside up index 50 type bridge");
    run_ip(test, "address add 198.19.0.1/24 dev outside");
    const char *folder = test_printf(test, "%s/login-tmp", test->folder);
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_assert_cmpint(mount("tmpfs", folder, "tmpfs", 0, NULL), ==, 0);
    g_setenv("TMPDIR", folder, TRUE);
}
