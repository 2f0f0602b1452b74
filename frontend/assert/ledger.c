#include "frontend/assert/ledger.h"

Ledger *ledger_new(const RankSet *ranks)
{
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .visitors = rank_set_new(),
        .uncompared = rank_set_new(),
        .awaited = rank_set_copy(ranks),
        .waiting = rank_set_new(),
        .cleared = rank_set_new(),
        .at_fault = rank_set_new(),
        .observations = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)value_groups_free),
    };
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    rank_set_free(ledger->visitors);
    rank_set_free(ledger->uncompared);
    rank_set_free(ledger->awaited);
    rank_set_free(ledger->waiting);
    rank_set_free(ledger->cleared);
    rank_set_free(ledger->at_fault);
    g_hash_table_unref(ledger->observations);
    g_free(ledger);
}

void ledger_renumber(Ledger *ledger, const guint32 *numbers, guint32 size)
{
    RankSet *sets[] = {ledger->visitors, ledger->uncompared, ledger->awaited,
                       ledger->waiting,  ledger->cleared,    ledger->at_fault};
    for (gsize i = 0; i < G_N_ELEMENTS(sets); i++)
        rank_set_renumber(sets[i], numbers, size);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, ledger->observations);
    for (gpointer observations; g_hash_table_iter_next(&iter, NULL, &observations);)
        value_groups_renumber(observations, numbers, size);
}

/* Returns how many different values the visit has now. */
static guint remember(Ledger *ledger, guint64 visit, const ValueGroup *group)
{
    ValueGroups *observations = g_hash_table_lookup(ledger->observations, GSIZE_TO_POINTER(visit));
    if (!observations) {
        observations = value_groups_new();
        g_hash_table_insert(ledger->observations, GSIZE_TO_POINTER(visit), observations);
    }
    value_groups_add_set(observations, group->value, group->ranks);
    return value_groups_count(observations);
}

static gboolean precedes_fault(const Ledger *ledger, guint64 visit)
{
    return ledger->fault == 0 || visit < ledger->fault;
}

static void set_fault(Ledger *ledger, guint64 visit)
{
    ledger->fault = visit;
    rank_set_free(ledger->at_fault);
    ledger->at_fault = visit > ledger->passed ? rank_set_copy(ledger->waiting) : rank_set_new();
}

void ledger_add(Ledger *ledger, guint64 visit, const ValueGroup *group, gboolean is_faulty)
{
    rank_set_unite(ledger->visitors, group->ranks);
    gboolean is_forgotten = visit + LEDGER_MEMORY <= ledger->passed && visit != ledger->fault;
    if (is_forgotten && !is_faulty)
        rank_set_unite(ledger->uncompared, group->ranks);
    else if ((remember(ledger, visit, group) > 1 || is_faulty) && precedes_fault(ledger, visit))
        set_fault(ledger, visit);
    if (visit == ledger->fault)
        rank_set_unite(ledger->at_fault, group->ranks);

    if (visit > ledger->passed)
        rank_set_unite(ledger->waiting, group->ranks);
    else if (precedes_fault(ledger, visit))
        rank_set_unite(ledger->cleared, group->ranks);
}

static gboolean all_have_come(const Ledger *ledger, const RankSet *running)
{
    g_autoptr(RankSet) late = rank_set_difference(ledger->awaited, ledger->waiting);
    rank_set_intersect(late, running);
    return rank_set_is_empty(late);
}

RankSet *ledger_release(Ledger *ledger, const RankSet *running, gboolean is_overdue)
{
    RankSet *released = ledger->cleared;
    ledger->cleared = rank_set_new();
    if (ledger->fault > 0 || rank_set_is_empty(ledger->waiting) ||
        !(is_overdue || all_have_come(ledger, running)))
        return released;

    rank_set_unite(released, ledger->waiting);
    rank_set_free(ledger->awaited);
    ledger->awaited = ledger->waiting;
    ledger->waiting = rank_set_new();
    if (++ledger->passed > LEDGER_MEMORY)
        g_hash_table_remove(ledger->observations, GSIZE_TO_POINTER(ledger->passed - LEDGER_MEMORY));
    return released;
}

const ValueGroups *ledger_fault_observations(const Ledger *ledger)
{
    return g_hash_table_lookup(ledger->observations, GSIZE_TO_POINTER(ledger->fault));
}

RankSet *ledger_behind_fault(const Ledger *ledger, const RankSet *ranks)
{
    g_autoptr(RankSet) reached = value_groups_ranks(ledger_fault_observations(ledger));
    return rank_set_difference(ranks, reached);
}
