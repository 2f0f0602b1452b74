#include "frontend/check/report.h"

#include "common/text.h"
#include "frontend/check/inspection.h"
#include "frontend/command.h"
#include "frontend/event.h"
#include "frontend/messages/explanation.h"
#include "frontend/result.h"

/* The variables of a thousand culprits would bury the verdict. */
enum {
    CULPRITS_SHOWN = 8,
};

json_t *report_new(void)
{
    return json_pack("{ss sb sf ss ss s[] s[]}", "command", "check", "ok", TRUE, "ms", 0.0,
                     "verdict", "", "culprits", "", "waits", "findings");
}

static gboolean has_finished(json_t *report)
{
    return g_str_equal(result_text(report, "verdict"), "finished");
}

static void add_result(json_t *report, const char *key, Session *session, const RankSet *ranks,
                       const char *command)
{
    if (rank_set_is_empty(ranks))
        return;
    g_autofree char *set = rank_set_format(ranks);
    g_autofree char *line = g_strdup_printf("[%s] %s", set, command);
    json_object_set_new(report, key, command_execute(session, line));
}

void report_add_evidence(json_t *report, Session *session)
{
    if (has_finished(report))
        return;
    json_decref(command_execute(session, "interrupt"));
    g_autoptr(RankSet) live = rank_set_copy(session_ranks_in(session, RANK_STOPPED));
    add_result(report, "backtrace", session, live, "backtrace");

    g_autoptr(RankSet) culprits =
        rank_set_parse(result_text(report, "culprits"), session_size(session), NULL);
    g_autoptr(RankSet) shown = rank_set_new();
    RANK_SET_FOREACH(rank, live) {
        if (culprits && rank_set_contains(culprits, rank) && rank_set_count(shown) < CULPRITS_SHOWN)
            rank_set_add(shown, rank);
    }
    add_result(report, "arguments", session, shown, "info args");
    add_result(report, "locals", session, shown, "info locals");
}

gboolean report_is_clean(json_t *report)
{
    return has_finished(report) && !json_object_get(report, "cut_short") &&
           json_array_size(json_object_get(report, "findings")) == 0 &&
           !json_is_true(json_object_get(report, "partial"));
}

static void render_result(json_t *report, const char *key, const char *title, GString *text)
{
    json_t *result = json_object_get(report, key);
    g_autofree char *lines = result ? command_render(result) : NULL;
    if (lines && !g_str_equal(lines, "None.\n"))
        g_string_append_printf(text, "\n%s:\n%s", title, lines);
}

char *report_render(json_t *report)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (*result_text(report, "cut_short"))
        g_string_append_printf(text, "The job is ended: %s.\n", result_text(report, "cut_short"));
    explanation_render(report, text);
    json_t *failures = json_object_get(report, "failures");
    for (gsize i = 0; i < json_array_size(failures); i++) {
        g_autofree char *lines = event_render(json_array_get(failures, i));
        g_string_append(text, lines);
    }
    if (json_array_size(json_object_get(report, "findings")) > 0)
        g_string_append(text, "\nFindings:\n");
    inspection_render(report, text);
    render_result(report, "backtrace", "Stacks", text);
    render_result(report, "arguments", "The culprits' arguments", text);
    render_result(report, "locals", "The culprits' local variables", text);
    return text_for_terminal(text->str, (gssize)text->len);
}
