/* Makes bytes from the user's program safe to carry and to show. The caller frees each result. */
#pragma once

#include <glib.h>

/* Valid UTF-8: NUL and bytes that are not UTF-8 become \ooo, as gdb writes them.
 * A negative length means up to the first NUL. */
char *text_from_bytes(const char *bytes, gssize length);

/* As text_from_bytes, and control characters other than newline and tab become \ooo too, so that
 * a terminal shows them and does not obey them. */
char *text_for_terminal(const char *bytes, gssize length);
