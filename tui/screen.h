/* The full-screen view. Until it is opened, and once it is closed, events are printed as lines. */
#pragma once

#include "frontend/view.h"

/* NULL if the terminal cannot show a full screen. */
View *screen_new(void);
