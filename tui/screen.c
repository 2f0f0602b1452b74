#include "tui/screen.h"

#include "frontend/command.h"
#include "frontend/event.h"
#include "frontend/messages/holdups.h"
#include "tui/display.h"
#include "tui/terminal.h"

#include <glib-unix.h>
#include <unistd.h>

enum {
    FRAME_MS = 16,
    PROGRESS_INTERVAL_MS = 250,
};

typedef struct {
    View view;
    Session *session; /* set while the screen is open */
    Display display;
    GQueue commands; /* given, and waiting for their turn */
    gboolean wants_completion;
    gint64 drawn_at_us;
    /* Sources of the main context, or 0. */
    guint keys_watch, resize_watch, redraw_timer, progress_timer;
} Screen;

static Pane *results(const Screen *self)
{
    return self->display.panes[PANE_RESULTS];
}

static gboolean on_redraw(gpointer data)
{
    Screen *self = data;
    self->redraw_timer = 0;
    display_draw(&self->display, self->session);
    self->drawn_at_us = g_get_monotonic_time();
    return G_SOURCE_REMOVE;
}

/* The first change is drawn at once, and those that follow it closely once a frame. */
static void redraw_soon(Screen *self)
{
    if (!self->session || self->redraw_timer)
        return;
    gint64 age_ms = (g_get_monotonic_time() - self->drawn_at_us) / 1000;
    self->redraw_timer = g_timeout_add((guint)MAX(FRAME_MS - age_ms, 0), on_redraw, self);
}

static gboolean on_progress(gpointer data)
{
    redraw_soon(data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_resize(gpointer data)
{
    terminal_follow_size();
    redraw_soon(data);
    return G_SOURCE_CONTINUE;
}

static void interrupt(View *view)
{
    Screen *self = (Screen *)view;
    command_line_set(&self->display.command_line, "");
    while (self->commands.length > 0)
        g_free(g_queue_pop_head(&self->commands));
    redraw_soon(self);
}

static void give_command(Screen *self, const char *line)
{
    if (self->display.active == PANE_HELP)
        self->display.active = PANE_RESULTS;
    /* These two would otherwise wait for ever behind a `continue` of a job that hangs. */
    gboolean waiting = display_is_waiting(&self->display);
    if (waiting && (g_str_equal(line, "quit") || g_str_equal(line, "q")))
        session_quit(self->session);
    else if (waiting && g_str_equal(line, "interrupt"))
        session_interrupt(self->session);
    else if (*line && *line != '#')
        g_queue_push_tail(&self->commands, g_strdup(line));
}

static void submit(Screen *self)
{
    g_autofree char *line = command_line_submit(&self->display.command_line);
    give_command(self, line);
}

static void press(Screen *self, Key key)
{
    Display *display = &self->display;
    const KeyBinding *binding = key_binding_find(key);
    switch (binding ? binding->action : ACTION_EDIT) {
    case ACTION_RUN:
        give_command(self, binding->command);
        break;
    case ACTION_PROPOSE:
        command_line_set(&display->command_line, binding->command);
        break;
    case ACTION_INTERRUPT:
        interrupt(&self->view);
        session_interrupt(self->session);
        break;
    case ACTION_SUBMIT:
        submit(self);
        break;
    case ACTION_COMPLETE:
        self->wants_completion = !display->running && self->commands.length == 0;
        break;
    case ACTION_TOGGLE_HELP:
        display->active = display->active == PANE_HELP ? PANE_RESULTS : PANE_HELP;
        break;
    case ACTION_CLOSE_HELP:
        display->active = PANE_RESULTS;
        break;
    case ACTION_NEXT_PANE:
        display_activate_next_pane(display);
        break;
    case ACTION_PAGE_UP:
        display_scroll(display, -1);
        break;
    case ACTION_PAGE_DOWN:
        display_scroll(display, 1);
        break;
    case ACTION_REDRAW:
        terminal_follow_size();
        break;
    case ACTION_SUSPEND:
        terminal_suspend();
        break;
    case ACTION_EDIT:
        if (key == KEY_WITH_CONTROL('D') && display->command_line.text->len == 0)
            give_command(self, "quit");
        else
            command_line_edit(&display->command_line, key);
        break;
    }
}

/* Keys that follow a Tab wait until it has had its effect. */
static void take_keys(Screen *self)
{
    Key key;
    while (!self->wants_completion && key_read(&key))
        press(self, key);
    redraw_soon(self);
}

static gboolean on_keys(G_GNUC_UNUSED int fd, GIOCondition condition, gpointer data)
{
    Screen *self = data;
    if (condition & (G_IO_HUP | G_IO_ERR)) {
        session_quit(self->session);
        self->keys_watch = 0;
        return G_SOURCE_REMOVE;
    }
    take_keys(self);
    return G_SOURCE_CONTINUE;
}

static void watch_keys(Screen *self)
{
    self->keys_watch = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_keys, self);
}

static void complete(Screen *self)
{
    CommandLine *line = &self->display.command_line;
    g_autofree char *typed = g_strndup(line->text->str, line->cursor);
    g_clear_handle_id(&self->keys_watch, g_source_remove);
    g_auto(GStrv) completions = command_complete(self->session, typed);
    g_autofree char *completed = view_complete(typed, completions);

    if (completions && completions[0] && g_str_equal(completed, typed)) {
        int width = self->display.layout.command_line.width - 1;
        g_autofree char *list = view_list_completions(typed, completions, width);
        results(self)->scroll = 0;
        results_pane_add(results(self), STYLE_FAINT, list);
    }
    if (line->text->len > 0) /* unless Ctrl-C has cleared it meanwhile */
        command_line_replace_before_cursor(line, completed);
    self->wants_completion = FALSE;
    watch_keys(self);
    take_keys(self);
}

static void show_command(View *view, Session *session, const char *line)
{
    Screen *self = (Screen *)view;
    g_autofree char *prompt = view_prompt(session);
    results_pane_add_command(results(self), prompt, line);
    self->display.running = canvas_clean(line, -1);
    self->display.running_since_us = g_get_monotonic_time();
    self->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, on_progress, self);
    redraw_soon(self);
}

static void end_command(Screen *self)
{
    g_clear_pointer(&self->display.running, g_free);
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    redraw_soon(self);
}

static void show_result(View *view, json_t *result)
{
    Screen *self = (Screen *)view;
    g_autofree char *text = command_render(result);
    gboolean ok = json_is_true(json_object_get(result, "ok"));
    results_pane_add(results(self), ok ? STYLE_PLAIN : STYLE_ERROR, text);
    /* The user waits for this, so it does not wait for the next frame. */
    g_clear_handle_id(&self->redraw_timer, g_source_remove);
    self->drawn_at_us = 0;
    end_command(self);
}

static char *read_line(View *view, Session *session, G_GNUC_UNUSED GError **error)
{
    Screen *self = (Screen *)view;
    end_command(self);
    while (self->commands.length == 0 && !session_has_quit(session)) {
        if (self->wants_completion)
            complete(self);
        else
            holdups_watch(session);
    }
    if (session_has_quit(session))
        return NULL;
    char *line = g_queue_pop_head(&self->commands);
    show_command(view, session, line);
    return line;
}

static Style style_of_event(const char *kind)
{
    if (g_str_equal(kind, "lost"))
        return STYLE_ERROR;
    return g_str_equal(kind, "notice") ? STYLE_NOTICE : STYLE_PLAIN;
}

static void show_event(View *view, json_t *event)
{
    Screen *self = (Screen *)view;
    const char *kind = scene_text(event, "event");
    g_autofree char *text = event_render(event);
    results_pane_add(results(self), style_of_event(kind), text);
    if (g_str_equal(kind, "stopped")) {
        rank_set_free(self->display.latest_stop);
        self->display.latest_stop = scene_ranks(event);
    }
    /* If the job fails to start, what its launcher said must stay on the terminal. */
    if (!self->session) {
        fputs(text, stdout);
        fflush(stdout);
    }
    redraw_soon(self);
}

static gboolean open_view(View *view, Session *session, GError **error)
{
    Screen *self = (Screen *)view;
    /* Before curses starts, which would otherwise take this signal for itself. */
    self->resize_watch = g_unix_signal_add(SIGWINCH, on_resize, self);
    if (!terminal_open(error)) {
        g_source_remove(self->resize_watch);
        return FALSE;
    }
    theme_init(&self->display.theme);
    self->session = session;
    results_pane_add(results(self), STYLE_FAINT, "Type a command, or press F1 for help.");
    watch_keys(self);
    redraw_soon(self);
    return TRUE;
}

static void close_view(View *view)
{
    Screen *self = (Screen *)view;
    self->session = NULL;
    g_clear_handle_id(&self->keys_watch, g_source_remove);
    g_clear_handle_id(&self->resize_watch, g_source_remove);
    g_clear_handle_id(&self->redraw_timer, g_source_remove);
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    terminal_close();
}

static void free_view(View *view)
{
    Screen *self = (Screen *)view;
    g_list_free_full(self->commands.head, g_free);
    display_clear(&self->display);
    g_free(self);
}

View *screen_new(void)
{
    if (!terminal_is_capable())
        return NULL;
    Screen *self = g_new0(Screen, 1);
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
    display_init(&self->display);
    return &self->view;
}
