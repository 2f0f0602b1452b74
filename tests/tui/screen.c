/* The full screen on a real terminal, with real jobs. */
#include "tests/harness/tmux.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <utime.h>

#define HEAT "examples/heat.c"
#define IDLE_PROMPT "^ \\(rankdbg [-0-9]+\\)\n ?F1Help.*F10Quit\\z"

static Tmux *open_screen(Test *test, const char *before, guint ranks, const char *program)
{
    Tmux *tmux = tmux_start(test);
    tmux_enter(tmux, "%s %s -n %u %s", before, test->mpiexec, ranks, program);
    tmux_await(tmux, "F10Quit");
    return tmux;
}

static void the_panes_follow_the_ranks(Test *test)
{
    Tmux *tmux = open_screen(test, "rankdbg -ex 'break relax'", 4, test_program(test, HEAT, ""));
    tmux_press(tmux, "F5");
    tmux_await(tmux, "^ +0-3 ►● \\d+ +double before = u\\[0\\];(?s:.*)" IDLE_PROMPT);
    tmux_await(tmux, "Source  heat.c:\\d+ in relax(?s:.*)■0 +■1 +■2 +■3(?s:.*)stopped 0-3");

    tmux_press(tmux, "compa Tab alph Tab Enter");
    tmux_await(tmux, "compare alpha\n \\[0-2\\] +0.25\n \\[3\\] +0.2197265625\n" IDLE_PROMPT);
    tmux_enter(tmux, "focus 3");
    tmux_press(tmux, "M-6");
    tmux_await(tmux, "^ +0-2 ›● .*\n +3 ► +\\d+ +for (?s:.*)focus +3(?s:.*)\\(rankdbg 3\\)\n");

    tmux_press(tmux, "F2 PageUp PageUp PageUp PageUp");
    tmux_await(tmux, " 1 /\\* Heat spreads");
    tmux_press(tmux, "F1");
    tmux_await(tmux, "Help(?s:.*)F5, Alt-5");
    tmux_press(tmux, "PageDown");
    tmux_await(tmux, "break, b");
    tmux_press(tmux, "F10 Enter");
    g_assert_cmpint(tmux_await_shell(tmux), ==, 0);
    g_assert_cmpstr(test_read_file(test, ".local/state/rankdbg/history"), ==,
                    "compare alpha\nfocus 3\nquit\n");
}

static void output_is_shown_as_text_and_the_job_can_be_paused(Test *test)
{
    g_autoptr(GString) input = g_string_new(NULL);
    for (int line = 1; line <= 12000; line++)
        g_string_append_printf(input, "line %d\n", line);
    g_string_append(input, "\033]2;owned\007\033[2J\n");
    g_assert_true(g_file_set_contents("input", input->str, -1, NULL));
    const char *program = test_printf(test, "%s input", test_program(test, "repeater.c", ""));
    Tmux *tmux = open_screen(test, "rankdbg -ex continue", 2, program);

    tmux_await(tmux, "running 0-1(?s:.*)\\Q\\033]2;owned\\007\\033[2J\\E\n.*Ctrl-C pauses");
    g_assert_cmpstr(tmux_ask(tmux, "display -p '#{pane_title}'"), !=, "owned");
    tmux_press(tmux, "PageUp");
    tmux_await(tmux, "8 more below(?s:.*)read line 11993\n.*Ctrl-C pauses");
    tmux_press(tmux, "-N 1300 PageUp");
    tmux_await(tmux, "more below.*\n.*read line 2002\n");

    tmux_press(tmux, "C-c");
    tmux_await(tmux, "stopped 0-1(?s:.*)" IDLE_PROMPT);
    tmux_press(tmux, "F5");
    tmux_await(tmux, "running 0-1");
    tmux_press(tmux, "F9");
    tmux_await(tmux, "stopped 0-1(?s:.*)" IDLE_PROMPT);
    tmux_press(tmux, "F5");
    tmux_await(tmux, "Ctrl-C pauses");
    tmux_press(tmux, "F10 Enter");
    g_assert_cmpint(tmux_await_shell(tmux), ==, 0);
}

static void any_size_works_without_colour_or_unicode(Test *test)
{
    Tmux *tmux = open_screen(test, "LC_ALL=C NO_COLOR=1 rankdbg", 2, test_program(test, HEAT, ""));
    g_assert_true(g_str_is_ascii(tmux_await(tmux, "#0 +#1(?s:.*)0-1 > (?s:.*)F10")));
    const char *styled = tmux_ask(tmux, "capture-pane -p -e");
    g_assert_false(g_regex_match_simple("\033\\[(\\d+;)*[34][0-8][;m]", styled, 0, 0));

    tmux_resize(tmux, 30, 5);
    tmux_await(tmux, "Too small");
    tmux_resize(tmux, 1, 1);
    tmux_resize(tmux, 150, 50);
    tmux_await(tmux, "\\A.{150}\n(.*\n){47}" IDLE_PROMPT);
}

static void the_terminal_is_given_back_however_we_leave(Test *test)
{
    static const int signals[] = {SIGTERM, SIGSEGV};
    Tmux *tmux = tmux_start(test);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        tmux_enter(tmux, "ulimit -c 0; rankdbg %s -n 2 %s", test->mpiexec,
                   test_program(test, HEAT, ""));
        tmux_await(tmux, IDLE_PROMPT);
        tmux_press(tmux, "C-z");
        tmux_await_shell(tmux);
        tmux_enter(tmux, "fg");
        tmux_await(tmux, IDLE_PROMPT);
        kill(tmux_foreground_pid(tmux), signals[i]);
        g_assert_cmpint(tmux_await_shell(tmux), ==, 128 + signals[i]);
    }
}

static void a_failure_to_start_stays_on_the_terminal(Test *test)
{
    Tmux *tmux = tmux_start(test);
    tmux_enter(tmux, "rankdbg no-such-launcher");
    tmux_await(tmux, "^rankdbg: .*no-such-launcher");
    g_assert_cmpint(tmux_await_shell(tmux), ==, 127);
}

static void a_missing_or_newer_source_is_said_so(Test *test)
{
    const char *source = "#include <mpi.h>\nint main(void)\n{\nMPI_Init(0, 0);\nint a = 1;\n"
                         "a++;\na++;\nreturn MPI_Finalize();\n}\n";
    g_assert_true(g_file_set_contents("a.c", source, -1, NULL));
    g_assert_cmpint(process_run(test, "mpicc.mpich -g a.c").status, ==, 0);
    g_assert_cmpint(g_utime("a.out", &(struct utimbuf){1, 1}), ==, 0);
    Tmux *tmux = open_screen(test, "rankdbg", 2, "./a.out");
    tmux_await(tmux, "newer than the program(?s:.*)MPI_Init");

    g_assert_cmpint(g_remove("a.c"), ==, 0);
    tmux_press(tmux, "F6");
    tmux_await(tmux, "Cannot show (?s:.*)No(?s:.*)such");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/screen", the_panes_follow_the_ranks, ON_BOTH);
    TEST_ADD("/screen", output_is_shown_as_text_and_the_job_can_be_paused, ON_MPICH);
    TEST_ADD("/screen", any_size_works_without_colour_or_unicode, ON_MPICH);
    TEST_ADD("/screen", the_terminal_is_given_back_however_we_leave, ON_MPICH);
    TEST_ADD("/screen", a_failure_to_start_stays_on_the_terminal, WITHOUT_MPI);
    TEST_ADD("/screen", a_missing_or_newer_source_is_said_so, ON_MPICH);
    return g_test_run();
}
