/* A tracepoint's earliest difference, and whether it came before another tracepoint's. */
#pragma once

#include "frontend/diff/pairing.h"

/* All zero is none. */
typedef struct {
    json_t *description; /* the result's "first" */
    RankSet *ranks;      /* that differ */
    guint64 position;    /* where in its file the visit begins, on any rank */
    /* For each run, where in its file each rank has the visit. NULL if `ranks` are not its own. */
    GArray *hits[SIDE_COUNT];
} Candidate;

/* Takes `description`. */
Candidate candidate_new(json_t *description, const Tally *tally, PartingKind kind,
                        const Share *const shares[SIDE_COUNT], guint64 position);
void candidate_clear(Candidate *candidate);
/* Leaves the earlier of the two in `best`, and none in `other`. */
void candidate_keep_earlier(Candidate *best, Candidate *other);
