/* An expression's value in each rank, or in each of its threads, for print and compare. */
#include "backend/inspect/stacks.h"
#include "backend/values/expression/expression.h"
#include "backend/values/openmp.h"
#include "backend/values/parts.h"
#include "backend/values/type.h"
#include "common/error.h"
#include "common/syntax.h"
#include "proto/crowd.h"

#define NOT_BOOLEAN "The condition is not boolean. Write a comparison, such as $value > 0."

typedef struct {
    const char *expression, *condition, *function;
    ReadFlags flags;
} Question;

/* A rank, or one of its threads. */
typedef struct {
    Rank *rank;
    guint32 thread; /* as in READING_TYPE */
    gint32 openmp_number;
    Scope scope;
    Datum *datum;
    GdbCall *test;
    gboolean has_assigned;
    GError *error;
} Subject;

static void clear_subject(gpointer data)
{
    Subject *subject = data;
    scope_clear(&subject->scope);
    datum_free(subject->datum);
    gdb_call_free(subject->test);
    g_clear_error(&subject->error);
}

/* The user's frame `selected`, or the nearest one from there outwards that is in `function`. */
static Scope choose_scope(const Rank *rank, const Outline *outline, guint selected,
                          const char *function)
{
    if (outline->own_count == 0)
        return scope_of_frame(rank, outline->stack,
                              g_array_index(outline->frames, OutlineFrame, 0).level);
    selected = MIN(selected, outline->own_count - 1);
    for (guint i = selected; *function && i < outline->own_count; i++) {
        if (g_str_equal(outline_own_frame(outline, i)->function, function))
            return scope_of_frame(rank, outline->stack, outline_own_frame(outline, i)->level);
    }
    return scope_of_frame(rank, outline->stack, outline_own_frame(outline, selected)->level);
}

static void add_ranks(const Task *task, const Question *question, GArray *subjects)
{
    for (guint i = 0; i < task->ranks->len; i++) {
        Rank *rank = task->ranks->pdata[i];
        Subject subject = {rank, 0, OPENMP_UNKNOWN,
                           .scope =
                               choose_scope(rank, rank->outline, rank->frame, question->function)};
        g_array_append_val(subjects, subject);
    }
}

static void add_threads(GArray *threads, const Question *question, GArray *subjects)
{
    g_autofree OpenmpRuntime *openmp = NULL;
    for (guint i = 0; i < threads->len; i++) {
        const ThreadStack *thread = &g_array_index(threads, ThreadStack, i);
        Rank *rank = thread->rank;
        if (i == 0 || rank != thread[-1].rank) {
            g_free(openmp);
            openmp = openmp_find(rank->inferior);
        }
        if (thread->is_helper)
            continue;
        Subject subject = {rank, thread->number,
                           .openmp_number = openmp_thread_number(openmp, thread->id)};
        if (thread->outline->stack->error)
            error_set(&subject.error, "%s", thread->outline->stack->error);
        else
            subject.scope =
                choose_scope(rank, thread->outline, thread->id == rank->thread ? rank->frame : 0,
                             question->function);
        g_array_append_val(subjects, subject);
    }
}

static char *bind_to_read(const Question *question, const Scope *scope, const char *text,
                          GError **error)
{
    if (*question->function && !g_str_equal(scope->function, question->function) &&
        expression_uses_frame(text, scope)) {
        error_set(error,
                  "It is not in %s, and here the name is another variable. --no-align compares "
                  "them all the same.",
                  question->function);
        return NULL;
    }
    g_autofree char *bound = expression_bind(text, scope, error);
    if (bound && (question->flags & READ_TO_COMPARE) && syntax_assigns(bound)) {
        error_set(error, "compare changes nothing. Use == to test, or set var to assign.");
        return NULL;
    }
    return g_steal_pointer(&bound);
}

static GdbCall *send_test(const Question *question, const Scope *scope, GError **error)
{
    g_autofree char *bound = bind_to_read(question, scope, question->condition, error);
    if (!bound)
        return NULL;
    Type type = type_of(scope, bound);
    /* A double may be 1 by chance. The value of any other type shows whether it is a truth. */
    if (type.kind != TYPE_SCALAR || type.element != ELEMENT_REAL)
        return type_evaluate(scope, type, bound);
    error_set(error, NOT_BOOLEAN);
    return NULL;
}

/* FALSE with an error too. */
static gboolean passes_test(GdbCall *test, GError **error)
{
    static const char *const truths[] = {"1", "true", ".TRUE.", NULL};
    static const char *const falsehoods[] = {"0", "false", ".FALSE.", NULL};
    const char *text = mi_get_text(gdb_call_wait(test, error), "value");
    if (text && !g_strv_contains(truths, text) && !g_strv_contains(falsehoods, text))
        error_set(error, NOT_BOOLEAN);
    return text && g_strv_contains(truths, text);
}

static void ask(const Question *question, Subject *subject)
{
    g_autofree char *bound =
        bind_to_read(question, &subject->scope, question->expression, &subject->error);
    if (!bound)
        return;
    subject->datum = datum_ask(&subject->scope, bound,
                               question->flags & READ_HIDE_ADDRESSES ? DATUM_HIDE_ADDRESSES : 0);
    if (*question->condition)
        subject->test = send_test(question, &subject->scope, &subject->error);
    subject->has_assigned = syntax_assigns(bound);
}

/* NULL if the subject has an error, or does not meet the condition. */
static GVariant *read_parts(const Question *question, Subject *subject)
{
    GPtrArray *parts = subject->error ? NULL : datum_wait(subject->datum, &subject->error);
    if (!parts || (subject->test && !passes_test(subject->test, &subject->error)))
        return NULL;
    return parts_encode(subject->rank, subject->thread, parts, question->flags, &subject->error);
}

static void answer(const Task *task, const Question *question, Subject *subject)
{
    GVariant *parts = read_parts(question, subject);
    if (subject->error && subject->thread == 0)
        task_fail(task, subject->rank, subject->error->message);
    else if (subject->error || parts)
        answer_add(task->answer, subject->rank->number,
                   g_variant_new("(uiss@a" PART_TYPE ")", subject->thread, subject->openmp_number,
                                 parts ? subject->scope.function : "",
                                 parts ? "" : subject->error->message,
                                 parts ? parts : g_variant_new("a" PART_TYPE, NULL)));
    if (subject->has_assigned)
        rank_forget_stack(subject->rank);
}

static void serve_read(const Task *task)
{
    Question question;
    g_variant_get(task->arguments, "(&s&s&su)", &question.expression, &question.condition,
                  &question.function, &question.flags);
    for (guint i = 0; i < task->ranks->len; i++)
        parts_forget(task->ranks->pdata[i]);
    g_autoptr(GArray) threads =
        question.flags & READ_THREADS ? thread_stacks_read(task, FALSE) : NULL;
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_array_set_clear_func(subjects, clear_subject);
    if (threads)
        add_threads(threads, &question, subjects);
    else
        add_ranks(task, &question, subjects);

    for (guint i = 0; i < subjects->len; i++) {
        if (!g_array_index(subjects, Subject, i).error)
            ask(&question, &g_array_index(subjects, Subject, i));
    }
    for (guint i = 0; i < subjects->len; i++)
        answer(task, &question, &g_array_index(subjects, Subject, i));
    crowd_keep(&task->agent->readings, task->answer);
}

const Handler handler_read = {READ_ARGUMENTS_TYPE, NEEDS_PAUSED_RANKS, FALSE, serve_read};

static void serve_digests(const Task *task)
{
    g_autoptr(RankSet) ranks = task_rank_numbers(task);
    gboolean with_texts;
    g_variant_get(task->arguments, "(b)", &with_texts);
    crowd_add_digests(task->agent->readings, ranks, with_texts, task->answer);
}

const Handler handler_digests = {"(b)", NEEDS_ANY_RANKS, FALSE, serve_digests};

static void serve_reread(const Task *task)
{
    g_autoptr(RankSet) ranks = task_rank_numbers(task);
    crowd_add_readings(task->agent->readings, ranks, task->answer);
}

const Handler handler_reread = {"()", NEEDS_ANY_RANKS, FALSE, serve_reread};
