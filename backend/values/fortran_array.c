#include "backend/values/fortran_array.h"

#include "backend/values/fields.h"
#include "backend/values/syntax.h"

char *fortran_corner(const char *array, guint axis_count, guint far_axis)
{
    GString *text = g_string_new(array);
    for (guint axis = 1; axis <= axis_count; axis++) {
        g_string_append_c(text, axis == 1 ? '(' : ',');
        if (axis == far_axis)
            g_string_append_printf(text, "ubound(%s,%u) : ", array, axis);
        else
            g_string_append_printf(text, "lbound(%s,%u)", array, axis);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

char *fortran_axis_integers(const char *array, guint axis_count, guint axis)
{
    g_autofree char *corner = fortran_corner(array, axis_count, axis);
    return g_strdup_printf("lbound(%s,%u), ubound(%s,%u), (loc(%s) - loc(%s))", array, axis, array,
                           axis, corner, array);
}

/* An axis, as expressions. */
typedef struct {
    const char *lower, *upper;
    const char *is_reversed; /* 1 or 0 */
} AxisTerms;

/* Where a subscript lies in the axis once that runs upwards in memory, counting from 1. */
static void append_position(GString *text, const AxisTerms *axis, const char *subscript)
{
    g_string_append_printf(text, "(%s) - %s + 1 + %s * (%s + %s - 2 * (%s))", subscript,
                           axis->lower, axis->is_reversed, axis->lower, axis->upper, subscript);
}

static void append_subscript(GString *text, const AxisTerms *axis, const char *subscript)
{
    g_auto(GStrv) range = syntax_split(subscript, ':');
    append_position(text, axis, *range[0] ? range[0] : axis->lower);
    if (!range[1])
        return;
    g_string_append(text, " : ");
    append_position(text, axis, *range[1] ? range[1] : axis->upper);
    g_string_append_printf(text, " : (%s) * (1 - 2 * %s)", range[2] ? range[2] : "1",
                           axis->is_reversed);
}

static void append_upward_range(GString *text, const AxisTerms *axis)
{
    g_autofree char *shift =
        g_strdup_printf("%s * (%s - %s)", axis->is_reversed, axis->upper, axis->lower);
    g_string_append_printf(text, "%s + %s : %s - %s : 1 - 2 * %s", axis->lower, shift, axis->upper,
                           shift, axis->is_reversed);
}

/* Turns the expressions into their values. Returns whether any stride is negative. */
static gboolean evaluate_terms(const Scope *scope, char **terms)
{
    guint count = g_strv_length(terms);
    g_autofree char *list = g_strjoinv(",", terms);
    g_autofree gint64 *values = g_new(gint64, count);
    g_autoptr(GdbCall) call = scope_send_integers(scope, list, count);
    if (!scope_wait_integers(call, values, count, NULL))
        return FALSE;
    gboolean is_any_reversed = FALSE;
    for (guint i = 0; i < count; i++) {
        g_free(terms[i]);
        terms[i] = g_strdup_printf("(%" G_GINT64_FORMAT ")", values[i]);
        is_any_reversed |= i % INTEGERS_PER_AXIS == INTEGERS_PER_AXIS - 1 && values[i] < 0;
    }
    return is_any_reversed;
}

static GStrv list_terms(const char *array, guint axis_count)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint axis = 1; axis <= axis_count; axis++) {
        g_autofree char *integers = fortran_axis_integers(array, axis_count, axis);
        g_string_append_printf(list, "%s%s", axis > 1 ? "," : "", integers);
    }
    return syntax_split(list->str, ',');
}

char *fortran_subscript(const Scope *scope, const char *array, char **subscripts)
{
    guint axis_count = g_strv_length(subscripts);
    g_auto(GStrv) terms = axis_count <= MAX_AXES ? list_terms(array, axis_count) : NULL;
    /* A breakpoint's condition has to find the strides out at each hit. */
    if (!terms || (scope_has_frame(scope) && !evaluate_terms(scope, terms))) {
        g_autofree char *list = g_strjoinv(",", subscripts);
        return g_strdup_printf("%s(%s)", array, list);
    }
    g_autoptr(GString) upward = g_string_new(NULL);
    g_autoptr(GString) chosen = g_string_new(NULL);
    for (gsize i = 0; i < axis_count; i++) {
        char **own = terms + i * INTEGERS_PER_AXIS;
        g_autofree char *is_reversed = syntax_fill("(@ < 0)", own[2]);
        AxisTerms axis = {own[0], own[1], is_reversed};
        append_upward_range(g_string_append(upward, i > 0 ? "," : ""), &axis);
        append_subscript(g_string_append(chosen, i > 0 ? "," : ""), &axis, subscripts[i]);
    }
    return g_strdup_printf("%s(%s)(%s)", array, upward->str, chosen->str);
}
