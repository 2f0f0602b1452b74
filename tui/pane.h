/* A titled part of the screen. Each kind fills in the same small table of operations. */
#pragma once

#include "tui/canvas.h"
#include "tui/scene.h"

typedef struct Pane Pane;

typedef struct {
    const char *title;
    /* Draws the body, and may put a few words for the title row into `caption`. It brings
     * `scroll` back into range. */
    void (*draw)(Pane *pane, const Scene *scene, Canvas *canvas, GString *caption);
    /* Frees what the pane holds. May be NULL. */
    void (*clear)(Pane *pane);
} PaneOps;

struct Pane {
    const PaneOps *ops;
    int scroll; /* in rows; it grows towards the end of the content */
};

Pane *source_pane_new(void);
Pane *ranks_pane_new(void);
Pane *help_pane_new(void);

/* Keeps the last lines of commands, results and the job's output. */
Pane *results_pane_new(void);
/* `text` is whole lines. */
void results_pane_add(Pane *pane, Style style, const char *text);
/* Also scrolls to the end, where the result will come. */
void results_pane_add_command(Pane *pane, const char *prompt, const char *line);

/* Draws the title row and the body. */
void pane_draw(Pane *pane, const Scene *scene, const Theme *theme, Area area, gboolean active);
void pane_free(Pane *pane);

/* Brings `scroll` into range for content of that many `rows`. */
void pane_limit_scroll(Pane *pane, const Canvas *canvas, int rows);
/* For short content that is simply drawn from top to bottom. */
void pane_draw_scrolled(Pane *pane, const Scene *scene, Canvas *canvas,
                        void (*draw_content)(const Scene *scene, Canvas *canvas));
