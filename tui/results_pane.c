/* Commands, their results, events and the job's output, newest last. `scroll` is 0 at the end and
 * negative before it. */
#include "tui/pane.h"

#include <string.h>

enum {
    LINE_COUNT_LIMIT = 10000,
    LINE_BYTES_LIMIT = 4096,
    PADDING = 1,
};

typedef struct {
    char *text;
    Style style;
    gsize lead_bytes; /* a prompt or a rank set at its start, which has a style of its own */
    Style lead_style;
} Line;

typedef struct {
    Pane pane;
    GQueue lines;
    int width; /* at the last redraw */
} ResultsPane;

static void free_line(gpointer line)
{
    g_free(((Line *)line)->text);
    g_free(line);
}

static int count_rows(const Line *line, int width)
{
    int rows = 1;
    for (const char *end = canvas_row_end(line->text, width); *end; rows++)
        end = canvas_row_end(end, width);
    return rows;
}

static Line *add_line(ResultsPane *self, Style style, const char *text, gsize length)
{
    Line *line = g_new0(Line, 1);
    line->style = style;
    line->text = canvas_clean(text, (gssize)MIN(length, LINE_BYTES_LIMIT));
    if (length > LINE_BYTES_LIMIT) {
        g_autofree char *start = line->text;
        line->text = g_strdup_printf("%s... (%zu more bytes)", start, length - LINE_BYTES_LIMIT);
    }
    g_queue_push_tail(&self->lines, line);
    if (self->lines.length > LINE_COUNT_LIMIT)
        free_line(g_queue_pop_head(&self->lines));
    /* What the user has scrolled back to stays in view. */
    if (self->pane.scroll < 0)
        self->pane.scroll -= count_rows(line, self->width);
    return line;
}

static gsize rank_set_bytes(const char *text)
{
    gsize length = strspn(text, " ");
    if (text[length] != '[')
        return 0;
    length += 1 + strspn(text + length + 1, "0123456789,-:");
    return text[length] == ']' ? length + 1 : 0;
}

void results_pane_add(Pane *pane, Style style, const char *text)
{
    while (*text) {
        const char *end = strchrnul(text, '\n');
        Line *line = add_line((ResultsPane *)pane, style, text, (gsize)(end - text));
        line->lead_bytes = rank_set_bytes(line->text);
        line->lead_style = STYLE_RANKS;
        text = *end ? end + 1 : end;
    }
}

void results_pane_add_command(Pane *pane, const char *prompt, const char *line)
{
    g_autofree char *text = g_strconcat(prompt, line, NULL);
    pane->scroll = 0;
    Line *added = add_line((ResultsPane *)pane, STYLE_STRONG, text, strlen(text));
    added->lead_bytes = strlen(prompt);
    added->lead_style = STYLE_FAINT;
}

static void draw_line(Canvas *canvas, const Line *line)
{
    const char *lead_end = line->text + line->lead_bytes;
    const char *start = line->text;
    do {
        const char *end = canvas_row_end(start, canvas->area.width);
        const char *split = CLAMP(lead_end, start, end);
        canvas_print_range(canvas, line->lead_style, start, split);
        canvas_print_range(canvas, line->style, split, end);
        canvas_next_row(canvas);
        start = end;
    } while (*start);
}

static void draw(Pane *pane, G_GNUC_UNUSED const Scene *scene, Canvas *canvas, GString *caption)
{
    ResultsPane *self = (ResultsPane *)pane;
    canvas->area.x += PADDING;
    self->width = canvas->area.width -= PADDING;
    int height = canvas->area.height;

    /* Only the rows from the top of the view to the end are ever measured. */
    int wanted = height - MIN(pane->scroll, 0);
    int rows = 0;
    GList *first = NULL;
    for (GList *link = self->lines.tail; link && rows < wanted; link = link->prev) {
        rows += count_rows(link->data, self->width);
        first = link;
    }
    pane->scroll = CLAMP(pane->scroll, MIN(height - rows, 0), 0);

    canvas_move(canvas, 0, height - pane->scroll - rows);
    for (GList *link = first; link && canvas->row < height; link = link->next)
        draw_line(canvas, link->data);
    if (pane->scroll < 0)
        g_string_printf(caption, "%d more below", -pane->scroll);
}

static void clear(Pane *pane)
{
    g_list_free_full(((ResultsPane *)pane)->lines.head, free_line);
}

Pane *results_pane_new(void)
{
    static const PaneOps ops = {.title = "Results", .draw = draw, .clear = clear};
    ResultsPane *self = g_new0(ResultsPane, 1);
    self->pane.ops = &ops;
    return &self->pane;
}
