/* The user's line behind a C++ binding that the compiler has inlined. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* (function, file, line) of the innermost caller at `address` that is not a binding, as a floating
 * reference. NULL if it cannot be found. */
GVariant *inlined_find_caller(pid_t pid, guint64 address);
