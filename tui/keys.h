/* Keys, and the one table from which their actions, the key bar and their help come. */
#pragma once

#include "tui/canvas.h"

/* A Unicode character, or one of these. */
typedef guint32 Key;
#define KEY_OF_CURSES(code) ((Key)(code) | 1U << 24)
#define KEY_WITH_ALT(character) ((Key)(character) | 1U << 25)
#define KEY_WITH_CONTROL(letter) ((Key)(letter)&0x1fU)
#define KEY_ESCAPE KEY_WITH_CONTROL('[')

/* FALSE if none is waiting. */
gboolean key_read(Key *key);

typedef enum {
    ACTION_RUN,     /* runs `command` */
    ACTION_PROPOSE, /* types `command`, for the user to confirm */
    ACTION_INTERRUPT,
    ACTION_SUBMIT,
    ACTION_COMPLETE,
    ACTION_TOGGLE_HELP,
    ACTION_CLOSE_HELP,
    ACTION_NEXT_PANE,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_REDRAW,
    ACTION_SUSPEND,
    ACTION_EDIT, /* left to the command line */
} Action;

typedef struct {
    const char *name;
    const char *other_name; /* may be NULL */
    Key key, other_key;
    Action action;
    const char *command;
    const char *label; /* in the key bar; NULL if it is not shown there */
    const char *summary;
} KeyBinding;

/* Ends with a row that has no name. */
extern const KeyBinding key_bindings[];

/* NULL if the key has no row. */
const KeyBinding *key_binding_find(Key key);
void key_bar_draw(Canvas *canvas);
