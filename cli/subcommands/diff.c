/* `rankdbg diff`: where two recordings, or two logbooks, part. */
#include "frontend/logbook/diff.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "common/error.h"
#include "common/formats/result_fields.h"
#include "common/text.h"
#include "frontend/diff/rec_diff.h"
#include "frontend/logbook/entries.h"

#include <math.h>

/* `text` may be NULL, for 0. */
static gboolean read_tolerance(const char *option, const char *text, gboolean is_relative,
                               double *tolerance, GError **error)
{
    char *end = NULL;
    *tolerance = text ? g_ascii_strtod(text, &end) : 0;
    return !text ||
           (*text && !*end && *tolerance >= 0 && *tolerance < (is_relative ? 1 : INFINITY)) ||
           error_set(error, "%s needs a number %s, such as 1e-9, not '%s'", option,
                     is_relative ? "from 0 to below 1" : "of at least 0", text);
}

/* Fills in the result, which includes "same", and its text. */
static gboolean compare_files(const Options *options, json_t *result, GString *text, GError **error)
{
    char **paths = options->operands;
    Precision precision = {0};
    if (!read_tolerance("--tol", options->tol, FALSE, &precision.absolute, error) ||
        !read_tolerance("--rtol", options->rtol, TRUE, &precision.relative, error))
        return FALSE;
    if (logbook_is(paths[0]) || logbook_is(paths[1])) {
        if (!logbook_diff(paths[0], paths[1], precision, result, error))
            return FALSE;
        logbook_diff_render(result, text);
        return TRUE;
    }
    if (!rec_diff(paths[0], paths[1], precision, result, error))
        return FALSE;
    rec_diff_render(result, text);
    return TRUE;
}

static int run(Options *options, GError **error)
{
    if (g_strv_length(options->operands) != 2) {
        error_set(error, "diff takes two files, as in `rankdbg diff good.rec bad.rec`");
        return EXIT_OWN_FAILURE;
    }
    gint64 started_us = g_get_monotonic_time();
    json_auto_t *result = result_new("diff");
    g_autoptr(GString) text = g_string_new(NULL);
    if (!compare_files(options, result, text, error))
        return EXIT_OWN_FAILURE;

    result_set_elapsed(result, started_us);
    g_autofree char *safe_text = text_for_terminal(text->str, (gssize)text->len);
    if (options->json)
        output_json(result);
    else
        output_text(stdout, safe_text);
    return result_flag(result, "same") ? 0 : EXIT_DIFFERENT;
}

const Subcommand subcommand_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "Show where two recordings, or two logbooks, part",
    .accepts = OPTIONS_DIFF,
    .run = run,
};
