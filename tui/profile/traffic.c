/* The heat map of traffic. */
#include "frontend/profile/text.h"
#include "frontend/result.h"
#include "tui/profile/map.h"

typedef struct {
    MapPane map;
    int comm; /* -1 for all */
    gboolean by_node, counts_messages;
} TrafficPane;

static json_t *chosen_comm(const TrafficPane *self, const Scene *scene)
{
    return self->comm < 0 ? NULL
                          : json_array_get(profile_part(scene, "communicators"), (gsize)self->comm);
}

static void fill_traffic(TrafficPane *self, const Scene *scene)
{
    const Profile *profile = ((ProfileSubject *)scene->subject)->profile;
    Grid *grid = &self->map.grid;
    grid_reset(grid);
    for (guint i = 0; i < (self->by_node ? profile->hosts->len : profile->size); i++) {
        char *label = self->by_node ? g_strdup(g_array_index(profile->hosts, Host, i).name)
                                    : g_strdup_printf("%u", i);
        g_ptr_array_add(grid->row_labels, label);
        g_ptr_array_add(grid->column_labels, g_strdup(label));
    }
    json_t *comm = chosen_comm(self, scene);
    json_t *flows = comm ? json_object_get(comm, "traffic") : profile_part(scene, "traffic");
    size_t index;
    json_t *flow;
    json_array_foreach(flows, index, flow) {
        const RankProfile *from = profile->by_rank[result_number(flow, "from")];
        const RankProfile *to = profile->by_rank[result_number(flow, "to")];
        GridCell cell = {result_number(flow, "from"), result_number(flow, "to"),
                         result_real(flow, self->counts_messages ? "messages" : "bytes")};
        if (self->by_node && !(from && to))
            continue;
        if (self->by_node)
            cell = (GridCell){from->host, to->host, cell.value};
        g_array_append_val(grid->cells, cell);
    }
}

static void init_traffic(Pane *pane, const Scene *scene)
{
    TrafficPane *self = (TrafficPane *)pane;
    self->comm = -1;
    self->map.grid.merges_rows = TRUE;
    fill_traffic(self, scene);
}

static void clear_traffic(Pane *pane)
{
    grid_clear(map_grid(pane));
}

static void next_comm(Pane *pane, const Scene *scene)
{
    TrafficPane *self = (TrafficPane *)pane;
    if (++self->comm == (int)json_array_size(profile_part(scene, "communicators")))
        self->comm = -1;
    fill_traffic(self, scene);
}

static void toggle_level(Pane *pane, const Scene *scene)
{
    ((TrafficPane *)pane)->by_node ^= TRUE;
    fill_traffic((TrafficPane *)pane, scene);
}

static void toggle_measure(Pane *pane, const Scene *scene)
{
    ((TrafficPane *)pane)->counts_messages ^= TRUE;
    fill_traffic((TrafficPane *)pane, scene);
}

static void draw_traffic(Pane *pane, const Scene *scene, Canvas *canvas,
                         GString *caption G_GNUC_UNUSED)
{
    TrafficPane *self = (TrafficPane *)pane;
    const char *unit = self->counts_messages ? "count" : "bytes";
    const char *noun = self->by_node ? "node" : "rank";
    Canvas body = canvas_part(canvas, 0, 2, canvas->area.width, canvas->area.height - 3);
    g_autofree char *most =
        profile_amount(grid_draw(&self->map.grid, &body, self->by_node ? 14 : 7), unit);
    json_t *comm = chosen_comm(self, scene);
    canvas_printf(canvas, STYLE_TITLE, "%s, %s to %s, %s",
                  self->counts_messages ? "Messages" : "Bytes", noun, noun,
                  comm ? result_text(comm, "name") : "all communicators");
    canvas_printf(canvas, STYLE_FAINT, "  the hottest cell is %s", most);
    g_autofree char *locality = profile_text_locality(((ProfileSubject *)scene->subject)->report);
    canvas_next_row(canvas);
    /* The shares are those of all communicators. */
    canvas_print_cut(canvas, STYLE_FAINT, comm ? "" : locality, canvas->area.width);

    g_autofree char *from = grid_row_name(&self->map.grid);
    g_autofree char *to = grid_column_name(&self->map.grid);
    g_autofree char *amount = profile_amount(self->map.grid.value, unit);
    canvas_move(canvas, 0, canvas->area.height - 1);
    if (*from)
        canvas_printf(canvas, STYLE_PLAIN, "From %s %s, to %s %s: %s", noun, from, noun, to,
                      amount);
}

const PaneOps profile_traffic_pane = {
    .title = "Messages",
    .letter = 'm',
    .summary = "A heat map of traffic. Senders are rows, and receivers are columns",
    .size = sizeof(TrafficPane),
    .init = init_traffic,
    .clear = clear_traffic,
    .draw = draw_traffic,
    .move = map_move,
    .keys = (const PaneKey[]){{'n', "Communicator", .press = next_comm},
                              {'o', "Nodes", .press = toggle_level},
                              {'b', "Bytes or count", .press = toggle_measure},
                              {'+', "Zoom in", .press = map_zoom_in},
                              {'-', "Zoom out", .press = map_zoom_out},
                              {0}},
};
