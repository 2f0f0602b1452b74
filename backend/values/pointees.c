#include "backend/values/pointees.h"

#include "backend/values/datum.h"
#include "backend/values/expression/expression.h"
#include "backend/values/fields.h"
#include "common/syntax.h"

static gboolean leads_to_number_or_string(const Scope *scope, const char *bound)
{
    Type type = type_of(scope, bound);
    if (type.element == ELEMENT_POINTER) {
        g_autofree char *target = syntax_fill("*(@)", bound);
        type = type_of(scope, target);
    }
    return type.kind == TYPE_SCALAR || type.is_char;
}

/* NULL if it is something else, or cannot be read. */
static char *read_pointee(const Scope *scope, const char *pointer)
{
    g_autofree char *bound = expression_bind(pointer, scope, NULL);
    if (!bound || !leads_to_number_or_string(scope, bound))
        return NULL;
    g_autoptr(Datum) datum = datum_ask(scope, bound, 0);
    g_autoptr(GError) error = NULL;
    const GPtrArray *parts = datum_wait(datum, &error);
    if (parts)
        return g_strdup(((const Part *)parts->pdata[0])->text);
    return g_str_equal(error->message, STRING_IS_ABSENT) ? g_strdup("''") : NULL;
}

static char *fill_in_record(const Scope *scope, const char *record, const char *text)
{
    g_autofree char *inside = g_strndup(text + 1, strlen(text) - strlen("()"));
    g_auto(GStrv) pieces = syntax_split(inside, ',');
    GString *filled = g_string_new(NULL);
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *name = g_strndup(*piece, strspn(*piece, NAME_CHARACTERS));
        const char *rest = *piece + strlen(name);
        if (field_is_hidden_length(name))
            continue;
        g_string_append(filled, filled->len == 0 ? "( " : ", ");
        /* gdb puts commas into a long string too. */
        if (!g_str_has_prefix(rest, " = ")) {
            g_string_append(filled, *piece);
            continue;
        }
        g_autofree char *component = g_strconcat(record, "%", name, NULL);
        g_autofree char *value = pointees_fill_in(scope, component, rest + strlen(" = "));
        g_string_append_printf(filled, "%s = %s", name, value);
    }
    return g_string_free(g_string_append(filled, " )"), FALSE);
}

char *pointees_fill_in(const Scope *scope, const char *variable, const char *text)
{
    /* A reference is listed as "@ADDRESS: VALUE". */
    gboolean is_reference = g_pattern_match_simple("@0x*: *", text);
    if (is_reference)
        text = strchr(text, ' ') + 1;
    /* gfortran's wrapper has only addresses, which differ on all ranks. */
    if (g_str_has_prefix(text, "( _data = 0x"))
        return g_strdup(g_str_has_prefix(text, "( _data = 0x0,") ? "<not allocated>"
                                                                 : "<a class object: use print>");
    if (g_pattern_match_simple("( * = 0x* )", text))
        return fill_in_record(scope, variable, text);
    gboolean is_address = g_str_has_prefix(text, "0x") && !g_str_equal(text, "0x0");
    gboolean may_be_cut = is_reference && *text == '\''; /* see fortran_region.c */
    char *pointee = is_address || may_be_cut ? read_pointee(scope, variable) : NULL;
    return pointee ? pointee : g_strdup(text);
}
