#include "backend/values/value_text.h"

#include "proto/request.h"

#define MAX_SHOWN_CHARACTERS 1000

/* The length of `0x4006f4 ` or `0x601040 <name> ` before a string, or of `@0x7ffc: `; else 0. */
static gsize address_length(const char *text)
{
    gsize length = *text == '@';
    if (!g_str_has_prefix(text + length, "0x"))
        return 0;
    length += 2 + strspn(text + length + 2, "0123456789abcdef");
    if (*text == '@')
        return g_str_has_prefix(text + length, ": ") ? length + 2 : 0;
    if (g_str_has_prefix(text + length, " <"))
        length += strcspn(text + length, ">") + (strchr(text + length, '>') != NULL);
    return g_str_has_prefix(text + length, " \"") ? length + 1 : 0;
}

static char *without_addresses(const char *text)
{
    GString *plain = g_string_new(NULL);
    char quote = '\0';
    while (*text) {
        if (!quote)
            text += address_length(text);
        if (quote && *text == '\\' && text[1])
            g_string_append_c(plain, *text++);
        else if (*text == quote)
            quote = '\0';
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        if (*text)
            g_string_append_c(plain, *text++);
    }
    return g_string_free(plain, FALSE);
}

GVariant *value_text_to_variant(const char *text)
{
    g_autofree char *whole = without_addresses(text);
    if (g_utf8_strlen(whole, -1) <= MAX_SHOWN_CHARACTERS)
        return g_variant_new(VALUE_TYPE, whole, "");
    g_autofree char *start = g_utf8_substring(whole, 0, MAX_SHOWN_CHARACTERS);
    g_autofree char *abridged = g_strconcat(start, "...", NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, whole, -1);
    return g_variant_new(VALUE_TYPE, abridged, digest);
}
