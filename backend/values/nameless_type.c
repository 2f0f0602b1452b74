#include "backend/values/nameless_type.h"

#include "common/syntax.h"

/* NULL if it fails. */
static char *run(const Scope *scope, const char *verb, const char *operand)
{
    g_autofree char *command = g_strconcat(verb, operand, NULL);
    g_autoptr(GdbCall) call = place_console(scope->place, command);
    return gdb_call_wait(call, NULL) ? g_strchomp(g_strdup(gdb_call_console(call))) : NULL;
}

static gboolean is_nameless(const Scope *scope, const char *operand)
{
    gboolean is_variable = g_regex_match_simple("[%$]|^[(*&]+[\\w:]+\\)+$", operand, 0, 0);
    g_autofree char *size = is_variable ? run(scope, "output/d sizeof", operand) : NULL;
    g_autofree char *value = g_strcmp0(size, "0") == 0 ? run(scope, "output ", operand) : NULL;
    return value && g_str_has_suffix(value, NAMELESS_MARK);
}

/* In C, gdb can write the type. */
static char *describe_record(const Scope *scope, const char *operand)
{
    g_autofree char *kept = run(scope, "set var $rankdbg_record = &", operand);
    g_autofree char *in_c =
        kept ? run(scope, "with language c -- ptype ", "*$rankdbg_record") : NULL;
    if (!in_c || !strstr(in_c, "struct {"))
        return NULL;
    GString *text = g_string_new(NAMELESS_MARK);
    g_autoptr(GRegex) member = g_regex_new(
        "^    (?=\\S)(?:struct (\\w+) |.*?)\\b(\\w+)(?!\\(kind)\\)?(?:\\[.*\\]|\\(.*\\))*;$",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(member, in_c, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line =
            g_match_info_expand_references(match, "\n    Type \\1 :: \\2", NULL);
        g_string_append(text, line);
    }
    return g_string_free(text, FALSE);
}

char *nameless_type_answer(const Scope *scope, const char *command)
{
    const char *operand = strchr(command, '(');
    /* The operand is evaluated, which must change nothing. */
    if (!scope->is_fortran || !scope_has_frame(scope) || scope->rank->is_in_call ||
        syntax_assigns(operand))
        return NULL;
    if (g_str_has_prefix(command, "ptype"))
        return describe_record(scope, operand);
    return g_str_has_prefix(command, "whatis") && is_nameless(scope, operand)
               ? g_strdup("type = Type")
               : NULL;
}
