/* The distinct values that an expression has, and who has each. */
#pragma once

#include "frontend/command.h"
#include "frontend/compare/options.h"
#include "frontend/compare/value.h"

typedef struct {
    Answer *answer;
    GPtrArray *values;   /* Value, in the order of shares_order */
    GPtrArray *failures; /* Value: the errors */
} Census;

/* Reads the expression in aligned frames, and applies the condition. */
Census *census_take(const Invocation *call, const CompareOptions *options, GError **error);
void census_free(Census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

/* A Sample for each value. Fails unless all are numbers. */
GArray *census_samples(const Census *census, GError **error);
