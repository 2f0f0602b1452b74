/* Terse assertions on JSON and text.
 *
 * A path is steps joined by dots. A step is a key, an index, "#" for an array's length, "*" for
 * every element (joined by ";"), or keys with commas (joined by ","):
 *
 *     "groups.0.value"            5
 *     "messages.*.from,to,tag"    0,1,7;1,0,7
 *
 * Strings read without quotes, other values as compact JSON, and what is absent as "(none)". */
#pragma once

#include <glib.h>
#include <jansson.h>

/* The caller frees it. */
char *json_text_at(json_t *value, const char *path);

#define assert_json(value, path, expected) expect_json(G_STRLOC, value, path, expected, g_str_equal)
/* `pattern` is a glob, with * and ?. */
#define assert_json_like(value, path, pattern)                                                     \
    expect_json(G_STRLOC, value, path, pattern, expect_matches)
#define assert_like(text, pattern) expect_text(G_STRLOC, "the text", text, pattern, expect_matches)
/* A result's groups, with their value, state or name: "0-2=5;3=7". */
#define assert_groups(result, expected) expect_groups(G_STRLOC, result, expected)

/* For the macros above. */
gboolean expect_matches(gconstpointer text, gconstpointer pattern);
void expect_text(const char *where, const char *what, const char *text, const char *expected,
                 GEqualFunc agree);
void expect_json(const char *where, json_t *value, const char *path, const char *expected,
                 GEqualFunc agree);
void expect_groups(const char *where, json_t *result, const char *expected);
