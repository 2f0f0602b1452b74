/* All that is on the screen, and the drawing of one picture of it. */
#pragma once

#include "tui/command_line.h"
#include "tui/pane.h"

typedef struct {
    Theme theme;
    Layout layout; /* of the last picture */
    Pane *panes[PANE_COUNT];
    PaneId active; /* the one that scrolls */
    CommandLine command_line;
    RankSet *latest_stop; /* the source follows these ranks */
    char *running;        /* the command under way, or NULL */
    gint64 running_since_us;
} Display;

void display_init(Display *display);
void display_clear(Display *display);

void display_draw(Display *display, const Session *session);

/* Whether a command has taken long enough to be shown as under way. */
gboolean display_is_waiting(const Display *display);

void display_activate_next_pane(Display *display);
/* Scrolls the active pane; back if `pages` is negative. */
void display_scroll(Display *display, int pages);
