/* Floating-point numbers: their text, and when two of them count as the same. */
#pragma once

#include <glib.h>

/* The shortest text that reads back as the same double, or float. Every NaN is "nan". */
char *number_format(double number, gboolean is_single);
/* To so many significant figures, without trailing zeros. -0 becomes 0. */
char *number_format_rounded(long double number, guint digits);
/* An expression of type double that gdb reads exactly, in C and in Fortran. */
char *number_literal(double number);

/* "12 bytes" or "3.2 MiB". The caller frees it. */
char *number_format_bytes(guint64 bytes);
/* Reads "4096", "512M", "1.5GB" or "2GiB", in either case and in powers of 1024. NaN for any other
 * text. */
double number_parse_bytes(const char *text);

/* All zero means exact. */
typedef struct {
    guint digits; /* significant figures; or else: */
    double absolute, relative;
} Precision;

#define PRECISION_TYPE "(udd)"

gboolean precision_is_exact(Precision precision);
/* Whether it is so coarse that a wider real may be taken for `nearest`, its nearest double. */
gboolean precision_allows_rounding(Precision precision, double nearest);
/* NaN agrees with NaN alone, and an infinity with itself alone. -0 agrees with 0 unless the
 * precision is exact. */
gboolean precision_agree(Precision precision, long double a, long double b);
