/* The keys and the commands, from their tables. */
#include "frontend/command.h"
#include "tui/keys.h"
#include "tui/pane.h"

enum {
    INDENT = 2,
    SUMMARY_COLUMN = 22,
};

static void draw_heading(Canvas *canvas, const char *title, const char *remark)
{
    canvas_move(canvas, 1, canvas->row + 1);
    canvas_printf(canvas, STYLE_TITLE, "%s  ", title);
    canvas_print_paragraph(canvas, STYLE_FAINT, remark);
}

static void draw_entry(Canvas *canvas, const char *name, const char *other_name,
                       const char *summary)
{
    canvas->column = INDENT;
    canvas_print(canvas, STYLE_STRONG, name);
    if (other_name)
        canvas_printf(canvas, STYLE_FAINT, ", %s", other_name);
    canvas->column = MAX(canvas->column + 1, SUMMARY_COLUMN);
    canvas_print_paragraph(canvas, STYLE_PLAIN, summary);
}

static void draw_content(G_GNUC_UNUSED const Scene *scene, Canvas *canvas)
{
    draw_heading(canvas, "Keys", "Whatever else you type goes to the command line.");
    for (const KeyBinding *binding = key_bindings; binding->name; binding++)
        draw_entry(canvas, binding->name, binding->other_name, binding->summary);

    draw_heading(canvas, "Commands", "They act on the focus, or on a set put first: [0-3] next");
    for (const Command *const *command = command_table; *command; command++)
        draw_entry(canvas, (*command)->name, (*command)->alias, (*command)->summary);
}

static void draw(Pane *pane, const Scene *scene, Canvas *canvas, GString *caption)
{
    g_string_assign(caption, "PgDn for more, Esc to close; `help COMMAND` gives details");
    pane_draw_scrolled(pane, scene, canvas, draw_content);
}

Pane *help_pane_new(void)
{
    static const PaneOps ops = {.title = "Help", .draw = draw};
    Pane *pane = g_new0(Pane, 1);
    pane->ops = &ops;
    return pane;
}
