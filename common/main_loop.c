#include "common/main_loop.h"

static gboolean wake(G_GNUC_UNUSED gpointer data)
{
    return G_SOURCE_CONTINUE;
}

void main_loop_wait(gint64 deadline_us)
{
    gint64 left_us = deadline_us - g_get_monotonic_time();
    if (deadline_us == NO_DEADLINE || left_us <= 0) {
        g_main_context_iteration(NULL, left_us > 0);
        return;
    }
    guint timer = g_timeout_add((guint)(left_us / G_TIME_SPAN_MILLISECOND + 1), wake, NULL);
    g_main_context_iteration(NULL, TRUE);
    g_source_remove(timer);
}
