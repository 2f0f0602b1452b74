#include "tui/display.h"

#include "frontend/view.h"

#include <curses.h>

enum {
    PATIENCE_US = 200000,
};

static Pane *(*const pane_constructors[PANE_COUNT])(void) = {
    [PANE_RESULTS] = results_pane_new,
    [PANE_SOURCE] = source_pane_new,
    [PANE_RANKS] = ranks_pane_new,
    [PANE_HELP] = help_pane_new,
};

void display_init(Display *display)
{
    *display = (Display){.active = PANE_RESULTS, .latest_stop = rank_set_new()};
    for (PaneId id = 0; id < PANE_COUNT; id++)
        display->panes[id] = pane_constructors[id]();
    command_line_init(&display->command_line);
}

void display_clear(Display *display)
{
    for (PaneId id = 0; id < PANE_COUNT; id++)
        pane_free(display->panes[id]);
    command_line_clear(&display->command_line);
    rank_set_free(display->latest_stop);
    g_free(display->running);
}

gboolean display_is_waiting(const Display *display)
{
    return display->running && g_get_monotonic_time() - display->running_since_us > PATIENCE_US;
}

static Canvas canvas_for(const Display *display, Area area)
{
    return (Canvas){.theme = &display->theme, .area = area};
}

/* It joins the title rows above and below it. */
static void draw_divider(const Display *display)
{
    Canvas canvas = canvas_for(display, display->layout.divider);
    int last = canvas.area.height++;
    for (int row = 0; row <= last; row++) {
        canvas_move(&canvas, 0, row);
        canvas_symbol(&canvas, STYLE_RULE,
                      row == 0 ? SYMBOL_TEE_DOWN : (row == last ? SYMBOL_TEE_UP : SYMBOL_VERTICAL));
    }
}

/* The prompt gives way to this until the command returns. */
static void draw_progress(const Display *display, Canvas *canvas)
{
    gint64 seconds = (g_get_monotonic_time() - display->running_since_us) / G_USEC_PER_SEC;
    int width = MIN(canvas_text_width(display->running), canvas->area.width / 4);
    canvas_print(canvas, STYLE_RUNNING | STYLE_INVERSE, " ");
    canvas_print_field(canvas, STYLE_RUNNING | STYLE_INVERSE, display->running, width);
    canvas_printf(canvas, STYLE_RUNNING | STYLE_INVERSE, ": %d s, Ctrl-C pauses ", (int)seconds);
    canvas->column++;
}

static void draw_command_line(const Display *display, const Session *session)
{
    Canvas canvas = canvas_for(display, display->layout.command_line);
    g_autofree char *prompt = view_prompt(session);
    canvas.column++;
    if (display_is_waiting(display))
        draw_progress(display, &canvas);
    else
        canvas_print(&canvas, display->running ? STYLE_FAINT : STYLE_PROMPT, prompt);

    int used = MIN(canvas.column, canvas.area.width - 1);
    canvas.area.x += used;
    canvas.area.width -= used;
    command_line_draw(&display->command_line, &canvas);
    move(canvas.area.y, canvas.area.x + canvas.column);
}

static void draw_all(Display *display, const Session *session)
{
    g_auto(Scene) scene;
    scene_init(&scene, session, display->latest_stop);
    for (PaneId id = 0; id < PANE_COUNT; id++) {
        Area area = display->layout.panes[id];
        if (area.height > 0)
            pane_draw(display->panes[id], &scene, &display->theme, area, id == display->active);
    }
    draw_divider(display);
    Canvas bar = canvas_for(display, display->layout.key_bar);
    key_bar_draw(&bar);
    draw_command_line(display, session);
}

void display_draw(Display *display, const Session *session)
{
    erase();
    if (layout_compute(&display->layout, COLS, LINES, display->active)) {
        draw_all(display, session);
    } else {
        Canvas canvas = canvas_for(display, (Area){0, 0, COLS, LINES});
        canvas_printf(&canvas, STYLE_NOTICE, "Too small: needs %dx%d", LAYOUT_MIN_COLUMNS,
                      LAYOUT_MIN_ROWS);
    }
    refresh();
}

void display_activate_next_pane(Display *display)
{
    display->active = display->active + 1 < PANE_HELP ? display->active + 1 : PANE_RESULTS;
}

void display_scroll(Display *display, int pages)
{
    /* Less the title, and a row that stays in view. */
    int page_rows = MAX(display->layout.panes[display->active].height - 2, 1);
    display->panes[display->active]->scroll += pages * page_rows;
}
