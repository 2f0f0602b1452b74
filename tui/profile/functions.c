/* The heat map of functions by rank. */
#include "common/compare.h"
#include "frontend/result.h"
#include "tui/profile/map.h"

typedef struct {
    const char *name;
    double sum;
    GArray *nodes;
} FunctionRow;

/* Sleeping and file calls are part of the function that makes them. */
static const char *name_charged(const Selection *selection, guint node)
{
    json_t *item = selection_node(selection, node);
    if (g_strv_contains((const char *[]){"blocked", "io", NULL}, result_text(item, "kind")))
        item = selection_node(selection, (guint)result_number(item, "parent"));
    return result_text(item, "label");
}

static void free_function_row(gpointer data)
{
    g_array_unref(((FunctionRow *)data)->nodes);
    g_free(data);
}

static gint compare_function_rows(gconstpointer left, gconstpointer right)
{
    double a = ((const FunctionRow *)left)->sum;
    double b = ((const FunctionRow *)right)->sum;
    return COMPARE(b, a);
}

static void add_function_row(Grid *grid, const Selection *selection, const FunctionRow *row)
{
    for (guint column = 0; column < grid->column_labels->len; column++) {
        GridCell cell = {grid->row_labels->len, column, 0};
        for (guint i = 0; i < row->nodes->len; i++)
            cell.value += profile_item(
                selection_values(selection, g_array_index(row->nodes, guint, i)), column);
        g_array_append_val(grid->cells, cell);
    }
    g_ptr_array_add(grid->row_labels, g_strdup(row->name));
}

static void fill_functions(Pane *pane)
{
    const Selection *selection = &((SelectionPane *)pane)->selection;
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_function_row);
    for (guint node = 0; node < json_array_size(selection->tree); node++) {
        if (selection->own[node] == 0)
            continue;
        const char *name = name_charged(selection, node);
        FunctionRow *row = g_hash_table_lookup(by_name, name);
        if (!row) {
            row = g_new(FunctionRow, 1);
            *row = (FunctionRow){name, 0, g_array_new(FALSE, FALSE, sizeof(guint))};
            g_hash_table_insert(by_name, (gpointer)name, row);
        }
        row->sum += selection->own[node];
        g_array_append_val(row->nodes, node);
    }

    Grid *grid = map_grid(pane);
    grid_reset(grid);
    for (gsize i = 0; i < json_array_size(selection->columns); i++)
        g_ptr_array_add(grid->column_labels,
                        g_strdup(json_string_value(json_array_get(selection->columns, i))));
    g_autoptr(GList) rows = g_list_sort(g_hash_table_get_values(by_name), compare_function_rows);
    for (const GList *row = rows; row; row = row->next)
        add_function_row(grid, selection, row->data);
}

static void init_functions(Pane *pane, const Scene *scene)
{
    ((SelectionPane *)pane)->changed = fill_functions;
    selection_init(pane, scene);
}

static void clear_functions(Pane *pane)
{
    grid_clear(map_grid(pane));
    selection_clear(pane);
}

static void draw_functions(Pane *pane, const Scene *scene G_GNUC_UNUSED, Canvas *canvas,
                           GString *caption G_GNUC_UNUSED)
{
    const Selection *selection = &((SelectionPane *)pane)->selection;
    Grid *grid = map_grid(pane);
    Canvas body = canvas_part(canvas, 0, 1, canvas->area.width, canvas->area.height - 2);
    g_autofree char *most =
        selection_amount(selection, grid_draw(grid, &body, canvas->area.width / 3));
    selection_draw_title(selection, canvas);
    canvas_printf(canvas, STYLE_FAINT, "  the hottest cell is %s", most);

    g_autofree char *function = grid_row_name(grid);
    g_autofree char *ranks = grid_column_name(grid);
    g_autofree char *amount = selection_amount(selection, grid->value);
    canvas_move(canvas, 0, canvas->area.height - 1);
    if (*function)
        canvas_printf(canvas, STYLE_PLAIN, "%s on rank %s in %s", amount, ranks, function);
}

const PaneOps profile_ranks_pane = {
    .title = "Ranks",
    .letter = 'r',
    .summary = "A heat map of functions by rank",
    .size = sizeof(MapPane),
    .init = init_functions,
    .clear = clear_functions,
    .draw = draw_functions,
    .move = map_move,
    .keys = (const PaneKey[]){{'n', "Next metric", .press = selection_next_metric},
                              {'+', "Zoom in", .press = map_zoom_in},
                              {'-', "Zoom out", .press = map_zoom_out},
                              {0}},
};
