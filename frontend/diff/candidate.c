#include "frontend/diff/candidate.h"

#include "common/compare.h"

#include <stdlib.h>

typedef struct {
    guint32 rank;
    guint64 offset;
} Hit;

static gint compare_hits(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Hit *)a)->rank, ((const Hit *)b)->rank);
}

static GArray *list_hits(const Share *share)
{
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    for (guint i = 0; i < share->pieces->len; i++) {
        const Piece *piece = share->pieces->pdata[i];
        Hit hit = {piece->label.rank, piece->data_offset};
        if (piece->label.flags & PIECE_IS_LAST)
            g_array_append_val(hits, hit);
    }
    g_array_sort(hits, compare_hits);
    return hits;
}

Candidate candidate_new(json_t *description, const Tally *tally, PartingKind kind,
                        const Share *const shares[SIDE_COUNT], guint64 position)
{
    gboolean has_same_ranks = tally->files[SIDE_A]->job_size == tally->files[SIDE_B]->job_size;
    return (Candidate){
        .description = description,
        .ranks = rank_set_copy(tally->partings[kind].ranks),
        .position = position,
        .hits = {has_same_ranks ? list_hits(shares[SIDE_A]) : NULL, list_hits(shares[SIDE_B])},
    };
}

void candidate_clear(Candidate *candidate)
{
    json_decref(candidate->description);
    g_clear_pointer(&candidate->ranks, rank_set_free);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&candidate->hits[side], g_array_unref);
    *candidate = (Candidate){0};
}

static const Hit *find_hit(const GArray *hits, guint32 rank)
{
    return hits && hits->len > 0
               ? bsearch(&(Hit){rank, 0}, hits->data, hits->len, sizeof(Hit), compare_hits)
               : NULL;
}

/* The order in which the lowest of `witnesses` that made both visits made them; or 0. */
static gint order_as_seen(const Candidate *a, const Candidate *b, const RankSet *witnesses)
{
    RANK_SET_FOREACH(rank, witnesses) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const Hit *of_a = find_hit(a->hits[side], rank);
            const Hit *of_b = find_hit(b->hits[side], rank);
            if (of_a && of_b)
                return COMPARE(of_a->offset, of_b->offset);
        }
    }
    return 0;
}

/* Ranks lag each other and make different numbers of visits, so only one rank's own order is sure.
 * A rank that differs at both says most. */
static gboolean is_earlier(const Candidate *a, const Candidate *b)
{
    g_autoptr(RankSet) witnesses = rank_set_intersection(a->ranks, b->ranks);
    gint order = order_as_seen(a, b, witnesses);
    rank_set_unite(witnesses, a->ranks);
    rank_set_unite(witnesses, b->ranks);
    order = order ? order : order_as_seen(a, b, witnesses);
    return order ? order < 0 : a->position < b->position;
}

void candidate_keep_earlier(Candidate *best, Candidate *other)
{
    if (other->description && (!best->description || is_earlier(other, best))) {
        candidate_clear(best);
        *best = *other;
        *other = (Candidate){0};
    }
    candidate_clear(other);
}
