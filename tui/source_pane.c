/* The source around the current place, with ranks and breakpoints in the margin. */
#include "tui/pane.h"
#include "tui/source_file.h"

enum {
    RANKS_MIN_WIDTH = 5, /* so that the text seldom shifts as ranks part and meet */
    RANKS_MAX_WIDTH = 12,
    CONTEXT_ROWS = 2,
};

typedef struct {
    Pane pane;
    /* The place that was followed last. It stays up while the ranks run. */
    char *path;
    int line;
    int height; /* of the pane at that time */
    SourceFile *file;
    GError *load_error;
    gboolean is_newer;
} SourcePane;

static void load(SourcePane *self, const char *path)
{
    g_clear_pointer(&self->file, source_file_free);
    g_clear_error(&self->load_error);
    g_free(self->path);
    self->path = g_strdup(path);
    if (*path)
        self->file = source_file_load(path, &self->load_error);
}

static void describe(const SourcePane *self, const Place *place, GString *caption)
{
    if (self->path && *self->path) {
        g_autofree char *name = g_path_get_basename(self->path);
        g_string_append(caption, name);
    }
    if (place && place->line > 0)
        g_string_append_printf(caption, ":%d in ", place->line);
    if (place)
        g_string_append(caption, place->function);
}

/* Scrolls only when the place moves, so that the user can look around meanwhile. */
static void follow(SourcePane *self, const Place *place, int height)
{
    gboolean same_file = g_strcmp0(self->path, place->path) == 0;
    if (same_file && self->line == place->line && self->height == height)
        return;

    if (!same_file || !self->file || source_file_has_changed(self->file))
        load(self, place->path);
    self->is_newer = self->file && source_file_is_newer_than(self->file, place->program);
    self->line = place->line;
    self->height = height;
    int row = place->line - 1 - self->pane.scroll;
    if (!same_file || row < CONTEXT_ROWS || row >= height - CONTEXT_ROWS)
        self->pane.scroll = place->line - 1 - (height - 1) / 2;
}

/* NULL if no rank is at that line. */
static char *ranks_at(const SourcePane *self, const Scene *scene, int line)
{
    g_autoptr(RankSet) ranks = rank_set_new();
    for (guint i = 0; i < scene->places->len; i++) {
        const Place *place = &g_array_index(scene->places, Place, i);
        if (place->line == line && g_str_equal(place->path, self->path))
            rank_set_unite(ranks, place->ranks);
    }
    return rank_set_is_empty(ranks) ? NULL : rank_set_format(ranks);
}

static int ranks_width(const SourcePane *self, const Scene *scene, int height)
{
    int width = 0;
    for (int row = 0; row < height; row++) {
        g_autofree char *ranks = ranks_at(self, scene, self->pane.scroll + row + 1);
        if (ranks)
            width = MAX(width, canvas_text_width(ranks));
    }
    return CLAMP(width, RANKS_MIN_WIDTH, RANKS_MAX_WIDTH);
}

static void draw_ranks(Canvas *canvas, const char *ranks, int width, gboolean is_current)
{
    Style style = is_current ? STYLE_STOPPED | STYLE_INVERSE : STYLE_STOPPED;
    if (ranks) {
        int shown = MIN(canvas_text_width(ranks), width);
        canvas_printf(canvas, style, " %*s", width - shown, "");
        canvas_print_field(canvas, style, ranks, shown);
        canvas_print(canvas, style, " ");
        canvas_symbol(canvas, STYLE_STOPPED, is_current ? SYMBOL_HERE : SYMBOL_ALSO_HERE);
    }
    canvas->column = width + 3;
}

static void draw_breakpoint(const SourcePane *self, const Scene *scene, Canvas *canvas, int line)
{
    gboolean present = FALSE;
    gboolean enabled = FALSE;
    size_t index;
    json_t *breakpoint;
    json_array_foreach(scene->breakpoints, index, breakpoint) {
        if (json_integer_value(json_object_get(breakpoint, "line")) == line &&
            g_str_equal(scene_text(breakpoint, "path"), self->path)) {
            present = TRUE;
            enabled |= json_is_true(json_object_get(breakpoint, "enabled"));
        }
    }
    if (present)
        canvas_symbol(canvas, STYLE_BREAKPOINT,
                      enabled ? SYMBOL_BREAKPOINT : SYMBOL_DISABLED_BREAKPOINT);
    else
        canvas->column++;
}

static void draw_text(Canvas *canvas, Highlighter text, gboolean is_current)
{
    while (*text.next && canvas->column <= canvas->area.width) {
        const char *start = text.next;
        Style style = highlight_token(&text);
        canvas_print_range(canvas, is_current ? style | STYLE_BOLD : style, start, text.next);
    }
    if (canvas->column > canvas->area.width) {
        canvas->column = canvas->area.width - 1;
        canvas_symbol(canvas, STYLE_FAINT, SYMBOL_ELLIPSIS);
    }
}

static void draw_lines(SourcePane *self, const Scene *scene, Canvas *canvas)
{
    int count = source_file_line_count(self->file);
    pane_limit_scroll(&self->pane, canvas, count);
    int margin = ranks_width(self, scene, canvas->area.height);
    int digits = g_snprintf(NULL, 0, "%d", count);
    int last = MIN(count, self->pane.scroll + canvas->area.height);
    for (int line = self->pane.scroll + 1; line <= last; line++) {
        gboolean is_current = scene->current && line == self->line;
        g_autofree char *ranks = ranks_at(self, scene, line);
        canvas_move(canvas, 0, line - 1 - self->pane.scroll);
        draw_ranks(canvas, ranks, margin, is_current);
        draw_breakpoint(self, scene, canvas, line);
        canvas_printf(canvas, is_current ? STYLE_STRONG : STYLE_FAINT, " %*d ", digits, line);
        draw_text(canvas, source_file_line(self->file, line), is_current);
    }
}

/* Takes the first row for it. */
static void draw_warning(Canvas *canvas, const char *text)
{
    canvas_print_field(canvas, STYLE_NOTICE | STYLE_INVERSE, text, canvas->area.width);
    canvas->area.y++;
    canvas->area.height--;
}

static char *explain_absence(const SourcePane *self)
{
    if (!self->path)
        return g_strdup("The source appears here when a rank in the focus stops.");
    if (!self->load_error)
        return g_strdup("There is no line information here. Compile with -g to see the source.");
    return g_strdup_printf("Cannot show %s: %s.", self->path, self->load_error->message);
}

static void draw(Pane *pane, const Scene *scene, Canvas *canvas, GString *caption)
{
    SourcePane *self = (SourcePane *)pane;
    if (scene->current)
        follow(self, scene->current, canvas->area.height);
    describe(self, scene->current, caption);

    if (!self->file) {
        g_autofree char *reason = explain_absence(self);
        canvas_move(canvas, 2, 1);
        canvas_print_paragraph(canvas, self->load_error ? STYLE_NOTICE : STYLE_FAINT, reason);
        return;
    }
    if (self->is_newer)
        draw_warning(canvas, " This file is newer than the program: lines may differ");
    else if (self->line > source_file_line_count(self->file))
        draw_warning(canvas, " This file is shorter than the one that was compiled");
    draw_lines(self, scene, canvas);
}

static void clear(Pane *pane)
{
    SourcePane *self = (SourcePane *)pane;
    g_clear_pointer(&self->file, source_file_free);
    g_clear_error(&self->load_error);
    g_free(self->path);
}

Pane *source_pane_new(void)
{
    static const PaneOps ops = {.title = "Source", .draw = draw, .clear = clear};
    SourcePane *self = g_new0(SourcePane, 1);
    self->pane.ops = &ops;
    return &self->pane;
}
