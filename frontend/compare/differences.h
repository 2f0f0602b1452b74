/* How values with the same parts differ from a reference. */
#pragma once

#include "frontend/compare/census.h"

/* Of one part. */
typedef struct {
    guint64 count;               /* of elements that differ, or that only one of the two has */
    guint64 first;               /* the first one's number */
    char *text, *reference_text; /* its values; NULL if only one of them has it */
    double largest_error;
    gboolean has_other_shape;
    gboolean is_uncounted; /* the elements do not correspond, or have changed meanwhile */
} Difference;

/* For each Value of `others`, a GArray with a Difference for each part; it is empty if the value's
 * parts are not the reference's. Only blocks whose hashes differ are read. */
GPtrArray *differences_measure(Session *session, const Value *reference, GPtrArray *others,
                               Precision precision, GError **error);

gboolean difference_is_none(const Difference *difference);
