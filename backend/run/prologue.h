/* gdb ends the prologue of a gfortran procedure too early, while it is still at the heading and has
 * yet to set up its arguments, which then read as garbage. */
#pragma once

#include "mi/inferior.h"

/* "FILE:LINE" of the first statement, if `location` names such a procedure; else NULL. The caller
 * frees it. */
char *prologue_skip(Inferior *inferior, const char *location);
