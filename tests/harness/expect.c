#include "tests/harness/expect.h"

static void append_value(GString *text, json_t *value)
{
    if (!value || json_is_string(value)) {
        g_string_append(text, value ? json_string_value(value) : "(none)");
        return;
    }
    g_autofree char *dumped = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    g_string_append(text, dumped);
}

static json_t *child_of(json_t *value, const char *key)
{
    if (json_is_array(value) && g_ascii_isdigit(*key))
        return json_array_get(value, g_ascii_strtoull(key, NULL, 10));
    return json_object_get(value, key);
}

static void append_at(GString *text, json_t *value, char **steps)
{
    if (!value || !*steps) {
        append_value(text, value);
    } else if (json_is_array(value) && g_str_equal(*steps, "#")) {
        g_string_append_printf(text, "%zu", json_array_size(value));
    } else if (json_is_array(value) && g_str_equal(*steps, "*")) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(text, i ? ";" : "");
            append_at(text, json_array_get(value, i), steps + 1);
        }
    } else {
        g_auto(GStrv) keys = g_strsplit(*steps, ",", 0);
        for (guint i = 0; keys[i]; i++) {
            g_string_append(text, i ? "," : "");
            append_at(text, child_of(value, keys[i]), steps + 1);
        }
    }
}

char *json_text_at(json_t *value, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", 0);
    GString *text = g_string_new(NULL);
    append_at(text, value, steps);
    return g_string_free(text, FALSE);
}

gboolean expect_matches(gconstpointer text, gconstpointer pattern)
{
    return g_pattern_match_simple(pattern, text);
}

void expect_text(const char *where, const char *what, const char *text, const char *expected,
                 GEqualFunc agree)
{
    if (!text || !agree(text, expected))
        g_error("%s: %s is '%s', not '%s'", where, what, text ? text : "(none)", expected);
}

void expect_json(const char *where, json_t *value, const char *path, const char *expected,
                 GEqualFunc agree)
{
    g_autofree char *text = json_text_at(value, path);
    expect_text(where, path, text, expected, agree);
}

void expect_groups(const char *where, json_t *result, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t index;
    json_t *group;
    json_array_foreach(json_object_get(result, "groups"), index, group) {
        g_string_append(text, index ? ";" : "");
        append_value(text, json_object_get(group, "ranks"));
        g_string_append_c(text, '=');
        append_value(text, json_object_get(group, "value")
                               ?: json_object_get(group, "state") ?: json_object_get(group, "name"));
    }
    expect_text(where, "groups", text->str, expected, g_str_equal);
}
