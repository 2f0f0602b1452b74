#include "common/error.h"

GQuark rankdbg_error_quark(void)
{
    return g_quark_from_static_string("rankdbg-error");
}

gboolean error_set(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(RANKDBG_ERROR, RANKDBG_ERROR_FAILED, format, args));
    va_end(args);
    return FALSE;
}
