/* A flame graph, with callers above their callees. */
#include "frontend/result.h"
#include "tui/profile/selection.h"

#include <math.h>

typedef struct {
    guint node;
    Area area; /* on the screen */
} FlameBlock;

typedef struct {
    SelectionPane base;
    guint focus;    /* the node that has the whole width */
    guint cursor;   /* at or below the focus */
    GArray *blocks; /* as last drawn */
} FlamePane;

static guint parent_of(const FlamePane *self, guint node)
{
    return (guint)MAX(result_number(selection_node(&self->base.selection, node), "parent"), 0);
}

/* A click on a block of the earlier picture could put the cursor outside the focus. */
static void set_focus(FlamePane *self, guint node)
{
    self->focus = node;
    g_array_set_size(self->blocks, 0);
}

static void reset(Pane *pane)
{
    ((FlamePane *)pane)->cursor = 0;
    set_focus((FlamePane *)pane, 0);
}

static void init(Pane *pane, const Scene *scene)
{
    FlamePane *self = (FlamePane *)pane;
    self->blocks = g_array_new(FALSE, FALSE, sizeof(FlameBlock));
    self->base.changed = reset;
    selection_init(pane, scene);
}

static void clear(Pane *pane)
{
    g_array_unref(((FlamePane *)pane)->blocks);
    selection_clear(pane);
}

static void draw_subtree(FlamePane *self, Canvas *canvas, guint node, double left, int row)
{
    const Selection *selection = &self->base.selection;
    double scale = canvas->area.width / selection->all[self->focus];
    int from = (int)lround(left * scale);
    int width = (int)lround((left + selection->all[node]) * scale) - from;
    if (width <= 0 || row >= canvas->area.height)
        return;

    json_t *item = selection_node(selection, node);
    Canvas block = canvas_part(canvas, from, MAX(row, 0), width, row >= 0);
    Style style =
        node == self->cursor ? STYLE_STRONG | STYLE_UNDERLINED : profile_block_style(item);
    canvas_symbol(&block, style, node == self->cursor ? SYMBOL_HERE : SYMBOL_VERTICAL);
    canvas_print_field(&block, style, result_text(item, "name"), width - 1);
    g_array_append_vals(self->blocks, &(FlameBlock){node, block.area}, 1);

    const GArray *children = selection->children[node];
    for (guint i = 0; i < children->len; i++) {
        guint child = g_array_index(children, guint, i);
        draw_subtree(self, canvas, child, left, row + 1);
        left += selection->all[child];
    }
}

static void draw(Pane *pane, const Scene *scene G_GNUC_UNUSED, Canvas *canvas,
                 GString *caption G_GNUC_UNUSED)
{
    FlamePane *self = (FlamePane *)pane;
    const Selection *selection = &self->base.selection;
    selection_draw_title(selection, canvas);
    g_array_set_size(self->blocks, 0);
    if (selection->all[self->focus] == 0)
        return;

    Canvas body = canvas_part(canvas, 0, 1, canvas->area.width, canvas->area.height - 2);
    int cursor_row = 0;
    for (guint node = self->cursor; node != self->focus; node = parent_of(self, node))
        cursor_row++;
    draw_subtree(self, &body, self->focus, 0, MIN(body.area.height - 1 - cursor_row, 0));

    json_t *item = selection_node(selection, self->cursor);
    g_autofree char *amount = selection_amount(selection, selection->all[self->cursor]);
    Canvas status = canvas_part(canvas, 0, canvas->area.height - 1, canvas->area.width, 1);
    canvas_printf(&status, STYLE_STRONG, "%s, %.0f%% ", amount,
                  100 * selection->all[self->cursor] / selection->all[0]);
    profile_draw_name(&status, result_text(item, "name"), item, 0);
}

static guint sibling_of(const FlamePane *self, guint node, int step)
{
    const GArray *siblings = self->base.selection.children[parent_of(self, node)];
    for (guint i = 0; i < siblings->len; i++) {
        if (g_array_index(siblings, guint, i) == node && i + step < siblings->len)
            return g_array_index(siblings, guint, i + step);
    }
    return node;
}

static gboolean move(Pane *pane, int columns, int rows)
{
    FlamePane *self = (FlamePane *)pane;
    const GArray *children = self->base.selection.children[self->cursor];
    gboolean is_on_focus = self->cursor == self->focus;
    if (rows > 0 && children->len > 0)
        self->cursor = g_array_index(children, guint, 0);
    else if (rows <= 0)
        self->cursor =
            rows < 0 ? parent_of(self, self->cursor) : sibling_of(self, self->cursor, columns);
    if (is_on_focus && rows <= 0)
        set_focus(self, self->cursor);
    return TRUE;
}

static void zoom_in(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    set_focus((FlamePane *)pane, ((FlamePane *)pane)->cursor);
}

static void zoom_out(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    set_focus((FlamePane *)pane, 0);
}

static gboolean click(Pane *pane, const Scene *scene G_GNUC_UNUSED, int x, int y)
{
    FlamePane *self = (FlamePane *)pane;
    for (guint i = 0; i < self->blocks->len; i++) {
        const FlameBlock *block = &g_array_index(self->blocks, FlameBlock, i);
        if (area_contains(block->area, x, y))
            self->cursor = block->node;
    }
    return TRUE;
}

const PaneOps profile_flame_pane = {
    .title = "Flame",
    .letter = 'f',
    .summary = "The call tree as a flame graph. Arrows choose a frame",
    .size = sizeof(FlamePane),
    .init = init,
    .clear = clear,
    .draw = draw,
    .choose = zoom_in,
    .move = move,
    .click = click,
    .keys = (const PaneKey[]){{'+', "Zoom in", .press = zoom_in},
                              {'-', "Zoom out", .press = zoom_out},
                              {'n', "Next metric", .press = selection_next_metric},
                              {'[', "Previous rank", .press = selection_previous_rank},
                              {']', "Next rank", .press = selection_next_rank},
                              {0}},
};
