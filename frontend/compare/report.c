#include "frontend/compare/report.h"

#include "common/error.h"
#include "frontend/compare/differences.h"
#include "frontend/result.h"

#define MAX_SHOWN_CHARACTERS 4000
#define MAX_LISTED_THREADS 100000

static void set_owned_text(json_t *object, const char *key, char *text)
{
    result_set_text(object, key, text);
    g_free(text);
}

static void number_thread(json_t *object, guint32 thread, gint32 openmp_number)
{
    result_set_count(object, "thread", thread);
    json_object_set_new(object, "omp",
                        openmp_number < 0 ? json_null() : json_integer(openmp_number));
}

static void add_threads(json_t *group, GPtrArray *values)
{
    json_t *threads = result_add_list(group, "threads");
    g_autoptr(GArray) seats = values_list_seats(values);
    for (guint i = 0; i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        json_t *thread = json_pack("{si}", "rank", seat->rank);
        number_thread(thread, seat->thread, seat->openmp_number);
        json_array_append_new(threads, thread);
    }
}

static void add_folded_threads(json_t *group, GPtrArray *values)
{
    json_t *threads = result_add_list(group, "threads");
    for (guint i = 0; i < values->len; i++) {
        const GArray *all = ((const Value *)values->pdata[i])->holders;
        for (guint h = 0; h < all->len; h++) {
            const Holders *holders = &g_array_index(all, Holders, h);
            number_thread(result_add_group(threads, holders->ranks), holders->thread,
                          holders->openmp_number);
        }
    }
}

/* Adds an object with "ranks" and "count" for those who have the Values, and their "threads".
 * All the list's groups have `total` together. */
static json_t *add_group(json_t *list, GPtrArray *values, guint64 total)
{
    g_autoptr(RankSet) ranks = rank_set_new();
    guint64 count = 0;
    for (guint i = 0; i < values->len; i++) {
        value_add_ranks(values->pdata[i], ranks);
        count += ((const Value *)values->pdata[i])->share.count;
    }
    json_t *group = result_add_group(list, ranks);
    result_set_count(group, "count", count);
    if (((const Value *)values->pdata[0])->share.thread > 0)
        (total > MAX_LISTED_THREADS ? add_folded_threads : add_threads)(group, values);
    return group;
}

static char *format_value(const Value *value)
{
    if (!value_has_fields(value))
        return g_strdup(value_piece(value, 0)->text);
    gboolean is_fortran = strchr(value_piece(value, 0)->name, '%') != NULL;
    GString *text = g_string_new(is_fortran ? "( " : "{");
    guint shown = 0;
    for (; shown < value->pieces->len && text->len < MAX_SHOWN_CHARACTERS; shown++) {
        const Piece *piece = value_piece(value, shown);
        g_autofree char *name = shape_bounds_text(&piece->shape, piece_name(piece));
        g_string_append_printf(text, "%s%s = %s", shown > 0 ? ", " : "", name, piece->text);
    }
    g_string_append(text, shown < value->pieces->len ? "..." : "");
    return g_string_free(g_string_append(text, is_fortran ? " )" : "}"), FALSE);
}

/* The number that most in the bin have, or its rounded number; and the range of them all. */
static void describe_numbers(json_t *group, const Bin *bin, Precision precision)
{
    const Value *commonest = bin_value(bin);
    for (guint i = 1; i < bin->values->len; i++) {
        const Value *value = bin->values->pdata[i];
        commonest = shares_order(value->share, commonest->share) < 0 ? value : commonest;
    }
    const Piece *shown = value_piece(commonest, 0);
    set_owned_text(group, "value",
                   precision.digits > 0 ? number_format_rounded(shown->number, precision.digits)
                                        : g_strdup(shown->text));
    if (bin->values->len > 1) {
        result_set_text(group, "low", value_piece(bin_value(bin), 0)->text);
        result_set_text(group, "high",
                        value_piece(bin->values->pdata[bin->values->len - 1], 0)->text);
    }
}

static void describe_array(json_t *object, const Piece *piece)
{
    if (!piece->is_array)
        return;
    set_owned_text(object, "bounds", shape_bounds_text(&piece->shape, piece_name(piece)));
    result_set_count(object, "elements", shape_count(&piece->shape));
    result_set_count(object, "nan", piece->nan_count);
}

static void describe_difference(json_t *object, const Piece *piece, const Piece *reference,
                                const Difference *difference)
{
    if (difference->has_other_shape && reference->is_array)
        set_owned_text(object, "reference_bounds",
                       shape_bounds_text(&reference->shape, piece_name(reference)));
    if (difference->is_uncounted) {
        result_set_flag(object, "changing", !difference->has_other_shape);
        return;
    }
    result_set_count(object, "differing", difference->count);
    if (difference->count > 0)
        set_owned_text(object, "first_diff",
                       shape_index_text(&piece->shape, piece_name(piece), difference->first));
    if (difference->text) {
        result_set_text(object, "first_value", difference->text);
        result_set_text(object, "first_reference", difference->reference_text);
        result_set_real(object, "max_error", difference->largest_error);
    }
}

/* In an array of structures, the element that has the first difference; otherwise 0. */
static guint64 find_outer_index(const Piece *piece, const Difference *difference)
{
    guint64 count = shape_count(&piece->shape);
    if (!piece->is_array || count == 0 || piece->name[1] != AXIS_MARK)
        return 0;
    return difference->first / (count / piece->shape.axes[0].extent);
}

/* Lists the "fields" that differ, and sums them up. */
static void describe_fields(json_t *group, const Bin *bin, const Value *reference)
{
    json_t *fields = result_add_list(group, "fields");
    guint64 differing = 0;
    guint64 earliest = G_MAXUINT64;
    for (guint i = 0; i < bin->differences->len; i++) {
        const Difference *difference = &g_array_index(bin->differences, Difference, i);
        const Piece *piece = value_piece(bin_value(bin), i);
        if (difference_is_none(difference))
            continue;
        json_t *field = json_object();
        json_array_append_new(fields, field);
        set_owned_text(field, "name", shape_bounds_text(&piece->shape, piece_name(piece)));
        result_set_text(field, "value", piece->text);
        result_set_text(field, "reference", value_piece(reference, i)->text);
        describe_array(field, piece);
        describe_difference(field, piece, value_piece(reference, i), difference);
        if (!json_object_get(field, "first_diff"))
            continue;
        differing += difference->count;
        result_set_count(group, "differing", differing);
        if (find_outer_index(piece, difference) < earliest) {
            earliest = find_outer_index(piece, difference);
            result_set_text(group, "first_diff", result_text(field, "first_diff"));
        }
    }
}

void report_groups(json_t *result, GPtrArray *bins, Precision precision)
{
    json_t *groups = result_add_list(result, "groups");
    guint64 total = 0;
    for (guint i = 0; i < bins->len; i++)
        total += ((const Bin *)bins->pdata[i])->share.count;
    for (guint i = 0; i < bins->len; i++) {
        const Bin *bin = bins->pdata[i];
        const Value *value = bin_value(bin);
        const Value *reference = bin_value(bins->pdata[0]);
        gboolean is_measured = i > 0 && bin->differences->len > 0;
        json_t *group = add_group(groups, bin->values, total);
        set_owned_text(group, "value", format_value(value));
        if (value_is_number(value)) {
            describe_numbers(group, bin, precision);
        } else if (value_has_fields(value)) {
            if (is_measured)
                describe_fields(group, bin, reference);
        } else if (value_piece(value, 0)->is_array) {
            describe_array(group, value_piece(value, 0));
            if (is_measured)
                describe_difference(group, value_piece(value, 0), value_piece(reference, 0),
                                    &g_array_index(bin->differences, Difference, 0));
        }
    }
}

/* What a C++ reference refers to is part of the value. So may be what a Fortran component points
 * to, since it may be allocatable. */
static gboolean is_unread_component(const Piece *piece)
{
    if (!piece->is_array && strstr(piece->text, "@<address>"))
        return TRUE;
    if (!strchr(piece->name, '%') || g_str_has_suffix(piece->name, "%_vptr"))
        return FALSE;
    if (piece->is_array)
        return piece->shape.kind == ELEMENT_POINTER;
    /* <address>, a <symbol> or <incomplete type>; but <not allocated> is all there is to know. */
    return *piece->text == '<' && !g_str_has_prefix(piece->text, "<not ");
}

void report_unread(json_t *result, const Census *census)
{
    json_auto_t *names = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint v = 0; v < census->values->len; v++) {
        const Value *value = census->values->pdata[v];
        for (guint i = 0; i < value->pieces->len; i++) {
            const Piece *piece = value_piece(value, i);
            if (!is_unread_component(piece) || !g_hash_table_add(seen, (gpointer)piece->name))
                continue;
            g_autofree char *name = shape_bounds_text(&piece->shape, piece_name(piece));
            json_array_append_new(names, json_string(*piece->name ? name : "its references"));
        }
    }
    if (json_array_size(names) > 0)
        json_object_set(result, "not_compared", names);
}

void report_others(json_t *result, const Census *census)
{
    if (!census->crowd)
        return;
    guint64 count;
    g_autoptr(RankSet) others = crowd_unlisted(census->crowd, &count);
    if (rank_set_is_empty(others))
        return;
    json_t *summary = json_pack("{so}", "ranks", result_ranks(others));
    result_set_count(summary, "count", count);
    result_set_count(summary, "distinct",
                     census->crowd_group_count -
                         json_array_size(json_object_get(result, "groups")));
    json_object_set_new(result, "others", summary);
}

gboolean report_gaps(const Invocation *call, const Census *census, GError **error)
{
    if (!result_add_gaps(call->result, census->answer, call->ranks, error))
        return FALSE;
    guint64 total = 0;
    for (guint i = 0; i < census->failures->len; i++)
        total += ((const Value *)census->failures->pdata[i])->share.count;
    gboolean has_thread_errors = FALSE;
    for (guint i = 0; i < census->failures->len; i++) {
        const Value *failure = census->failures->pdata[i];
        if (failure->share.thread == 0)
            continue;
        g_autoptr(GPtrArray) just_it = g_ptr_array_new();
        g_ptr_array_add(just_it, (gpointer)failure);
        json_t *group = add_group(json_object_get(call->result, "errors"), just_it, total);
        result_set_text(group, "message", failure->error);
        has_thread_errors = TRUE;
    }
    return census->values->len > 0 || !has_thread_errors ||
           error_set(error, "%s", ((Value *)census->failures->pdata[0])->error);
}
