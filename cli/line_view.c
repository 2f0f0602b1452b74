#include "cli/line_view.h"

#include "cli/output.h"
#include "frontend/command.h"
#include "frontend/event.h"
#include "frontend/history.h"
#include "frontend/messages/holdups.h"

#include <glib-unix.h>
#include <histedit.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

typedef struct {
    View view;
    Session *session;
    EditLine *editor;
    History *editor_history;
    CommandHistory *history;
    guint resize_watch;
    char *prompt;
    gboolean prompt_is_up;
    gboolean input_ready;
    gboolean interrupted;
} LineView;

static LineView *view_of(EditLine *editor)
{
    void *self;
    el_get(editor, EL_CLIENTDATA, &self);
    return self;
}

static char *get_prompt(EditLine *editor)
{
    return view_of(editor)->prompt;
}

static int terminal_columns(LineView *self)
{
    int columns = 0;
    el_get(self->editor, EL_GETTC, "co", &columns, NULL);
    return MAX(columns, 1);
}

/* Takes the prompt and the typed text off the screen, to print in their place. */
static void hide_prompt(LineView *self)
{
    if (!self->prompt_is_up)
        return;
    self->prompt_is_up = FALSE;
    const LineInfoW *line = el_wline(self->editor);
    int typed_width = wcswidth(line->buffer, (size_t)(line->cursor - line->buffer));
    glong cursor = g_utf8_strlen(self->prompt, -1) + MAX(typed_width, 0);
    fputc('\r', stdout);
    for (glong row = cursor / terminal_columns(self); row > 0; row--)
        el_set(self->editor, EL_ECHOTC, "-s", "up", NULL);
    el_set(self->editor, EL_ECHOTC, "-s", "cd", NULL);
    fflush(stdout);
}

static void restore_prompt(LineView *self)
{
    if (!self->prompt_is_up)
        el_set(self->editor, EL_REFRESH);
    self->prompt_is_up = TRUE;
}

static gboolean on_input(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    ((LineView *)data)->input_ready = TRUE;
    return G_SOURCE_CONTINUE;
}

/* FALSE if the line is to be abandoned. */
static gboolean wait_for_input(LineView *self)
{
    guint watch = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, self);
    self->input_ready = FALSE;
    while (!self->input_ready && !self->interrupted && !session_has_quit(self->session)) {
        restore_prompt(self);
        holdups_watch(self->session);
    }
    restore_prompt(self);
    g_source_remove(watch);
    return !self->interrupted && !session_has_quit(self->session);
}

/* libedit's source of keys. Waiting in here keeps the session alive while the prompt is up. */
static int read_key(EditLine *editor, wchar_t *key)
{
    mbstate_t state = {0};
    char byte;
    while (wait_for_input(view_of(editor)) && read(STDIN_FILENO, &byte, 1) == 1) {
        size_t used = mbrtowc(key, &byte, 1, &state);
        if (used == (size_t)-1)
            state = (mbstate_t){0};
        else if (used != (size_t)-2)
            return 1;
    }
    return 0;
}

static unsigned char complete(EditLine *editor, G_GNUC_UNUSED int key)
{
    LineView *self = view_of(editor);
    const LineInfoW *wide = el_wline(editor);
    int typed_characters = (int)(wide->cursor - wide->buffer);
    const LineInfo *line = el_line(editor);
    g_autofree char *typed = g_strndup(line->buffer, (gsize)(line->cursor - line->buffer));
    g_auto(GStrv) completions = command_complete(self->session, typed);
    g_autofree char *completed = view_complete(typed, completions);

    if (completions && completions[0] && g_str_equal(completed, typed)) {
        g_autofree char *list = view_list_completions(typed, completions, terminal_columns(self));
        hide_prompt(self);
        output_text(stdout, list);
    }
    restore_prompt(self);
    el_deletestr(editor, typed_characters);
    el_insertstr(editor, completed);
    return CC_REFRESH;
}

/* Ctrl-Z comes as a key, so that the terminal's modes can be put back around the stop. */
static unsigned char suspend(EditLine *editor, G_GNUC_UNUSED int key)
{
    LineView *self = view_of(editor);
    hide_prompt(self);
    el_set(editor, EL_PREP_TERM, 0);
    kill(0, SIGTSTP);
    el_set(editor, EL_PREP_TERM, 1);
    restore_prompt(self);
    return CC_NORM;
}

static gboolean on_resize(gpointer data)
{
    LineView *self = data;
    hide_prompt(self);
    el_resize(self->editor);
    return G_SOURCE_CONTINUE;
}

static void offer_in_history(LineView *self, const char *line)
{
    HistEvent event;
    history(self->editor_history, &event, H_ENTER, line);
}

static void load_history(LineView *self)
{
    HistEvent event;
    self->history = command_history_load();
    self->editor_history = history_init();
    history(self->editor_history, &event, H_SETSIZE, COMMAND_HISTORY_LIMIT);
    history(self->editor_history, &event, H_SETUNIQUE, 1);
    for (guint i = 0; i < command_history_count(self->history); i++)
        offer_in_history(self, command_history_get(self->history, i));
    el_set(self->editor, EL_HIST, history, self->editor_history);
}

static gboolean open_view(View *view, Session *session, G_GNUC_UNUSED GError **error)
{
    LineView *self = (LineView *)view;
    self->session = session;
    EditLine *editor = self->editor = el_init("rankdbg", stdin, stdout, stderr);
    el_set(editor, EL_CLIENTDATA, self);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_PROMPT, get_prompt);
    el_wset(editor, EL_GETCFN, read_key);
    el_set(editor, EL_ADDFN, "complete", "Complete the word before the cursor", complete);
    el_set(editor, EL_ADDFN, "suspend", "Go back to the shell", suspend);
    el_set(editor, EL_SETTY, "-d", "-susp", NULL);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^Z", "suspend", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    load_history(self);
    el_source(editor, NULL);
    self->resize_watch = g_unix_signal_add(SIGWINCH, on_resize, self);
    return TRUE;
}

static void close_view(View *view)
{
    LineView *self = (LineView *)view;
    g_source_remove(self->resize_watch);
    el_end(self->editor);
    history_end(self->editor_history);
    command_history_free(self->history);
    g_free(self->prompt);
}

static char *read_line(View *view, Session *session, G_GNUC_UNUSED GError **error)
{
    LineView *self = (LineView *)view;
    g_free(self->prompt);
    self->prompt = view_prompt(session);
    self->interrupted = FALSE;
    self->prompt_is_up = TRUE;
    /* libedit would show the prompt first, and the terminal would echo a quick typist's keys. */
    el_set(self->editor, EL_PREP_TERM, 1);
    int length;
    const char *typed = el_gets(self->editor, &length);
    self->prompt_is_up = FALSE;

    if (self->interrupted) {
        output_text(stdout, "^C\n");
        return g_strdup("");
    }
    if (!typed || !g_str_has_suffix(typed, "\n")) {
        output_text(stdout, "\n");
        return NULL;
    }
    char *line = command_history_enter(self->history, typed);
    if (*line)
        offer_in_history(self, line);
    return line;
}

static void interrupt(View *view)
{
    LineView *self = (LineView *)view;
    self->interrupted = TRUE;
    if (!self->prompt_is_up)
        output_text(stdout, "\n"); /* after the terminal's own ^C */
}

static void show_command(G_GNUC_UNUSED View *view, Session *session, const char *line)
{
    g_autofree char *prompt = view_prompt(session);
    output_command(prompt, line);
}

static void show_result(G_GNUC_UNUSED View *view, json_t *result)
{
    output_result(result);
}

static void show_event(View *view, json_t *event)
{
    g_autofree char *text = event_render(event);
    if (*text) {
        hide_prompt((LineView *)view);
        output_text(stdout, text);
    }
}

static void free_view(View *view)
{
    g_free(view);
}

View *line_view_new(void)
{
    LineView *self = g_new0(LineView, 1);
    self->view = (View){
        .open = open_view,
        .close = close_view,
        .free = free_view,
        .read_line = read_line,
        .interrupt = interrupt,
        .show_command = show_command,
        .show_result = show_result,
        .show_event = show_event,
    };
    return &self->view;
}
