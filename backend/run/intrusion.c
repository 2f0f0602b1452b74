#include "backend/run/intrusion.h"

#include "backend/run/breakpoints.h"
#include "backend/run/join.h"

#include <signal.h>

#define CALL_LIMIT_US (5 * G_TIME_SPAN_SECOND)
#define CHECK_INTERVAL_MS 100

typedef struct {
    const Task *task;
    gint64 deadline_us;
} Watchdog;

/* SIGURG is ignored by default, so one that comes just after the call has ended does no harm. */
static gboolean stop_overdue_calls(gpointer data)
{
    const Watchdog *watchdog = data;
    const Task *task = watchdog->task;
    if (!task->agent->is_cancelled && g_get_monotonic_time() < watchdog->deadline_us)
        return G_SOURCE_CONTINUE;
    for (guint i = 0; i < task->ranks->len; i++) {
        const Inferior *inferior = ((Rank *)task->ranks->pdata[i])->inferior;
        if (inferior->fate == INFERIOR_ALIVE && gdb_is_busy(inferior->gdb))
            kill(inferior->pid, SIGURG);
    }
    return G_SOURCE_CONTINUE;
}

static void allow_calls(const Task *task, gboolean allowed)
{
    for (guint i = 0; i < task->ranks->len; i++) {
        Rank *rank = task->ranks->pdata[i];
        rank->is_in_call = allowed;
        gdb_post(rank->inferior->gdb, "-gdb-set may-call-functions %s", allowed ? "on" : "off");
        gdb_post(rank->inferior->gdb, "-interpreter-exec console \"handle SIGURG %s\"",
                 allowed ? "stop nopass" : "nostop noprint pass");
    }
    breakpoints_refresh(task->agent);
}

GPtrArray *intrusion_run(const Task *task, TaskSend send)
{
    isolate_ranks(task->agent, task->ranks, task->answer);
    allow_calls(task, TRUE);

    for (guint i = 0; i < task->ranks->len; i++)
        inferior_drop_stops(((Rank *)task->ranks->pdata[i])->inferior);
    GPtrArray *calls = task_send(task, send);
    Watchdog watchdog = {task, g_get_monotonic_time() + CALL_LIMIT_US};
    guint timer = g_timeout_add(CHECK_INTERVAL_MS, stop_overdue_calls, &watchdog);
    for (guint i = 0; i < calls->len; i++) {
        Rank *rank = task->ranks->pdata[i];
        gdb_catch_up(rank->inferior->gdb);
        rank_forget_stack(rank);
        /* The stop of a call that was unwound has left the rank where it was. */
        if (calls->pdata[i] && !gdb_call_wait(calls->pdata[i], NULL))
            inferior_drop_stops(rank->inferior);
    }
    g_source_remove(timer);
    allow_calls(task, FALSE);
    return calls;
}
