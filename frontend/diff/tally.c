#include "frontend/diff/tally.h"

#include <xxhash.h>

#define MAX_SHOWN_BYTES 1000
#define LOST_MEMBER "<optimized out>"

void tally_init(Tally *tally, RecFile *const *files, Precision precision)
{
    *tally = (Tally){{files[SIDE_A], files[SIDE_B]},
                     precision,
                     .data = {g_byte_array_new(), g_byte_array_new()}};
}

static void clear_texts(Parting *parting)
{
    g_clear_pointer(&parting->index, g_free);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&parting->values[side], g_free);
}

void tally_reset(Tally *tally)
{
    tally->gap = (Gap){0};
    tally->unread = 0;
    for (PartingKind kind = 0; kind < PARTING_KINDS; kind++) {
        g_clear_pointer(&tally->partings[kind].ranks, rank_set_free);
        clear_texts(&tally->partings[kind]);
    }
}

void tally_clear(Tally *tally)
{
    tally_reset(tally);
    g_clear_error(&tally->error);
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_byte_array_unref(tally->data[side]);
}

/* NULL after an error. */
static const void *load(Tally *tally, Side side, const Piece *piece)
{
    if (!tally->error && tally->loaded[side] != piece->data_offset &&
        rec_file_load(tally->files[side], piece, tally->data[side], &tally->error))
        tally->loaded[side] = piece->data_offset;
    return tally->error ? NULL : tally->data[side]->data;
}

/* A member is known by its hash, so that texts need not be read. */
static gboolean is_lost(Tally *tally, Side side, const Piece *piece)
{
    if (piece->label.form != PIECE_ERROR)
        return piece->data_bytes == strlen(LOST_MEMBER) &&
               piece->data_hash == XXH3_64bits(LOST_MEMBER, strlen(LOST_MEMBER));
    const char *reason = load(tally, side, piece);
    return reason && (strstr(reason, "optimised out") || strstr(reason, "optimized out"));
}

gboolean tally_has_lost_value(Tally *tally, Side side, Span span)
{
    for (guint i = 0; i < span.count; i++) {
        if (is_lost(tally, side, span.pieces[i]))
            return TRUE;
    }
    return FALSE;
}

static void find_subscripts(const Shape *box, guint64 number, gint64 *subscripts)
{
    for (guint i = box->axis_count; i-- > 0; number /= box->axes[i].extent)
        subscripts[i] = box->axes[i].lower + (gint64)(number % box->axes[i].extent);
}

/* The number in `shape` of the element that has `number` in a `box` within it. */
static gsize renumber(const Shape *shape, const Shape *box, guint64 number)
{
    gint64 subscripts[MAX_AXES];
    find_subscripts(box, number, subscripts);
    gsize own = 0;
    for (guint i = 0; i < box->axis_count; i++)
        own = own * shape->axes[i].extent + (gsize)(subscripts[i] - shape->axes[i].lower);
    return own;
}

/* Returns whether they have elements in common. Two texts have one. */
static gboolean intersect(const Shape *a, const Shape *b, Shape *box)
{
    box->axis_count = a->axis_count;
    for (guint i = 0; i < a->axis_count && i < b->axis_count; i++) {
        gint64 lower = MAX(a->axes[i].lower, b->axes[i].lower);
        gint64 end = MIN(a->axes[i].lower + (gint64)a->axes[i].extent,
                         b->axes[i].lower + (gint64)b->axes[i].extent);
        if (end <= lower)
            return FALSE;
        box->axes[i] = (Axis){lower, (guint64)(end - lower)};
    }
    return a->axis_count == b->axis_count;
}

/* How many of the box's elements at a time lie side by side in `shape`. */
static gsize row_length(const Shape *shape, const Shape *box)
{
    gsize length = 1;
    for (guint i = box->axis_count; i-- > 0;) {
        length *= box->axes[i].extent;
        if (box->axes[i].extent != shape->axes[i].extent)
            break;
    }
    return length;
}

static char *describe(Tally *tally, Side side, const Piece *piece, gsize number)
{
    const char *data = load(tally, side, piece);
    if (data && piece_is_array(piece))
        return shape_element_text(&piece->shape, data, number);
    return g_strdup_printf(piece->label.form == PIECE_ERROR ? "<%.*s%s>" : "%.*s%s",
                           MAX_SHOWN_BYTES, data ? data : "",
                           piece->data_bytes > MAX_SHOWN_BYTES ? "..." : "");
}

static gboolean precedes(const Parting *parting, const Piece *piece, guint32 rank,
                         const gint64 *subscripts)
{
    if (piece->label.form != PIECE_BLOCK && rank != parting->rank)
        return rank < parting->rank;
    for (guint i = 0; g_str_equal(piece->name, parting->name) && i < piece->shape.axis_count; i++) {
        if (subscripts[i] != parting->subscripts[i])
            return subscripts[i] < parting->subscripts[i];
    }
    return FALSE;
}

/* Element `number` of `box` differs. One of the pieces may be NULL. */
static void note_parting(Tally *tally, PartingKind kind, const Piece *const *pieces,
                         const Shape *box, guint64 number, guint32 rank)
{
    Parting *parting = &tally->partings[kind];
    const Piece *piece = pieces[SIDE_B] ? pieces[SIDE_B] : pieces[SIDE_A];
    rank = rank == RANK_NONE ? piece->label.rank : rank;
    gint64 subscripts[MAX_AXES] = {0};
    find_subscripts(box, number, subscripts);
    gboolean is_first = !parting->ranks || precedes(parting, piece, rank, subscripts);
    if (!parting->ranks)
        parting->ranks = rank_set_new();
    rank_set_add(parting->ranks, rank);
    if (!is_first)
        return;

    clear_texts(parting);
    parting->rank = rank;
    parting->rank_in_a =
        piece->label.form == PIECE_BLOCK && pieces[SIDE_A] ? pieces[SIDE_A]->label.rank : RANK_NONE;
    parting->name = piece->name;
    memcpy(parting->subscripts, subscripts, sizeof subscripts);
    parting->index =
        shape_index_text(&piece->shape, piece->name, renumber(&piece->shape, box, number));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (pieces[side])
            parting->values[side] =
                describe(tally, side, pieces[side], renumber(&pieces[side]->shape, box, number));
    }
}

/* Returns the number in `box` of the first element that differs, or how many it has. */
static guint64 compare_box(Tally *tally, Row a, Row b, const Shape *box)
{
    guint64 count = shape_count(box);
    guint64 first = count;
    gsize length = MIN(row_length(a.shape, box), row_length(b.shape, box));
    for (guint64 start = 0; start < count; start += length) {
        a.first = renumber(a.shape, box, start);
        b.first = renumber(b.shape, box, start);
        gsize agreeing = gap_add_rows(&tally->gap, tally->precision, a, b, length);
        if (agreeing < length)
            first = MIN(first, start + agreeing);
    }
    return first;
}

/* What neither run could read is no difference, but nor does it count as compared. */
static void compare_pieces(Tally *tally, const Piece *a, const Piece *b, const Shape *box,
                           guint32 rank)
{
    Row rows[] = {{&a->shape, load(tally, SIDE_A, a), 0}, {&b->shape, load(tally, SIDE_B, b), 0}};
    gboolean is_unread = a->label.form == PIECE_ERROR && b->label.form == PIECE_ERROR;
    tally->unread += is_unread;
    if (tally->error || is_unread)
        return;
    guint64 first = piece_is_array(a)
                        ? compare_box(tally, rows[SIDE_A], rows[SIDE_B], box)
                        : (guint64)gap_add_texts(&tally->gap, tally->precision,
                                                 rows[SIDE_A].elements, rows[SIDE_B].elements);
    if (first < shape_count(box))
        note_parting(tally, PARTING_VALUE, (const Piece *[]){a, b}, box, first, rank);
}

/* Which of a piece's elements the other side has too. */
typedef struct {
    gboolean is_whole;
    guint8 *flags; /* one for each element, once only some are known to be */
} Cover;

static void cover_add(Cover *cover, const Shape *shape, const Shape *box)
{
    cover->is_whole |= shape_count(box) == shape_count(shape);
    if (cover->is_whole)
        return;
    if (!cover->flags)
        cover->flags = g_malloc0(shape_count(shape));
    gsize length = row_length(shape, box);
    for (guint64 start = 0; start < shape_count(box); start += length)
        memset(cover->flags + renumber(shape, box, start), 1, length);
}

static void note_lack(Tally *tally, Side side, const Piece *piece, Cover cover, PartingKind kind,
                      guint32 rank)
{
    g_autofree guint8 *flags = cover.flags;
    guint64 count = cover.is_whole ? 0 : shape_count(&piece->shape);
    const guint8 *lacking = flags ? memchr(flags, 0, count) : NULL;
    if (count == 0 || (flags && !lacking))
        return;
    for (guint64 i = 0; kind == PARTING_VALUE && i < count; i++)
        tally->gap.differing += !flags || !flags[i];
    const Piece *pieces[SIDE_COUNT] = {0};
    pieces[side] = piece;
    note_parting(tally, kind, pieces, &piece->shape, flags ? (guint64)(lacking - flags) : 0, rank);
}

static Axis first_axis(const Piece *piece)
{
    return piece->shape.axis_count > 0 ? piece->shape.axes[0] : (Axis){0, 1};
}

/* Meets each piece of one side with those of the other that it overlaps. A's sweep compares them,
 * and B's only looks for what A lacks. */
static void sweep(Tally *tally, const Span spans[SIDE_COUNT], Side side, guint32 rank)
{
    const Span *others = &spans[side == SIDE_A ? SIDE_B : SIDE_A];
    gint64 longest = 0;
    for (guint i = 0; i < others->count; i++)
        longest = MAX(longest, (gint64)first_axis(others->pieces[i]).extent);

    for (guint i = 0, start = 0; i < spans[side].count; i++) {
        const Piece *piece = spans[side].pieces[i];
        Axis axis = first_axis(piece);
        while (start < others->count &&
               first_axis(others->pieces[start]).lower + longest <= axis.lower)
            start++;
        Cover cover = {0};
        for (guint j = start; j < others->count && first_axis(others->pieces[j]).lower <
                                                       axis.lower + (gint64)axis.extent;
             j++) {
            Shape box;
            if (!intersect(&piece->shape, &others->pieces[j]->shape, &box))
                continue;
            cover_add(&cover, &piece->shape, &box);
            if (side == SIDE_A)
                compare_pieces(tally, piece, others->pieces[j], &box, rank);
        }
        cover.is_whole |=
            others->may_have_holes && others->count > 0 && piece->label.form == PIECE_BLOCK;
        note_lack(tally, side, piece, cover, others->lack, rank);
    }
}

static gboolean is_one_text(Span span)
{
    return span.count == 1 && span.pieces[0]->label.form == PIECE_TEXT;
}

guint64 span_count_elements(Span span)
{
    guint64 count = 0;
    for (guint i = 0; i < span.count; i++)
        count += shape_count(&span.pieces[i]->shape);
    return count;
}

static gboolean is_empty_array(Span span)
{
    return span.count > 0 && span_count_elements(span) == 0;
}

void tally_add(Tally *tally, const Span spans[SIDE_COUNT], guint32 rank)
{
    if (is_one_text(spans[SIDE_A]) && is_one_text(spans[SIDE_B])) {
        const Piece *a = *spans[SIDE_A].pieces;
        const Piece *b = *spans[SIDE_B].pieces;
        if (a->data_hash == b->data_hash)
            tally->gap.compared++;
        else
            compare_pieces(tally, a, b, &a->shape, rank);
        return;
    }
    /* That both are empty is a value too. */
    tally->gap.compared += is_empty_array(spans[SIDE_A]) && is_empty_array(spans[SIDE_B]);
    for (Side side = 0; side < SIDE_COUNT; side++)
        sweep(tally, spans, side, rank);
}
