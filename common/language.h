/* Source languages, as far as they differ for us. */
#pragma once

#include <glib.h>

/* By the file's suffix, as gdb decides it. `path` may be NULL. */
gboolean language_is_fortran(const char *path);
