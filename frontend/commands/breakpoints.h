/* What other commands need of breakpoints. */
#pragma once

#include "frontend/session.h"

/* Sets the session's breakpoints in a job that has just started. */
void breakpoints_place_again(Session *session);
/* Sets anew those that mention a variable of ours whose value has changed. */
void breakpoints_rebind(Session *session, const char *variable);
/* One line for what breakpoint_describe gives. */
void breakpoints_render_one(json_t *breakpoint, GString *text);
