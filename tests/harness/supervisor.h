/* Runs a test's body in a child process, and answers for all that it leaves behind. */
#pragma once

#include <glib.h>

/* The body exits with this status to skip, after printing the reason. */
#define SUPERVISED_SKIP 77

typedef void (*SupervisedFunc)(const char *folder, gconstpointer data);

/* Fails or skips the current GLib test. The body's output goes to a log that is shown if it fails;
 * with `keep_stderr`, standard error stays as it is. */
void supervise(SupervisedFunc body, gconstpointer data, guint limit_s, gboolean keep_stderr);
