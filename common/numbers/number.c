#include "common/numbers/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* How many times a double's own error a tolerance must be, for that error not to matter. */
#define ROUNDING_MARGIN 4

static double print_digits(char text[G_ASCII_DTOSTR_BUF_SIZE], double number, guint digits)
{
    char format[16];
    g_snprintf(format, sizeof format, "%%.%ug", digits);
    return g_ascii_strtod(g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, format, number), NULL);
}

char *number_format(double number, gboolean is_single)
{
    if (isnan(number))
        return g_strdup("nan");
    /* %g drops trailing zeros, so only subnormal numbers gain by trying fewer digits. */
    guint digits = is_single ? FLT_DIG : DBL_DIG;
    if (fabs(number) < (is_single ? FLT_MIN : DBL_MIN))
        digits = 1;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (;; digits++) {
        double read_back = print_digits(text, number, digits);
        if (is_single ? (float)read_back == (float)number : read_back == number)
            return g_strdup(text);
    }
}

char *number_literal(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(number))
        return g_strdup_printf("(%d.0/0.0)", (number > 0) - (number < 0));
    return g_strdup_printf("(%s)", g_ascii_formatd(text, sizeof text, "%.16e", number));
}

char *number_format_bytes(guint64 bytes)
{
    /* Later versions of GLib put a no-break space before the unit, which is not ASCII. */
    g_autofree char *text = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_auto(GStrv) parts = g_strsplit(text, "\u00a0", -1);
    return g_strjoinv(" ", parts);
}

double number_parse_bytes(const char *text)
{
    static const char units[] = "KMGT";
    char *rest;
    double bytes = g_ascii_strtod(text, &rest);
    const char *unit = *rest ? strchr(units, g_ascii_toupper(*rest)) : NULL;
    if (unit) {
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
        rest++;
    }
    return g_regex_match_simple("^(i?b)?$", rest, G_REGEX_CASELESS | G_REGEX_RAW, 0) ? bytes : NAN;
}

gboolean precision_is_exact(Precision precision)
{
    return precision.digits == 0 && precision.absolute == 0 && precision.relative == 0;
}

gboolean precision_allows_rounding(Precision precision, double nearest)
{
    if (precision.digits > 0)
        return precision.digits <= DBL_DIG && isnormal(nearest);
    double size = fabs(nearest);
    return isfinite(size) && precision.absolute + precision.relative * size >=
                                 ROUNDING_MARGIN * fmax(size * DBL_EPSILON, DBL_TRUE_MIN);
}

/* Beyond this, a double does not hold every integer. */
static gboolean is_wide_integer(long double number)
{
    return fabsl(number) > ldexpl(1, DBL_MANT_DIG) && fabsl(number) <= G_MAXUINT64;
}

static long double round_to_digits(long double number, guint digits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (number == 0)
        return 0;
    if (is_wide_integer(number)) {
        g_snprintf(text, sizeof text, "%.*Lg", (int)digits, number);
        return strtold(text, NULL);
    }
    double rounded = print_digits(text, (double)number, digits);
    return isinf(rounded) ? number : rounded;
}

char *number_format_rounded(long double number, guint digits)
{
    long double rounded = round_to_digits(number, digits);
    return is_wide_integer(rounded) && digits > DBL_DIG
               ? g_strdup_printf("%.*Lg", (int)digits, rounded)
               : number_format((double)rounded, FALSE);
}

gboolean precision_agree(Precision precision, long double a, long double b)
{
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    if (precision_is_exact(precision) || isinf(a) || isinf(b))
        return a == b && !signbit(a) == !signbit(b);
    if (precision.digits > 0)
        return round_to_digits(a, precision.digits) == round_to_digits(b, precision.digits);
    return fabsl(a - b) <= precision.absolute + precision.relative * fmaxl(fabsl(a), fabsl(b));
}
