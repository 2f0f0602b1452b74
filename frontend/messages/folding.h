/* Folds the lines of ranks that behave alike: those with the same peer, or with a peer at the same
 * distance, as in "[0-63] MPI_Recv from rank+1". */
#pragma once

#include "common/rank_set.h"

#include <jansson.h>

typedef struct Folding Folding;

Folding *folding_new(void);
void folding_free(Folding *folding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folding, folding_free)

/* One rank's line is `before`, its peer, `after` and, in a column of its own, `where`. */
typedef struct {
    const char *before;
    const char *after;
    const char *where;
    gint64 peer; /* or RECORDER_ANY or RECORDER_NONE */
    gint64 self; /* the rank, numbered as its peer is, in a group of `size`; or RECORDER_NONE */
    gint64 size;
} FoldedLine;

void folding_add(Folding *folding, guint32 rank, FoldedLine line);
/* For ranks that are numbered as their one peer is. The line's `self` is not used. */
void folding_add_set(Folding *folding, const RankSet *ranks, FoldedLine line);
/* For ranks that each have a peer at this distance. Nor is its `peer`. */
void folding_add_at_offset(Folding *folding, const RankSet *ranks, FoldedLine line, gint64 offset);
/* The lines as [{ranks, text, where}], in the order in which they were first added. The caller owns
 * the result. */
json_t *folding_describe(const Folding *folding);
/* Appends them as text. */
void folding_render(const Folding *folding, const char *indent, GString *text);

/* The same place on a ring of `size`, by the shorter way round. */
gint64 folding_shortest_offset(gint64 offset, gint64 size);
/* "rank+1", "rank-2" or "itself", for a peer `offset` further round a ring. The caller frees it. */
char *folding_format_offset(gint64 offset, gint64 size);
