/* Puts values together that agree to a precision. It is done once all are known, so the order in
 * which they were merged plays no part. */
#pragma once

#include "frontend/compare/census.h"

typedef struct {
    GPtrArray *values; /* Value, borrowed; the first stands for them all */
    Share share;
    GArray *differences; /* from the first bin, as differences.h has them; or NULL */
} Bin;

/* Bins, largest first. */
GPtrArray *bins_make(Session *session, const Census *census, Precision precision, GError **error);

static inline const Value *bin_value(const Bin *bin)
{
    return bin->values->pdata[0];
}
