/* Decides which of one run's pieces answer to which of the other's, at one visit. */
#pragma once

#include "frontend/diff/tally.h"

/* One run's share of a visit. */
typedef struct {
    GPtrArray *pieces;  /* Piece: by column, name, rank and place */
    GArray *ranks;      /* guint32: those that made the visit, in rising order */
    gboolean is_short;  /* some that made an earlier one did not */
    gboolean is_sample; /* it has only some ranks' blocks of a global array */
} Share;

void share_init(Share *share, gboolean is_sample);
void share_clear(Share *share);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Share, share_clear)
/* Borrows the Pieces, which are NULL if the run lacks the visit, of all but the `ignored` ranks. */
void share_fill(Share *share, const Track *track, GArray *pieces, const RankSet *ignored);

/* Adds one expression, which has these columns, to the tally. Returns why a part of it cannot be
 * compared, or NULL. The tally then has only what is sure. */
const char *pairing_tally(Tally *tally, const Share *const shares[SIDE_COUNT],
                          const guint columns[SIDE_COUNT]);
