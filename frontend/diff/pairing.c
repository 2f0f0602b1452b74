#include "frontend/diff/pairing.h"

#include "common/compare.h"

#define IS_POINTER "it is a pointer; trace what it points to, as *p or p[0]@n"
#define IS_OPTIMISED_OUT                                                                           \
    "it, a member, or a number in one of its clauses is optimised out in a run; compile "          \
    "with -O0 or -Og, or trace a global or an array"
#define LACKS_OFFSET                                                                               \
    "the runs have different numbers of ranks, and each rank has its own; record it with an "      \
    "offset, as in u[0]@n offset first"

/* Whose index space it lies in. */
static guint32 owner_of(const Piece *piece)
{
    return piece->label.form == PIECE_BLOCK ? RANK_NONE : piece->label.rank;
}

typedef gint (*PieceOrder)(const Piece *a, const Piece *b);

static gint order_by_name(const Piece *a, const Piece *b)
{
    return strcmp(a->name, b->name);
}

static gint order_by_owner(const Piece *a, const Piece *b)
{
    return COMPARE(owner_of(a), owner_of(b));
}

static gint compare_pieces(gconstpointer first, gconstpointer second)
{
    const Piece *a = *(Piece *const *)first;
    const Piece *b = *(Piece *const *)second;
    gint order = COMPARE(a->label.column, b->label.column);
    order = order ? order : order_by_name(a, b);
    order = order ? order : order_by_owner(a, b);
    for (guint i = 0; !order && i < MIN(a->shape.axis_count, b->shape.axis_count); i++)
        order = COMPARE(a->shape.axes[i].lower, b->shape.axes[i].lower);
    return order;
}

static gint compare_ranks(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

void share_init(Share *share, gboolean is_sample)
{
    *share =
        (Share){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(guint32)), FALSE, is_sample};
}

void share_clear(Share *share)
{
    g_ptr_array_unref(share->pieces);
    g_array_unref(share->ranks);
}

void share_fill(Share *share, const Track *track, GArray *pieces, const RankSet *ignored)
{
    g_ptr_array_set_size(share->pieces, 0);
    g_array_set_size(share->ranks, 0);
    for (guint i = 0; pieces && i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        if (rank_set_contains(ignored, piece->label.rank))
            continue;
        g_ptr_array_add(share->pieces, piece);
        if (piece->label.flags & PIECE_IS_LAST)
            g_array_append_val(share->ranks, piece->label.rank);
    }
    g_ptr_array_sort(share->pieces, compare_pieces);
    g_array_sort(share->ranks, compare_ranks);
    share->is_short = !pieces || share->ranks->len < track->rank_count;
}

static gboolean has_rank(const Share *share, guint32 rank)
{
    const GArray *ranks = share->ranks;
    return ranks->len > 0 && bsearch(&rank, ranks->data, ranks->len, sizeof rank, compare_ranks);
}

static Span find_column(const Share *share, guint column)
{
    Piece *const *pieces = (Piece *const *)share->pieces->pdata;
    guint start = 0;
    for (guint high = share->pieces->len; start < high;) {
        guint middle = start + (high - start) / 2;
        if (pieces[middle]->label.column < column)
            start = middle + 1;
        else
            high = middle;
    }
    guint count = 0;
    while (start + count < share->pieces->len && pieces[start + count]->label.column == column)
        count++;
    return (Span){count > 0 ? pieces + start : NULL, count,
                  share->is_short ? PARTING_ENDED : PARTING_VALUE,
                  share->is_sample && !share->is_short};
}

/* Takes the pieces that `order` puts with `leader` off the start of `rest`. */
static Span take_like(Span *rest, const Piece *leader, PieceOrder order)
{
    Span taken = {rest->pieces, 0, rest->lack, rest->may_have_holes};
    for (; rest->count > 0 && order(*rest->pieces, leader) == 0; rest->count--, rest->pieces++)
        taken.count++;
    return taken;
}

/* Takes the next group off both sides, of which one may have none. Returns a piece of it; or NULL
 * at the end. */
static const Piece *take_group(Span rests[SIDE_COUNT], PieceOrder order, Span groups[SIDE_COUNT])
{
    const Piece *leader = NULL;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (rests[side].count > 0 && (!leader || order(*rests[side].pieces, leader) < 0))
            leader = *rests[side].pieces;
    }
    for (Side side = 0; leader && side < SIDE_COUNT; side++)
        groups[side] = take_like(&rests[side], leader, order);
    return leader;
}

static gboolean has_form(Span span, PieceForm form)
{
    for (guint i = 0; i < span.count; i++) {
        if (span.pieces[i]->label.form == form)
            return TRUE;
    }
    return FALSE;
}

static void tally_by_owner(Tally *tally, const Share *const *shares, Span named[SIDE_COUNT])
{
    Span owned[SIDE_COUNT];
    for (const Piece *piece; (piece = take_group(named, order_by_owner, owned));) {
        guint32 owner = owner_of(piece);
        for (Side side = 0; owner != RANK_NONE && side < SIDE_COUNT; side++)
            owned[side].lack = owned[side].count > 0 || has_rank(shares[side], owner)
                                   ? PARTING_VALUE
                                   : PARTING_ENDED;
        tally_add(tally, owned, owner);
    }
}

/* The lowest rank's pieces if every rank has the same, or else none. */
static Span find_common(Span span)
{
    Span rest = span;
    Span common = take_like(&rest, span.pieces[0], order_by_owner);
    gboolean is_common = span.count % common.count == 0;
    for (guint i = 0; is_common && i < rest.count; i++)
        is_common = rest.pieces[i]->data_hash == common.pieces[i % common.count]->data_hash;
    common.count = is_common ? common.count : 0;
    return common;
}

/* With other numbers of ranks, a value without an offset means something only if it is the whole
 * job's. So each rank of one run is compared with what all ranks of the other have in common. */
static gboolean tally_with_common(Tally *tally, Span named[SIDE_COUNT])
{
    Span spans[SIDE_COUNT] = {find_common(named[SIDE_A]), find_common(named[SIDE_B])};
    Side each = spans[SIDE_A].count > 0 ? SIDE_B : SIDE_A;
    Side whole = each == SIDE_A ? SIDE_B : SIDE_A;
    while (spans[whole].count > 0 && named[each].count > 0) {
        const Piece *leader = *named[each].pieces;
        spans[each] = take_like(&named[each], leader, order_by_owner);
        if (span_count_elements(spans[each]) != span_count_elements(spans[whole]))
            return FALSE;
        tally_add(tally, spans, leader->label.rank);
    }
    return spans[whole].count > 0;
}

/* In how many runs. Where one has not made the visit, the lack of that is what counts. */
static guint count_losses(Tally *tally, const Span spans[SIDE_COUNT])
{
    guint count = 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        count += spans[!side].count > 0 && tally_has_lost_value(tally, side, spans[side]);
    return count;
}

const char *pairing_tally(Tally *tally, const Share *const shares[SIDE_COUNT],
                          const guint columns[SIDE_COUNT])
{
    Span rests[SIDE_COUNT];
    guint with_blocks = 0;
    guint with_arrays = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        rests[side] = find_column(shares[side], columns[side]);
        if (has_form(rests[side], PIECE_ADDRESS))
            return IS_POINTER;
        with_blocks += has_form(rests[side], PIECE_BLOCK) ? 1 : 0;
        with_arrays += has_form(rests[side], PIECE_ARRAY) ? 1 : 0;
    }
    if (with_blocks > 0 && with_arrays > 0)
        return "only one of the runs recorded it with an offset";
    guint losses = count_losses(tally, rests);
    if (losses == 1)
        return IS_OPTIMISED_OUT;

    gboolean has_same_ranks = tally->files[SIDE_A]->job_size == tally->files[SIDE_B]->job_size;
    Span named[SIDE_COUNT];
    for (const Piece *piece; (piece = take_group(rests, order_by_name, named));) {
        /* A rank whose block is empty cannot read it. Any that matters leaves a hole. */
        if (with_blocks == SIDE_COUNT && piece->label.form == PIECE_ERROR)
            continue;
        /* A record's other members can still show a difference. */
        if (losses > 0 && count_losses(tally, named) > 0)
            continue;
        if (has_same_ranks || piece->label.form == PIECE_BLOCK) {
            tally_by_owner(tally, shares, named);
        } else if (named[SIDE_A].count == 0 || named[SIDE_B].count == 0) {
            tally_add(tally, named, RANK_NONE);
        } else if (!tally_with_common(tally, named)) {
            tally_reset(tally);
            return LACKS_OFFSET;
        }
    }
    return losses > 0 ? IS_OPTIMISED_OUT : NULL;
}
