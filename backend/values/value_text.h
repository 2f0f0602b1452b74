/* gdb's text for a value, made fit to compare across ranks. */
#pragma once

#include <glib.h>

/* A floating VALUE_TYPE. The addresses of strings and references are left out, since they differ
 * between ranks whose values are equal. */
GVariant *value_text_to_variant(const char *text);
