#include "frontend/diff/gap.h"

#include "common/syntax.h"
#include "common/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void note_error(Gap *gap, double error, double size)
{
    if (error > gap->max_error)
        gap->max_error = error;
    if (error > gap->max_relative * size)
        gap->max_relative = error / size;
}

static gboolean numbers_agree(Gap *gap, Precision precision, long double a, long double b)
{
    if (precision_agree(precision, a, b))
        return TRUE;
    if (isfinite(a) && isfinite(b))
        note_error(gap, (double)fabsl(a - b), (double)fmaxl(fabsl(a), fabsl(b)));
    else
        gap->not_finite++;
    return FALSE;
}

static gboolean is_yes_or_no(const Shape *shape)
{
    return shape->kind == ELEMENT_LOGICAL || shape->kind == ELEMENT_POINTER;
}

static gboolean elements_agree(Gap *gap, Precision precision, Row a, Row b, gsize i)
{
    /* No tolerance applies, and compilers store truth as 1 or as -1. */
    if (is_yes_or_no(a.shape) && is_yes_or_no(b.shape))
        return (shape_real(a.shape, a.elements, a.first + i) == 0) ==
               (shape_real(b.shape, b.elements, b.first + i) == 0);
    gboolean agree = numbers_agree(gap, precision, shape_real(a.shape, a.elements, a.first + i),
                                   shape_real(b.shape, b.elements, b.first + i));
    if (a.shape->kind == ELEMENT_COMPLEX || b.shape->kind == ELEMENT_COMPLEX)
        agree &= numbers_agree(gap, precision, shape_imaginary(a.shape, a.elements, a.first + i),
                               shape_imaginary(b.shape, b.elements, b.first + i));
    return agree;
}

static double read_real(Row row, gsize i)
{
    return row.shape->element_bytes == sizeof(double)
               ? ((const double *)row.elements)[row.first + i]
               : ((const float *)row.elements)[row.first + i];
}

/* precision_agree's rule without its long doubles, where the numbers are ordinary ones. */
static gboolean reals_agree(Gap *gap, Precision precision, double a, double b)
{
    double error = fabs(a - b);
    double size = MAX(fabs(a), fabs(b));
    if (!isfinite(error) || (size == 0 && !signbit(a) != !signbit(b)))
        return numbers_agree(gap, precision, a, b);
    if (error <= precision.absolute + precision.relative * size)
        return TRUE;
    note_error(gap, error, size);
    return FALSE;
}

static gboolean are_identical(Row a, Row b, gsize count)
{
    gsize size = a.shape->element_bytes;
    return a.shape->kind == b.shape->kind && size == b.shape->element_bytes &&
           memcmp((const char *)a.elements + a.first * size,
                  (const char *)b.elements + b.first * size, count * size) == 0;
}

gsize gap_add_rows(Gap *gap, Precision precision, Row a, Row b, gsize count)
{
    gap->compared += count;
    if (are_identical(a, b, count))
        return count;
    gboolean are_real = a.shape->kind == ELEMENT_REAL && b.shape->kind == ELEMENT_REAL;
    gsize first = count;
    for (gsize i = 0; i < count; i++) {
        if (are_real ? reals_agree(gap, precision, read_real(a, i), read_real(b, i))
                     : elements_agree(gap, precision, a, b, i))
            continue;
        gap->differing++;
        first = MIN(first, i);
    }
    return first;
}

/* A real's text is the shortest that gives the same double, unless it is a long double's. */
static gboolean exceeds_double(const char *text, gsize length)
{
    const char *digits = text + strspn(text, "-0.");
    gsize count = strspn(digits, "." G_CSET_DIGITS);
    return strspn(text, "-" G_CSET_DIGITS) == length ||
           count - (memchr(digits, '.', count) ? 1 : 0) > DBL_DECIMAL_DIG;
}

/* Its length, or 0. An i may follow it, as in gdb's 1 + 2i. */
static gsize read_number(const char *text, long double *number)
{
    char *end;
    *number = strtod(text, &end);
    if (*text == ' ' || (g_ascii_isalnum(*end) && *end != 'i') || *end == '_')
        return 0;
    gsize length = (gsize)(end - text);
    if (length > 0 && exceeds_double(text, length))
        *number = strtold(text, NULL);
    return length;
}

/* The count in gdb's <repeats 30 times> is no measurement, so it has no tolerance. */
static gsize token_length(const char *text)
{
    if (g_str_has_prefix(text, "<repeats "))
        return strcspn(text, ">");
    return strchr("\"'", *text) ? syntax_unit_length(text) : MAX(strspn(text, NAME_CHARACTERS), 1);
}

static gboolean tokens_agree(Gap *gap, Precision precision, const char *a, const char *b)
{
    gboolean agree = !precision_is_exact(precision);
    while (*a && *b) {
        long double numbers[2];
        gsize lengths[] = {read_number(a, &numbers[0]), read_number(b, &numbers[1])};
        if (lengths[0] > 0 && lengths[1] > 0) {
            agree &= numbers_agree(gap, precision, numbers[0], numbers[1]);
        } else {
            lengths[0] = lengths[1] = token_length(a);
            if (strncmp(a, b, lengths[0]) != 0)
                return FALSE;
        }
        a += lengths[0];
        b += lengths[1];
    }
    return agree && !*a && !*b;
}

gboolean gap_add_texts(Gap *gap, Precision precision, const char *a, const char *b)
{
    /* Older recordings have them. */
    g_autofree char *bare_a = text_without_capacities(a);
    g_autofree char *bare_b = text_without_capacities(b);
    gboolean agree = g_str_equal(bare_a, bare_b) || tokens_agree(gap, precision, bare_a, bare_b);
    gap->compared++;
    gap->differing += !agree;
    return agree;
}
