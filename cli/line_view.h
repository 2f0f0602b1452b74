/* Line mode on a terminal: libedit, with history and completion. */
#pragma once

#include "frontend/view.h"

View *line_view_new(void);
