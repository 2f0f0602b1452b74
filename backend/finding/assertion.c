#include "backend/finding/assertion.h"

#include "backend/finding/gauge.h"
#include "backend/handler.h"
#include "backend/run/locations.h"

/* The user's breakpoints are tagged from 1 up. */
#define ASSERTION_TAG 0

typedef struct {
    guint64 visits;
    gboolean is_waiting;
    Stack *stack; /* of an earlier visit to the same address: only its innermost frame holds */
} Visitor;

struct Assertion {
    Placements *placements;
    Gauge gauge;
    GHashTable *visitors; /* Inferior -> Visitor */
};

static void free_visitor(gpointer visitor)
{
    stack_free(((Visitor *)visitor)->stack);
    g_free(visitor);
}

void assertion_free(Assertion *assertion)
{
    placements_free(assertion->placements);
    g_free(assertion->gauge.expression);
    archive_free(assertion->gauge.archive);
    g_hash_table_unref(assertion->visitors);
    g_free(assertion);
}

/* NULL unless the rank runs under the assertion. */
static Visitor *find_visitor(const Agent *agent, const Rank *rank)
{
    if (!agent->assertion || rank->phase != PHASE_RUNNING || rank->goal.kind == GOAL_STOP ||
        rank->inferior->fate != INFERIOR_ALIVE)
        return NULL;
    return g_hash_table_lookup(agent->assertion->visitors, rank->inferior);
}

/* The rank's oldest stop at our breakpoint, and the place of our tag in it; or NULL. */
static Stop *find_hit(const Rank *rank, guint *index)
{
    for (GList *link = rank->inferior->stops.head; link; link = link->next) {
        Stop *stop = link->data;
        for (*index = 0; *index < stop->tags->len; ++*index) {
            if (g_array_index(stop->tags, guint, *index) == ASSERTION_TAG)
                return stop;
        }
    }
    return NULL;
}

gboolean assertion_detains(const Agent *agent, const Rank *rank)
{
    const Visitor *visitor = find_visitor(agent, rank);
    guint index;
    return visitor && (visitor->is_waiting || find_hit(rank, &index));
}

/* A location may be at several addresses, where a name need not mean the same. */
static void find_frame(Visitor *visitor, const Rank *rank, const Stop *stop)
{
    Stack *known = visitor->stack;
    if (known && !known->error && stack_frame(known, 0)->address == stop->address) {
        known->place.thread = stop->thread;
        return;
    }
    stack_free(known);
    visitor->stack = stack_new(rank->inferior, stop->thread);
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    g_ptr_array_add(stacks, visitor->stack);
    stacks_read(stacks);
}

/* The stop stays queued, which keeps its thread there, with any other breakpoint that it hit. */
static gboolean begin_visit(Visitor *visitor, Rank *rank)
{
    guint index;
    Stop *stop = visitor->is_waiting ? NULL : find_hit(rank, &index);
    if (!stop)
        return FALSE;
    g_array_remove_index(stop->tags, index);
    if (stop->tags->len == 0 && stop->reason == STOP_BREAKPOINT)
        stop->reason = STOP_PAUSED;
    rank_select_thread(rank, stop->thread);
    find_frame(visitor, rank, stop);
    visitor->is_waiting = TRUE;
    visitor->visits++;
    return TRUE;
}

gboolean assertion_take_visits(Agent *agent)
{
    if (!agent->assertion)
        return FALSE;
    const Gauge *gauge = &agent->assertion->gauge;
    g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(Observation));
    for (guint i = 0; i < agent->ranks->len; i++) {
        Rank *rank = agent->ranks->pdata[i];
        Visitor *visitor = find_visitor(agent, rank);
        if (visitor && begin_visit(visitor, rank)) {
            Observation observation = gauge_begin(gauge, rank, visitor->stack, visitor->visits);
            g_array_append_val(observations, observation);
        }
    }
    for (guint i = 0; i < observations->len; i++) {
        Observation observation = g_array_index(observations, Observation, i);
        answer_add(agent->events, observation.rank->number,
                   g_variant_new("(t@" OBSERVATION_TYPE ")", observation.visit,
                                 gauge_finish(gauge, observation)));
    }
    return observations->len > 0;
}

static gboolean is_visitor(const Inferior *inferior, gpointer visitors)
{
    return g_hash_table_contains(visitors, inferior);
}

static void serve_assert(const Task *task)
{
    guchar claim;
    const char *expression;
    const char *location;
    g_variant_get(task->arguments, "(y&s&s)", &claim, &expression, &location);
    g_clear_pointer(&task->agent->assertion, assertion_free);
    Assertion *assertion = task->agent->assertion = g_new(Assertion, 1);
    *assertion = (Assertion){placements_new(ASSERTION_TAG),
                             {claim, g_strdup(expression), archive_new()},
                             g_hash_table_new_full(NULL, NULL, NULL, free_visitor)};

    g_autoptr(GPtrArray) sites = sites_new();
    for (guint i = 0; i < task->ranks->len; i++)
        sites_add(sites, inferior_place(((Rank *)task->ranks->pdata[i])->inferior));
    locations_break(assertion->placements, location, 0, sites);
    for (guint i = 0; i < sites->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        const Site *site = sites->pdata[i];
        if (site->error) {
            task_fail(task, rank, site->error);
            continue;
        }
        g_hash_table_insert(assertion->visitors, rank->inferior, g_new0(Visitor, 1));
        answer_add(task->answer, rank->number, locations_encode_site(site));
    }
    placements_restrict(assertion->placements, is_visitor, assertion->visitors);
}

const Handler handler_assert = {"(yss)", NEEDS_LIVE_RANKS, TRUE, serve_assert};

/* If anything else has happened to the rank, run_settle judges that and sets it going. */
static void end_visit(Visitor *visitor, Rank *rank)
{
    Inferior *inferior = rank->inferior;
    const Stop *stop = g_queue_peek_head(&inferior->stops);
    visitor->is_waiting = FALSE;
    if (inferior->stops.length == 1 && stop->reason == STOP_PAUSED && rank->goal.kind == GOAL_RUN) {
        inferior_drop_stops(inferior);
        rank_forget_stack(rank);
        inferior_resume_threads(inferior);
    }
}

static void serve_order(const Task *task)
{
    guchar order;
    g_variant_get(task->arguments, "(y)", &order);
    for (guint i = 0; i < task->ranks->len; i++) {
        Rank *rank = task->ranks->pdata[i];
        Visitor *visitor = find_visitor(task->agent, rank);
        gboolean is_waiting = visitor && visitor->is_waiting;
        if (order == ASSERT_STOP && rank->phase == PHASE_RUNNING)
            goal_set(&rank->goal, GOAL_STOP, is_waiting ? CAUSE_ASSERTION : CAUSE_INTERRUPTED);
        else if (order == ASSERT_PASS && is_waiting)
            end_visit(visitor, rank);
    }
    if (order == ASSERT_END)
        g_clear_pointer(&task->agent->assertion, assertion_free);
}

const Handler handler_assert_order = {"(y)", NEEDS_ANY_RANKS, TRUE, serve_order};

static void serve_piece(const Task *task)
{
    guint64 visit;
    guint64 number;
    g_variant_get(task->arguments, "(tt)", &visit, &number);
    const Assertion *assertion = task->agent->assertion;
    for (guint i = 0; assertion && i < task->ranks->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        const Visitor *visitor = g_hash_table_lookup(assertion->visitors, rank->inferior);
        gboolean is_there = visitor && visitor->is_waiting && visitor->visits == visit;
        GVariant *piece =
            archive_read_piece(assertion->gauge.archive, rank, visit, number, is_there);
        if (piece)
            answer_add(task->answer, rank->number, piece);
    }
}

const Handler handler_assert_piece = {"(tt)", NEEDS_ANY_RANKS, FALSE, serve_piece};
