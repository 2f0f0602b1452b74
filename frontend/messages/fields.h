/* The JSON fields that the results about messages share, and their text. */
#pragma once

#include "frontend/result.h"
#include "msgq/picture.h"

#include <jansson.h>

/* A number, "any" for RECORDER_ANY, and nothing for RECORDER_NONE. */
void field_set_number(json_t *object, const char *key, gint64 number);
/* "function", "file" and "line", as far as they are known. */
void field_set_line(json_t *object, SourceLine line);
/* The same for the innermost of the user's own among FRAMES_TYPE `frames`. */
void field_set_position(json_t *object, GVariant *frames);
void field_set_comm(json_t *object, const RecordedContext *context);

/* The reverse of field_set_number. */
gint64 field_number(json_t *object, const char *key);
/* The caller frees it. */
char *field_format_line(json_t *object);
/* Appends ", tag 7, MPI_COMM_WORLD", as far as the object has them. */
void field_append_envelope(GString *text, json_t *object);

/* "send", "receive", "probe", "collective" or "lock"; and the word before its peer. */
const char *operation_name(OperationKind kind);
const char *operation_preposition(const char *name);
