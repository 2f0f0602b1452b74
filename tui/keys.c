#include "tui/keys.h"

#include <curses.h>
#include <string.h>

/* Some terminals keep function keys for themselves, so Alt and the digit does the same. */
#define FUNCTION_KEY(number, digit)                                                                \
    "F" #number, "Alt-" #digit, KEY_OF_CURSES(KEY_F(number)), KEY_WITH_ALT('0' + (digit))
#define ONE_KEY(name, key) name, NULL, key, key

const KeyBinding key_bindings[] = {
    {FUNCTION_KEY(1, 1), ACTION_TOGGLE_HELP, NULL, "Help", "Show or close this help"},
    {FUNCTION_KEY(2, 2), ACTION_NEXT_PANE, NULL, "Pane",
     "Choose the pane that PgUp and PgDn scroll"},
    {FUNCTION_KEY(3, 3), ACTION_RUN, "backtrace", "Stack", "backtrace: the merged call stacks"},
    {FUNCTION_KEY(4, 4), ACTION_RUN, "why", "Why", "why: what the ranks wait for"},
    {FUNCTION_KEY(5, 5), ACTION_RUN, "continue", "Cont", "continue: run to the next stop"},
    {FUNCTION_KEY(6, 6), ACTION_RUN, "next", "Next", "next: one line, over calls"},
    {FUNCTION_KEY(7, 7), ACTION_RUN, "step", "Step", "step: one line, into calls"},
    {FUNCTION_KEY(8, 8), ACTION_RUN, "finish", "Finish", "finish: run until this function returns"},
    {FUNCTION_KEY(9, 9), ACTION_INTERRUPT, NULL, "Pause", "Pause the job, as Ctrl-C does"},
    {FUNCTION_KEY(10, 0), ACTION_PROPOSE, "quit", "Quit", "quit, once you confirm with Enter"},
    {"Enter", NULL, '\n', KEY_OF_CURSES(KEY_ENTER), ACTION_SUBMIT, NULL, NULL,
     "Run the line; an empty one repeats a step"},
    {ONE_KEY("Tab", '\t'), ACTION_COMPLETE, NULL, NULL, "Complete a command, symbol or group"},
    {"Up", "Down", KEY_OF_CURSES(KEY_UP), KEY_OF_CURSES(KEY_DOWN), ACTION_EDIT, NULL, NULL,
     "Earlier and later commands"},
    {ONE_KEY("PgUp", KEY_OF_CURSES(KEY_PPAGE)), ACTION_PAGE_UP, NULL, NULL, "Scroll back"},
    {ONE_KEY("PgDn", KEY_OF_CURSES(KEY_NPAGE)), ACTION_PAGE_DOWN, NULL, NULL, "Scroll on"},
    {ONE_KEY("Esc", KEY_ESCAPE), ACTION_CLOSE_HELP, NULL, NULL, "Go back to the results"},
    {ONE_KEY("Ctrl-L", KEY_WITH_CONTROL('L')), ACTION_REDRAW, NULL, NULL, "Draw the screen anew"},
    {ONE_KEY("Ctrl-Z", KEY_WITH_CONTROL('Z')), ACTION_SUSPEND, NULL, NULL, "Go back to the shell"},
    {0},
};

static gboolean read_plain(Key *key)
{
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR)
        return FALSE;
    *key = kind == KEY_CODE_YES ? KEY_OF_CURSES(code) : code;
    return TRUE;
}

/* The rest of a control sequence that curses does not know, which must not pass for typing. */
static void skip_sequence(void)
{
    Key key;
    while (read_plain(&key) && key >= ' ' && key < '@')
        continue;
}

gboolean key_read(Key *key)
{
    if (!read_plain(key))
        return FALSE;
    Key next;
    if (*key == KEY_ESCAPE && read_plain(&next)) {
        *key = KEY_WITH_ALT(next);
        if (next == '[' || next == 'O')
            skip_sequence();
    }
    return TRUE;
}

const KeyBinding *key_binding_find(Key key)
{
    for (const KeyBinding *binding = key_bindings; binding->name; binding++) {
        if (binding->key == key || binding->other_key == key)
            return binding;
    }
    return NULL;
}

void key_bar_draw(Canvas *canvas)
{
    int count = 0;
    int spare = canvas->area.width;
    for (; key_bindings[count].label; count++)
        spare -= (int)(strlen(key_bindings[count].name) + strlen(key_bindings[count].label));

    for (int i = 0; i < count; i++) {
        int share = MAX(spare, 0) / (count - i);
        int before = share >= 3 ? 1 : 0;
        spare -= share;
        canvas_printf(canvas, STYLE_STRONG, "%*s%s", before, "", key_bindings[i].name);
        canvas_printf(canvas, STYLE_KEY_LABEL, "%s%*s", key_bindings[i].label, share - before, "");
    }
}
