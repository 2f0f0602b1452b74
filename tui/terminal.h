/* Takes the terminal over for curses, and gives it back however rankdbg ends. */
#pragma once

#include <glib.h>

/* Whether $TERM names a terminal that can show a full screen. */
gboolean terminal_is_capable(void);

gboolean terminal_open(GError **error);
void terminal_close(void);

/* Makes curses follow the window's present size. */
void terminal_follow_size(void);
/* Ctrl-Z: goes back to the shell, and returns once rankdbg is in the foreground again. */
void terminal_suspend(void);
