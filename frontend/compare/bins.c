#include "frontend/compare/bins.h"

#include "common/error.h"
#include "common/numbers/statistics.h"
#include "frontend/compare/differences.h"

#include <string.h>

/* Each array that others are measured against has to cross the tree. */
#define MAX_REFERENCES 8

static void free_bin(gpointer data)
{
    Bin *bin = data;
    g_ptr_array_unref(bin->values);
    g_clear_pointer(&bin->differences, g_array_unref);
    g_free(bin);
}

static Bin *add_bin(GPtrArray *bins)
{
    Bin *bin = g_new(Bin, 1);
    *bin = (Bin){g_ptr_array_new(), .share.rank = RANK_NONE};
    g_ptr_array_add(bins, bin);
    return bin;
}

static void add_value(Bin *bin, const Value *value)
{
    g_ptr_array_add(bin->values, (gpointer)value);
    share_add(&bin->share, value->share);
}

static gint compare_bins(gconstpointer a, gconstpointer b)
{
    return shares_order((*(Bin *const *)a)->share, (*(Bin *const *)b)->share);
}

static long double number_of(gconstpointer value)
{
    return value_piece(value, 0)->number;
}

static gint compare_numbers(gconstpointer a, gconstpointer b)
{
    return statistics_order(number_of(*(Value *const *)a), number_of(*(Value *const *)b));
}

/* From the lowest number up, a bin takes all that agree with its first. */
static void bin_numbers(GPtrArray *bins, GPtrArray *numbers, Precision precision)
{
    g_ptr_array_sort(numbers, compare_numbers);
    Bin *bin = NULL;
    for (guint i = 0; i < numbers->len; i++) {
        if (!bin ||
            !precision_agree(precision, number_of(bin_value(bin)), number_of(numbers->pdata[i])))
            bin = add_bin(bins);
        add_value(bin, numbers->pdata[i]);
    }
}

/* Gives the bins after `reference` their differences from it. */
static gboolean measure(Session *session, GPtrArray *bins, guint reference, Precision precision,
                        GError **error)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = reference + 1; i < bins->len; i++)
        g_ptr_array_add(others, (gpointer)bin_value(bins->pdata[i]));
    g_autoptr(GPtrArray) results =
        differences_measure(session, bin_value(bins->pdata[reference]), others, precision, error);
    for (guint i = 0; results && i < results->len; i++) {
        Bin *bin = bins->pdata[reference + 1 + i];
        g_clear_pointer(&bin->differences, g_array_unref);
        bin->differences = g_array_ref(results->pdata[i]);
    }
    return results != NULL;
}

static gboolean agrees(const GArray *differences)
{
    for (guint i = 0; i < differences->len; i++) {
        if (!difference_is_none(&g_array_index(differences, Difference, i)))
            return FALSE;
    }
    return differences->len > 0;
}

/* From the commonest value on, a bin takes all that agree with it in every element. */
static gboolean merge_agreeing(Session *session, GPtrArray *bins, Precision precision,
                               GError **error)
{
    for (guint reference = 0; reference < MIN(bins->len, MAX_REFERENCES); reference++) {
        if (!measure(session, bins, reference, precision, error))
            return FALSE;
        for (guint i = bins->len - 1; i > reference; i--) {
            const Bin *bin = bins->pdata[i];
            if (agrees(bin->differences)) {
                add_value(bins->pdata[reference], bin_value(bin));
                g_ptr_array_remove_index(bins, i);
            }
        }
    }
    return TRUE;
}

/* Only a real that is wider than a double has a text that its double does not give. */
static gboolean is_rounded(const Piece *piece)
{
    if (!piece->is_number || !strpbrk(piece->text, ".e"))
        return FALSE;
    g_autofree char *as_double = number_format((double)piece->number, FALSE);
    g_autofree char *as_float = number_format((double)piece->number, TRUE);
    gboolean is_float = (float)piece->number == piece->number && g_str_equal(as_float, piece->text);
    return !is_float && !g_str_equal(as_double, piece->text);
}

static gboolean check_precision(const Census *census, Precision precision, GError **error)
{
    for (guint i = 0; census->values->len > 1 && i < census->values->len; i++) {
        const Value *value = census->values->pdata[i];
        for (guint position = 0; position < value->pieces->len; position++) {
            const Piece *piece = value_piece(value, position);
            if (!precision_allows_rounding(precision, (double)piece->number) && is_rounded(piece))
                return error_set(error,
                                 "A precision is applied to doubles, and no double is near enough "
                                 "to %s for this one. Compare exactly, or subtract or scale first.",
                                 piece->text);
        }
    }
    return TRUE;
}

GPtrArray *bins_make(Session *session, const Census *census, Precision precision, GError **error)
{
    gboolean is_exact = precision_is_exact(precision);
    if (!is_exact && !check_precision(census, precision, error))
        return NULL;
    g_autoptr(GPtrArray) bins = g_ptr_array_new_with_free_func(free_bin);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new();
    for (guint i = 0; i < census->values->len; i++) {
        if (!is_exact && value_is_number(census->values->pdata[i]))
            g_ptr_array_add(numbers, census->values->pdata[i]);
        else
            add_value(add_bin(bins), census->values->pdata[i]);
    }
    if (!is_exact && !merge_agreeing(session, bins, precision, error))
        return NULL;
    bin_numbers(bins, numbers, precision);
    g_ptr_array_sort(bins, compare_bins);
    if (bins->len > 0 && !measure(session, bins, 0, precision, error))
        return NULL;
    return g_steal_pointer(&bins);
}
