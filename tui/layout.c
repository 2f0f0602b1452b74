#include "tui/layout.h"

enum {
    RANKS_MIN_WIDTH = 25,
    RANKS_MAX_WIDTH = 44,
    RANKS_PERCENT = 28,
    SOURCE_PERCENT = 56,
};

gboolean layout_compute(Layout *layout, int columns, int rows, PaneId active)
{
    *layout = (Layout){0};
    if (columns < LAYOUT_MIN_COLUMNS || rows < LAYOUT_MIN_ROWS)
        return FALSE;

    int pane_rows = rows - 2;
    layout->command_line = (Area){0, pane_rows, columns, 1};
    layout->key_bar = (Area){0, pane_rows + 1, columns, 1};
    if (active == PANE_HELP) {
        layout->panes[PANE_HELP] = (Area){0, 0, columns, pane_rows};
        return TRUE;
    }

    int upper_rows = pane_rows * SOURCE_PERCENT / 100;
    int ranks_width = CLAMP(columns * RANKS_PERCENT / 100, RANKS_MIN_WIDTH, RANKS_MAX_WIDTH);
    ranks_width = MIN(ranks_width, columns / 3);
    int source_width = columns - ranks_width - 1;
    layout->panes[PANE_SOURCE] = (Area){0, 0, source_width, upper_rows};
    layout->divider = (Area){source_width, 0, 1, upper_rows};
    layout->panes[PANE_RANKS] = (Area){source_width + 1, 0, ranks_width, upper_rows};
    layout->panes[PANE_RESULTS] = (Area){0, upper_rows, columns, pane_rows - upper_rows};
    return TRUE;
}
