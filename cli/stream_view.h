/* The view for files and pipes: batch mode, --json, and line mode without a terminal. */
#pragma once

#include "frontend/view.h"

/* With `echo`, text shows the commands of -ex and -x too. */
View *stream_view_new(gboolean json, gboolean echo);
