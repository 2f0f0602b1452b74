/* Compares the pieces of two runs that lie in one index space: a rank's own, or a global array's.
 */
#pragma once

#include "common/rank_set.h"
#include "frontend/diff/gap.h"
#include "frontend/diff/rec_file.h"

typedef enum {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT,
} Side;

typedef enum {
    PARTING_VALUE,
    PARTING_ENDED, /* one run has a hit that the other did not live to make */
    PARTING_KINDS,
} PartingKind;

/* Where an expression differs at a visit. The rest is about the first of the ranks; or in a global
 * array, about the first element. */
typedef struct {
    RankSet *ranks; /* NULL if it does not differ */
    guint32 rank;
    guint32 rank_in_a; /* which had that element of a global array; or RANK_NONE */
    const char *name;
    gint64 subscripts[MAX_AXES];
    char *index;
    char *values[SIDE_COUNT]; /* NULL on the side that lacks it */
} Parting;

typedef struct {
    RecFile *files[SIDE_COUNT];
    Precision precision;
    GError *error; /* the first; nothing more is read after it */

    /* These are of one expression at one visit. */
    Gap gap;
    guint unread; /* hits at which neither run could read it */
    Parting partings[PARTING_KINDS];
    GByteArray *data[SIDE_COUNT];
    guint64 loaded[SIDE_COUNT]; /* the offsets of that data */
} Tally;

void tally_init(Tally *tally, RecFile *const *files, Precision precision);
void tally_clear(Tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)
/* Before each expression. */
void tally_reset(Tally *tally);

typedef struct {
    Piece *const *pieces; /* by the lower bound of their first axis */
    guint count;
    PartingKind lack;        /* what it is when this side lacks something that the other has */
    gboolean may_have_holes; /* in a global array, which are then no difference */
} Span;

guint64 span_count_elements(Span span);

/* Differences count for `rank`; or, given RANK_NONE, for the rank that has them in B. */
void tally_add(Tally *tally, const Span spans[SIDE_COUNT], guint32 rank);

/* Whether one of the pieces stands for a value that the compiler has optimised out. */
gboolean tally_has_lost_value(Tally *tally, Side side, Span span);
