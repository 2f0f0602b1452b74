/* Turns what the user typed into what one rank's gdb is to evaluate. */
#pragma once

#include "backend/rank.h"
#include "mi/placement.h"

/* Fills in $rank and $size. Fails on gdb's value history and on setting a convenience variable
 * where the rank shares its gdb, since they would hold another rank's value. */
char *expression_bind(const char *text, const Rank *rank, GError **error);

/* Gives each Rank's Site, unless it has an error, `text` as its condition. */
void expression_bind_sites(const char *text, GPtrArray *ranks, GPtrArray *sites);
