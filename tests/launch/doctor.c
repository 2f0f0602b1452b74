/* rankdbg doctor, on a sound machine and with each fault that it knows; and rankdbg build-probe. */
#include "tests/launch/spread.h"

#include <unistd.h>

static void assert_diagnosis(Outcome outcome, int status, const char *pattern)
{
    assert_like(outcome.out, pattern);
    g_assert_cmpint(outcome.status, ==, status);
}

static void run(Test *test, const char *script)
{
    g_assert_cmpint(process_run(test, "%s", write_script(test, "step", script)).status, ==, 0);
}

static void each_mpi_is_tried(Test *test)
{
    test_need("mpicc.mpich");
    Outcome outcome = process_run(test, "rankdbg doctor");
    assert_diagnosis(outcome, 0, "ok       gdb: GNU gdb*\nA job can be debugged.\n");
    assert_like(outcome.out, "*\nok  */mpiexec.mpich: 2 ranks were debugged*calls recorded\n*");
    assert_like(outcome.out, "*\nok  */mpiexec.openmpi: 2 ranks were debugged*calls recorded\n*");
    run(test, "test -z \"$(ls .cache/rankdbg)\"");
}

static void a_launcher_of_another_mpi_is_noticed(Test *test)
{
    test_need("mpiexec.mpich");
    run(test, "mkdir mixed");
    write_script(test, "mixed/mpiexec", "exec mpiexec.mpich \"$@\"");
    write_script(test, "mixed/mpicc", "exec mpicc.openmpi \"$@\"");
    g_setenv("PATH", test_printf(test, "%s/mixed:%s", test->folder, g_getenv("PATH")), TRUE);
    assert_diagnosis(process_run(test, "rankdbg doctor"), 0,
                     "*problem  */mixed/mpiexec: each process took itself for a job of its own*");
}

/* The program's own -n is not the launcher's. */
static void a_program_of_another_mpi_is_noticed(Test *test)
{
    test_need("mpiexec.mpich");
    const char *program = test_program(test, "ring.c", "");
    assert_diagnosis(process_run(test, "rankdbg doctor mpiexec.mpich -n 2 %s", program), 1,
                     "*problem  *: each process took itself for a job of its own*");
    assert_diagnosis(process_run(test, "rankdbg doctor %s -n 1 %s -n 2", test->mpiexec, program), 0,
                     "*ok  *: 1 rank was debugged*");
}

static void the_jobs_messages_stay_text(Test *test)
{
    const char *launcher = write_script(test, "loud", "printf '\\033[2Jboo\\n' >&2; exit 1");
    assert_diagnosis(process_run(test, "rankdbg doctor %s", launcher), 1, "*\\033[2Jboo*");
}

static void an_unfit_gdb_is_named(Test *test)
{
    const char *old = write_script(test, "old", "echo 'GNU gdb (GDB) Vendor Linux 8.2-20.el8'");
    assert_diagnosis(process_run(test, "rankdbg doctor --gdb %s", old), 1,
                     "problem  gdb: *8.2-20.el8 is too old*--gdb PATH*No job could be debugged.\n");
    assert_diagnosis(process_run(test, "rankdbg doctor --json --gdb ./absent"), 1,
                     "*\"ok\": false*\"subject\": \"gdb\", \"state\": \"problem\"*Install gdb*");
}

static void a_container_without_ptrace_is_explained(Test *test)
{
    const char *filter = test_program(test, "no_ptrace.c", "");
    /* For scripts/sanitize, whose search for leaks needs ptrace. */
    g_setenv("ASAN_OPTIONS", "detect_leaks=0", TRUE);
    assert_diagnosis(process_run(test, "%s rankdbg doctor", filter), 1,
                     "*problem  ptrace: *--cap-add SYS_PTRACE*");
}

static void missing_debug_information_is_named(Test *test)
{
    const char *program = test_program(test, "ring.c", "-g0");
    assert_diagnosis(process_run(test, "rankdbg doctor %s -n 2 %s", test->mpiexec, program), 0,
                     "*warning  *: */ring has no debug information*with -g*");
}

/* The launcher's own port stays open. */
static void an_unreachable_front_end_is_named(Test *test)
{
    hosts_create(test, 1);
    g_setenv("MPIEXEC_PORT_RANGE", "2000:2000", TRUE);
    run(test, "ip rule add ipproto tcp sport 32768-65534 prohibit");
    assert_diagnosis(process_run(test, "rankdbg doctor %s -host node1 -n 1 %s", test->mpiexec,
                                 test_program(test, "ring.c", "")),
                     1, "*problem  *no agent for rank 0*on node1*TCP*(198.18.0.254)*");
}

/* As a user who may write only to the test's folder, with a copy that lacks this MPI's probe. */
static void a_missing_probe_is_built_without_root(Test *test)
{
    const char *program = test_program(test, "examples/deadlock.c", "");
    run(test, "built=$(dirname \"$(command -v rankdbg)\")/..; mkdir copy\n"
              "cp -r \"$built/bin\" \"$built/lib\" copy; rm copy/lib/rankdbg/librankdbg-openmpi*");
    const char *rankdbg = "copy/bin/rankdbg";
    if (getuid() == 0) {
        run(test, "chown nobody .");
        rankdbg = "setpriv --reuid nobody --regid 65534 --clear-groups copy/bin/rankdbg";
    }
    assert_diagnosis(process_run(test, "%s doctor %s -n 2 %s", rankdbg, test->mpiexec, program), 0,
                     "*warning  *no probe for this MPI*rankdbg build-probe*");

    Outcome refused = process_run(test, "%s build-probe true", rankdbg);
    assert_like(refused.err, "*is not the compiler wrapper of an MPI*");
    g_assert_cmpint(refused.status, ==, 125);

    assert_diagnosis(process_run(test, "env CFLAGS=-O0 %s build-probe mpicc.openmpi", rankdbg), 0,
                     test_printf(test, "Built %s/.local/*/librankdbg-openmpi.so\n*", test->folder));
    Outcome check = process_run(test, "%s check %s -n 2 %s", rankdbg, test->mpiexec, program);
    g_assert_cmpint(check.status, ==, 121);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_unsetenv("XDG_CACHE_HOME");
    g_unsetenv("XDG_DATA_HOME");
    TEST_ADD("/doctor", each_mpi_is_tried, ON_OPENMPI);
    TEST_ADD("/doctor", a_launcher_of_another_mpi_is_noticed, ON_OPENMPI);
    TEST_ADD("/doctor", a_program_of_another_mpi_is_noticed, ON_OPENMPI);
    TEST_ADD("/doctor", the_jobs_messages_stay_text, WITHOUT_MPI);
    TEST_ADD("/doctor", an_unfit_gdb_is_named, WITHOUT_MPI);
    TEST_ADD("/doctor", a_container_without_ptrace_is_explained, WITHOUT_MPI);
    TEST_ADD("/doctor", missing_debug_information_is_named, ON_OPENMPI);
    TEST_ADD_SPREAD("/doctor", an_unreachable_front_end_is_named, ON_MPICH, WITHOUT_MPI);
    TEST_ADD("/doctor", a_missing_probe_is_built_without_root, ON_OPENMPI);
    return g_test_run();
}
