/* The visits of an assertion: what each rank had at its first, its second and so on, and which
 * ranks may go on. No I/O.
 *
 * A rank waits at each visit, so that all are still there if it turns out to be the faulty one.
 * But a correct program may need some ranks to pass before others can come. So once a wait is
 * overdue, those who were late are no longer waited for, until they have caught up, and are
 * compared with what the others had then. */
#pragma once

#include "common/value_groups.h"

/* How many visits a rank may lag behind and still be compared. */
#define LEDGER_MEMORY 10000

typedef struct {
    guint64 passed;           /* the latest visit that any rank has been let past */
    guint64 fault;            /* the first visit known to be faulty, or 0 */
    RankSet *visitors;        /* have made a visit */
    RankSet *uncompared;      /* have made one that the others' values were forgotten for */
    RankSet *awaited;         /* expected at the visit after `passed` */
    RankSet *waiting;         /* at that visit */
    RankSet *cleared;         /* at an earlier one, and not yet told to go on */
    RankSet *at_fault;        /* still at the faulty one */
    GHashTable *observations; /* visit -> ValueGroups */
} Ledger;

Ledger *ledger_new(const RankSet *ranks);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Rank r becomes numbers[r]. */
void ledger_renumber(Ledger *ledger, const guint32 *numbers, guint32 size);

/* The group's ranks have come to `visit`, counted from 1, and wait there. The visit is faulty if
 * `is_faulty`, or if other ranks have another value at it. */
void ledger_add(Ledger *ledger, guint64 visit, const ValueGroup *group, gboolean is_faulty);

/* The ranks that may go on now, which the caller frees. Only `running` ranks are waited for, and
 * nobody if the wait `is_overdue`. No rank passes a visit that is known to be faulty. */
RankSet *ledger_release(Ledger *ledger, const RankSet *running, gboolean is_overdue);

/* What the ranks had at the faulty visit. There must be one. */
const ValueGroups *ledger_fault_observations(const Ledger *ledger);
/* Those of `ranks` that have yet to reach it, and so could still show an earlier one. The caller
 * frees the result. */
RankSet *ledger_behind_fault(const Ledger *ledger, const RankSet *ranks);
