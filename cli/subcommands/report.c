#include "cli/subcommands/report.h"

#include "cli/output.h"
#include "cli/progress.h"
#include "cli/subcommand.h"
#include "common/error.h"
#include "common/formats/result_fields.h"
#include "common/text.h"
#include "frontend/profile/page/page.h"
#include "frontend/profile/text.h"
#include "profile/document.h"
#include "profile/export/export.h"
#include "profile/folder/folder.h"
#include "tui/browser.h"
#include "tui/profile/views.h"

#include <stdlib.h>

enum {
    DEFAULT_ROWS = 10,
};

typedef struct {
    const char *path; /* NULL unless it was asked for */
    SafeFileFill fill;
} Output;

static json_t *result_of(const Profile *profile, gint64 started_us)
{
    json_auto_t *summary = profile_summary(profile);
    json_t *result = result_new("report");
    result_set_elapsed(result, started_us);
    json_object_update(result, summary);
    return result;
}

json_t *report_summary(const char *folder, GError **error)
{
    gint64 started_us = g_get_monotonic_time();
    g_autoptr(Profile) profile = profile_analyse(folder, progress_show, error);
    return profile ? result_of(profile, started_us) : NULL;
}

static gboolean write_page(FILE *stream, gconstpointer data, G_GNUC_UNUSED GError **error)
{
    const Export *export = data;
    json_auto_t *document = profile_summary(export->profile);
    profile_add_views(document, export->profile, export->window, export->progress);
    g_autofree char *page = profile_page_render(document);
    fputs(page, stream);
    return TRUE;
}

/* The one spelling of a file that need not exist yet. The caller frees it. */
static char *resolve(const char *path)
{
    g_autofree char *target = safe_file_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);
    g_autofree char *real_folder = realpath(folder, NULL);
    return g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

static gboolean is_named_again(const Output *output)
{
    g_autofree char *own = resolve(output->path);
    for (const Output *later = output + 1; later->fill; later++) {
        g_autofree char *other = later->path ? resolve(later->path) : NULL;
        if (g_strcmp0(other, own) == 0)
            return !safe_file_is_stream(output->path);
    }
    return FALSE;
}

/* A long analysis is not to end with a mistake in a path. */
static gboolean check_outputs(const Output *outputs, const char *folder, GError **error)
{
    for (; outputs->fill; outputs++) {
        if (!outputs->path)
            continue;
        if (is_named_again(outputs))
            return error_set(error, "two exports would both be written to %s; give each a file",
                             outputs->path);
        if (folder_owns(folder, outputs->path))
            return error_set(error, "%s would replace a part of the profile; choose another name",
                             outputs->path);
        if (!safe_file_check(outputs->path, error))
            return FALSE;
    }
    return TRUE;
}

static void note_written(json_t *written, const char *path)
{
    g_autofree char *text = text_from_bytes(path, -1);
    json_array_append_new(written, json_string(text));
}

static gboolean write_outputs(const Output *outputs, const char *otf2_folder, const Export *export,
                              json_t *written, GError **error)
{
    for (; outputs->fill; outputs++) {
        if (!outputs->path)
            continue;
        if (!safe_file_fill(outputs->path, outputs->fill, export, error))
            return FALSE;
        note_written(written, outputs->path);
    }
    if (!otf2_folder)
        return TRUE;
    note_written(written, otf2_folder);
    return profile_export_otf2(otf2_folder, export, error);
}

/* Standard output is left alone, since a file may have gone there. */
static void tell_of_files(json_t *result, json_t *written)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_t *problems = json_object_get(result, "problems");
    for (gsize i = 0; i < json_array_size(problems); i++)
        g_string_append_printf(text, "rankdbg: %s\n",
                               json_string_value(json_array_get(problems, i)));
    for (gsize i = 0; i < json_array_size(written); i++)
        g_string_append_printf(text, "Wrote %s\n", json_string_value(json_array_get(written, i)));
    g_autofree char *safe = text_for_terminal(text->str, -1);
    output_text(stderr, safe);
}

static gboolean wants_screen(const Options *options)
{
    return !options->cli && !options->report.top && !options->report.full && browser_is_possible();
}

static gboolean show(const Options *options, const Export *export, json_t *result, json_t *written,
                     GError **error)
{
    if (options->json) {
        if (options->report.full)
            profile_add_views(result, export->profile, export->window, progress_show);
        json_object_set(result, "written", written);
        output_json(result);
    } else if (json_array_size(written) > 0) {
        tell_of_files(result, written);
    } else if (wants_screen(options)) {
        profile_add_views(result, export->profile, export->window, progress_show);
        return profile_screen_run(&(ProfileSubject){result, export->profile, export->window},
                                  error);
    } else {
        guint rows = options->report.top ? options->report.top : DEFAULT_ROWS;
        g_autofree char *text = profile_text_full(result, options->report.full ? G_MAXSIZE : rows);
        output_text(stdout, text);
    }
    return TRUE;
}

/* Figures of the whole run must not pass for those of a part. */
static void warn_of_unused_limits(const Options *options, const json_t *written)
{
    const ReportOptions *asked = &options->report;
    gboolean shows_timeline =
        options->json ? asked->full : json_array_size(written) == 0 && wants_screen(options);
    if (shows_timeline || asked->html || asked->perfetto)
        return;
    if (asked->window)
        fputs("rankdbg: --window has no effect here: it limits only the timelines of the screen, "
              "--html and --perfetto.\n",
              stderr);
    if (options->session.ranks && !asked->cubex && !asked->folded && !asked->csv)
        fputs("rankdbg: --ranks has no effect here: it limits only timelines, --csv, --cubex and "
              "--folded.\n",
              stderr);
}

static gboolean report(const Options *options, GError **error)
{
    const ReportOptions *asked = &options->report;
    const Output outputs[] = {
        {asked->html, write_page},
        {asked->cubex, profile_export_cube},
        {asked->perfetto, profile_export_perfetto},
        {asked->folded, profile_export_folded},
        {asked->csv, profile_export_csv},
        {0},
    };
    if (g_strv_length(options->operands) != 1)
        return error_set(error, "report takes one folder, which `rankdbg profile` wrote");
    if (!check_outputs(outputs, options->operands[0], error) ||
        (asked->otf2 && !profile_check_otf2(asked->otf2, error)))
        return FALSE;

    gint64 started_us = g_get_monotonic_time();
    g_autoptr(Profile) profile = folder_read(options->operands[0], error);
    g_auto(Window) window = {0};
    if (!profile || !window_parse(&window, profile, asked->window, options->session.ranks, error))
        return FALSE;
    replay_analyse(profile, progress_show);

    json_auto_t *result = result_of(profile, started_us);
    json_auto_t *written = json_array();
    Export export = {profile, &window, progress_show};
    if (!write_outputs(outputs, asked->otf2, &export, written, error))
        return FALSE;
    warn_of_unused_limits(options, written);
    return show(options, &export, result, written, error);
}

static int run(Options *options, GError **error)
{
    return report(options, error) ? 0 : EXIT_OWN_FAILURE;
}

const Subcommand subcommand_report = {
    .name = "report",
    .operands = "DIR",
    .summary = "Explain a profile: what to fix, hot spots, waits and their causes",
    .accepts = OPTIONS_REPORT,
    .run = run,
};
