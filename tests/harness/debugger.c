#include "tests/harness/debugger.h"

struct Debugger {
    Test *test;
    Process *process;
    GPtrArray *events; /* read, and not yet taken */
    GQueue results;
    gboolean finished;
};

static json_t *own_json(Debugger *debugger, json_t *value)
{
    return test_own(debugger->test, value, (GDestroyNotify)json_decref);
}

static gboolean read_object(Debugger *debugger)
{
    const char *line = process_read_line(debugger->process);
    if (!line)
        return FALSE;
    json_t *object = own_json(debugger, json_loads(line, 0, NULL));
    if (!json_is_object(object))
        g_error("this line is not a JSON object: %s", line);
    if (json_object_get(object, "event"))
        g_ptr_array_add(debugger->events, object);
    else
        g_queue_push_tail(&debugger->results, object);
    return TRUE;
}

static void read_more(Debugger *debugger, const char *awaited)
{
    if (!read_object(debugger))
        g_error("rankdbg ended with status %d, before %s", process_finish(debugger->process),
                awaited);
}

int debugger_finish(Debugger *debugger)
{
    debugger->finished = TRUE;
    process_close_input(debugger->process);
    while (read_object(debugger))
        continue;
    return process_finish(debugger->process);
}

static void end_debugger(gpointer data)
{
    Debugger *debugger = data;
    if (!debugger->finished)
        g_assert_cmpint(debugger_finish(debugger), ==, 0);
    g_ptr_array_unref(debugger->events);
    g_queue_clear(&debugger->results);
    g_free(debugger);
}

Debugger *debugger_start(Test *test, const char *subcommand, const char *arguments)
{
    Debugger *debugger = g_new0(Debugger, 1);
    debugger->test = test;
    debugger->events = g_ptr_array_new();
    debugger->process =
        process_start(test, "rankdbg %s --json %s %s", subcommand, test->gdb_options, arguments);
    return test_own(test, debugger, end_debugger);
}

Debugger *debugger_launch(Test *test, const char *options, guint ranks, const char *program)
{
    return debugger_start(
        test, "run", test_printf(test, "%s '%s' -n %u %s", options, test->mpiexec, ranks, program));
}

Debugger *debugger_attach(Test *test, const char *options, pid_t pid)
{
    return debugger_start(test, "attach", test_printf(test, "%s %d", options, pid));
}

void debugger_send(Debugger *debugger, const char *line)
{
    process_write_line(debugger->process, line);
}

json_t *debugger_result(Debugger *debugger)
{
    while (g_queue_is_empty(&debugger->results))
        read_more(debugger, "a command's result");
    return g_queue_pop_head(&debugger->results);
}

static json_t *execute(Debugger *debugger, const char *ok, const char *format, va_list args)
{
    g_autofree char *line = g_strdup_vprintf(format, args);
    debugger_send(debugger, line);
    json_t *result = debugger_result(debugger);
    assert_json(result, "ok", ok);
    return result;
}

json_t *debugger_ok(Debugger *debugger, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_t *result = execute(debugger, "true", format, args);
    va_end(args);
    return result;
}

json_t *debugger_fails(Debugger *debugger, const char *pattern, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    json_t *result = execute(debugger, "false", format, args);
    va_end(args);
    assert_json_like(result, "error", pattern);
    return result;
}

static json_t *take_event(Debugger *debugger, const char *kind, const char *pattern)
{
    for (guint i = 0; i < debugger->events->len; i++) {
        json_t *event = debugger->events->pdata[i];
        if (g_strcmp0(json_string_value(json_object_get(event, "event")), kind) != 0)
            continue;
        g_autofree char *text = json_text_at(event, "");
        if (g_pattern_match_simple(pattern, text))
            return g_ptr_array_remove_index(debugger->events, i);
    }
    return NULL;
}

json_t *debugger_await(Debugger *debugger, const char *kind, const char *pattern)
{
    json_t *event;
    while (!(event = take_event(debugger, kind, pattern)))
        read_more(debugger, "the awaited event");
    return event;
}

json_t *debugger_events(Debugger *debugger, const char *kind)
{
    json_t *events = own_json(debugger, json_array());
    for (json_t *event; (event = take_event(debugger, kind, "*"));)
        json_array_append(events, event);
    return events;
}

Process *debugger_process(const Debugger *debugger)
{
    return debugger->process;
}
