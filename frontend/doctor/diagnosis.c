#include "frontend/doctor/diagnosis.h"

#include "common/text.h"
#include "frontend/result.h"

#define STATE_WIDTH 9

gboolean diagnosis_add(json_t *checks, const char *subject, Health health, const char *format, ...)
{
    static const char *const states[] = {
        [HEALTH_OK] = "ok", [HEALTH_WARNING] = "warning", [HEALTH_PROBLEM] = "problem"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = text_for_terminal(g_strchomp(raw), -1);
    g_autofree char *name = text_for_terminal(subject, -1);
    json_array_append_new(checks, json_pack("{ss ss ss}", "subject", name, "state", states[health],
                                            "message", message));
    return health != HEALTH_PROBLEM;
}

void diagnosis_render(json_t *check, GString *text)
{
    g_string_append_printf(text, "%-*s%s: ", STATE_WIDTH, result_text(check, "state"),
                           result_text(check, "subject"));
    g_auto(GStrv) lines = g_strsplit(result_text(check, "message"), "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "%*s%s\n", line == lines ? 0 : STATE_WIDTH, "", *line);
}
