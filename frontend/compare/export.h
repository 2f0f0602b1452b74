/* compare's --csv. */
#pragma once

#include "frontend/compare/census.h"

/* Writes every rank's exact value, with a row for each element or member. The file is replaced
 * only once all of it is written. */
gboolean export_csv(Session *session, const Census *census, const char *path, GError **error);
