/* Expressions, evaluated in each rank's selected frame. */
#include "backend/run/intrusion.h"
#include "backend/values/expression/expression.h"
#include "backend/values/pointees.h"
#include "backend/values/type.h"
#include "backend/values/value_text.h"
#include "mi/tracer.h"

/* gdb 13 takes 5 seconds to print a megabyte of chars, even if they are all the same. */
#define MAX_LISTED_BYTES 16384
/* A C++ container is small itself, but its pretty-printer takes 1 ms for 100 elements. */
#define MAX_LISTED_CPP_ELEMENTS 256
#define TOO_LARGE "<too large to list: use print>"

static GdbCall *send_evaluation(const Task *task, Rank *rank)
{
    const char *expression;
    const char *format;
    g_variant_get(task->arguments, "(&s&s)", &expression, &format);
    g_autoptr(GError) error = NULL;
    g_auto(Scope) scope = scope_of_rank(rank);
    g_autofree char *bound =
        (rank->is_in_call ? expression_bind_call : expression_bind)(expression, &scope, &error);
    if (!bound) {
        task_fail(task, rank, error->message);
        return NULL;
    }
    if (!*format)
        return type_evaluate(&scope, scope_has_frame(&scope) ? type_of(&scope, bound) : (Type){0},
                             bound);
    g_autofree char *command = g_strdup_printf("output/%s %s", format, bound);
    return place_console(rank_place(rank), command);
}

/* In an array of a derived type, gdb 13.1 shows each element's allocatable components from the
 * first element's descriptor. Its text does not tell those from components of a fixed size. */
static gboolean may_repeat_first_element(const char *text)
{
    return g_regex_match_simple("\\(\\( (?=\\w+ = ).*? = (\\([^ ]|'|<not )", text, 0, 0);
}

static GVariant *tidy_value(const Rank *rank, const char *expression, const char *text)
{
    g_auto(Scope) scope = rank->outline ? scope_of_rank(rank) : (Scope){0};
    if (scope.is_fortran && may_repeat_first_element(text))
        return value_text_to_variant("<holds an array of a derived type: use print>");
    if (scope.is_fortran && *text == '\'' && type_of(&scope, expression).lacks_length)
        return value_text_to_variant("<optimized out>");
    /* Only a number with a fraction needs its type to be known. */
    gboolean is_single =
        rank->outline && strchr(text, '.') && type_of(&scope, expression).is_single;
    g_autofree char *tidy = value_text_tidy(text, is_single ? TIDY_SINGLE : 0);
    return value_text_to_variant(tidy);
}

static void answer_values(const Task *task, GPtrArray *calls)
{
    const char *expression;
    g_variant_get(task->arguments, "(&s&s)", &expression, NULL);
    for (guint i = 0; i < task->ranks->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        const MiValue *fields = task_wait(task, rank, calls->pdata[i]);
        const char *text = mi_get_text(fields, "value");
        if (fields)
            answer_add(
                task->answer, rank->number,
                tidy_value(rank, expression, text ? text : gdb_call_console(calls->pdata[i])));
    }
}

static void serve_evaluate(const Task *task)
{
    g_autoptr(GPtrArray) calls = task_send(task, send_evaluation);
    answer_values(task, calls);

    const char *expression;
    g_variant_get(task->arguments, "(&s&s)", &expression, NULL);
    for (guint i = 0; strchr(expression, '=') && i < task->ranks->len; i++)
        rank_forget_stack(task->ranks->pdata[i]);
}

const Handler handler_evaluate = {"(ss)", NEEDS_PAUSED_RANKS, FALSE, serve_evaluate};

static void serve_call(const Task *task)
{
    g_autoptr(GPtrArray) calls = intrusion_run(task, send_evaluation);
    answer_values(task, calls);
}

const Handler handler_call = {"(ss)", NEEDS_STOPPED_RANKS, FALSE, serve_call};

static GdbCall *send_test(const Task *task, Rank *rank)
{
    const char *condition;
    g_variant_get(task->arguments, "(&s)", &condition);
    g_autoptr(GError) error = NULL;
    g_auto(Scope) scope = scope_of_rank(rank);
    g_autofree char *bound = expression_bind(condition, &scope, &error);
    if (!bound)
        task_fail(task, rank, error->message);
    return bound ? scope_send_test(&scope, bound) : NULL;
}

static void serve_test(const Task *task)
{
    g_autoptr(GPtrArray) calls = task_send(task, send_test);
    for (guint i = 0; i < task->ranks->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        gboolean holds;
        if (task_wait(task, rank, calls->pdata[i]) &&
            scope_wait_test(calls->pdata[i], &holds, NULL))
            answer_add(task->answer, rank->number, g_variant_new_boolean(holds));
    }
}

const Handler handler_test = {"(s)", NEEDS_PAUSED_RANKS, FALSE, serve_test};

static void limit_values(const Rank *rank, int bytes, int elements)
{
    gdb_post(rank->inferior->gdb, "-gdb-set max-value-size %d", bytes);
    if (rank->inferior->has_cpp)
        gdb_post(rank->inferior->gdb, "-gdb-set print elements %d", elements);
}

static gboolean wants_arguments(const Task *task)
{
    gboolean wants;
    g_variant_get(task->arguments, "(b)", &wants);
    return wants;
}

/* For Fortran it takes gdb's console, which is safe from a string that lacks its length (type.h).
 */
static GdbCall *send_listing(const Task *task, Rank *rank)
{
    g_auto(Scope) scope = scope_of_rank(rank);
    limit_values(rank, MAX_LISTED_BYTES, MAX_LISTED_CPP_ELEMENTS);
    GdbCall *call =
        scope.is_fortran
            ? place_console(scope.place, wants_arguments(task) ? "info args" : "info locals")
            : place_call(scope.place, "-stack-list-variables", "--all-values");
    limit_values(rank, MAX_VALUE_BYTES, MAX_PRINTED_ELEMENTS);
    return call;
}

/* A value that gdb has cut short would look alike in ranks that differ further on. Of a container
 * the length is kept. The caller frees the result. */
static char *whole_or_nothing(const Rank *rank, const char *text)
{
    gboolean is_cut =
        rank->inferior->has_cpp && strlen(text) > MAX_LISTED_CPP_ELEMENTS && strstr(text, "...");
    if (!is_cut && !g_str_has_suffix(text, "max-value-size>") &&
        !g_str_has_suffix(text, "max-value-size)>"))
        return g_strdup(text);
    const char *elements = g_str_has_prefix(text, "std::") ? strstr(text, " = {") : NULL;
    return elements ? g_strdup_printf("%.*s = " TOO_LARGE, (int)(elements - text), text)
                    : g_strdup(TOO_LARGE);
}

/* `left` counts it and those after it. Inner blocks come first, so only the end of the list is
 * alike on ranks at different lines. */
static void answer_variable(const Task *task, const Rank *rank, guint left, const char *name,
                            const char *text)
{
    g_autofree char *listed = whole_or_nothing(rank, text);
    answer_add(task->answer, rank->number,
               g_variant_new("(sus@" VALUE_TYPE ")", rank_selected_frame(rank)->function,
                             G_MAXUINT32 - left, name, tidy_value(rank, name, listed)));
}

/* In optimised code gdb lists x@entry after x, even if x has kept that value. */
static gboolean repeats_argument(const MiValue *variables, guint i)
{
    const MiValue *variable = mi_at(variables, i);
    return i > 0 && g_str_has_suffix(mi_get_text(variable, "name"), "@entry") &&
           g_strcmp0(mi_get_text(variable, "value"),
                     mi_get_text(mi_at(variables, i - 1), "value")) == 0;
}

static void answer_listing(const Task *task, const Rank *rank, const MiValue *variables)
{
    for (guint i = 0; i < mi_length(variables); i++) {
        const MiValue *variable = mi_at(variables, i);
        const char *name = mi_get_text(variable, "name");
        const char *text = mi_get_text(variable, "value");
        if (name && text && (mi_get(variable, "arg") != NULL) == wants_arguments(task) &&
            !repeats_argument(variables, i))
            answer_variable(task, rank, mi_length(variables) - i, name, text);
    }
}

static void answer_console_listing(const Task *task, const Rank *rank, const char *listing)
{
    g_auto(Scope) scope = scope_of_rank(rank);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", 0);
    guint left = g_strv_length(lines);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++, left--) {
        g_auto(GStrv) sides = g_strsplit(*line, " = ", 2);
        if (!sides[0] || !sides[1])
            continue;
        /* A name leads only to the innermost variable that has it, which is listed first. */
        gboolean is_visible = g_hash_table_add(names, g_strdup(sides[0]));
        g_autofree char *filled = is_visible ? pointees_fill_in(&scope, sides[0], sides[1]) : NULL;
        answer_variable(task, rank, left, sides[0], filled ? filled : sides[1]);
    }
}

static void serve_variables(const Task *task)
{
    task->answer->is_limited = TRUE;
    g_autoptr(GPtrArray) calls = task_send(task, send_listing);
    for (guint i = 0; i < task->ranks->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        const MiValue *fields = task_wait(task, rank, calls->pdata[i]);
        if (fields && !outline_has_source(rank->outline))
            task_fail(task, rank, "No symbol table is loaded.");
        if (mi_get(fields, "variables"))
            answer_listing(task, rank, mi_get(fields, "variables"));
        else if (fields)
            answer_console_listing(task, rank, gdb_call_console(calls->pdata[i]));
    }
}

const Handler handler_variables = {"(b)", NEEDS_PAUSED_RANKS, FALSE, serve_variables};
