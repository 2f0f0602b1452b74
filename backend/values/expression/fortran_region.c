#include "backend/values/expression/fortran_region.h"

#include "common/error.h"

#define REGION_MARK "._omp_fn."

/* A character(*) argument is described as one character, and its length as another variable. */
static gboolean is_string_argument(const Scope *scope, const char *name)
{
    g_autofree char *type = scope_ask_type(scope, "whatis ", name);
    g_autofree char *length = g_strconcat("_", name, NULL);
    return g_strcmp0(type, "type = REF TO -> ( character*1 )") == 0 &&
           scope_find_symbol(scope, length) == SYMBOL_IN_FRAME;
}

/* An argument such as u(n, m) is described as a pointer. Its bounds lie in the procedure's frame,
 * but gdb reads them from the region's. Only C's description of its address tells them from
 * constants. */
static gboolean has_procedures_bounds(const Scope *scope, const char *name)
{
    g_autofree char *type = scope_ask(scope, "with language c -- whatis &%s", name);
    return type && g_regex_match_simple("\\(\\*[a-z ]*\\*\\).*\\[variable length]", type, 0, 0);
}

/* A region is named after its procedure's symbol: sweep_, __module_MOD_sweep, or sweep.1. */
static gboolean is_procedure_of(const Scope *region, const Frame *frame)
{
    if (g_strcmp0(frame->path, region->path) != 0 || strstr(frame->function, REGION_MARK))
        return FALSE;
    const char *colon = strrchr(frame->function, ':');
    g_autofree char *name = g_regex_escape_string(colon ? colon + 1 : frame->function, -1);
    g_autofree char *pattern =
        g_strdup_printf("(^|::)(MAIN__|(__\\w+_MOD_)?%s(_|\\.\\d+)?)\\._omp_fn\\.", name);
    return g_regex_match_simple(pattern, region->function, 0, 0);
}

/* The level of the procedure's frame on a thread's stack, or NO_FRAME. */
static int find_on_thread(const Scope *region, guint id)
{
    const Thread *thread = inferior_thread(region->place.inferior, id);
    if (!thread || thread->running)
        return NO_FRAME;
    g_autoptr(Stack) stack = stack_new(region->place.inferior, id);
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    g_ptr_array_add(stacks, stack);
    stacks_read(stacks);

    gboolean is_own = id == region->place.thread;
    int found = NO_FRAME;
    for (guint level = is_own ? (guint)region->place.frame : 0; level < stack->frames->len;
         level++) {
        const Frame *frame = stack_frame(stack, level);
        if (found == NO_FRAME && is_procedure_of(region, frame))
            found = (int)level;
        /* If a whole team has called the procedure, another thread's call need not be ours. */
        if (found != NO_FRAME && !is_own && strstr(frame->function, REGION_MARK))
            return NO_FRAME;
    }
    return found;
}

/* A private array has the bounds of the procedure's, but lies where the region's pointer says. */
static gboolean point_at_regions_array(const Scope *scope, const char *alias, const char *name)
{
    g_autofree char *command =
        g_strdup_printf("with language c -- set var %s = (typeof(%s))%s", alias, alias, name);
    g_autoptr(GdbCall) call = place_console(scope->place, command);
    return gdb_call_wait(call, NULL) != NULL;
}

/* Keeps the variable's address, and with it its bounds, in a convenience variable. */
static char *borrow_from_procedure(const Scope *scope, const char *name, GError **error)
{
    Place procedure = scope->place;
    procedure.frame = find_on_thread(scope, procedure.thread);
    if (procedure.frame == NO_FRAME) {
        procedure.thread = inferior_main_thread(procedure.inferior);
        procedure.frame = find_on_thread(scope, procedure.thread);
    }
    g_autofree char *alias =
        g_strdup_printf(REGION_ALIAS "%s_%u_%x", name, scope->place.thread, g_str_hash(scope->key));
    g_autofree char *command = g_strdup_printf("set var %s = &%s", alias, name);
    g_autoptr(GdbCall) call =
        procedure.frame == NO_FRAME ? NULL : place_console(procedure, command);
    if (call && gdb_call_wait(call, NULL) &&
        (!has_procedures_bounds(scope, name) || point_at_regions_array(scope, alias, name)))
        return g_strdup_printf("(*%s)", alias);
    error_set(error,
              "The compiler does not describe %s in this OpenMP region. Ask in the procedure's own "
              "frame, on the thread that began the region.",
              name);
    return NULL;
}

/* gdb looks for the procedure's frame itself, but only on the same thread. */
static gboolean is_out_of_reach(const Scope *scope, const char *name)
{
    if (scope->place.thread == inferior_main_thread(scope->place.inferior))
        return FALSE;
    g_autofree char *own = scope_ask_here(scope, "info scope");
    g_autofree char *entry = g_strdup_printf("Symbol %s is ", name);
    return own && !strstr(own, entry);
}

char *fortran_region_name(const Scope *scope, const char *name, GError **error)
{
    if (!scope_has_frame(scope) || !strstr(scope->function, REGION_MARK) ||
        scope_find_symbol(scope, name) != SYMBOL_IN_FRAME)
        return g_strdup(name);
    if (is_out_of_reach(scope, name) || has_procedures_bounds(scope, name))
        return borrow_from_procedure(scope, name, error);
    return is_string_argument(scope, name)
               ? g_strdup_printf("(*(character *)(&%s)@(_%s))", name, name)
               : g_strdup(name);
}
