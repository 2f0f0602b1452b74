/* A recording that is being read. Nothing in it is trusted, and it is never in memory as a whole.
 */
#pragma once

#include "frontend/diff/pages.h"
#include "proto/rec_format.h"
#include "proto/trace.h"

#include <jansson.h>

/* What a file has of one rank at one tracepoint. A hit that the file's end has cut is not in it. */
typedef struct {
    guint64 start, end; /* of its first piece, and of its last; no end if it has no whole hit */
    guint64 first_visit;
} Lane;

/* What a file has of one tracepoint. */
typedef struct {
    guint32 number;
    json_t *declaration;
    json_t *meanings; /* its expressions, each in one spelling of the many that mean the same */
    Schedule schedule;
    GArray *lanes;            /* Lane */
    GHashTable *lane_numbers; /* a rank -> its place among those, from 1 */
    guint32 rank_count;       /* with a whole hit */
    guint64 piece_count, hit_count;
    guint64 last_visit;   /* of any rank */
    gboolean has_threads; /* several of one rank made visits */
} Track;

/* NULL if the rank has no piece. */
Lane *track_find_lane(const Track *track, guint32 rank);

typedef enum {
    ENDING_WHOLE,
    ENDING_TRUNCATED,
    ENDING_DAMAGED,
} Ending;

typedef struct {
    const char *path;
    guint32 job_size;
    GPtrArray *tracks;  /* Track, in the order of their numbers */
    guint64 start, end; /* of the records that are sound */
    Ending ending;
    char *verdict; /* of the run, if the file is whole */

    int fd;
    Pages *pages;
    GStringChunk *names;
} RecFile;

typedef struct {
    RecPiece label;
    Shape shape;      /* with no axes for a text */
    const char *name; /* belongs to the file */
    guint64 data_offset, data_hash;
    guint32 data_bytes;
} Piece;

/* Looks through it once. A file that ends early is no error. `path` must outlive the result. */
RecFile *rec_file_open(const char *path, GError **error);
void rec_file_free(RecFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecFile, rec_file_free)

/* The start of a record. Only a piece has the label. */
typedef struct {
    RecHead head;
    RecPiece label;
} Glimpse;

/* Looks at the record at `*offset`, and moves that on to the next. */
gboolean rec_file_glimpse(RecFile *file, guint64 *offset, Glimpse *glimpse, GError **error);
/* Reads the label of the piece at `offset`. */
gboolean rec_file_read(RecFile *file, guint64 offset, Piece *piece, GError **error);
/* Replaces the contents of `data` with the piece's, and a NUL after them. */
gboolean rec_file_load(RecFile *file, const Piece *piece, GByteArray *data, GError **error);

static inline gboolean piece_is_array(const Piece *piece)
{
    return piece->label.form == PIECE_ARRAY || piece->label.form == PIECE_BLOCK;
}
