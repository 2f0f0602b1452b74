#include "frontend/diff/rec_file.h"

#include "common/error.h"
#include "common/language.h"
#include "common/rank_set.h"
#include "frontend/result.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    FIRST_LINE_BYTES = 64,
    NAMES_CHUNK_BYTES = 4096,
};

/* So that the sum of a bound and an extent cannot overflow. */
#define MAX_BOUND (G_GINT64_CONSTANT(1) << 60)

typedef struct {
    guint64 offset;
    RecHead head;
    const char *label; /* without a NUL, and good until the file is next read */
} Record;

static guint64 record_bytes(const RecHead *head)
{
    return sizeof *head + (guint64)head->label_bytes + head->data_bytes;
}

static Ending read_record(RecFile *file, guint64 offset, Record *record)
{
    RecHead *head = &record->head;
    const guint8 *bytes = pages_view(file->pages, offset, sizeof *head);
    if (!bytes)
        return ENDING_TRUNCATED;
    memcpy(head, bytes, sizeof *head);
    if (head->label_bytes > REC_MAX_BYTES || head->data_bytes > REC_MAX_BYTES)
        return ENDING_DAMAGED;
    bytes = pages_view(file->pages, offset, sizeof *head + head->label_bytes);
    if (!bytes || offset + record_bytes(head) > file->end)
        return ENDING_TRUNCATED;
    record->offset = offset;
    record->label = (const char *)bytes + sizeof *head;
    return rec_check(bytes, head->label_bytes) == head->check ? ENDING_WHOLE : ENDING_DAMAGED;
}

static gboolean is_sound_box(const Shape *shape, guint32 data_bytes)
{
    for (guint i = 0; i < shape->axis_count; i++) {
        const Axis *axis = &shape->axes[i];
        if (axis->lower < -MAX_BOUND || axis->lower > MAX_BOUND || axis->extent > MAX_BOUND)
            return FALSE;
    }
    return shape->axis_count > 0 && shape->kind <= ELEMENT_POINTER && shape_is_valid(shape) &&
           shape_count(shape) <= BLOCK_ELEMENTS &&
           shape_count(shape) * shape->element_bytes == data_bytes;
}

/* All but its name. */
static gboolean decode_piece(const RecFile *file, const Record *record, Piece *piece)
{
    const RecHead *head = &record->head;
    RecPiece *label = &piece->label;
    if (head->kind != REC_PIECE || head->label_bytes < sizeof *label)
        return FALSE;
    memcpy(label, record->label, sizeof *label);
    if (label->form >= PIECE_FORMS || label->rank >= file->job_size || label->visit == 0 ||
        label->axis_count > MAX_AXES ||
        head->label_bytes < sizeof *label + label->axis_count * sizeof(Axis))
        return FALSE;

    Shape *shape = &piece->shape;
    shape->kind = label->element_kind;
    shape->element_bytes = label->element_bytes;
    shape->is_fortran = label->is_fortran != 0;
    shape->axis_count = label->axis_count;
    piece->data_offset = record->offset + sizeof *head + head->label_bytes;
    piece->data_bytes = head->data_bytes;
    piece->data_hash = head->data_hash;
    if (!piece_is_array(piece))
        return shape->axis_count == 0;
    memcpy(shape->axes, record->label + sizeof *label, shape->axis_count * sizeof(Axis));
    return is_sound_box(shape, head->data_bytes);
}

static gboolean refuse_damage(const RecFile *file, guint64 offset, GError **error)
{
    return error_set(error, "%s is damaged at byte %" G_GUINT64_FORMAT "; copy or record it again",
                     file->path, offset);
}

gboolean rec_file_glimpse(RecFile *file, guint64 *offset, Glimpse *glimpse, GError **error)
{
    /* A piece follows any record that is looked at, so the file has this much. */
    const guint8 *bytes = pages_view(file->pages, *offset, sizeof *glimpse);
    if (!bytes)
        return refuse_damage(file, *offset, error);
    memcpy(glimpse, bytes, sizeof *glimpse);
    *offset += record_bytes(&glimpse->head);
    return TRUE;
}

gboolean rec_file_read(RecFile *file, guint64 offset, Piece *piece, GError **error)
{
    Record record;
    if (read_record(file, offset, &record) != ENDING_WHOLE || !decode_piece(file, &record, piece))
        return refuse_damage(file, offset, error);
    gsize start = sizeof piece->label + piece->shape.axis_count * sizeof(Axis);
    gsize length = record.head.label_bytes - start;
    g_autofree char *name = length > 0 ? g_strndup(record.label + start, length) : NULL;
    piece->name = name ? g_string_chunk_insert_const(file->names, name) : "";
    return TRUE;
}

gboolean rec_file_load(RecFile *file, const Piece *piece, GByteArray *data, GError **error)
{
    g_byte_array_set_size(data, piece->data_bytes + 1);
    data->data[piece->data_bytes] = '\0';
    return (pages_copy(file->pages, piece->data_offset, data->data, piece->data_bytes) &&
            XXH3_64bits(data->data, piece->data_bytes) == piece->data_hash) ||
           refuse_damage(file, piece->data_offset, error);
}

static void free_track(gpointer data)
{
    Track *track = data;
    json_decref(track->declaration);
    json_decref(track->meanings);
    g_array_unref(track->lanes);
    g_hash_table_unref(track->lane_numbers);
    g_free(track);
}

/* A running rank's first hits may come before the declaration. */
static Track *find_track(RecFile *file, guint32 number)
{
    guint index = 0;
    for (; index < file->tracks->len; index++) {
        Track *track = file->tracks->pdata[index];
        if (track->number == number)
            return track;
        if (track->number > number)
            break;
    }
    Track *track = g_new(Track, 1);
    *track = (Track){number, .lanes = g_array_new(FALSE, FALSE, sizeof(Lane)),
                     .lane_numbers = g_hash_table_new(NULL, NULL)};
    g_ptr_array_insert(file->tracks, (gint)index, track);
    return track;
}

Lane *track_find_lane(const Track *track, guint32 rank)
{
    guint number =
        GPOINTER_TO_UINT(g_hash_table_lookup(track->lane_numbers, GUINT_TO_POINTER(rank)));
    return number > 0 ? &g_array_index(track->lanes, Lane, number - 1) : NULL;
}

static Lane *add_lane(Track *track, const RecPiece *label, guint64 offset)
{
    Lane lane = {.start = offset, .first_visit = label->visit};
    g_array_append_val(track->lanes, lane);
    g_hash_table_insert(track->lane_numbers, GUINT_TO_POINTER(label->rank),
                        GUINT_TO_POINTER(track->lanes->len));
    return track_find_lane(track, label->rank);
}

/* Texts are checked now, since equal ones are not read again. */
static gboolean has_sound_text(RecFile *file, const Piece *piece)
{
    const guint8 *text = pages_view(file->pages, piece->data_offset, piece->data_bytes);
    return text && XXH3_64bits(text, piece->data_bytes) == piece->data_hash;
}

static gboolean take_piece(RecFile *file, const Record *record)
{
    Piece piece;
    if (!decode_piece(file, record, &piece) ||
        (!piece_is_array(&piece) && !has_sound_text(file, &piece)))
        return FALSE;
    Track *track = find_track(file, piece.label.tracepoint);
    Lane *lane = track_find_lane(track, piece.label.rank);
    lane = lane ? lane : add_lane(track, &piece.label, record->offset);
    track->piece_count++;
    track->has_threads |= (piece.label.flags & PIECE_ON_OTHER_THREAD) != 0;
    if (!(piece.label.flags & PIECE_IS_LAST))
        return TRUE;
    track->hit_count++;
    track->rank_count += lane->end == 0;
    track->last_visit = MAX(track->last_visit, piece.label.visit);
    lane->end = record->offset + record_bytes(&record->head);
    return TRUE;
}

static guint64 read_count(json_t *object, const char *key, json_int_t least)
{
    return (guint64)MAX(result_integer(object, key), least);
}

/* Blanks mean nothing, nor does letter case in Fortran; but they do in a literal. */
static json_t *spell_plainly(const char *expression, gboolean is_fortran)
{
    if (strpbrk(expression, "\"'"))
        return json_string(expression);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *c = expression; *c; c++) {
        if (!g_ascii_isspace(*c))
            g_string_append_c(plain, *c);
    }
    return json_string((is_fortran ? g_string_ascii_down(plain) : plain)->str);
}

static void declare_track(Track *track, json_t *declaration)
{
    json_decref(track->declaration);
    json_decref(track->meanings);
    track->declaration = json_incref(declaration);
    track->meanings = json_array();
    gboolean is_fortran = language_is_fortran(result_text(declaration, "file"));
    json_t *expressions = json_object_get(declaration, "expressions");
    for (gsize i = 0; i < MIN(json_array_size(expressions), REC_MAX_EXPRESSIONS); i++) {
        const char *expression = json_string_value(json_array_get(expressions, i));
        json_array_append_new(track->meanings,
                              expression ? spell_plainly(expression, is_fortran) : json_null());
    }
    track->schedule =
        (Schedule){read_count(declaration, "from", 1), read_count(declaration, "every", 1),
                   read_count(declaration, "at_most", 0)};
}

static gboolean take_json(RecFile *file, const Record *record)
{
    RecKind kind = record->head.kind;
    json_auto_t *object = json_loadb(record->label, record->head.label_bytes, 0, NULL);
    if (kind == REC_RUN && file->job_size == 0) {
        file->job_size = (guint32)MIN(read_count(object, "ranks", 0), RANK_LIMIT);
    } else if (kind == REC_TRACEPOINT && result_number(object, "number") > 0) {
        declare_track(find_track(file, (guint32)result_number(object, "number")), object);
    } else if (kind == REC_END) {
        file->verdict = g_strdup(result_text(object, "verdict"));
    }
    return json_is_object(object);
}

static void look_through(RecFile *file)
{
    guint64 offset = file->start;
    while (!file->verdict && file->tracks->len <= REC_MAX_TRACEPOINTS) {
        Record record;
        file->ending = read_record(file, offset, &record);
        if (file->ending == ENDING_WHOLE && record.head.kind <= REC_PIECE &&
            !(record.head.kind == REC_PIECE ? take_piece(file, &record) : take_json(file, &record)))
            file->ending = ENDING_DAMAGED;
        if (file->ending != ENDING_WHOLE)
            break;
        offset += record_bytes(&record.head);
    }
    if (file->ending == ENDING_WHOLE && offset < file->end)
        file->ending = ENDING_DAMAGED;
    file->end = offset;
}

static gboolean check_limits(const RecFile *file, GError **error)
{
    guint64 pieces = 0;
    gsize most_expressions = 0;
    for (guint i = 0; i < file->tracks->len; i++) {
        json_t *declaration = ((const Track *)file->tracks->pdata[i])->declaration;
        pieces += rank_set_count_pieces(result_text(declaration, "ranks"));
        most_expressions =
            MAX(most_expressions, json_array_size(json_object_get(declaration, "expressions")));
    }
    if (file->tracks->len > REC_MAX_TRACEPOINTS)
        return error_set(error, "%s has more than %d tracepoints; record it again with fewer",
                         file->path, REC_MAX_TRACEPOINTS);
    if (most_expressions > REC_MAX_EXPRESSIONS)
        return error_set(error, "%s is damaged: a tracepoint has more than %d expressions",
                         file->path, REC_MAX_EXPRESSIONS);
    return pieces <= RANK_SET_FILE_PIECE_LIMIT ||
           error_set(error,
                     "the tracepoints of %s name more than %u separate ranks or ranges in all; "
                     "record it again with fewer",
                     file->path, RANK_SET_FILE_PIECE_LIMIT);
}

static void drop_undeclared_tracks(RecFile *file)
{
    for (guint i = file->tracks->len; i-- > 0;) {
        if (!((Track *)file->tracks->pdata[i])->declaration)
            g_ptr_array_remove_index(file->tracks, i);
    }
}

static gboolean check_first_line(RecFile *file, GError **error)
{
    char line[FIRST_LINE_BYTES];
    ssize_t length = pread(file->fd, line, sizeof line - 1, 0);
    line[MAX(length, 0)] = '\0';
    g_autofree char *expected = rec_first_line();
    file->start = strlen(expected);
    if (g_str_has_prefix(line, expected))
        return TRUE;
    if (file->end == strlen(line) && g_str_has_prefix(expected, line))
        return error_set(error, "%s is %s, and holds no recording", file->path,
                         *line ? "truncated within its first line" : "empty");
    if (!g_str_has_prefix(line, REC_MAGIC))
        return error_set(error,
                         "%s is not a recording or a logbook of rankdbg; `rankdbg check "
                         "--trace-at LOC,EXPR -o FILE.rec` makes one",
                         file->path);
    guint64 version = g_ascii_strtoull(line + strlen(REC_MAGIC), NULL, 10);
    if (version > REC_VERSION)
        return error_set(error,
                         "%s is a recording of format %" G_GUINT64_FORMAT ", newer than this "
                         "rankdbg's format %d; use a newer rankdbg",
                         file->path, version, REC_VERSION);
    return error_set(error,
                     "%s was recorded with another byte order, or changed as if it were text",
                     file->path);
}

RecFile *rec_file_open(const char *path, GError **error)
{
    g_autoptr(RecFile) file = g_new(RecFile, 1);
    *file = (RecFile){path, .tracks = g_ptr_array_new_with_free_func(free_track),
                      .names = g_string_chunk_new(NAMES_CHUNK_BYTES)};
    /* A pipe that nobody writes to must not keep us waiting. */
    file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file->pages = pages_new(file->fd);
    struct stat status;
    if (file->fd < 0 || fstat(file->fd, &status) != 0) {
        error_set(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        error_set(error, "%s is not a recording, but a folder, a pipe or a device", path);
        return NULL;
    }
    file->end = (guint64)status.st_size;
    if (!check_first_line(file, error))
        return NULL;
    look_through(file);
    if (!check_limits(file, error))
        return NULL;
    drop_undeclared_tracks(file);
    return g_steal_pointer(&file);
}

void rec_file_free(RecFile *file)
{
    if (file->fd >= 0)
        close(file->fd);
    g_ptr_array_unref(file->tracks);
    g_string_chunk_free(file->names);
    pages_free(file->pages);
    g_free(file->verdict);
    g_free(file);
}
