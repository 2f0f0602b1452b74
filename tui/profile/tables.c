/* The views that are text: the overview, and the tables. */
#include "frontend/profile/tables.h"
#include "frontend/profile/text.h"
#include "tui/profile/views.h"

enum {
    ROW_LIMIT = 5000,
    SCROLL_COLUMNS = 20,
};

typedef struct {
    Pane pane;
    GStrv lines;
    const char *const *keys; /* of its tables */
    int current;
    int left; /* how many columns are scrolled out of sight */
    int text_width;
} TextPane;

static void set_text(TextPane *self, const char *text)
{
    g_strfreev(self->lines);
    self->lines = g_strsplit(text, "\n", -1);
    self->left = self->text_width = 0;
    for (char **line = self->lines; *line; line++)
        self->text_width = MAX(self->text_width, canvas_text_width(*line));
}

static void scroll_by(TextPane *self, int columns, int view_width)
{
    self->left = CLAMP(self->left + columns, 0, MAX(self->text_width - view_width, 0));
}

static gboolean move(Pane *pane, int columns, int rows G_GNUC_UNUSED)
{
    scroll_by((TextPane *)pane, columns * SCROLL_COLUMNS, pane->list.area.width);
    return columns != 0;
}

static void draw_line(const TextPane *self, Canvas *canvas, Style style, const char *line)
{
    canvas->column = -self->left;
    canvas_print_field(canvas, style, line, self->left + canvas->area.width);
}

static void clear(Pane *pane)
{
    g_strfreev(((TextPane *)pane)->lines);
}

static void init_overview(Pane *pane, const Scene *scene)
{
    json_t *report = ((ProfileSubject *)scene->subject)->report;
    g_autofree char *overview = profile_text_overview(report);
    g_autofree char *counters = profile_text_counters(report);
    g_autofree char *text = g_strconcat(overview, counters, NULL);
    set_text((TextPane *)pane, text);
    pane->list.is_reading = TRUE;
}

static void draw_overview(Pane *pane, const Scene *scene G_GNUC_UNUSED, Canvas *canvas,
                          GString *caption G_GNUC_UNUSED)
{
    TextPane *self = (TextPane *)pane;
    GStrv lines = self->lines;
    scroll_by(self, 0, canvas->area.width);
    list_place(&pane->list, canvas, (int)g_strv_length(lines));
    canvas_move(canvas, 0, -pane->list.top);
    for (; *lines; lines++, canvas_next_row(canvas))
        draw_line(self, canvas, **lines == ' ' ? STYLE_PLAIN : STYLE_TITLE, *lines);
}

static json_t *rows_of(const TextPane *self, const Scene *scene)
{
    return profile_part(scene, self->keys[self->current]);
}

/* Passes over those that are empty, unless all are. */
static void show_next_table(Pane *pane, const Scene *scene)
{
    TextPane *self = (TextPane *)pane;
    for (const char *const *tries = self->keys; *tries; tries++) {
        self->current = self->keys[self->current + 1] ? self->current + 1 : 0;
        if (json_array_size(rows_of(self, scene)) > 0)
            break;
    }
    json_t *rows = rows_of(self, scene);
    g_autoptr(GString) text = g_string_new(NULL);
    ProfileTable table = profile_table_with_counters(self->keys[self->current],
                                                     ((ProfileSubject *)scene->subject)->report);
    profile_table_render(&table, rows, ROW_LIMIT, text);
    set_text(self, text->str);
    list_remove_all(&pane->list);
    for (gsize i = 0; i < MIN(json_array_size(rows), ROW_LIMIT); i++)
        list_add(&pane->list, 0, NULL, json_array_get(rows, i), FOLD_NONE);
    pane->list.cursor = 0;
}

static void init_tables(Pane *pane, const Scene *scene)
{
    static const char *const hot[] = {"functions", "lines", "libraries", "regions",
                                      "segments",  "mpi",   NULL};
    static const char *const waits[] = {"waits", "causes", "critical_path", NULL};
    static const char *const files[] = {"io", "nodes", NULL};
    TextPane *self = (TextPane *)pane;
    self->keys = pane->ops == &profile_hot_pane     ? hot
                 : pane->ops == &profile_waits_pane ? waits
                                                    : files;
    self->current = -1;
    show_next_table(pane, scene);
}

static void draw_row(Canvas *canvas, const Row *row, gconstpointer data)
{
    const TextPane *self = data;
    draw_line(self, canvas, STYLE_PLAIN, self->lines[row->number + 1]);
}

static void draw_table(Pane *pane, const Scene *scene G_GNUC_UNUSED, Canvas *canvas,
                       GString *caption G_GNUC_UNUSED)
{
    TextPane *self = (TextPane *)pane;
    if (pane->list.count == 0) {
        canvas_print_hint(canvas, STYLE_FAINT, "The profile has none.");
        return;
    }
    canvas_print(canvas, STYLE_TITLE, profile_table_find(self->keys[self->current])->title);
    canvas_next_row(canvas);
    scroll_by(self, 0, canvas->area.width);
    draw_line(self, canvas, STYLE_FAINT, self->lines[0]);
    Canvas body = canvas_part(canvas, 0, 2, canvas->area.width, canvas->area.height - 2);
    list_draw(&pane->list, &body, draw_row, self);
}

const PaneOps profile_overview_pane = {
    .title = "Summary",
    .letter = 's',
    .summary = "The run in four figures, and what to fix",
    .size = sizeof(TextPane),
    .init = init_overview,
    .clear = clear,
    .draw = draw_overview,
    .move = move,
};

static const PaneKey table_keys[] = {{'n', "Next table", .press = show_next_table}, {0}};

#define TABLES_PANE(name, key, text)                                                               \
    {                                                                                              \
        .title = (name), .letter = (key), .summary = (text), .size = sizeof(TextPane),             \
        .init = init_tables, .clear = clear, .draw = draw_table, .choose = profile_show_source,    \
        .move = move, .keys = table_keys                                                           \
    }

const PaneOps profile_hot_pane = TABLES_PANE(
    "Hot", 'h',
    "Time by function, line, library, region, segment and MPI call. Enter shows the source");
const PaneOps profile_waits_pane =
    TABLES_PANE("Waits", 'w', "Wait states, their causes, and the critical path");
const PaneOps profile_files_pane = TABLES_PANE("IO", 'i', "Files, and what the nodes did");
