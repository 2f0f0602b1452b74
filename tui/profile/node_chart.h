/* The charts of a node's load, on the timeline's axis. */
#pragma once

#include "tui/widgets/canvas.h"

#include <jansson.h>

enum {
    NODE_CHART_ROWS = 4
};

typedef struct {
    int left, width; /* in cells; the titles are to the left */
    int cursor;      /* the cell whose value is written out */
    double start_s, span_s;
} ChartAxis;

/* `node` is one of the report's "node_charts". Each row of the canvas gets a chart. */
void node_charts_draw(Canvas *canvas, json_t *node, const ChartAxis *axis);
