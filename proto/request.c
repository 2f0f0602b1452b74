#include "proto/request.h"

GVariant *request_new(RequestVerb verb, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    GVariant *arguments = g_variant_new_va(format, NULL, &args);
    va_end(args);
    return g_variant_new("(yv)", verb, arguments);
}

GVariant *request_open(GVariant *request, RequestVerb *verb)
{
    if (!g_variant_is_of_type(request, G_VARIANT_TYPE("(yv)")))
        return NULL;
    guchar number;
    g_autoptr(GVariant) arguments = NULL;
    g_variant_get(request, "(yv)", &number, &arguments);
    *verb = number;
    return number < REQUEST_COUNT ? g_steal_pointer(&arguments) : NULL;
}
