/* Questions about the program's symbols. */
#include "backend/handler.h"
#include "mi/placement.h"

static void serve_locate(const Task *task)
{
    const char *location;
    g_variant_get(task->arguments, "(&s)", &location);
    g_autoptr(GPtrArray) sites = sites_new();
    for (guint i = 0; i < task->ranks->len; i++)
        sites_add(sites, inferior_place(((Rank *)task->ranks->pdata[i])->inferior));
    sites_locate(sites, location);

    for (guint i = 0; i < sites->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        const Site *site = sites->pdata[i];
        if (site->path)
            answer_add(task->answer, rank->number,
                       g_variant_new(FRAME_TYPE, FRAME_SOURCE, site->function ? site->function : "",
                                     site->path, site->line, ""));
        else
            task_fail(task, rank, site->error ? site->error : "It has no debug information.");
    }
}

const Handler handler_locate = {"(s)", NEEDS_LIVE_RANKS, FALSE, serve_locate};

static void serve_complete(const Task *task)
{
    const char *start;
    g_variant_get(task->arguments, "(&s)", &start);
    g_autofree char *quoted = mi_quote(start);
    for (guint i = 0; i < task->ranks->len; i++) {
        const Rank *rank = task->ranks->pdata[i];
        g_autoptr(GdbCall) call = place_call(rank_place(rank), "-complete", quoted);
        const MiValue *matches = mi_get(task_wait(task, rank, call), "matches");
        for (guint m = 0; m < mi_length(matches); m++) {
            if (mi_text(mi_at(matches, m)))
                answer_add(task->answer, rank->number,
                           g_variant_new_string(mi_text(mi_at(matches, m))));
        }
    }
}

const Handler handler_complete = {"(s)", NEEDS_PAUSED_RANKS, FALSE, serve_complete};
