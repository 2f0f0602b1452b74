#include "frontend/command.h"

#include "common/error.h"
#include "common/system/main_loop.h"
#include "common/text.h"
#include "frontend/result.h"
#include "frontend/session/news.h"
#include "frontend/session/state.h"

#define MAX_LINE_BYTES 65536
#define BLANKS " \t\r\n"

/* What to do instead of a command that does not exist. */
static const char *remedy_for(const char *name)
{
    /* Habits from gdb that passing them on to it would not serve. */
    static const struct {
        const char *name, *remedy;
    } habits[] = {
        {"run", "The job is started already: use continue, or restart to begin again."},
        {"start", "The job is started already: use continue, or restart to begin again."},
        {"where", "Use backtrace."},
        {"advance", "Use until LOCATION."},
        {"clear", "Use delete with a number from info breakpoints."},
        {"condition", "Delete the breakpoint, and use break LOCATION if CONDITION."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(habits); i++) {
        if (g_ascii_strcasecmp(habits[i].name, name) == 0)
            return habits[i].remedy;
    }
    return "help lists the commands; put gdb before one of gdb's own.";
}

static gboolean refuse_name(const char *name, GPtrArray *candidates, GError **error)
{
    if (candidates->len == 0)
        return error_set(error, "There is no command '%s'. %s", name, remedy_for(name));
    g_ptr_array_add(candidates, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)candidates->pdata);
    return error_set(error, "'%s' could be any of %s. Type more of it.", name, list);
}

const Command *command_find(const char *name, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    const Command *found = NULL;
    for (const Command *const *row = command_table; *row && *name; row++) {
        if (g_str_equal((*row)->name, lower) || g_strcmp0((*row)->alias, lower) == 0)
            return *row;
        if (g_str_has_prefix((*row)->name, lower)) {
            found = *row;
            g_ptr_array_add(candidates, (gpointer)found->name);
        }
    }
    return candidates->len == 1 || refuse_name(name, candidates, error) ? found : NULL;
}

char *command_take_word(const char **args)
{
    gsize length = strcspn(*args, BLANKS);
    char *word = g_strndup(*args, length);
    *args += length + strspn(*args + length, BLANKS);
    return word;
}

void command_parts_clear(CommandParts *parts)
{
    g_free(parts->set);
    g_free(parts->name);
}

CommandParts command_parts_split(const char *line)
{
    CommandParts parts = {0};
    line += strspn(line, BLANKS);
    const char *bracket = *line == '[' ? strchr(line, ']') : NULL;
    if (bracket) {
        parts.set = g_strndup(line, (gsize)(bracket + 1 - line));
        line = bracket + 1 + strspn(bracket + 1, BLANKS);
    }
    /* As in gdb, a name needs no blank after it: p/x, c&. */
    gsize length = strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-");
    if (length == 0)
        length = strcspn(line, BLANKS);
    parts.name = g_strndup(line, length);
    parts.name_start = line;
    parts.args = line + length + strspn(line + length, BLANKS);
    return parts;
}

static gboolean run_line(Session *session, const RankSet *usual_ranks, const char *line,
                         json_t *result, GError **error)
{
    g_auto(CommandParts) parts = command_parts_split(line);
    result_set_text(result, "command", parts.name);
    if (*parts.name == '[')
        return error_set(error, "The rank set has no closing bracket. Write it like [0-3] next.");
    if (!*parts.name)
        return error_set(error,
                         "A command must follow the rank set, as in %s bt. To keep to those "
                         "ranks, use focus.",
                         parts.set);
    const Command *command = command_find(parts.name, error);
    if (!command)
        return FALSE;
    result_set_text(result, "command", command->name);

    g_autoptr(RankSet) ranks =
        parts.set ? groups_parse_set(session->groups, session->roster, parts.set, error)
                  : rank_set_copy(usual_ranks ? usual_ranks : session->focus);
    if (!ranks)
        return FALSE;
    Invocation call = {command, session, ranks, parts.set != NULL, parts.args, result};
    if (!command->usage && *parts.args)
        return command_misused(&call, error);
    return (!command->needs_living_job || session_check_living(session, error)) &&
           command->run(&call, error);
}

static gboolean check_line(const char *line, GError **error)
{
    if (strlen(line) > MAX_LINE_BYTES)
        return error_set(error, "A command may have at most %d bytes.", MAX_LINE_BYTES);
    if (!g_utf8_validate(line, -1, NULL))
        return error_set(error, "The command is not UTF-8 text. Write other bytes as \\ooo.");
    if (strpbrk(line, "\r\n"))
        return error_set(error, "A command is one line. Give each its own -ex, or use -x FILE.");
    return TRUE;
}

json_t *command_execute_on(Session *session, const RankSet *ranks, const char *line)
{
    gint64 start_us = g_get_monotonic_time();
    g_autofree char *stripped = g_strstrip(g_strdup(line));
    if (!*stripped || *stripped == '#')
        return NULL;

    session->interrupts = 0;
    session_await_pauses(session);
    news_flush(session);
    session->is_in_command = TRUE;
    json_t *result = result_new("");
    g_autoptr(GError) error = NULL;
    if (!check_line(stripped, &error) || !run_line(session, ranks, stripped, result, &error)) {

        g_autofree char *text = text_from_bytes(error->message, -1);
        g_autofree char *abridged = text_abridge(text, TEXT_ERROR_LIMIT);
        result_fail(result, abridged);
    }
    session->is_in_command = FALSE;
    news_flush(session);
    result_set_elapsed(result, start_us);
    return result;
}

json_t *command_execute(Session *session, const char *line)
{
    return command_execute_on(session, NULL, line);
}

json_t *command_enter(Session *session, const char *line)
{
    logbook_add_command(session->logbook, line);
    json_t *result = command_execute(session, line);
    if (result)
        logbook_add_result(session->logbook, result);
    return result;
}

gboolean command_repeats(const char *line)
{
    g_auto(CommandParts) parts = command_parts_split(line);
    const Command *command = command_find(parts.name, NULL);
    return command && command->repeats;
}

static void render_gaps(json_t *result, GString *text)
{
    json_t *errors = json_object_get(result, "errors");
    int width = render_label_width(errors);
    gboolean error_is_shown = !json_object_get(result, "error");
    for (gsize i = 0; i < json_array_size(errors); i++) {
        const char *message = result_text(json_array_get(errors, i), "message");
        render_label(json_array_get(errors, i), width, text);
        g_string_append_printf(text, "%s\n", message);
        error_is_shown = error_is_shown || g_str_equal(message, result_text(result, "error"));
    }
    if (json_object_get(result, "missing"))
        g_string_append_printf(text, "[%s]  did not answer: not under the debugger.\n",
                               result_text(result, "missing"));
    if (!error_is_shown)
        g_string_append_printf(text, "%s\n", result_text(result, "error"));
}

typedef struct {
    json_t *result;
    char *text;
} Rendering;

static void render(gpointer data)
{
    Rendering *rendering = data;
    json_t *result = rendering->result;
    g_autoptr(GString) text = g_string_new(NULL);
    const Command *command = command_find(result_text(result, "command"), NULL);
    if (command && command->render && result_flag(result, "ok"))
        command->render(result, text);
    render_gaps(result, text);
    rendering->text = text_for_terminal(text->str, (gssize)text->len);
}

char *command_render(json_t *result)
{
    Rendering rendering = {result, NULL};
    render(&rendering);
    return rendering.text;
}

char *command_render_patiently(json_t *result)
{
    if (!result_is_huge(result))
        return command_render(result);
    Rendering rendering = {result, NULL};
    main_loop_compute(render, &rendering);
    return rendering.text;
}

Answer *command_ask(const Invocation *call, GVariant *request, GError **error)
{
    g_autoptr(Answer) answer = session_ask(call->session, call->ranks, request, error);
    if (!answer || !result_add_gaps(call->result, answer, call->ranks, error))
        return NULL;
    return g_steal_pointer(&answer);
}

gboolean command_misused(const Invocation *call, GError **error)
{
    const Command *command = call->command;
    if (!command->usage)
        return error_set(error, "%s takes no arguments. For some ranks only, write [0-3] %s.",
                         command->name, command->name);
    return error_set(error, "Usage: %s %s", command->name, command->usage);
}

gboolean command_read_count(const Invocation *call, guint most, guint64 *count, GError **error)
{
    return g_ascii_string_to_unsigned(call->args, 10, 1, most, count, NULL) ||
           error_set(error, "%s takes a count from 1 to %u, not \"%s\".", call->command->name, most,
                     call->args);
}

gboolean command_check_whole_job(const Invocation *call, GError **error)
{
    if (!call->has_own_set || roster_is_covered_by(call->session->roster, call->ranks))
        return TRUE;
    return error_set(error, "%s acts on the whole job. Leave out the rank set.",
                     call->command->name);
}
