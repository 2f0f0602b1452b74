/* What other commands need of breakpoints. */
#pragma once

#include "frontend/session.h"

/* Sets the session's breakpoints in a job that has just started. */
void breakpoints_place_again(Session *session);
/* One line for what breakpoint_describe gives. */
void breakpoints_render_one(json_t *breakpoint, GString *text);
