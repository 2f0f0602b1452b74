/* Writing a user's file whole or not at all. Errors read "cannot write PATH: CAUSE". */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Fails if it can be known now that safe_file_write would: a missing folder, no permission, a full
 * disk. Changes nothing. */
gboolean safe_file_check(const char *path, GError **error);

/* Whatever happens, the path holds either its old contents or `text`. A file keeps its permissions,
 * and a symbolic link its target. A device or a pipe is simply written to. */
gboolean safe_file_write(const char *path, const char *text, GError **error);

/* The same for contents that are too large to hold. `fill` need not check its writes. */
typedef gboolean (*SafeFileFill)(FILE *stream, gconstpointer data, GError **error);
gboolean safe_file_fill(const char *path, SafeFileFill fill, gconstpointer data, GError **error);

/* The name that a write to `path` makes or replaces, past any links. The caller frees it. */
char *safe_file_target(const char *path);

/* Whether it is a device, a pipe or a link to our own output, where a second write would not
 * replace the first. */
gboolean safe_file_is_stream(const char *path);
