#include "frontend/compare/export.h"

#include "common/csv.h"
#include "common/error.h"
#include "common/text.h"

/* The table is put together in memory. */
#define MAX_ROWS 10000000

typedef struct {
    Session *session;
    gboolean has_thread, has_index, has_error;
    GHashTable *rows; /* Value -> its rows from the index column on, fetched once for all ranks */
} Table;

/* A cell holds a string's characters, not the literal that gdb writes for them. */
static char *unquote(const char *text)
{
    gboolean is_c = g_regex_match_simple("^\"(?:\\\\.|[^\"\\\\])*+\"$", text, 0, 0);
    if (!is_c && !g_regex_match_simple("^'[^']*'$", text, 0, 0))
        return g_strdup(text);
    g_autofree char *inner = g_strndup(text + 1, strlen(text) - 2);
    /* g_strcompress would end at a NUL, and does not know these of gdb's escapes. */
    if (g_regex_match_simple("\\\\(000|[ae])", inner, 0, 0))
        return g_steal_pointer(&inner);
    g_autofree char *bytes = g_strcompress(inner);
    return text_for_terminal(bytes, -1);
}

static void add_row(const Table *table, GPtrArray *rows, const char *index, const char *text,
                    gboolean is_number, const char *error)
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
    g_ptr_array_add(rows, g_string_free(row, FALSE));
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
            add_row(table, rows, index, text, shape->kind != ELEMENT_COMPLEX, "");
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
            add_row(table, rows, piece_name(piece), piece->text, piece->is_number, "");
        else if (!add_elements(table, rows, value, i, error))
            return FALSE;
    }
    if (rows->len == 0)
        add_row(table, rows, "", "", FALSE, value->error);
    return TRUE;
}

/* Chooses the columns, and returns the number of rows. */
static double lay_out(Table *table, GPtrArray *values)
{
    double rows = 0;
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        table->has_thread |= value->share.thread > 0;
        table->has_error |= *value->error != '\0';
        for (guint p = 0; p < value->pieces->len; p++) {
            table->has_index |= *value_piece(value, p)->name != '\0';
            rows += (double)value->share.count * (double)shape_count(&value_piece(value, p)->shape);
        }
    }
    return rows;
}

static GString *format_table(const Table *table, GPtrArray *values)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "rank,%s%svalue%s\r\n", table->has_thread ? "thread," : "",
                    table->has_index ? "index," : "", table->has_error ? ",error" : "");
    g_autoptr(GArray) seats = values_list_seats(values);
    for (guint i = 0; i < seats->len; i++) {
        const Seat *seat = &g_array_index(seats, Seat, i);
        g_autofree char *start =
            seat->thread > 0 ? g_strdup_printf("%u,%u,", seat->rank, seat->thread)
                             : g_strdup_printf("%u,%s", seat->rank, table->has_thread ? "," : "");
        const GPtrArray *rows = g_hash_table_lookup(table->rows, seat->value);
        for (guint r = 0; r < rows->len; r++)
            g_string_append(g_string_append(g_string_append(text, start), rows->pdata[r]), "\r\n");
    }
    return text;
}

gboolean export_csv(Session *session, const Census *census, const char *path, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < census->values->len; i++)
        g_ptr_array_add(values, census->values->pdata[i]);
    for (guint i = 0; i < census->failures->len; i++)
        g_ptr_array_add(values, census->failures->pdata[i]);
    g_autoptr(GHashTable) rows =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Table table = {session, .rows = rows};
    if (lay_out(&table, values) > MAX_ROWS)
        return error_set(error, "A table may have at most %d rows. Export fewer ranks or elements.",
                         MAX_ROWS);
    /* Replacing a device or a pipe would remove it. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, "Cannot write %s: it is not a regular file.", path);

    for (guint i = 0; i < values->len; i++) {
        if (!make_rows(&table, values->pdata[i], error))
            return FALSE;
    }
    g_autoptr(GString) text = format_table(&table, values);
    if (g_file_set_contents(path, text->str, (gssize)text->len, error))
        return TRUE;
    g_prefix_error(error, "Cannot write %s: ", path);
    return FALSE;
}
