/* What $rank stands for. In all else an agent keeps to world ranks. */
#include "backend/handler.h"

static void serve_relabel(const Task *task)
{
    g_autoptr(GVariant) table = g_variant_get_child_value(task->arguments, 0);
    gsize size;
    const guint32 *labels = g_variant_get_fixed_array(table, &size, sizeof *labels);
    for (guint i = 0; i < task->ranks->len; i++) {
        Rank *rank = task->ranks->pdata[i];
        if (rank->number < size)
            rank->label = labels[rank->number];
    }
}

const Handler handler_relabel = {"(au)", NEEDS_ANY_RANKS, TRUE, serve_relabel};
