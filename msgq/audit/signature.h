/* Comparing the type signatures of proto/journal.h. */
#pragma once

#include "proto/journal.h"

#include <glib.h>

typedef struct {
    guint element;              /* from 0 */
    const char *first, *second; /* its type on each side: "MPI_INT" */
} SignatureClash;

/* Whether the two are known to differ within their first `bytes`, and then where. */
gboolean signatures_clash(Signature first, Signature second, guint64 bytes, SignatureClash *clash);
