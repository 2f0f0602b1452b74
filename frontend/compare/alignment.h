/* Makes a name mean the same variable on ranks that are in different functions. */
#pragma once

#include "frontend/command.h"

/* Given the `readings` of each rank's selected frame: of the functions in which the expression had
 * a value, the one that is on most stacks. "" if all are in one function already, or there is none.
 * The caller frees it. */
char *alignment_choose(const Invocation *call, const Answer *readings, GError **error);
