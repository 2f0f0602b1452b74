/* Statistics of numbers, each of which may occur many times. */
#pragma once

#include <glib.h>

typedef struct {
    long double number; /* which holds any 64-bit integer */
    guint64 count;
} Sample;

/* One rank's number, for a plot. */
typedef struct {
    double number;
    guint32 rank;
} Point;

/* NaNs are counted, and are in nothing else. What is undefined is NaN. */
typedef struct {
    guint64 count, nan_count;
    long double min, max;
    double mean;
    double variance; /* of the population */
    double stddev;   /* holds even where its square overflows or underflows */
} Statistics;

/* Sorts the Samples, so that the result does not depend on their order. */
Statistics statistics_compute(GArray *samples);

/* Counts the finite Samples in `bin_count` bins of equal width, whose `bin_count + 1` edges it
 * sets. The last bin has its upper edge too. FALSE if they have no range to divide. */
gboolean statistics_bin(const GArray *samples, guint bin_count, double *edges, guint64 *counts);

/* An order for sorting: -0 before 0, and NaN last. */
gint statistics_order(long double a, long double b);
