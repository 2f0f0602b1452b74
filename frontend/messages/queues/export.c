#include "frontend/messages/queues/export.h"

#include "common/formats/csv.h"
#include "frontend/messages/fields.h"
#include "frontend/messages/queues/repeats.h"

char *queue_export_csv(json_t *messages)
{
    static const char *const columns[] = {"kind",  "from",  "to",   "tag", "comm",
                                          "bytes", "count", "file", "line"};
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        g_string_append_printf(text, "%s%s", i ? "," : "", columns[i]);
    g_string_append(text, "\r\n");

    size_t index;
    json_t *message;
    json_array_foreach(messages, index, message) {
        for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
            json_t *value = json_object_get(message, columns[i]);
            g_string_append(text, i ? "," : "");
            if (json_is_integer(value))
                g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
            else if (value)
                csv_append_text(text, json_string_value(value));
        }
        g_string_append(text, "\r\n");
    }
    return g_string_free(text, FALSE);
}

static void append_node(GString *text, gint64 rank)
{
    if (rank == RECORDER_ANY)
        g_string_append(text, "any");
    else if (rank == RECORDER_NONE)
        g_string_append(text, "unknown");
    else
        g_string_append_printf(text, "%" G_GINT64_FORMAT, rank);
}

/* Within DOT's quotes, a backslash and an ampersand have meanings too. */
static void append_label(GString *text, const char *label)
{
    for (const char *c = label; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(text, '\\');
        if (*c == '&')
            g_string_append(text, "&amp;");
        else
            g_string_append_c(text, g_ascii_iscntrl(*c) ? ' ' : *c);
    }
}

static void append_edge(GString *text, const Repeat *repeat)
{
    json_t *message = repeat->message;
    const char *kind = result_text(message, "kind");
    g_autoptr(GString) label = g_string_new(kind);
    field_append_envelope(label, message);
    if (repeat->count > 1)
        g_string_append_printf(label, ", %" G_GINT64_FORMAT " times", repeat->count);
    g_autofree char *where = field_format_line(message);
    g_string_append_printf(label, ", %s", where);

    g_string_append(text, "  ");
    append_node(text, field_number(message, "from"));
    g_string_append(text, " -> ");
    append_node(text, field_number(message, "to"));
    if (g_str_equal(kind, "unexpected"))
        g_string_append(text, " [color=blue, style=dashed");
    else
        g_string_append(text, g_str_equal(kind, "send") ? " [color=red" : " [color=green");
    if (repeat->on_cycle) {
        g_string_append(text, ", penwidth=3");
        g_string_append(label, " (cycle)");
    }
    g_string_append(text, ", label=\"");
    append_label(text, label->str);
    g_string_append(text, "\"];\n");
}

char *queue_export_dot(json_t *messages)
{
    GString *text = g_string_new("digraph queues {\n  node [shape=circle];\n");
    g_autoptr(GArray) repeats = repeats_count(messages);
    for (guint i = 0; i < repeats->len; i++)
        append_edge(text, &g_array_index(repeats, Repeat, i));
    g_string_append(text, "}\n");
    return g_string_free(text, FALSE);
}
