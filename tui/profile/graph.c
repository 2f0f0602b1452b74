/* The call graph: each function with its callers and its callees. */
#include "frontend/result.h"
#include "tui/profile/views.h"

enum {
    FUNCTION_LIMIT = 300,
    AMOUNT_WIDTH = 12,
};

static void add_calls(List *list, json_t *graph, const char *name, const char *end,
                      const char *other_end)
{
    size_t index;
    json_t *call;
    json_array_foreach(graph, index, call) {
        if (!g_str_equal(result_text(call, end), name))
            continue;
        json_auto_t *row = json_copy(call);
        json_object_set(row, "name", json_object_get(call, other_end));
        result_set_text(row, "role", other_end);
        list_add(list, 1, NULL, row, FOLD_NONE);
    }
}

static void init(Pane *pane, const Scene *scene)
{
    json_t *functions = profile_part(scene, "functions");
    for (gsize i = 0; i < MIN(json_array_size(functions), FUNCTION_LIMIT); i++) {
        json_t *function = json_array_get(functions, i);
        const char *name = result_text(function, "label");
        list_add(&pane->list, 0, name, function, FOLD_OPEN);
        add_calls(&pane->list, profile_part(scene, "graph"), name, "callee", "caller");
        add_calls(&pane->list, profile_part(scene, "graph"), name, "caller", "callee");
    }
}

static void draw_row(Canvas *canvas, const Row *row, gconstpointer data G_GNUC_UNUSED)
{
    gboolean is_call = row->depth > 0;
    if (is_call)
        canvas_print(canvas, STYLE_FAINT,
                     g_str_equal(result_text(row->item, "role"), "caller") ? "  called by"
                                                                           : "  calls    ");
    profile_draw_name(canvas, result_text(row->item, "name"), row->item, AMOUNT_WIDTH + 1);
    g_autofree char *seconds =
        profile_amount(result_real(row->item, is_call ? "seconds" : "total_s"), "s");
    canvas_print_right(canvas, is_call ? STYLE_PLAIN : STYLE_STRONG, seconds, AMOUNT_WIDTH);
}

static void draw(Pane *pane, const Scene *scene G_GNUC_UNUSED, Canvas *canvas,
                 GString *caption G_GNUC_UNUSED)
{
    list_draw(&pane->list, canvas, draw_row, NULL);
}

const PaneOps profile_graph_pane = {
    .title = "Graph",
    .letter = 'g',
    .summary = "The callers and callees of the hottest functions, with the total time of each",
    .size = sizeof(Pane),
    .init = init,
    .draw = draw,
    .choose = profile_show_source,
};
