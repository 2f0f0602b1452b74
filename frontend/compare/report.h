/* A comparison's groups as JSON. */
#pragma once

#include "frontend/compare/bins.h"

/* Adds "groups", one for each Bin. */
void report_groups(json_t *result, GPtrArray *bins, Precision precision);
/* Adds "not_compared" if the value has components or references that were not followed. */
void report_unread(json_t *result, const Census *census);
/* Adds "errors" and "missing". Fails if there is nothing but those. */
gboolean report_gaps(const Invocation *call, const Census *census, GError **error);
/* After the groups: adds "others" if a crowd has more. */
void report_others(json_t *result, const Census *census);
