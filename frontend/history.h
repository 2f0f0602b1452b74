/* The commands typed in this session and in earlier ones, shared by line mode and the screen. They
 * are kept in $XDG_STATE_HOME/rankdbg/history, which only the user can read. */
#pragma once

#include <glib.h>

#define COMMAND_HISTORY_LIMIT 1000

typedef struct CommandHistory CommandHistory;

/* If the file cannot be used, the history lasts for this session only. */
CommandHistory *command_history_load(void);
void command_history_free(CommandHistory *history);

/* Takes a line as typed, and returns the line to run, which the caller frees: for a blank one, the
 * command before it if that is one that repeats. */
char *command_history_enter(CommandHistory *history, const char *typed);

guint command_history_count(const CommandHistory *history);
/* Entry 0 is the oldest. */
const char *command_history_get(const CommandHistory *history, guint index);
