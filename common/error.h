/* rankdbg's error domain. A message names the cause and, where there is one, the remedy. */
#pragma once

#include <glib.h>

#define RANKDBG_ERROR (rankdbg_error_quark())
GQuark rankdbg_error_quark(void);

typedef enum {
    RANKDBG_ERROR_FAILED,
    RANKDBG_ERROR_NOT_FOUND, /* the launcher or the program does not exist */
    RANKDBG_ERROR_CANCELLED,
} RankdbgError;

/* Sets RANKDBG_ERROR_FAILED. Returns FALSE, for `return error_set(...)`. */
gboolean error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
