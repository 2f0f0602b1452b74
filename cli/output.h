/* Results and events on the standard streams, as text or as one JSON object a line. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Writes at once, so that standard output and standard error keep their order. */
void output_text(FILE *stream, const char *text);
void output_json(const json_t *object);
/* The line that opens a JSON stream. */
void output_json_start(void);

/* A failed command's text goes to standard error. */
void output_result(json_t *result);
/* A command as if it had been typed after `prompt`. */
void output_command(const char *prompt, const char *line);
/* Says on standard error why `subcommand` failed, and with `json` as a failed command too. */
void output_failure(const char *subcommand, const char *message, double elapsed_ms, gboolean json);
