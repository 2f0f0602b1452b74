#include "common/text.h"

#include <string.h>

static gboolean is_terminal_control(gunichar character)
{
    return g_unichar_iscntrl(character) && character != '\n' && character != '\t';
}

static char *escape(const char *bytes, gssize length, gboolean controls)
{
    const char *end = bytes + (length < 0 ? strlen(bytes) : (gsize)length);
    GString *text = g_string_sized_new((gsize)(end - bytes));
    while (bytes < end) {
        gunichar character = g_utf8_get_char_validated(bytes, end - bytes);
        gboolean valid = character != 0 && g_unichar_validate(character);
        if (valid && !(controls && is_terminal_control(character))) {
            const char *next = g_utf8_next_char(bytes);
            g_string_append_len(text, bytes, next - bytes);
            bytes = next;
        } else {
            g_string_append_printf(text, "\\%03o", (guchar)*bytes++);
        }
    }
    return g_string_free(text, FALSE);
}

char *text_from_bytes(const char *bytes, gssize length)
{
    return escape(bytes, length, FALSE);
}

char *text_for_terminal(const char *bytes, gssize length)
{
    return escape(bytes, length, TRUE);
}
