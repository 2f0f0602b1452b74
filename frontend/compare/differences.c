#include "frontend/compare/differences.h"

#include "common/error.h"
#include "proto/request.h"

#include <math.h>

typedef struct {
    Session *session;
    const Value *reference;
    GPtrArray *others, *results;
    Precision precision;
} Measuring;

static void clear_difference(gpointer data)
{
    Difference *difference = data;
    g_free(difference->text);
    g_free(difference->reference_text);
}

gboolean difference_is_none(const Difference *difference)
{
    return difference->count == 0 && !difference->has_other_shape && !difference->is_uncounted;
}

/* gdb writes "1 + -2i" in C and C++, and "(1,-2)" in Fortran. */
static gboolean read_complex(const char *text, double parts[2])
{
    gboolean is_fortran = *text == '(';
    const char *followers[] = {is_fortran ? "," : " + ", is_fortran ? ")" : "i"};
    text += is_fortran;
    for (gsize i = 0; i < G_N_ELEMENTS(followers); i++) {
        char *end;
        parts[i] = g_ascii_strtod(text, &end);
        if (end == text || !g_str_has_prefix(end, followers[i]))
            return FALSE;
        text = end + strlen(followers[i]);
    }
    return *text == '\0';
}

/* A complex number goes by its two parts, as it does in an array. */
static gboolean scalars_agree(const Piece *a, const Piece *b, Precision precision)
{
    double x[2];
    double y[2];
    if (!precision_is_exact(precision) && a->is_number && b->is_number)
        return precision_agree(precision, a->number, b->number);
    if (!precision_is_exact(precision) && read_complex(a->text, x) && read_complex(b->text, y))
        return precision_agree(precision, x[0], y[0]) && precision_agree(precision, x[1], y[1]);
    return g_str_equal(a->text, b->text) && g_str_equal(a->digest, b->digest);
}

/* What can be told without any elements. */
static Difference compare_pieces(const Piece *piece, const Piece *reference, Precision precision)
{
    Difference difference = {0};
    if (piece->is_array && reference->is_array) {
        const Shape *shape = &piece->shape;
        guint64 counts[] = {shape_count(shape), shape_count(&reference->shape)};
        difference.is_uncounted = !shapes_line_up(shape, &reference->shape);
        difference.has_other_shape = memcmp(shape, &reference->shape, sizeof *shape) != 0;
        difference.first = MIN(counts[0], counts[1]);
        difference.count = MAX(counts[0], counts[1]) - difference.first;
    } else if (piece->is_array || reference->is_array) {
        difference.has_other_shape = difference.is_uncounted = TRUE;
    } else {
        difference.count = !scalars_agree(piece, reference, precision);
    }
    return difference;
}

static GArray *compare_values(const Value *value, const Value *reference, Precision precision)
{
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(Difference));
    g_array_set_clear_func(differences, clear_difference);
    for (guint i = 0; value->pieces->len == reference->pieces->len && i < value->pieces->len; i++) {
        const Piece *pieces[] = {value_piece(value, i), value_piece(reference, i)};
        /* A member may be an array on one rank, and not allocated on another. */
        if (!g_str_has_prefix(pieces[0]->name, pieces[1]->name) &&
            !g_str_has_prefix(pieces[1]->name, pieces[0]->name))
            return g_array_set_size(differences, 0);
        Difference difference = compare_pieces(pieces[0], pieces[1], precision);
        g_array_append_val(differences, difference);
    }
    return differences;
}

/* The Difference of one of the others, if this block has to be read for it. */
static Difference *find_open(const Measuring *measuring, guint other, guint position, guint32 block)
{
    GArray *differences = measuring->results->pdata[other];
    if (differences->len == 0)
        return NULL;
    Difference *difference = &g_array_index(differences, Difference, position);
    const Piece *piece = value_piece(measuring->others->pdata[other], position);
    gboolean is_open =
        !difference->is_uncounted && block < piece->block_count &&
        piece->hashes[block] != value_piece(measuring->reference, position)->hashes[block];
    return is_open ? difference : NULL;
}

static void add_report(Difference *difference, const Value *value, GPtrArray *reports)
{
    for (guint i = 0; i < reports->len; i++) {
        const ValueGroup *report = reports->pdata[i];
        if (!rank_set_contains(report->ranks, value->share.rank))
            continue;
        guint32 thread;
        guint64 count;
        guint64 first;
        const char *texts[2];
        double largest_error;
        g_variant_get(report->value, "(utt&s&sd)", &thread, &count, &first, &texts[0], &texts[1],
                      &largest_error);
        if (thread != value->share.thread)
            continue;
        if (count > 0 && !difference->text) {
            difference->first = first;
            difference->text = g_strdup(texts[0]);
            difference->reference_text = g_strdup(texts[1]);
        }
        difference->count += count;
        difference->largest_error = fmax(difference->largest_error, largest_error);
        return;
    }
    difference->is_uncounted = TRUE;
}

static Answer *ask_for_reports(const Measuring *measuring, const RankSet *ranks, guint position,
                               guint32 block, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GVariant) elements =
        value_fetch_block(measuring->session, measuring->reference, position, block, &failure);
    if (g_error_matches(failure, RANKDBG_ERROR, RANKDBG_ERROR_CANCELLED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (!elements)
        return answer_new();
    const Precision *precision = &measuring->precision;
    return session_ask(measuring->session, ranks,
                       request_new(REQUEST_DIFFERENCES, "(@ayuu" PRECISION_TYPE ")", elements,
                                   position, block, precision->digits, precision->absolute,
                                   precision->relative),
                       error);
}

static gboolean measure_block(const Measuring *measuring, guint position, guint32 block,
                              GError **error)
{
    GPtrArray *others = measuring->others;
    g_autoptr(RankSet) ranks = rank_set_new();
    for (guint i = 0; i < others->len; i++) {
        if (find_open(measuring, i, position, block))
            rank_set_add(ranks, ((Value *)others->pdata[i])->share.rank);
    }
    if (rank_set_is_empty(ranks))
        return TRUE;
    g_autoptr(Answer) answer = ask_for_reports(measuring, ranks, position, block, error);
    if (!answer)
        return FALSE;
    g_autoptr(GPtrArray) reports = value_groups_sorted(answer->values, DIFFERENCE_TYPE);
    for (guint i = 0; i < others->len; i++) {
        Difference *difference = find_open(measuring, i, position, block);
        if (difference)
            add_report(difference, others->pdata[i], reports);
    }
    return TRUE;
}

GPtrArray *differences_measure(Session *session, const Value *reference, GPtrArray *others,
                               Precision precision, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < others->len; i++)
        g_ptr_array_add(results, compare_values(others->pdata[i], reference, precision));
    Measuring measuring = {session, reference, others, results, precision};
    for (guint position = 0; position < reference->pieces->len; position++) {
        for (guint32 block = 0; block < value_piece(reference, position)->block_count; block++) {
            if (!measure_block(&measuring, position, block, error))
                return NULL;
        }
    }
    return g_steal_pointer(&results);
}
