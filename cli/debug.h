/* A whole debugging session: start, the commands of -ex and -x, the user's commands, the end. */
#pragma once

#include "cli/options.h"

/* Returns the exit status, unless it sets `error`. */
int debug_job(const Options *options, GError **error);
