/* The numbers that `relabel` has given the ranks.
 *
 * Agents and the tree know only world ranks, and the rest of the front end knows only labels. What
 * passes between them is translated here. Wherever `labels` is NULL, the two are the same. */
#pragma once

#include "proto/answer.h"

typedef struct {
    guint32 size;
    guint32 *of_world; /* each world rank's label */
    guint32 *world_of; /* the reverse */
} Labels;

/* Gives the rank that is called r under `labels` the label numbers[r]. Those must be 0 to size - 1
 * in some order. */
Labels *labels_new(const Labels *labels, const guint32 *numbers, guint32 size);
void labels_free(Labels *labels);

/* The caller frees each result. */
RankSet *labels_to_world(const Labels *labels, const RankSet *ranks);
RankSet *labels_from_world(const Labels *labels, const RankSet *ranks);
/* Reads what came up the tree, which may be NULL. */
Answer *labels_read_answer(const Labels *labels, GVariant *merged);
