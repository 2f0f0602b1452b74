#include "frontend/logbook/export.h"

#include "common/error.h"
#include "common/formats/html.h"
#include "common/system/safe_file.h"
#include "common/text.h"
#include "frontend/logbook/entries.h"
#include "frontend/result.h"

#include <sys/stat.h>

#define PAGE_TITLE "rankdbg logbook"
#define SCRIPT_FIRST_LINE "# Replay this with rankdbg -x FILE, and the job's own line."

enum {
    MARKED_BYTES = 1024, /* a page's title is within so many */
};

static const char style[] = {
#include "frontend/logbook/logbook.css.inc"
};

/* What repeats the entry, or NULL. The caller frees it. */
static char *to_command(json_t *entry)
{
    const char *text = result_text(entry, "text");
    if (logbook_entry_is(entry, "command") && !logbook_skips_command(text))
        return g_strdup(text);
    if (logbook_entry_is(entry, "note"))
        return g_strdelimit(g_strconcat("note ", text, NULL), "\n", ' ');
    return logbook_entry_is(entry, "paused") ? g_strdup("[all] interrupt") : NULL;
}

void logbook_list_commands(json_t *entries, GPtrArray *commands)
{
    size_t index;
    json_t *entry;
    json_array_foreach(entries, index, entry) {
        char *command = to_command(entry);
        if (command)
            g_ptr_array_add(commands, command);
    }
}

static char *format_script(json_t *entries)
{
    GString *script = g_string_new(SCRIPT_FIRST_LINE "\n");
    size_t index;
    json_t *entry;
    json_array_foreach(entries, index, entry) {
        g_autofree char *command = to_command(entry);
        g_autofree char *text = g_strdelimit(g_strdup(result_text(entry, "text")), "\r\n", ' ');
        if (command)
            g_string_append_printf(script, "%s\n", command);
        else if (logbook_entry_is(entry, "job") || logbook_entry_is(entry, "ctrl-c") ||
                 logbook_entry_is(entry, "omitted"))
            g_string_append_printf(script, "# %s: %s\n", result_text(entry, "kind"), text);
    }
    return g_string_free(script, FALSE);
}

static void add_heading(GString *page, json_t *entries)
{
    html_append(page, "<header><h1>Logbook</h1>\n<dl class='facts'>\n");
    size_t index;
    json_t *entry;
    json_array_foreach(entries, index, entry) {
        if (logbook_entry_is(entry, "began") || logbook_entry_is(entry, "job"))
            html_append(page, "<dt>%s</dt><dd class='mono'>%s</dd>\n", result_text(entry, "kind"),
                        result_text(entry, "text"));
        else if (logbook_entry_is(entry, "note"))
            html_append(page, "<dt>note</dt><dd><a href='#entry-%zu'>%s</a></dd>\n", index,
                        result_text(entry, "text"));
    }
    html_append(page, "</dl></header>\n");
}

static char *format_page(json_t *entries)
{
    GString *page = html_page_new(PAGE_TITLE, style);
    add_heading(page, entries);
    html_append(page, "<section>\n");
    size_t index;
    json_t *entry;
    json_array_foreach(entries, index, entry) {
        if (logbook_entry_is(entry, "began") || logbook_entry_is(entry, "job"))
            continue;
        html_append(page,
                    "<div id='entry-%zu' data-kind='%s'><time>%s</time><span>%s</span>"
                    "<pre>%s</pre></div>\n",
                    index, result_text(entry, "kind"), result_text(entry, "time"),
                    result_text(entry, "kind"), result_text(entry, "text"));
    }
    html_append(page, "</section>\n");
    return html_page_finish(page);
}

static char *format_json(json_t *entries)
{
    json_auto_t *logbook = json_pack("{si sO}", "logbook", LOGBOOK_FORMAT, "entries", entries);
    g_autofree char *text = json_dumps(logbook, JSON_ENSURE_ASCII | JSON_INDENT(1));
    return g_strconcat(text, "\n", NULL);
}

static char *format_text(json_t *entries)
{
    GString *text = g_string_new(LOGBOOK_FIRST_LINE);
    logbook_entries_format(entries, text);
    return g_string_free(text, FALSE);
}

static gboolean is_page_or_script(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return FALSE;
    char start[MARKED_BYTES] = {0};
    gboolean is_read = fread(start, 1, sizeof start - 1, file) > 0;
    fclose(file);
    return is_read &&
           (strstr(start, SCRIPT_FIRST_LINE) || strstr(start, "<title>" PAGE_TITLE "</title>"));
}

/* A slip of the Tab key must not cost a source file, or the job's input.txt. */
static gboolean check_replaceable(const char *path, GError **error)
{
    struct stat status;
    return stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
           logbook_is(path) || is_page_or_script(path) ||
           error_set(error, "%s exists and is not a logbook; choose another name", path);
}

gboolean logbook_save(json_t *entries, const char *path, GError **error)
{
    static const struct {
        const char *ending;
        char *(*format)(json_t *entries);
    } forms[] = {
        {".html", format_page},      {".htm", format_page},   {".json", format_json},
        {".rankdbg", format_script}, {".gdb", format_script},
    };
    gsize form = 0;
    while (form < G_N_ELEMENTS(forms) && !text_has_ending(path, forms[form].ending))
        form++;
    if (!check_replaceable(path, error))
        return FALSE;
    g_autofree char *text =
        (form < G_N_ELEMENTS(forms) ? forms[form].format : format_text)(entries);
    return safe_file_write(path, text, error);
}
