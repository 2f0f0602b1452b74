/* A real terminal of 80x24 with a shell in it, whose prompt is "$ ". */
#pragma once

#include "tests/harness/process.h"

typedef struct Tmux Tmux;

Tmux *tmux_start(Test *test);

/* Types the text, and then Enter. */
void tmux_enter(Tmux *tmux, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Keys as tmux's send-keys names them: "C-c F5 'some text' Tab". */
void tmux_press(Tmux *tmux, const char *keys);
void tmux_resize(Tmux *tmux, int columns, int rows);

/* Waits until the screen matches the regular expression, in which ^ and $ hold at each row, and
 * returns the screen. Rows have no trailing blanks, and the last row that has text ends it. */
const char *tmux_await(Tmux *tmux, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Runs a command of tmux's own, and returns what it prints. */
const char *tmux_ask(Tmux *tmux, const char *command);

/* Waits for the shell, and asserts that the terminal is as it was at the start. Returns the exit
 * status of the shell's last command. */
int tmux_await_shell(Tmux *tmux);
/* The program that the shell is running. */
pid_t tmux_foreground_pid(Tmux *tmux);
