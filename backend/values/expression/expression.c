#include "backend/values/expression/expression.h"

#include "backend/values/expression/builtin.h"
#include "backend/values/expression/fortran_name.h"
#include "backend/values/expression/rewrite.h"
#include "backend/values/type.h"
#include "common/error.h"
#include "common/syntax.h"
#include "mi/pool.h"

static gboolean is_shared_state(const char *name, const char *rest)
{
    gboolean is_history = strspn(name, G_CSET_DIGITS) == strlen(name) || g_str_equal(name, "_") ||
                          g_str_equal(name, "__");
    rest += strspn(rest, " \t");
    return is_history || (rest[0] == '=' && rest[1] != '=');
}

char *expression_fill(const char *text, const Rank *rank, GError **error)
{
    g_autoptr(GString) bound = g_string_new(NULL);
    while (*text) {
        gsize length = *text == '"' || *text == '\'' ? syntax_unit_length(text) : 1;
        g_autofree char *name = NULL;
        if (*text == '$') {
            length += strspn(text + 1, NAME_CHARACTERS);
            name = g_strndup(text + 1, length - 1);
        }

        if (g_strcmp0(name, "rank") == 0) {
            g_string_append_printf(bound, "%u", rank->label);
        } else if (g_strcmp0(name, "size") == 0) {
            g_string_append_printf(bound, "%u", rank->job_size);
        } else if (name && !inferior_is_alone(rank->inferior) &&
                   is_shared_state(name, text + length)) {
            error_set(error,
                      "$%s would be shared with the other ranks in this rank's gdb. Set a variable "
                      "with \"gdb set var $NAME = VALUE\", which gives the rank its own gdb.",
                      name);
            return NULL;
        } else {
            g_string_append_len(bound, text, (gssize)length);
        }
        text += length;
    }
    return g_string_free(g_steal_pointer(&bound), FALSE);
}

static char *bind(const char *text, const Scope *scope, gboolean reduces, GError **error)
{
    g_autofree char *filled = expression_fill(text, scope->rank, error);
    return filled ? rewrite_expression(scope, filled, reduces, error) : NULL;
}

char *expression_bind(const char *text, const Scope *scope, GError **error)
{
    return bind(text, scope, TRUE, error);
}

char *expression_bind_call(const char *text, const Scope *scope, GError **error)
{
    return bind(text, scope, FALSE, error);
}

gboolean expression_uses_frame(const char *text, const Scope *scope)
{
    g_autoptr(GRegex) names = g_regex_new("(?<![\\w$.%:]|->)[A-Za-z_]\\w*", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(names, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        if (scope_find_symbol(scope, name) == SYMBOL_IN_FRAME)
            return TRUE;
    }
    return FALSE;
}

gboolean expression_needs_frame(const char *text, const Scope *scope)
{
    if (scope->is_fortran && strpbrk(text, "%'\""))
        return TRUE;
    g_autofree char *folded = scope->is_fortran ? g_ascii_strdown(text, -1) : g_strdup(text);
    g_autoptr(GRegex) names = g_regex_new("\\b([A-Za-z_]\\w*)\\s*(\\(?)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(names, folded, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *bracket = g_match_info_fetch(match, 2);
        if ((*bracket && builtin_reduces(name)) ||
            (scope->is_fortran && fortran_name_needs_frame(scope, name)))
            return TRUE;
    }
    return FALSE;
}

/* Given a reference, gdb would watch the address that it holds, which never changes. */
static char *bind_watched(const char *text, const Scope *scope, GError **error)
{
    g_autofree char *bound = bind(text, scope, FALSE, error);
    if (bound && scope_has_frame(scope) && type_of(scope, bound).is_reference)
        return syntax_fill(REFERENT, bound);
    return g_steal_pointer(&bound);
}

void expression_bind_sites(const char *text, Binding binding, GPtrArray *ranks, GPtrArray *sites)
{
    for (guint i = 0; i < sites->len; i++) {
        Site *site = sites->pdata[i];
        if (site->error)
            continue;
        g_auto(Scope) scope = scope_of_site(ranks->pdata[i], site);
        gboolean reduces = binding == BIND_CONDITION && expression_needs_frame(text, &scope);
        g_autoptr(GError) error = NULL;
        g_free(site->condition);
        site->condition = binding == BIND_WATCHED ? bind_watched(text, &scope, &error)
                                                  : bind(text, &scope, reduces, &error);
        if (error)
            site->error = g_strdup(error->message);
    }
}
