#include "backend/outliers/globals.h"

#include "common/language.h"
#include "mi/symbols.h"

/* For each rank, gdb reads a file's debug information anew, which takes 30 ms in C++. */
#define MAX_FILES 50

static void free_global(gpointer data)
{
    Global *global = data;
    g_free(global->owner);
    g_free(global->name);
    g_free(global->expression);
    g_free(global);
}

static Global *new_global(const char *path, const char *name, gboolean is_static)
{
    Global *global = g_new0(Global, 1);
    global->is_fortran = language_is_fortran(path);
    const char *colons = global->is_fortran ? strstr(name, "::") : NULL;
    g_autofree char *file = g_path_get_basename(path);
    global->owner =
        colons ? g_strndup(name, (gsize)(colons - name)) : g_strdup(is_static ? file : "");
    const char *bare = colons ? colons + strlen("::") : name;
    global->name = g_strndup(bare, strcspn(bare, "[")); /* without C++'s [abi:cxx11] */
    global->expression =
        global->is_fortran ? g_strdup(name) : g_strdup_printf("'%s'::'%s'", path, name);
    return global;
}

/* Not a parameter. Its section cannot tell, since an allocatable array is on the heap. */
static gboolean is_fortran_variable(const Scope *scope, const Global *global)
{
    g_autofree char *command =
        g_strconcat("with language fortran -- info address ", global->expression, NULL);
    g_autofree char *answer = scope_ask_program(scope, command);
    return answer && strstr(answer, "static storage");
}

/* gdb answers "x in section .bss", with " of FILE" where there are libraries. A constant is in a
 * section that cannot be written, or in none. */
static gboolean is_users_variable(const Scope *scope, const Global *global)
{
    g_autofree char *command =
        g_strconcat("with language c++ -- info symbol &", global->expression, NULL);
    g_autofree char *answer = scope_ask_program(scope, command);
    const char *section = answer ? strstr(answer, " in section ") : NULL;
    if (!section || strstr(section, ".rodata") || strstr(section, ".data.rel.ro"))
        return FALSE;
    const char *file = strstr(section, " of ");
    for (guint i = 0; file && i < scope->rank->inferior->libraries->len; i++) {
        const Library *library = scope->rank->inferior->libraries->pdata[i];
        if (g_str_equal(library->path, file + strlen(" of ")))
            return library->kind == LIBRARY_USER;
    }
    return TRUE;
}

static void add_file(const Scope *scope, const MiValue *file, GPtrArray *globals)
{
    const char *path = mi_get_text(file, "fullname");
    const MiValue *symbols = mi_get(file, "symbols");
    if (!path || (g_str_has_prefix(path, "/usr/") && strstr(path, "/include/")))
        return;
    for (guint i = 0; i < mi_length(symbols); i++) {
        const char *name = mi_get_text(mi_at(symbols, i), "name");
        const char *declaration = mi_get_text(mi_at(symbols, i), "description");
        if (!name || !declaration || strstr(name, "__"))
            continue;
        Global *global = new_global(path, name, g_str_has_prefix(declaration, "static "));
        if ((global->is_fortran ? is_fortran_variable : is_users_variable)(scope, global))
            g_ptr_array_add(globals, global);
        else
            free_global(global);
    }
}

static gboolean is_on_stack(const Scope *scope, const MiValue *file)
{
    const Stack *stack = scope->rank->outline->stack;
    for (guint level = 0; level < stack->frames->len; level++) {
        if (g_strcmp0(stack_frame(stack, level)->path, mi_get_text(file, "fullname")) == 0)
            return TRUE;
    }
    return FALSE;
}

Globals *globals_list(const Scope *scope)
{
    Globals *globals = g_new(Globals, 1);
    *globals = (Globals){g_ptr_array_new_with_free_func(free_global),
                         symbols_are_deferred(scope->rank->inferior)};
    /* In Fortran, gdb would crash on some types: see backend/values/nameless_type.h. */
    g_autoptr(GdbCall) call = place_call(scope->place, "-symbol-info-variables", "--language c++");
    const MiValue *files = mi_get(mi_get(gdb_call_wait(call, NULL), "symbols"), "debug");
    guint file_count = 0;
    for (guint i = 0; i < mi_length(files); i++) {
        const MiValue *file = mi_at(files, i);
        guint before = globals->list->len;
        if (file_count < MAX_FILES || is_on_stack(scope, file))
            add_file(scope, file, globals->list);
        else
            globals->is_partial = TRUE;
        if (globals->list->len > before && !language_is_fortran(mi_get_text(file, "fullname")))
            file_count++;
    }
    return globals;
}

void globals_free(Globals *globals)
{
    g_ptr_array_unref(globals->list);
    g_free(globals);
}
