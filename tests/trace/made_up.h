/* Recordings of runs that never were. Each has one tracepoint, at "loop", on the expression "u". */
#pragma once

#include "frontend/trace/rec_writer.h"
#include "proto/rec_format.h"

RecWriter *made_up_begin(const char *path, guint32 job_size);
/* A further tracepoint on "u", or a change to one. `fields` is a JSON object that goes into it. */
void made_up_declare(RecWriter *writer, int number, const char *location, const char *fields);
void made_up_piece(RecWriter *writer, RecPiece piece, const char *name, const char *text);
/* Each is a whole hit. */
void made_up_text(RecWriter *writer, guint64 visit, guint32 rank, const char *text);
void made_up_error(RecWriter *writer, guint64 visit, guint32 rank, const char *reason);
/* A box of a global C array of doubles, with two axes. */
void made_up_block(RecWriter *writer, guint64 visit, guint32 rank, Axis rows, Axis columns,
                   const double *elements);
/* Frees the writer. */
void made_up_end(RecWriter *writer);
