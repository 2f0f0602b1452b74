#include "tui/profile/node_chart.h"

#include "tui/profile/views.h"
#include "tui/widgets/chart.h"

#include <math.h>

static const struct {
    const char *title, *key, *unit;
} charts[NODE_CHART_ROWS] = {
    {"CPU", "cpu", NULL},
    {"Memory", "memory_bytes", ""},
    {"Network", "network_bytes_s", "/s"},
    {"Disk", "disk_bytes_s", "/s"},
};

static void draw_chart(Canvas *canvas, json_t *node, const ChartAxis *axis, gsize chart)
{
    json_t *times = json_object_get(node, "t");
    json_t *values = json_object_get(node, charts[chart].key);
    Range range = {0, charts[chart].unit ? 0 : 1};
    for (gsize i = 0; i < json_array_size(values); i++)
        range.high = fmax(range.high, profile_item(values, i));

    double under_cursor = 0;
    canvas_print_field(canvas, STYLE_FAINT, charts[chart].title, axis->left);
    for (gsize cell = 0, i = 0; (int)cell < axis->width; cell++) {
        double at_s = axis->start_s + ((double)cell + 0.5) * axis->span_s / axis->width;
        while (i < json_array_size(times) && profile_item(times, i) < at_s)
            i++;
        /* The last reading may come a little before the end of the run. */
        double value = profile_item(values, MIN(i, json_array_size(values) - 1));
        canvas_print(canvas, STYLE_CHART,
                     value > 0 ? theme_level(canvas->theme, SCALE_HEIGHT, range_level(range, value))
                               : " ");
        under_cursor = (int)cell == axis->cursor ? value : under_cursor;
    }
    g_autofree char *amount = charts[chart].unit ? profile_amount(under_cursor, "bytes")
                                                 : g_strdup_printf("%.0f%%", 100 * under_cursor);
    canvas->column = canvas->area.width - canvas_text_width(amount) - 3;
    canvas_printf(canvas, STYLE_PLAIN, " %s%-2s", amount,
                  charts[chart].unit ? charts[chart].unit : "");
}

void node_charts_draw(Canvas *canvas, json_t *node, const ChartAxis *axis)
{
    for (int chart = 0; chart < MIN(canvas->area.height, NODE_CHART_ROWS); chart++) {
        canvas_move(canvas, 0, chart);
        draw_chart(canvas, node, axis, (gsize)chart);
    }
}
