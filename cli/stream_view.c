#include "cli/stream_view.h"

#include "cli/output.h"
#include "cli/script.h"
#include "frontend/event.h"
#include "frontend/messages/holdups.h"

#include <glib-unix.h>
#include <unistd.h>

typedef struct {
    View view;
    gboolean json;
    gboolean echo;
    ScriptReader input;
    gboolean input_ended;
    GError *input_error;
    gboolean prompt_is_up;
} StreamView;

static gboolean on_input(int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    StreamView *self = data;
    self->input_ended = !script_reader_read(&self->input, fd, &self->input_error);
    return G_SOURCE_CONTINUE;
}

static void end_prompt(StreamView *self)
{
    if (self->prompt_is_up)
        output_text(stdout, "\n");
    self->prompt_is_up = FALSE;
}

static void wait_for_command(StreamView *self, Session *session)
{
    guint watch = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, self);
    while (self->input.commands->len == 0 && !self->input_ended && !session_has_quit(session))
        holdups_watch(session);
    g_source_remove(watch);
}

/* Text reads as a terminal would show it: the prompt, then the command. */
static char *read_line(View *view, Session *session, GError **error)
{
    StreamView *self = (StreamView *)view;
    g_autofree char *prompt = view_prompt(session);
    self->prompt_is_up = !self->json;
    if (self->prompt_is_up)
        output_text(stdout, prompt);

    wait_for_command(self, session);
    if (self->input.commands->len == 0 || session_has_quit(session)) {
        end_prompt(self);
        if (self->input_error)
            g_propagate_prefixed_error(error, g_steal_pointer(&self->input_error),
                                       "cannot read commands from standard input: ");
        return NULL;
    }
    char *line = g_strdup(self->input.commands->pdata[0]);
    g_ptr_array_remove_index(self->input.commands, 0);
    if (!self->json)
        output_command(self->prompt_is_up ? "" : prompt, line);
    self->prompt_is_up = FALSE;
    return line;
}

static void show_command(View *view, Session *session, const char *line)
{
    StreamView *self = (StreamView *)view;
    if (self->echo && !self->json) {
        g_autofree char *prompt = view_prompt(session);
        output_command(prompt, line);
    }
}

static void show_result(View *view, json_t *result)
{
    if (((StreamView *)view)->json)
        output_json(result);
    else
        output_result(result);
}

static void show_event(View *view, json_t *event)
{
    StreamView *self = (StreamView *)view;
    if (self->json) {
        output_json(event);
        return;
    }
    g_autofree char *text = event_render(event);
    if (*text) {
        end_prompt(self);
        output_text(stdout, text);
    }
}

static void free_view(View *view)
{
    StreamView *self = (StreamView *)view;
    script_reader_clear(&self->input);
    g_clear_error(&self->input_error);
    g_free(self);
}

View *stream_view_new(gboolean json, gboolean echo)
{
    StreamView *self = g_new0(StreamView, 1);
    self->view = (View){
        .free = free_view,
        .read_line = read_line,
        .show_command = show_command,
        .show_result = show_result,
        .show_event = show_event,
    };
    self->json = json;
    self->echo = echo;
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(g_free);
    script_reader_init(&self->input, commands);
    return &self->view;
}
