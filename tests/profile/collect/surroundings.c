/* A profiled or checked job has its descriptors, its terminal and its signals as it would without
 * rankdbg. */
#include "tests/harness/family.h"
#include "tests/harness/tmux.h"
#include "tests/profile/collect/runs.h"

#include <signal.h>

static void the_shells_descriptors_reach_the_launcher(Test *test)
{
    test_need("bash");
    Outcome outcome = process_run(
        test, "bash -c 'rankdbg profile sh -c \"cat \\$0 - /dev/fd/4 <&3\" <(echo a) 3< <(echo b) "
              "4< <(echo c)'");
    g_assert_cmpstr(outcome.out, ==, "a\nb\nc\n");
}

static void typed_input_is_the_jobs_only_in_the_foreground(Test *test)
{
    Tmux *tmux = tmux_start(test);
    tmux_enter(tmux, "rankdbg profile '%s' -n 1 %s 2>/dev/null &", test->mpiexec,
               test_program(test, "waiting.c", ""));
    tmux_await(tmux, "rank 0 is process");
    tmux_enter(tmux, "echo shell $((6 * 7))");
    tmux_await(tmux, "shell 42$");
    tmux_enter(tmux, "clear; fg");
    tmux_await(tmux, "\\Arankdbg profile");
    tmux_enter(tmux, "17");
    tmux_await(tmux, "the sum is 17");
    g_assert_cmpint(tmux_await_shell(tmux), ==, 0);
}

static void a_warning_signal_reaches_the_ranks(Test *test)
{
    Process *run = process_start(test, "rankdbg profile -o out '%s' -n 1 %s", test->mpiexec,
                                 test_program(test, "checkpointing.c", ""));
    process_await(run, "computing");
    process_signal(run, SIGUSR1);
    process_await(run, "saved");
    g_assert_cmpint(process_finish(run), ==, 0);
    assert_json(profiled_read(test).manifest, "ranks.*.finalized", "true");
}

static void a_warning_to_every_process_spares_ours(Test *test)
{
    const char *commands[] = {"profile -o out", "check"};
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        Process *run = process_start(test, "rankdbg %s '%s' -n 1 %s", commands[i], test->mpiexec,
                                     test_program(test, "checkpointing.c", ""));
        process_await(run, "computing");
        g_autoptr(GArray) family = family_list(process_pid(run));
        for (guint j = 0; j < family->len; j++) {
            pid_t pid = g_array_index(family, pid_t, j);
            g_autofree char *name = family_read(pid, "comm");
            /* Only the front end's signal is to reach the rank, so that the job ends just once. */
            if (pid != process_pid(run) &&
                (g_str_has_prefix(name, "rankdbg-") || g_str_has_prefix(name, "gdb")))
                kill(pid, SIGUSR1);
        }
        process_signal(run, SIGUSR2);
        process_await(run, "saved");
        g_assert_cmpint(process_finish(run), ==, 0);
    }
    assert_json(profiled_read(test).manifest, "ranks.*.finalized", "true");
}

static void sigterm_lets_the_ranks_save_their_state(Test *test)
{
    Process *run = process_start(test, "rankdbg profile -o out '%s' -n 1 %s", test->mpiexec,
                                 test_program(test, "checkpointing.c", ""));
    process_await(run, "computing");
    process_signal(run, SIGTERM);
    process_await(run, "saved");
    g_assert_cmpint(process_finish(run), ==, 128 + SIGTERM);
}

static void a_scripts_background_work_is_finished(Test *test)
{
    process_run(test,
                "rankdbg profile sh -c '(tail -s 0.1 --pid $$ -f /dev/null; echo whole >log) &'");
    g_assert_cmpstr(test_read_file(test, "log"), ==, "whole\n");
}

static void two_runs_never_share_a_folder(Test *test)
{
    Process *first = process_start(test, "rankdbg profile -o out sh -c 'echo queued; exec cat'");
    process_await(first, "queued");
    assert_refusal(process_run(test, "rankdbg profile -o out true"), 125,
                   "*another run is writing its profile to out*");
    g_assert_true(g_file_test("out", G_FILE_TEST_IS_DIR));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/measure", the_shells_descriptors_reach_the_launcher, WITHOUT_MPI);
    TEST_ADD("/measure", typed_input_is_the_jobs_only_in_the_foreground, ON_BOTH);
    TEST_ADD("/measure", a_warning_signal_reaches_the_ranks, ON_BOTH);
    /* Hydra dies of SIGUSR2, and Open MPI kills its ranks a second after SIGTERM. */
    TEST_ADD("/measure", a_warning_to_every_process_spares_ours, ON_OPENMPI);
    TEST_ADD("/measure", sigterm_lets_the_ranks_save_their_state, ON_MPICH);
    TEST_ADD("/measure", a_scripts_background_work_is_finished, WITHOUT_MPI);
    TEST_ADD("/measure", two_runs_never_share_a_folder, WITHOUT_MPI);
    return g_test_run();
}
