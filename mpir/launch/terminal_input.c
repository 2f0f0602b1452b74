#include "mpir/launch/terminal_input.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <limits.h>
#include <paths.h>
#include <unistd.h>

enum {
    BACKGROUND_POLL_MS = 200
};

struct TerminalInput {
    int terminal;
    int job_fd;
    int write_fd; /* -1 once the input has ended */
    guint source;
};

static gboolean wait_for_room(gpointer data);

static gboolean pass_on(int terminal, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    TerminalInput *input = data;
    pid_t foreground = tcgetpgrp(terminal);
    if (foreground >= 0 && foreground != getpgrp()) {
        input->source = g_timeout_add(BACKGROUND_POLL_MS, wait_for_room, input);
        return G_SOURCE_REMOVE;
    }

    char bytes[PIPE_BUF]; /* what a pipe that has room takes at once */
    gssize count = read(terminal, bytes, sizeof bytes);
    if (count < 0 && errno == EAGAIN)
        return G_SOURCE_CONTINUE;
    if (count > 0 && write(input->write_fd, bytes, (gsize)count) == count)
        return wait_for_room(input);
    close(input->write_fd);
    input->write_fd = -1;
    input->source = 0;
    return G_SOURCE_REMOVE;
}

static gboolean wait_for_keys(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                              gpointer data)
{
    TerminalInput *input = data;
    input->source = g_unix_fd_add(input->terminal, G_IO_IN, pass_on, input);
    return G_SOURCE_REMOVE;
}

static gboolean wait_for_room(gpointer data)
{
    TerminalInput *input = data;
    input->source = g_unix_fd_add(input->write_fd, G_IO_OUT, wait_for_keys, input);
    return G_SOURCE_REMOVE;
}

TerminalInput *terminal_input_new(int fd)
{
    /* A pager may take the keys first. Opened anew, since the shell shares the mode of `fd`. */
    int terminal = tcgetpgrp(fd) < 0 ? -1 : open(_PATH_TTY, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0)
        return NULL;
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, NULL)) {
        close(terminal);
        return NULL;
    }
    TerminalInput *input = g_new(TerminalInput, 1);
    *input = (TerminalInput){.terminal = terminal, .job_fd = ends[0], .write_fd = ends[1]};
    wait_for_room(input);
    return input;
}

void terminal_input_free(TerminalInput *input)
{
    g_clear_handle_id(&input->source, g_source_remove);
    close(input->terminal);
    close(input->job_fd);
    if (input->write_fd >= 0)
        close(input->write_fd);
    g_free(input);
}

int terminal_input_fd(const TerminalInput *input)
{
    return input->job_fd;
}
