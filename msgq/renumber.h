/* What a recording says, for a job whose ranks have been given other numbers. */
#pragma once

#include <glib.h>

/* Whether a value names other ranks: it is a picture, or a log of calls with its lines. */
gboolean renumber_applies_to(GVariant *value);

/* Such a value of world rank `rank`, with each world rank r in it as numbers[r]. Returns a floating
 * reference, or NULL if the value is malformed or would be too large. */
GVariant *renumber_value(GVariant *value, guint32 rank, const guint32 *numbers, guint32 job_size);
