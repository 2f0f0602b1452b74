/* The timeline: a row for each thread, which shows its innermost function or call. Below are the
 * call stack and the messages under the cursor, and the charts of its node. */
#include "frontend/result.h"
#include "tui/profile/node_chart.h"
#include "tui/profile/views.h"

#include <math.h>

#define NARROWEST_SPAN_S 1e-6

enum {
    LABEL_WIDTH = 9,
    DETAIL_ROWS = 3,
    LEAST_HEIGHT_WITH_CHARTS = 16,
};

/* Places in the report's arrays. */
enum {
    SLICE_START,
    SLICE_DURATION,
    SLICE_DEPTH,
    SLICE_NAME,
    SLICE_WAIT,
    SLICE_COUNT
};
enum {
    MESSAGE_FROM,
    MESSAGE_TO,
    MESSAGE_SENT,
    MESSAGE_RECEIVED,
    MESSAGE_BYTES,
    MESSAGE_TAG
};

typedef struct {
    Pane pane;
    json_t *whole;
    json_t *timeline; /* the whole, or a part in more detail */
    double start_s, span_s, cursor_s;
    int lane;
    int width; /* in cells, as last drawn */
} TimelinePane;

static json_t *lane_at(const TimelinePane *self, int index)
{
    return json_array_get(json_object_get(self->timeline, "lanes"), (gsize)index);
}

static json_t *name_of(const TimelinePane *self, json_t *slice)
{
    return json_array_get(json_object_get(self->timeline, "names"),
                          (gsize)profile_item(slice, SLICE_NAME));
}

static double time_of(const TimelinePane *self, int cell)
{
    return self->start_s + (cell + 0.5) * self->span_s / self->width;
}

/* It may lie just outside the view. */
static int cell_of(const TimelinePane *self, double seconds)
{
    return (int)fmax(
        -1, fmin(floor((seconds - self->start_s) / self->span_s * self->width), self->width));
}

static int count_lanes(const TimelinePane *self)
{
    return (int)json_array_size(json_object_get(self->timeline, "lanes"));
}

/* A part has no lane for a thread that does nothing in it. The cursor keeps to its thread, or else
 * to its rank. */
static void use_timeline(TimelinePane *self, json_t *timeline)
{
    int rank = result_number(lane_at(self, self->lane), "rank");
    int thread = result_number(lane_at(self, self->lane), "thread");
    json_incref(timeline);
    json_decref(self->timeline);
    self->timeline = timeline;
    self->lane = 0;
    for (int i = 0; i < count_lanes(self); i++) {
        int its_rank = result_number(lane_at(self, i), "rank");
        int its_thread = result_number(lane_at(self, i), "thread");
        if (its_rank <= rank && (its_thread == 0 || (its_rank == rank && its_thread == thread)))
            self->lane = i;
    }
}

/* Puts the cursor at `share` of a view of that span, as far as the run allows. */
static void frame(TimelinePane *self, double span_s, double share)
{
    double first_s = result_real(self->whole, "start_s");
    double last_s = result_real(self->whole, "end_s");
    self->span_s = fmax(fmin(span_s, last_s - first_s), NARROWEST_SPAN_S);
    double half_cell_s = self->span_s / self->width / 2;
    self->cursor_s = fmax(fmin(self->cursor_s, last_s - half_cell_s), first_s + half_cell_s);
    self->start_s =
        fmax(fmin(self->cursor_s - share * self->span_s, last_s - self->span_s), first_s);
    if (time_of(self, 0) < result_real(self->timeline, "start_s") ||
        time_of(self, self->width - 1) > result_real(self->timeline, "end_s"))
        use_timeline(self, self->whole);
}

static void init(Pane *pane, const Scene *scene)
{
    TimelinePane *self = (TimelinePane *)pane;
    self->whole = profile_part(scene, "timeline");
    self->width = 100;
    use_timeline(self, self->whole);
    frame(self, INFINITY, 0);
}

static void clear(Pane *pane)
{
    json_decref(((TimelinePane *)pane)->timeline);
}

static gboolean covers(json_t *slice, double seconds)
{
    double offset_s = seconds - profile_item(slice, SLICE_START);
    return offset_s >= 0 && offset_s < profile_item(slice, SLICE_DURATION);
}

/* Slices come outermost first, so the last to cover a cell is its innermost. */
static json_t **find_innermost(const TimelinePane *self, json_t *lane)
{
    json_t **cells = g_new0(json_t *, self->width);
    size_t index;
    json_t *slice;
    json_array_foreach(json_object_get(lane, "slices"), index, slice) {
        /* The function that sleeps says more than the call in which it does. */
        if (g_str_equal(result_text(name_of(self, slice), "kind"), "blocked"))
            continue;
        double start_s = profile_item(slice, SLICE_START);
        int last =
            MIN(cell_of(self, start_s + profile_item(slice, SLICE_DURATION)), self->width - 1);
        for (int cell = MAX(cell_of(self, start_s), 0); cell <= last; cell++)
            cells[cell] = covers(slice, time_of(self, cell)) ? slice : cells[cell];
    }
    return cells;
}

/* Its name, and then a mark for each cell in which it waits. */
static void draw_slice(const TimelinePane *self, Canvas *canvas, json_t *slice, int first, int end)
{
    json_t *name = name_of(self, slice);
    Style style = profile_block_style(name);
    double waits_until_s = profile_item(slice, SLICE_START) + profile_item(slice, SLICE_WAIT);
    Canvas block = canvas_part(canvas, LABEL_WIDTH + first, 0, end - first, 1);
    if (end - first > 1)
        canvas_symbol(&block, style, SYMBOL_VERTICAL);
    canvas_print(&block, style, result_text(name, "name"));
    canvas_fill_to(&block, style, "~", cell_of(self, waits_until_s) - first);
    canvas_fill_to(&block, style, " ", end - first);
}

static void draw_lane(const TimelinePane *self, Canvas *canvas, int index)
{
    json_t *lane = lane_at(self, index);
    Style style = index == self->lane ? STYLE_CURSOR : STYLE_RANKS;
    canvas_printf(canvas, style, " %d", result_number(lane, "rank"));
    if (result_number(lane, "thread") > 0)
        canvas_printf(canvas, style, ".%d", result_number(lane, "thread"));
    g_autofree json_t **cells = find_innermost(self, lane);
    for (int first = 0, end = 1; first < self->width; end++) {
        if (end < self->width && cells[end] == cells[first])
            continue;
        if (cells[first])
            draw_slice(self, canvas, cells[first], first, end);
        first = end;
    }
    canvas->column = LABEL_WIDTH + cell_of(self, self->cursor_s);
    if (index == self->lane)
        canvas_symbol(canvas, STYLE_STRONG, SYMBOL_HERE);
}

static void draw_axis(const TimelinePane *self, Canvas *canvas)
{
    int digits = (int)fmax(ceil(2 - log10(self->span_s)), 0);
    for (int cell = 0; cell + digits + 6 < self->width; cell += digits + 10) {
        canvas_move(canvas, LABEL_WIDTH + cell, 0);
        canvas_printf(canvas, STYLE_FAINT, "|%.*f s", digits,
                      self->start_s + cell * self->span_s / self->width);
    }
}

/* Returns the innermost. `path` may be NULL. */
static json_t *find_under_cursor(const TimelinePane *self, GString *path)
{
    json_t *innermost = NULL;
    size_t index;
    json_t *slice;
    json_array_foreach(json_object_get(lane_at(self, self->lane), "slices"), index, slice) {
        if (!covers(slice, time_of(self, cell_of(self, self->cursor_s))))
            continue;
        if (path && innermost)
            g_string_append_printf(path, "%s > ", result_text(name_of(self, innermost), "name"));
        innermost = slice;
    }
    return innermost;
}

static void draw_messages(const TimelinePane *self, Canvas *canvas, json_t *slice)
{
    int rank = result_number(lane_at(self, self->lane), "rank");
    /* A message leaves as its call begins and arrives as one ends. */
    double from_s = profile_item(slice, SLICE_START) - 0.5 / NS_PER_S;
    double until_s = from_s + profile_item(slice, SLICE_DURATION) + 1 / NS_PER_S;
    size_t index;
    json_t *message;
    json_array_foreach(json_object_get(self->timeline, "messages"), index, message) {
        gboolean is_own = profile_item(message, MESSAGE_FROM) == rank;
        double at_s = profile_item(message, is_own ? MESSAGE_SENT : MESSAGE_RECEIVED);
        if ((!is_own && profile_item(message, MESSAGE_TO) != rank) || at_s < from_s ||
            at_s > until_s)
            continue;
        g_autofree char *bytes = profile_amount(profile_item(message, MESSAGE_BYTES), "bytes");
        canvas_printf(canvas, is_own ? STYLE_SEND : STYLE_RECEIVE, "%s rank %.0f, tag %.0f, %s   ",
                      is_own ? "to" : "from",
                      profile_item(message, is_own ? MESSAGE_TO : MESSAGE_FROM),
                      profile_item(message, MESSAGE_TAG), bytes);
    }
}

static void draw_details(const TimelinePane *self, Canvas *canvas)
{
    g_autoptr(GString) callers = g_string_new(NULL);
    json_t *slice = find_under_cursor(self, callers);
    if (!slice)
        return;
    json_t *name = name_of(self, slice);
    gboolean is_call = g_str_equal(result_text(name, "kind"), "mpi");
    canvas->column = MIN(canvas->area.width / 2 - canvas_text_width(callers->str), 0);
    canvas_print(canvas, STYLE_FAINT, callers->str);
    canvas->column--;
    profile_draw_name(canvas, result_text(name, "name"), name, 0);

    g_autofree char *duration = profile_amount(profile_item(slice, SLICE_DURATION), "s");
    g_autofree char *wait = profile_amount(profile_item(slice, SLICE_WAIT), "s");
    canvas_move(canvas, 0, 1);
    canvas_printf(canvas, STYLE_PLAIN, "At %.6f s for %s", profile_item(slice, SLICE_START),
                  duration);
    if (is_call)
        canvas_printf(canvas, STYLE_PLAIN, ", waiting %s", wait);
    if (profile_item(slice, SLICE_COUNT) > 1)
        canvas_printf(canvas, STYLE_NOTICE, "  %.0f calls merged: d reads them",
                      profile_item(slice, SLICE_COUNT));
    canvas_move(canvas, 0, 2);
    if (is_call)
        draw_messages(self, canvas, slice);
}

static void tell_of_ranks_left_out(const TimelinePane *self, const Profile *profile,
                                   GString *caption)
{
    const char *shown = result_text(self->whole, "ranks");
    g_autoptr(RankSet) ranks = rank_set_parse(shown, profile->size, NULL);
    if (ranks && rank_set_count(ranks) < profile->size)
        g_string_printf(caption, "ranks %s of %u; --ranks chooses", shown, profile->size);
}

static void draw(Pane *pane, const Scene *scene, Canvas *canvas, GString *caption)
{
    TimelinePane *self = (TimelinePane *)pane;
    int lanes = count_lanes(self);
    self->width = MAX(canvas->area.width - LABEL_WIDTH, 1);
    if (lanes == 0) {
        canvas_print_hint(canvas, STYLE_FAINT,
                          "The profile has no events in this part of the run.");
        return;
    }
    const Profile *profile = ((ProfileSubject *)scene->subject)->profile;
    tell_of_ranks_left_out(self, profile, caption);
    guint host = profile->by_rank[result_number(lane_at(self, self->lane), "rank")]->host;
    json_t *node = json_array_get(profile_part(scene, "node_charts"), host);
    gboolean has_charts = json_array_size(json_object_get(node, "t")) > 0;
    int chart_rows =
        has_charts && canvas->area.height >= LEAST_HEIGHT_WITH_CHARTS ? NODE_CHART_ROWS : 0;
    int rows = CLAMP(canvas->area.height - 2 - DETAIL_ROWS - chart_rows, 1, lanes);
    int top = CLAMP(self->lane - rows / 2, 0, lanes - rows);
    pane->list.area = (Area){canvas->area.x + LABEL_WIDTH, canvas->area.y + 1, self->width, rows};
    pane->list.top = top;
    draw_axis(self, canvas);
    for (int row = 0; row < rows; row++) {
        Canvas line = canvas_part(canvas, 0, 1 + row, canvas->area.width, 1);
        draw_lane(self, &line, top + row);
    }
    Canvas charts = canvas_part(canvas, 0, 1 + rows, canvas->area.width, chart_rows);
    node_charts_draw(&charts, node,
                     &(ChartAxis){LABEL_WIDTH, self->width, cell_of(self, self->cursor_s),
                                  self->start_s, self->span_s});
    Canvas details = canvas_part(canvas, 0, 2 + rows + chart_rows, canvas->area.width, DETAIL_ROWS);
    draw_details(self, &details);
}

static double cursor_share(const TimelinePane *self)
{
    return (self->cursor_s - self->start_s) / self->span_s;
}

static gboolean move(Pane *pane, int columns, int rows)
{
    TimelinePane *self = (TimelinePane *)pane;
    self->lane = MAX(MIN(self->lane + rows, count_lanes(self) - 1), 0);
    self->cursor_s += columns * self->span_s / self->width;
    double share = cursor_share(self);
    frame(self, self->span_s, share >= 0 && share < 1 ? share : 0.5);
    return TRUE;
}

static gboolean click(Pane *pane, const Scene *scene G_GNUC_UNUSED, int x, int y)
{
    TimelinePane *self = (TimelinePane *)pane;
    if (area_contains(pane->list.area, x, y)) {
        self->lane = pane->list.top + y - pane->list.area.y;
        self->cursor_s = time_of(self, x - pane->list.area.x);
    }
    return TRUE;
}

static void zoom_in(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    frame((TimelinePane *)pane, ((TimelinePane *)pane)->span_s / 2, 0.5);
}

static void zoom_out(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    frame((TimelinePane *)pane, ((TimelinePane *)pane)->span_s * 2, 0.5);
}

static void page_left(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    move(pane, -((TimelinePane *)pane)->width / 4, 0);
}

static void page_right(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    move(pane, ((TimelinePane *)pane)->width / 4, 0);
}

/* With a view's width to spare on each side. */
static void read_detail(Pane *pane, const Scene *scene)
{
    TimelinePane *self = (TimelinePane *)pane;
    const ProfileSubject *subject = scene->subject;
    gint64 begin_ns =
        subject->profile->begin_ns + (gint64)((self->start_s - self->span_s) * NS_PER_S);
    Window window = {begin_ns, begin_ns + (gint64)(3 * self->span_s * NS_PER_S),
                     subject->window->ranks};
    json_auto_t *detail = timeline_build(subject->profile, &window, NULL);
    use_timeline(self, detail);
}

static void choose(Pane *pane, const Scene *scene G_GNUC_UNUSED)
{
    const TimelinePane *self = (TimelinePane *)pane;
    json_t *slice = find_under_cursor(self, NULL);
    json_t *name = slice ? name_of(self, slice) : NULL;
    if (result_number(name, "line") > 0)
        pane_show_source(pane, result_text(name, "path"), result_number(name, "line"));
}

const PaneOps profile_timeline_pane = {
    .title = "Time",
    .letter = 't',
    .summary =
        "Each thread in time; ~ is waiting. Below are the call under the cursor, and its node",
    .size = sizeof(TimelinePane),
    .init = init,
    .clear = clear,
    .draw = draw,
    .choose = choose,
    .move = move,
    .click = click,
    .keys = (const PaneKey[]){{'+', "Zoom in", .press = zoom_in},
                              {'-', "Zoom out", .press = zoom_out},
                              {'[', "Earlier", .press = page_left},
                              {']', "Later", .press = page_right},
                              {'d', "Detail", .press = read_detail},
                              {0}},
};
