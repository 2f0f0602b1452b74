/* Breakpoints at locations that gdb has not read the symbols for, or that are not loaded yet. */
#pragma once

#include "mi/placement.h"

/* As placements_break. A function that gdb does not know is looked for in the libraries that it
 * has not read. Failing that the breakpoint is pending, if the program loads libraries itself; in
 * any other program it could never be hit, and is an error. */
void locations_break(Placements *placements, const char *location, PlaceFlags flags,
                     GPtrArray *sites);

/* A floating SITE_TYPE. */
GVariant *locations_encode_site(const Site *site);
