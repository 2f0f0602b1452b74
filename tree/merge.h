#pragma once

#include <glib.h>

/* Joins answers, or events, into one, and returns a floating reference. It must be associative and
 * commutative, and must check the parts' types. */
typedef GVariant *(*TreeMerge)(GVariant *const *parts, gsize count);
