#include "backend/values/expression/fortran_name.h"

#include "backend/values/expression/fortran_region.h"
#include "backend/values/nameless_type.h"
#include "common/error.h"
#include "common/syntax.h"

/* The first group of the first match, or NULL. */
static char *find_match(const char *text, const char *form, const char *name)
{
    if (!text || !strstr(text, name))
        return NULL;
    g_autofree char *pattern = syntax_fill(form, name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The module or procedure that contains the scope's procedure; "" if there is none. */
static char *find_host(const Scope *scope)
{
    const char *end = g_strrstr(scope->function, "::");
    return g_strndup(scope->function, end ? (gsize)(end - scope->function) : 0);
}

/* The size in bytes of a variable of the procedure or its host, as text; NULL if it has none such.
 */
static char *find_local(const Scope *scope, const char *name)
{
    static const char form[] = "^Symbol @ is (?s:.*?)length (\\d+)";
    g_autofree char *host = find_host(scope);
    g_autofree char *file = g_path_get_basename(scope->path);
    /* Given a line or a name, gdb 13.1 takes its address in the first inferior that has it. */
    g_autofree char *own = scope_ask_here(scope, "info scope");
    g_autofree char *outer =
        *host ? scope_ask(scope, "with language c -- info scope *'%s'::'%s'", file, host) : NULL;
    char *size = find_match(own, form, name);
    return size ? size : find_match(outer, form, name);
}

/* Lines such as "3:\treal(kind=8), allocatable state::field(:,:);". */
static GStrv list_declarations(const Scope *scope, const char *name)
{
    g_autofree char *command = g_strdup_printf("info module variables -q ::%s$", name);
    g_autofree char *in_c = g_strconcat("with language c -- ", command, NULL);
    g_autofree char *answer = scope_ask_program(scope, in_c);
    /* Only Fortran's form tells arrays and strings, but gdb cannot write a nameless type in it. */
    if (answer && !strstr(answer, NAMELESS_MARK)) {
        g_free(answer);
        answer = scope_ask_program(scope, command);
    }
    return g_strsplit(answer ? answer : "", "\n", 0);
}

/* The full names of the modules' variables. A scalar is not meant if arguments follow. */
static GPtrArray *list_candidates(const Scope *scope, const char *name, gboolean has_arguments)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = list_declarations(scope, name);
    for (char **line = lines; *line; line++) {
        char *full = find_match(*line, "(\\w+::@)(\\(.*\\))?;$", name);
        if (full && (!has_arguments || g_str_has_suffix(*line, ");") || strstr(*line, "character")))
            g_ptr_array_add(candidates, full);
        else
            g_free(full);
    }
    return candidates;
}

static const char *choose(const Scope *scope, GPtrArray *candidates)
{
    gsize module_length = strcspn(scope->function, ":") + strlen("::");
    for (guint i = 0; i < candidates->len; i++) {
        if (strncmp(candidates->pdata[i], scope->function, module_length) == 0)
            return candidates->pdata[i];
    }
    return candidates->len == 1 ? candidates->pdata[0] : NULL;
}

gboolean fortran_name_is_keyword(const char *name)
{
    static const char *const keywords[] = {
        "abs",     "allocated", "associated", "ceiling", "character", "cmplx",
        "complex", "double",    "floor",      "integer", "kind",      "lbound",
        "loc",     "logical",   "mod",        "modulo",  "precision", "rank",
        "real",    "shape",     "single",     "size",    "ubound",    NULL};
    return g_strv_contains(keywords, name);
}

/* A variable, or a component of `record`, whose name is a keyword. It can be named in C, so its
 * address is taken in that language and kept in a convenience variable of this thread's. */
static char *make_alias(const Scope *scope, const char *record, const char *name, GError **error)
{
    if (!scope_has_frame(scope))
        return g_strdup(record ? record : "0");
    g_autofree char *alias =
        g_strdup_printf("$rankdbg_%s_%u_%x", name, scope->place.thread,
                        g_str_hash(scope->key) ^ g_str_hash(record ? record : ""));
    g_autofree char *start = g_strdup_printf("set var %s = &(%s)", alias, record ? record : "");
    g_autofree char *finish = g_strdup_printf("with language c -- set var %s = &%s%s%s", alias,
                                              record ? alias : "", record ? "->" : "", name);
    g_autoptr(GdbCall) first = record ? place_console(scope->place, start) : NULL;
    if (first && !gdb_call_wait(first, error))
        return NULL;
    g_autoptr(GdbCall) call = place_console(scope->place, finish);
    return gdb_call_wait(call, error) ? g_strdup_printf("(*%s)", alias) : NULL;
}

/* To gdb an extended type has its parent as its first component, named as that type is. Returns the
 * part of `record` that has the component `name`; NULL if none has. */
static char *find_ancestor(const Scope *scope, const char *record, const char *name)
{
    g_autofree char *type = scope_ask_type(scope, "ptype ", record);
    g_autofree char *own = find_match(type, "(:: @)\\b", name);
    if (own)
        return g_strdup(record);
    g_autofree char *parent = find_match(type, "\\A.*\\n\\s*@ (\\w+) :: \\1$", "Type");
    g_autofree char *part = parent ? g_strconcat(record, "%", parent, NULL) : NULL;
    return part ? find_ancestor(scope, part, name) : NULL;
}

char *fortran_name_component(const Scope *scope, const char *record, const char *name,
                             GError **error)
{
    g_autofree char *plain = g_strconcat(record, "%", name, NULL);
    gboolean is_keyword = fortran_name_is_keyword(name);
    g_autofree char *type =
        scope_has_frame(scope) && !is_keyword ? scope_ask_type(scope, "whatis ", plain) : NULL;
    g_autofree char *owner =
        scope_has_frame(scope) && !type ? find_ancestor(scope, record, name) : NULL;
    if (owner && !g_str_equal(owner, record))
        return fortran_name_component(scope, owner, name, error);
    if (is_keyword)
        return make_alias(scope, record, name, error);
    /* gfortran keeps a deferred length in a component of its own, and gdb takes it for 0. */
    if (type && g_str_has_suffix(type, "PTR TO -> ( character*0 )"))
        return g_strdup_printf("(*(character *)(%s)@(%s%%_%s_length))", plain, record, name);
    return g_steal_pointer(&plain);
}

static char *qualify(const Scope *scope, const char *name, gboolean has_arguments, GError **error)
{
    SymbolKind kind = scope_find_symbol(scope, name);
    gboolean is_foreign = kind == SYMBOL_FOREIGN;
    /* gdb is right about what lies in the frame, and about what it has found through a USE. */
    if (scope_has_frame(scope) && (kind == SYMBOL_IN_FRAME || kind == SYMBOL_IN_MODULE))
        return g_strdup(name);

    g_autoptr(GPtrArray) candidates = list_candidates(scope, name, has_arguments);
    if (candidates->len == 0 && (has_arguments || !is_foreign))
        return g_strdup(name);
    g_autofree char *local = find_local(scope, name);
    const char *chosen = local ? name : choose(scope, candidates);
    if (chosen)
        return g_strdup(chosen);
    if (candidates->len == 0)
        error_set(error, "No symbol \"%s\" in current context.", name);
    else if (is_foreign || scope_has_frame(scope))
        error_set(error, "Several modules have that variable. Name one, such as %s or %s.",
                  (char *)candidates->pdata[0], (char *)candidates->pdata[1]);
    else
        return g_strdup(name);
    return NULL;
}

char *fortran_name_resolve(const Scope *scope, const char *name, gboolean has_arguments,
                           GError **error)
{
    g_autofree char *full = qualify(scope, name, has_arguments, error);
    if (!full)
        return NULL;
    if (!fortran_name_is_keyword(full))
        return fortran_region_name(scope, full, error);
    g_autofree char *local = scope_has_frame(scope) ? NULL : find_local(scope, name);
    gboolean is_variable =
        scope_has_frame(scope) ? scope_find_symbol(scope, name) > SYMBOL_FOREIGN : local != NULL;
    if (!is_variable)
        return g_steal_pointer(&full);
    /* An OpenMP region's function has a dot in its name, and so cannot stand before it. */
    return strchr(scope->function, '.') ? make_alias(scope, NULL, name, error)
                                        : g_strconcat(scope->function, "::", name, NULL);
}

/* Without a frame gdb tells little of types. But an array with a descriptor has no size of its own,
 * and C can name a variable of any procedure, though not of a BLOCK or an ASSOCIATE. */
static gboolean local_needs_frame(const Scope *scope, const char *name, const char *size)
{
    guint64 bytes = g_ascii_strtoull(size, NULL, 10);
    if (bytes == 0 || (fortran_name_is_keyword(name) && strchr(scope->function, '.')))
        return TRUE;
    g_autofree char *type =
        scope_ask(scope, "with language c -- whatis '%s'::%s", scope->function, name);
    /* C has no name for a string's type. */
    return !type || strchr(type, '*') || strstr(type, "invalid type");
}

gboolean fortran_name_needs_frame(const Scope *scope, const char *name)
{
    if (g_strv_contains((const char *const[]){"sizeof", "allocated", "associated", NULL}, name))
        return TRUE;
    g_autofree char *size = find_local(scope, name);
    if (size)
        return local_needs_frame(scope, name, size);
    g_auto(GStrv) lines = list_declarations(scope, name);
    for (char **line = lines; *line; line++) {
        if (strstr(*line, "PTR TO") || strstr(*line, "character") ||
            (strstr(*line, "(:") && !strstr(*line, "allocatable")))
            return TRUE;
    }
    return FALSE;
}
