/* In an unattended session `assert` returns at once, and its assertion stands while other commands
 * run. One that fails stops its ranks. */
#pragma once

#include "frontend/session/session.h"

typedef enum {
    ASSERTIONS_FAILED,
    ASSERTIONS_ALL,
} AssertionChoice;

/* Ends standing assertions, and appends to `results` what `assert` would have given for each. */
void assertions_end(Session *session, AssertionChoice choice, json_t *results);
/* In standing assertions, rank r becomes numbers[r]. */
void assertions_renumber(Session *session, const guint32 *numbers, guint32 size);
