#include "tui/pane.h"

void pane_draw(Pane *pane, const Scene *scene, const Theme *theme, Area area, gboolean active)
{
    g_autoptr(GString) caption = g_string_new(NULL);
    Canvas body = {.theme = theme, .area = {area.x, area.y + 1, area.width, area.height - 1}};
    pane->ops->draw(pane, scene, &body, caption);

    Canvas title = {.theme = theme, .area = {area.x, area.y, area.width, 1}};
    canvas_symbol(&title, STYLE_RULE, SYMBOL_HORIZONTAL);
    canvas_printf(&title, active ? STYLE_ACTIVE_TITLE : STYLE_TITLE, " %s ", pane->ops->title);
    if (caption->len > 0) {
        int width = MIN(canvas_text_width(caption->str), area.width - title.column - 2);
        canvas_print(&title, STYLE_PLAIN, " ");
        canvas_print_field(&title, STYLE_STRONG, caption->str, width);
        canvas_print(&title, STYLE_PLAIN, " ");
    }
    while (title.column < area.width)
        canvas_symbol(&title, STYLE_RULE, SYMBOL_HORIZONTAL);
}

void pane_free(Pane *pane)
{
    if (pane->ops->clear)
        pane->ops->clear(pane);
    g_free(pane);
}

void pane_limit_scroll(Pane *pane, const Canvas *canvas, int rows)
{
    pane->scroll = CLAMP(pane->scroll, 0, MAX(rows - canvas->area.height, 0));
}

void pane_draw_scrolled(Pane *pane, const Scene *scene, Canvas *canvas,
                        void (*draw_content)(const Scene *scene, Canvas *canvas))
{
    /* Drawn below the area, it only measures itself. */
    canvas_move(canvas, 0, canvas->area.height);
    draw_content(scene, canvas);
    pane_limit_scroll(pane, canvas, canvas->row - canvas->area.height);

    canvas_move(canvas, 0, -pane->scroll);
    draw_content(scene, canvas);
}
