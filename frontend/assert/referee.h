/* Follows an assertion while its ranks run: lets them past each visit as the ledger allows, and
 * stops them all once the first faulty visit is known. It works from the main context. */
#pragma once

#include "frontend/assert/ledger.h"
#include "frontend/session/session.h"

typedef struct Referee Referee;

/* `ranks` must outlive it. */
Referee *referee_new(Session *session, const RankSet *ranks);
/* Also ends the assertion in the agents. */
void referee_free(Referee *referee);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Referee, referee_free)

/* Call it after each batch of events. */
void referee_receive(Referee *referee, const Answer *events);
/* Rank r becomes numbers[r], but for the `ranks` that it was given. */
void referee_renumber(Referee *referee, const guint32 *numbers, guint32 size);

const Ledger *referee_ledger(const Referee *referee);
/* The number by which agents know the assertion. */
guint referee_number(const Referee *referee);
/* Whether it has found the faulty visit, and told the ranks to stop. */
gboolean referee_has_ruled(const Referee *referee);
