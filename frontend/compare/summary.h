/* compare's --stats and --plot. */
#pragma once

#include "frontend/compare/census.h"

/* Each fails unless all values are numbers. */
gboolean summary_add_stats(json_t *result, const Census *census, GError **error);
gboolean summary_add_plot(json_t *result, const Census *census, GError **error);

/* Appends whichever of the two the result has. */
void summary_render(json_t *result, GString *text);
