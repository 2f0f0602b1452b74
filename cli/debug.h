/* A whole debugging session: start, the commands of -ex and -x, the user's commands, the end. */
#pragma once

#include "cli/options.h"
#include "frontend/view.h"

/* Returns the exit status, unless it sets `error`. */
int debug_job(const Options *options, GError **error);
/* The same in a view of the caller's own, which it does not free. */
int debug_job_in(View *view, const Options *options, GError **error);
