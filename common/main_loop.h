/* Waiting in the default main context. */
#pragma once

#include <glib.h>

#define NO_DEADLINE G_MAXINT64

/* Runs it once: until something happens, or until that monotonic time. */
void main_loop_wait(gint64 deadline_us);
