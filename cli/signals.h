/* The signals that interrupt or end rankdbg, delivered from the default main context. */
#pragma once

#include <glib.h>

typedef void (*SignalHandler)(int signal_number, gpointer data);

/* SIGINT, SIGTERM, SIGHUP unless it is ignored, and SIGPIPE once standard output has closed. The
 * watch never ends: once `data` is gone, the main context must not run again. */
void signals_watch(SignalHandler handler, gpointer data);

/* If so, a job inherits that only as long as we set no handler. */
gboolean signals_is_ignored(int signal_number);

/* Makes a write that raises this signal fail, and not end the process. */
void signals_survive(int signal_number);
