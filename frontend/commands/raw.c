/* gdb: any command of gdb's console. */
#include "common/error.h"
#include "common/syntax.h"
#include "frontend/commands/commands.h"
#include "frontend/result.h"
#include "frontend/session/motion.h"
#include "frontend/session/state.h"

static const char *const reading[] = {"apropos", "backtrace", "bt",     "disas", "disassemble",
                                      "echo",    "help",      "i",      "info",  "output",
                                      "p",       "print",     "printf", "ptype", "show",
                                      "whatis",  "where",     "x",      NULL};

/* gdb takes no input until they end, unless they run in the background. */
static const char *const running[] = {"advance", "jump",   "nexti", "ni",
                                      "si",      "signal", "stepi", NULL};

/* We keep track of what these change, so they must go through our own commands. */
static const char *const ours[] = {"continue", "detach", "down",      "exit", "frame",
                                   "fg",       "finish", "interrupt", "kill", "next",
                                   "quit",     "step",   "until",     "up",   NULL};

static const char *const for_other_programs[] = {
    "add-inferior", "attach", "clone-inferior",   "core-file", "disconnect", "exec-file", "file",
    "inferior",     "run",    "remove-inferiors", "start",     "starti",     "target",    NULL};

static const char *const multi_line[] = {
    "actions", "commands",   "compile", "define", "document",           "edit",
    "explore", "guile-repl", "if",      "pi",     "python-interactive", "while",
    NULL};

/* Of the names that start alike, gdb takes these. */
static const char *const preferred[] = {"continue", "clear",  "delete", "disable", "guile",
                                        "info",     "python", "thread", "with",    NULL};

/* gdb takes the start of a name for the whole. Returns `name` if no list has it. */
static const char *spell_out(const char *name)
{
    static const char *const *const lists[] = {preferred, ours, running, for_other_programs,
                                               multi_line};
    const char *whole = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const char *const *word = lists[i]; *word && !whole; word++)
            whole = g_str_has_prefix(*word, name) ? *word : NULL;
    }
    return whole ? whole : name;
}

/* gdb's breakpoints include hidden ones, and have other numbers than ours. */
static gboolean changes_breakpoints(const char *name, const char *args)
{
    static const char *const changers[] = {"clear",   "condition", "delete",
                                           "disable", "enable",    "ignore"};
    if (g_str_has_prefix(args, "pretty-printer") || g_str_has_prefix(args, "display"))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(changers); i++) {
        if (g_str_has_prefix(changers[i], name))
            return TRUE;
    }
    return FALSE;
}

static gboolean check_command(const char *name, const char *args, GError **error)
{
    if (g_strv_contains(ours, name))
        return error_set(error, "Use rankdbg's own %s, without gdb before it.", name);
    if (changes_breakpoints(name, args))
        return error_set(
            error, "gdb's breakpoints have other numbers than rankdbg's, and some hold the job "
                   "when it fails. Use break, delete, disable and enable without gdb before them.");
    if (g_strv_contains(for_other_programs, name))
        return error_set(error,
                         "gdb's %s would take gdb away from the rank. To run the job again, "
                         "use restart.",
                         name);
    if (g_strv_contains(multi_line, name) ||
        (!*args && (g_str_has_prefix("python", name) || g_str_has_prefix("shell", name))))
        return error_set(error,
                         "gdb's %s reads further lines. Put them in a file, and use gdb "
                         "source FILE.",
                         name);
    return TRUE;
}

/* What follows the command's own arguments, if it is one that runs another. Otherwise "". */
static const char *find_wrapped(const CommandParts *parts)
{
#define APPLY_OPTIONS "((a|al|all|level|on|off|[-$*\\d]\\S*)\\s+)*+"
    static const struct {
        const char *name, *own_arguments;
    } wrappers[] = {
        {"thread", "^a\\w*\\s+" APPLY_OPTIONS},
        {"frame", "^a\\w*\\s+" APPLY_OPTIONS},
        {"taas", "^" APPLY_OPTIONS},
        {"tfaas", "^" APPLY_OPTIONS},
        {"faas", "^" APPLY_OPTIONS},
        {"with", "\\s--\\s+"},
        {"pipe", "^(-d\\s+\\S+\\s+)?"},
        {"eval", "^\""},
        {"interpreter-exec", "^\\S+\\s+[\"']?(-exec-)?"},
    };
    gboolean is_bar = *parts->name == '|';
    const char *args =
        is_bar ? parts->name_start + 1 + strspn(parts->name_start + 1, " \t") : parts->args;
    for (gsize i = 0; i < G_N_ELEMENTS(wrappers); i++) {
        if (!g_str_has_prefix(wrappers[i].name, is_bar ? "pipe" : parts->name))
            continue;
        g_autoptr(GRegex) regex = g_regex_new(wrappers[i].own_arguments, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        int end;
        if (g_regex_match(regex, args, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &end))
            return args + end;
    }
    return "";
}

static const char *name_of(const CommandParts *parts)
{
    return g_strv_contains(reading, parts->name) ? parts->name : spell_out(parts->name);
}

/* What is refused by itself is also refused within `thread apply all` and its like. */
static gboolean check_wrapped(const CommandParts *outer, GError **error)
{
    static const char *const selecting[] = {"down", "frame", "up", NULL};
    for (const char *line = find_wrapped(outer); *line;) {
        g_auto(CommandParts) parts = command_parts_split(line);
        const char *name = name_of(&parts);
        if (!*parts.name || g_strv_contains(reading, name))
            return TRUE;
        if (g_strv_contains(running, name))
            return error_set(error, "Use gdb %s by itself, not within another command.", name);
        /* `thread apply all frame` only shows them: gdb restores the selection. */
        if (!g_strv_contains(selecting, name) && !check_command(name, parts.args, error))
            return FALSE;
        line = find_wrapped(&parts);
    }
    return TRUE;
}

static Answer *intrude(const Invocation *call, const char *name, GError **error)
{
    g_autoptr(RankSet) moving =
        rank_set_intersection(call->ranks, session_ranks_in(call->session, RANK_RUNNING));
    if (!rank_set_is_empty(moving)) {
        error_set(error, "That command needs stopped ranks. Use interrupt first.");
        return NULL;
    }
    gboolean needs_ampersand = g_strv_contains(running, name) && !g_str_has_suffix(call->args, "&");
    g_autofree char *command = g_strconcat(call->args, needs_ampersand ? " &" : "", NULL);
    Answer *answer = motion_begin(call, request_new(REQUEST_RAW, "(s)", command), error);
    if (answer) {
        motion_wait(call);
        motion_describe(call);
    }
    return answer;
}

static gboolean run_gdb(const Invocation *call, GError **error)
{
    g_auto(CommandParts) parts = command_parts_split(call->args);
    if (!*parts.name)
        return command_misused(call, error);
    const char *name = name_of(&parts);
    if (!g_strv_contains(reading, name) &&
        !(check_command(name, parts.args, error) && check_wrapped(&parts, error)))
        return FALSE;

    gboolean only_reads = g_strv_contains(reading, name) && !syntax_assigns(parts.args) &&
                          !syntax_may_call(parts.args);
    g_autoptr(Answer) answer =
        only_reads ? command_ask(call, request_new(REQUEST_RAW_READ, "(s)", call->args), error)
                   : intrude(call, name, error);
    if (!answer)
        return FALSE;
    json_t *groups = result_add_list(call->result, "groups");
    g_autoptr(GPtrArray) outputs = value_groups_sorted(answer->values, "s");
    for (guint i = 0; i < outputs->len; i++) {
        const ValueGroup *output = outputs->pdata[i];
        json_t *group = result_add_group(groups, output->ranks);
        result_set_integer(group, "count", rank_set_count(output->ranks));
        g_autofree char *text = g_strchomp(g_variant_dup_string(output->value, NULL));
        result_set_text(group, "value", text);
    }
    return TRUE;
}

static void render_gdb(json_t *result, GString *text)
{
    json_t *groups = json_object_get(result, "groups");
    int width = render_label_width(groups);
    for (gsize i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i);
        const char *output = result_text(group, "value");
        if (strchr(output, '\n'))
            g_string_append_printf(text, "[%s]\n", result_text(group, "ranks"));
        else if (*output)
            render_label(group, width, text);
        if (*output)
            g_string_append_printf(text, "%s\n", output);
    }
    motion_render(result, text);
}

const Command command_gdb = {
    .name = "gdb",
    .usage = "COMMAND",
    .summary = "Run one of gdb's own commands for each rank, and merge the output",
    .details =
        "Unless it plainly only reads, each rank first moves to a gdb of its own, which takes "
        "about 30 MiB. Choose few ranks in a large job.",
    .completes = COMPLETE_EXPRESSION,
    .run = run_gdb,
    .render = render_gdb,
};
