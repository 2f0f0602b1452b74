/* The program's source files, as they are on the front end's host. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Up to `count` lines from number `first`, without their endings and as valid UTF-8. The caller
 * frees them. */
GStrv source_read_lines(const char *path, int first, int count, GError **error);

/* Gives an object that has a "path" and a "line" that line's text as "source", if it can. */
void source_add_line(json_t *position);
/* Appends that text, with its number, as gdb shows it. */
void source_render_line(json_t *position, GString *text);
