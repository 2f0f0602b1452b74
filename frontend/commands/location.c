#include "frontend/commands/location.h"

#include "common/error.h"
#include "frontend/result.h"
#include "frontend/session_state.h"

json_t *location_current(const Invocation *call, GError **error)
{
    json_auto_t *positions = roster_positions(call->session->roster, call->ranks);
    for (gsize i = 0; i < json_array_size(positions); i++) {
        if (*result_text(json_array_get(positions, i), "path"))
            return json_incref(json_array_get(positions, i));
    }
    error_set(error, "None of those ranks is stopped at a source line. Name a function, or a file "
                     "and a line like heat.c:88.");
    return NULL;
}

char *location_complete(const Invocation *call, const char *written, GError **error)
{
    gint64 number = 0;
    if (*written && !g_ascii_string_to_signed(written, 10, G_MININT32, G_MAXINT32, &number, NULL))
        return g_strdup(written);
    json_auto_t *position = location_current(call, error);
    if (!position)
        return NULL;

    const char *path = result_text(position, "path");
    if (!g_ascii_isdigit(*written))
        number += result_number(position, "line");
    else if (call->session->listed_path)
        path = call->session->listed_path;
    char quote = strchr(path, '\'') ? '"' : '\'';
    return g_strdup_printf("%c%s%c:%" G_GINT64_FORMAT, quote, path, quote, MAX(number, 1));
}
