#include "tests/trace/made_up.h"

#include <string.h>

RecWriter *made_up_begin(const char *path, guint32 job_size)
{
    RecWriter *writer = rec_writer_new(path, NULL);
    rec_writer_begin(writer, (char *[]){"made-up", NULL}, job_size);
    made_up_declare(writer, 1, "loop", "{}");
    return writer;
}

void made_up_declare(RecWriter *writer, int number, const char *location, const char *fields)
{
    json_auto_t *tracepoint =
        json_pack("{si ss s[s]}", "number", number, "location", location, "expressions", "u");
    json_auto_t *own = json_loads(fields, 0, NULL);
    g_assert_cmpint(json_object_update(tracepoint, own), ==, 0);
    rec_writer_declare(writer, tracepoint);
}

static void add_piece(RecWriter *writer, RecPiece piece, const Shape *shape, const char *name,
                      const void *data, gsize bytes)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    rec_append_piece(record, piece, shape, name, data, bytes);
    rec_writer_append(writer, record->data, record->len);
}

void made_up_piece(RecWriter *writer, RecPiece piece, const char *name, const char *text)
{
    add_piece(writer, piece, &(Shape){0}, name, text, strlen(text));
}

static void add_hit(RecWriter *writer, RecPiece piece, const Shape *shape, const char *name,
                    const void *data, gsize bytes)
{
    piece.tracepoint = 1;
    piece.flags = PIECE_IS_LAST;
    add_piece(writer, piece, shape, name, data, bytes);
}

void made_up_text(RecWriter *writer, guint64 visit, guint32 rank, const char *text)
{
    add_hit(writer, (RecPiece){visit, .rank = rank, .form = PIECE_TEXT}, &(Shape){0}, "", text,
            strlen(text));
}

void made_up_error(RecWriter *writer, guint64 visit, guint32 rank, const char *reason)
{
    add_hit(writer, (RecPiece){visit, .rank = rank, .form = PIECE_ERROR}, &(Shape){0}, "", reason,
            strlen(reason));
}

void made_up_block(RecWriter *writer, guint64 visit, guint32 rank, Axis rows, Axis columns,
                   const double *elements)
{
    Shape shape = {ELEMENT_REAL, sizeof(double), FALSE, 2, {rows, columns}};
    add_hit(writer, (RecPiece){visit, .rank = rank, .form = PIECE_BLOCK}, &shape, "[#a][#b]",
            elements, shape_count(&shape) * sizeof(double));
}

void made_up_end(RecWriter *writer)
{
    g_assert_true(rec_writer_finish(writer, "finished", NULL));
    rec_writer_free(writer);
}
