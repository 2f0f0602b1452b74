/* Line mode and the screen, on a pseudo-terminal. A command's time runs from the Enter key to the
 * next prompt, or to the last byte that is drawn. */
#include "bench/figures.h"
#include "tests/harness/expect.h"

#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROMPT "(rankdbg "
#define ECHO_SILENCE_MS 50
/* The screen shows a running command's age, so it is never silent for this long during one. */
#define SCREEN_SILENCE_MS 1200

typedef struct {
    int fd;
    gboolean is_screen;
    GString *shown; /* since the last Enter */
    gint64 last_byte_us;
} Terminal;

static gboolean read_more(Terminal *terminal, int timeout_ms)
{
    char bytes[4096];
    if (poll(&(struct pollfd){terminal->fd, POLLIN, 0}, 1, timeout_ms) <= 0)
        return FALSE;
    ssize_t size = read(terminal->fd, bytes, sizeof bytes);
    if (size <= 0)
        return FALSE;
    terminal->last_byte_us = g_get_monotonic_time();
    g_string_append_len(terminal->shown, bytes, size);
    return TRUE;
}

static void await_silence(Terminal *terminal, int silence_ms)
{
    while (read_more(terminal, silence_ms))
        continue;
}

static void await_prompt(Terminal *terminal)
{
    while (!strstr(terminal->shown->str, PROMPT)) {
        if (!read_more(terminal, -1))
            g_error("rankdbg ended with no prompt: %s", terminal->shown->str);
    }
}

static void type(Terminal *terminal, const char *keys)
{
    g_assert_cmpint(dprintf(terminal->fd, "%s", keys), >, 0);
}

static double run_ms(Terminal *terminal, const char *command)
{
    type(terminal, command);
    g_assert_true(read_more(terminal, -1));
    await_silence(terminal, ECHO_SILENCE_MS);
    g_string_truncate(terminal->shown, 0);

    gint64 start_us = g_get_monotonic_time();
    type(terminal, "\r");
    if (terminal->is_screen)
        await_silence(terminal, SCREEN_SILENCE_MS);
    else
        await_prompt(terminal);
    g_assert_cmpint(terminal->last_byte_us, >, start_us);
    return (double)(terminal->last_byte_us - start_us) / 1000;
}

static pid_t start(Terminal *terminal, const char *command)
{
    g_setenv("TERM", "xterm-256color", TRUE);
    pid_t pid = forkpty(&terminal->fd, NULL, NULL, &(struct winsize){.ws_row = 50, .ws_col = 160});
    g_assert_cmpint(pid, >=, 0);
    if (pid == 0) {
        execlp("sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    return pid;
}

static void measure(Test *test, guint ranks, const char *program, Figures *figures,
                    gboolean is_screen)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    Terminal terminal = {.is_screen = is_screen, .shown = shown};
    gint64 start_us = g_get_monotonic_time();
    pid_t pid =
        start(&terminal, test_printf(test, "exec rankdbg %s %s -n %u %s", is_screen ? "" : "--cli",
                                     test->mpiexec, ranks, program));
    await_prompt(&terminal);
    figures->launch_s = seconds_since(start_us);
    figures->launch_s += run_ms(&terminal, "tbreak work") / 1000;
    figures->launch_s += run_ms(&terminal, "continue") / 1000;

    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (guint i = 0; i < SAMPLES; i++) {
            figures->samples_ms[action][i] = run_ms(&terminal, action_command(action));
            if (action == ACTION_COMPARE && i == 0)
                assert_like(shown->str, "*" SCALAR_TEXT "*");
        }
    }
    run_ms(&terminal, "print " STEPS_EXPRESSION);
    assert_like(shown->str, "*" STEPS_TEXT "*");
    figures_measure_at_rest(figures);

    type(&terminal, "quit\r");
    await_silence(&terminal, -1);
    int status = -1;
    waitpid(pid, &status, 0);
    g_assert_cmpint(status, ==, 0);
    close(terminal.fd);
}

void measure_line_mode(Test *test, guint ranks, const char *program, Figures *figures)
{
    measure(test, ranks, program, figures, FALSE);
}

void measure_screen(Test *test, guint ranks, const char *program, Figures *figures)
{
    measure(test, ranks, program, figures, TRUE);
}
