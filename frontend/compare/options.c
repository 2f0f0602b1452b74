#include "frontend/compare/options.h"

#include "common/error.h"
#include "frontend/arguments.h"
#include "frontend/model/groups.h"

#include <float.h>
#include <math.h>

#define BLANKS " \t"

void compare_options_clear(CompareOptions *options)
{
    g_free(options->expression);
    g_free(options->condition);
    g_free(options->csv_path);
    g_free(options->group_name);
}

/* A word with its quotes, and the blanks after it. */
static char *take_word(const char **text)
{
    const char *start = *text;
    for (char quote = '\0'; **text && (quote || !strchr(BLANKS, **text)); (*text)++) {
        if (**text == quote)
            quote = '\0';
        else if (!quote && strchr("'\"", **text))
            quote = **text;
        else if (quote != '\'' && **text == '\\' && (*text)[1])
            (*text)++;
    }
    *text += strspn(*text, BLANKS);
    return g_strndup(start, (gsize)(*text - start));
}

static const GOptionEntry *find_entry(const GOptionEntry *entries, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, BLANKS "="));
    for (; g_str_has_prefix(name, "--") && entries->long_name; entries++) {
        if (g_str_equal(name + 2, entries->long_name))
            return entries;
    }
    return NULL;
}

/* The expression is in the program's language, so it must not go through the shell's rules. */
static void separate(const GOptionEntry *entries, const char *args, GString *options,
                     GString *expression)
{
    while (*args) {
        g_autofree char *word = take_word(&args);
        const GOptionEntry *entry = find_entry(entries, word);
        /* Within the expression, `--x` would be an assignment, which compare refuses anyway. */
        gboolean has_dashes =
            g_str_has_prefix(word, "--") && (expression->len == 0 || g_ascii_isalpha(word[2]));
        if (has_dashes && strchr(BLANKS, word[2])) {
            g_string_append(expression, args);
            return;
        }
        g_string_append(entry || has_dashes ? options : expression, word);
        if (entry && entry->arg != G_OPTION_ARG_NONE && !strchr(word, '=')) {
            g_autofree char *value = take_word(&args);
            g_string_append(options, value);
        }
    }
}

static gboolean check(CompareOptions *options, gint digits, GError **error)
{
    Precision *precision = &options->precision;
    if (!(precision->absolute >= 0 && precision->relative >= 0) || isinf(precision->absolute) ||
        precision->relative >= 1)
        return error_set(error, "--tol takes a finite number from 0 up, and --rtol one below 1.");
    if (digits != G_MININT) {
        if (digits < 1 || digits > DBL_DECIMAL_DIG)
            return error_set(error, "--digits takes a number from 1 to %d.", DBL_DECIMAL_DIG);
        if (!precision_is_exact(*precision))
            return error_set(error, "Give either --digits or a tolerance, not both.");
        precision->digits = (guint)digits;
    }
    if (options->condition && !*g_strstrip(options->condition))
        return error_set(error, "--if needs a condition, such as --if '$value > 0'.");
    return !options->group_name || groups_check_name(options->group_name, error);
}

gboolean compare_options_parse(CompareOptions *options, const char *args, GError **error)
{
    gint digits = G_MININT;
    /* As file names, texts are not converted from the locale's character set. */
    const GOptionEntry entries[] = {
        {"threads", 0, 0, G_OPTION_ARG_NONE, &options->of_threads, NULL, NULL},
        {"digits", 0, 0, G_OPTION_ARG_INT, &digits, NULL, NULL},
        {"tol", 0, 0, G_OPTION_ARG_DOUBLE, &options->precision.absolute, NULL, NULL},
        {"rtol", 0, 0, G_OPTION_ARG_DOUBLE, &options->precision.relative, NULL, NULL},
        {"if", 0, 0, G_OPTION_ARG_FILENAME, &options->condition, NULL, NULL},
        {"stats", 0, 0, G_OPTION_ARG_NONE, &options->with_stats, NULL, NULL},
        {"plot", 0, 0, G_OPTION_ARG_NONE, &options->with_plot, NULL, NULL},
        {"no-align", 0, 0, G_OPTION_ARG_NONE, &options->is_unaligned, NULL, NULL},
        {"csv", 0, 0, G_OPTION_ARG_FILENAME, &options->csv_path, NULL, NULL},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &options->group_name, NULL, NULL},
        {0},
    };
    g_autoptr(GString) line = g_string_new(NULL);
    GString *expression = g_string_new(NULL);
    separate(entries, args, line, expression);
    options->is_compare = TRUE;
    options->expression = g_strstrip(g_string_free(expression, FALSE));
    g_auto(GStrv) rest = arguments_parse_options("compare", line->str, entries, error);
    arguments_expand_home(&options->csv_path);
    return rest && check(options, digits, error);
}
