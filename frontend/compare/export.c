#include "frontend/compare/export.h"

#include "common/error.h"
#include "common/formats/csv.h"
#include "common/system/safe_file.h"
#include "common/text.h"
#include "frontend/compare/digests.h"

#define MAX_ROWS 10000000
#define CELLS_PER_REQUEST 16384

typedef struct {
    Session *session;
    gboolean has_thread, has_index, has_error;
    const Census *census;
    FILE *file;
    double row_count;
    GHashTable *rows; /* Value -> its rows from the index column on, fetched once for all ranks */
} Table;

/* A cell holds a string's characters, not the literal that gdb writes for them. */
static char *unquote(const char *text)
{
    if (*text != '"' && *text != '\'')
        return g_strdup(text);
    if (!g_regex_match_simple("^([\"'])(?:\\\\.|(?!\\1)[^\\\\])*+\\1$", text, 0, 0))
        return g_strdup(text);
    g_autofree char *inner = g_strndup(text + 1, strlen(text) - 2);
    /* g_strcompress would end at a NUL, and does not know these of gdb's escapes. */
    if (g_regex_match_simple("^(?:[^\\\\]|\\\\(?!000|[ae]).)*+\\\\", inner, 0, 0))
        return g_steal_pointer(&inner);
    g_autofree char *bytes = g_strcompress(inner);
    return text_for_terminal(bytes, -1);
}

/* From the index column on. The caller frees it. */
static char *format_row(const Table *table, const char *index, const char *text, gboolean is_number,
                        const char *error)
{
    GString *row = g_string_new(NULL);
    if (table->has_index) {
        csv_append_text(row, index);
        g_string_append_c(row, ',');
    }
    g_autofree char *characters = is_number ? NULL : unquote(text);
    if (characters)
        csv_append_text(row, characters);
    else
        g_string_append(row, text);
    if (table->has_error)
        csv_append_text(g_string_append_c(row, ','), error);
    return g_string_free(row, FALSE);
}

static void write_row(const Table *table, guint32 rank, guint32 thread, const char *row)
{
    if (thread > 0)
        fprintf(table->file, "%u,%u,%s\r\n", rank, thread, row);
    else
        fprintf(table->file, "%u,%s%s\r\n", rank, table->has_thread ? "," : "", row);
}

static gboolean add_elements(const Table *table, GPtrArray *rows, const Value *value,
                             guint position, GError **error)
{
    const Piece *piece = value_piece(value, position);
    const Shape *shape = &piece->shape;
    for (guint32 block = 0; block < piece->block_count; block++) {
        g_autoptr(GVariant) elements =
            value_fetch_block(table->session, value, position, block, error);
        if (!elements)
            return FALSE;
        for (gsize i = 0; i < g_variant_get_size(elements) / shape->element_bytes; i++) {
            g_autofree char *index =
                shape_index_text(shape, piece_name(piece), (guint64)block * BLOCK_ELEMENTS + i);
            g_autofree char *text = shape_element_text(shape, g_variant_get_data(elements), i);
            g_ptr_array_add(rows,
                            format_row(table, index, text, shape->kind != ELEMENT_COMPLEX, ""));
        }
    }
    return TRUE;
}

static gboolean make_rows(const Table *table, const Value *value, GError **error)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(table->rows, (gpointer)value, rows);
    for (guint i = 0; i < value->pieces->len; i++) {
        const Piece *piece = value_piece(value, i);
        if (!piece->is_array)
            g_ptr_array_add(
                rows, format_row(table, piece_name(piece), piece->text, piece->is_number, ""));
        else if (!add_elements(table, rows, value, i, error))
            return FALSE;
    }
    if (rows->len == 0)
        g_ptr_array_add(rows, format_row(table, "", "", FALSE, value->error));
    return TRUE;
}

static GPtrArray *list_values(const Census *census)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < census->values->len; i++)
        g_ptr_array_add(values, census->values->pdata[i]);
    for (guint i = 0; i < census->failures->len; i++)
        g_ptr_array_add(values, census->failures->pdata[i]);
    return values;
}

static void write_header(Table *table, const Census *census)
{
    g_autoptr(GPtrArray) values = list_values(census);
    table->has_index = census->crowd && crowd_has_compounds(census->crowd);
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        table->has_thread |= value->share.thread > 0;
        table->has_error |= *value->error != '\0';
        for (guint p = 0; p < value->pieces->len; p++)
            table->has_index |= *value_piece(value, p)->name != '\0';
    }
    fprintf(table->file, "rank,%s%svalue%s\r\n", table->has_thread ? "thread," : "",
            table->has_index ? "index," : "", table->has_error ? ",error" : "");
}

static gboolean check_row_count(const Table *table, GError **error)
{
    return table->row_count <= MAX_ROWS ||
           error_set(error, "A table may have at most %d rows. Export fewer ranks or elements.",
                     MAX_ROWS);
}

static gboolean count_rows(Table *table, const GPtrArray *values, GError **error)
{
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        for (guint p = 0; p < value->pieces->len; p++)
            table->row_count +=
                (double)value->share.count * (double)shape_count(&value_piece(value, p)->shape);
    }
    return check_row_count(table, error);
}

static gboolean write_rows(Table *table, const Census *census, GError **error)
{
    g_autoptr(GPtrArray) values = list_values(census);
    gboolean written = count_rows(table, values, error);
    g_hash_table_remove_all(table->rows);
    for (guint i = 0; written && i < values->len; i++)
        written = make_rows(table, values->pdata[i], error);

    g_autoptr(GArray) seats = values_list_seats(values);
    for (guint i = 0; written && i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        const GPtrArray *rows = g_hash_table_lookup(table->rows, seat->value);
        for (guint r = 0; r < rows->len; r++)
            write_row(table, seat->rank, seat->thread, rows->pdata[r]);
    }
    return written;
}

/* The one row of a rank or thread in a crowd of scalars. */
typedef struct {
    Digest seat;
    char *row;
} Cell;

typedef struct {
    const Table *table;
    GArray *cells;
} Page;

static void add_cell(const Digest *digest, const char *text, gpointer data)
{
    const Page *page = data;
    Cell cell = {*digest, format_row(page->table, "", text, digest->kind == DIGEST_NUMBER, "")};
    g_array_append_val(page->cells, cell);
}

static void add_failed_cells(const Page *page, const Value *failure, const RankSet *ranks)
{
    for (guint i = 0; i < failure->holders->len; i++) {
        const Holders *holders = &g_array_index(failure->holders, Holders, i);
        g_autoptr(RankSet) failed = rank_set_intersection(ranks, holders->ranks);
        RANK_SET_FOREACH(rank, failed) {
            Cell cell = {{.rank = rank, .thread = holders->thread},
                         format_row(page->table, "", "", FALSE, failure->error)};
            g_array_append_val(page->cells, cell);
        }
    }
}

/* Their texts alone come several times faster than their readings. */
static gboolean write_scalars(Table *table, const RankSet *ranks, const RankSet *valued,
                              GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    Page page = {table, cells};
    if (!digests_fetch(table->session, valued, TRUE, add_cell, &page, error))
        return FALSE;
    for (guint i = 0; i < table->census->failures->len; i++)
        add_failed_cells(&page, table->census->failures->pdata[i], ranks);
    g_array_sort(cells, digests_order_by_seat);
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = &g_array_index(cells, Cell, i);
        write_row(table, cell->seat.rank, cell->seat.thread, cell->row);
        g_free(cell->row);
    }
    table->row_count += cells->len;
    return check_row_count(table, error);
}

static gboolean write_compounds(Table *table, const RankSet *ranks, const RankSet *valued,
                                GError **error)
{
    Answer *answer = crowd_reread(table->session, valued, error);
    if (!answer)
        return FALSE;
    g_autoptr(RankSet) failed = rank_set_difference(ranks, valued);
    value_groups_add_share(answer->values, table->census->answer->values, failed);
    value_groups_add_share(answer->errors, table->census->answer->errors, failed);
    g_autoptr(Census) page = census_new(answer);
    return write_rows(table, page, error);
}

/* A crowd's values come from their nodes a few ranks at a time. */
static gboolean write_crowd(Table *table, const Census *census, GError **error)
{
    gboolean has_compounds = crowd_has_compounds(census->crowd);
    guint32 page_length =
        crowd_ranks_for(census->crowd, has_compounds ? CROWD_LIMIT : CELLS_PER_REQUEST);
    g_autoptr(RankSet) left = rank_set_copy(crowd_ranks(census->crowd));
    for (guint i = 0; i < census->failures->len; i++)
        value_add_ranks(census->failures->pdata[i], left);
    while (!rank_set_is_empty(left)) {
        g_autoptr(RankSet) ranks = rank_set_take_lowest(left, page_length);
        g_autoptr(RankSet) valued = rank_set_intersection(ranks, crowd_ranks(census->crowd));
        if (!(has_compounds ? write_compounds : write_scalars)(table, ranks, valued, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_table(FILE *file, gconstpointer source, GError **error)
{
    Table table = *(const Table *)source;
    table.file = file;
    write_header(&table, table.census);
    return table.census->crowd ? write_crowd(&table, table.census, error)
                               : write_rows(&table, table.census, error);
}

gboolean export_csv(Session *session, const Census *census, const char *path, GError **error)
{
    g_autoptr(GHashTable) rows =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return safe_file_fill(path, write_table, &(Table){session, .census = census, .rows = rows},
                          error);
}
