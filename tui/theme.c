#include "tui/theme.h"

#include <curses.h>

enum {
    DEFAULT_COLOUR = -1,
};

/* The eight basic colours on the terminal's own background suit light and dark terminals alike. */
static const struct {
    short colour;
    attr_t with_colour;
    attr_t without_colour;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {DEFAULT_COLOUR, A_NORMAL, A_NORMAL},
    [STYLE_STRONG] = {DEFAULT_COLOUR, A_BOLD, A_BOLD},
    [STYLE_FAINT] = {DEFAULT_COLOUR, A_DIM, A_DIM},
    [STYLE_RULE] = {DEFAULT_COLOUR, A_DIM, A_DIM},
    [STYLE_TITLE] = {COLOR_CYAN, A_BOLD, A_BOLD},
    [STYLE_ACTIVE_TITLE] = {COLOR_CYAN, A_REVERSE, A_REVERSE},
    [STYLE_KEY_LABEL] = {COLOR_CYAN, A_REVERSE, A_REVERSE},
    [STYLE_PROMPT] = {COLOR_CYAN, A_BOLD, A_BOLD},
    [STYLE_RANKS] = {COLOR_YELLOW, A_NORMAL, A_NORMAL},
    [STYLE_ERROR] = {COLOR_RED, A_BOLD, A_BOLD},
    [STYLE_NOTICE] = {COLOR_MAGENTA, A_BOLD, A_BOLD},
    [STYLE_BREAKPOINT] = {COLOR_RED, A_BOLD, A_BOLD},
    [STYLE_KEYWORD] = {COLOR_BLUE, A_BOLD, A_BOLD},
    [STYLE_TYPE] = {COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_LITERAL] = {COLOR_MAGENTA, A_NORMAL, A_NORMAL},
    [STYLE_COMMENT] = {DEFAULT_COLOUR, A_DIM, A_DIM},
    [STYLE_DIRECTIVE] = {COLOR_BLUE, A_NORMAL, A_NORMAL},
    [STYLE_MPI] = {COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_RUNNING] = {COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_STOPPED] = {COLOR_YELLOW, A_NORMAL, A_NORMAL},
    [STYLE_EXITED] = {DEFAULT_COLOUR, A_DIM, A_DIM},
    [STYLE_LOST] = {COLOR_RED, A_BOLD, A_BOLD},
};

static const struct {
    const char *unicode;
    const char *ascii;
} symbols[SYMBOL_COUNT] = {
    [SYMBOL_HORIZONTAL] = {"─", "-"},
    [SYMBOL_VERTICAL] = {"│", "|"},
    [SYMBOL_TEE_DOWN] = {"┬", "+"},
    [SYMBOL_TEE_UP] = {"┴", "+"},
    [SYMBOL_ELLIPSIS] = {"…", "~"},
    [SYMBOL_HERE] = {"►", ">"},
    [SYMBOL_ALSO_HERE] = {"›", "-"},
    [SYMBOL_BREAKPOINT] = {"●", "*"},
    [SYMBOL_DISABLED_BREAKPOINT] = {"○", "o"},
    [SYMBOL_RUNNING] = {"»", ">"},
    [SYMBOL_STOPPED] = {"■", "#"},
    [SYMBOL_EXITED] = {"·", "."},
    [SYMBOL_LOST] = {"×", "x"},
};

void theme_init(Theme *theme)
{
    const char *no_colour = g_getenv("NO_COLOR");
    theme->has_unicode = g_get_charset(NULL);
    theme->has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                        use_default_colors() == OK;
    for (short style = 1; theme->has_colour && style < STYLE_COUNT; style++)
        init_pair(style, styles[style].colour, DEFAULT_COLOUR);
}

void theme_use(const Theme *theme, Style style)
{
    short role = (short)(style & ~(STYLE_INVERSE | STYLE_BOLD));
    attr_t attributes = theme->has_colour ? styles[role].with_colour : styles[role].without_colour;
    if (style & STYLE_INVERSE)
        attributes |= A_REVERSE;
    if (style & STYLE_BOLD && !(attributes & A_DIM))
        attributes |= A_BOLD;
    attr_set(attributes, theme->has_colour ? role : 0, NULL);
}

const char *theme_symbol(const Theme *theme, Symbol symbol)
{
    return theme->has_unicode ? symbols[symbol].unicode : symbols[symbol].ascii;
}
