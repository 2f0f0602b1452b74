/* Where everything goes on a screen of a given size. */
#pragma once

#include <glib.h>

#define LAYOUT_MIN_COLUMNS 40
#define LAYOUT_MIN_ROWS 10

typedef struct {
    int x, y;
    int width, height;
} Area;

typedef enum {
    PANE_RESULTS,
    PANE_SOURCE,
    PANE_RANKS,
    PANE_HELP,
    PANE_COUNT,
} PaneId;

typedef struct {
    Area panes[PANE_COUNT]; /* each with its title row; a hidden pane's is empty */
    Area divider;           /* between the panes that stand side by side, or empty */
    Area command_line;
    Area key_bar;
} Layout;

/* FALSE if the screen is too small. Help covers the other panes while it is `active`. */
gboolean layout_compute(Layout *layout, int columns, int rows, PaneId active);
