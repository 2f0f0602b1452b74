#pragma once

#include <glib.h>

/* Joins answers, or events, into one, and returns a floating reference. It must be associative and
 * commutative, and must check the parts' types. */
typedef GVariant *(*TreeMerge)(GVariant *const *parts, gsize count);

/* NULL for no parts. A single part passes through undecoded. The caller owns the result. */
GVariant *tree_merge_parts(TreeMerge merge, gpointer *parts, gsize count);
