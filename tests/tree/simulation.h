/* What simulated agents send up: for each word, how often it was said and the sum of the ranks
 * that said it. A rank that is left out, or counted twice, changes both. */
#pragma once

#include "common/rank_set.h"

#define TICKET_VARIABLE "SIMULATED_TICKET"

typedef struct {
    guint64 count, sum;
} Tally;

/* Each of the ranks says the word once. Returns a floating reference. */
GVariant *tally_new(const char *word, const RankSet *ranks);
GVariant *tally_merge(GVariant *const *parts, gsize count);
/* Zeros if nobody said the word, or `tallies` is NULL. */
Tally tally_get(GVariant *tallies, const char *word);
