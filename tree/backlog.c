#include "tree/backlog.h"

/* Merging after every event would decode the earlier ones again each time. */
#define PARTS_PER_MERGE 64
/* A part that has grown to this size is not merged again while it waits, which keeps the work
 * linear for events that do not collapse. */
#define FULL_PART_BYTES ((gsize)16 << 10)
#define BATCH_BYTES ((gsize)1 << 20)

struct TreeBacklog {
    TreeMerge merge;
    GPtrArray *parts;
    guint full; /* how many of the first parts are full */
};

TreeBacklog *tree_backlog_new(TreeMerge merge)
{
    TreeBacklog *backlog = g_new0(TreeBacklog, 1);
    backlog->merge = merge;
    backlog->parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    return backlog;
}

void tree_backlog_free(TreeBacklog *backlog)
{
    g_ptr_array_unref(backlog->parts);
    g_free(backlog);
}

/* Removes and merges one batch of parts, from index `first` on. */
static GVariant *take_batch(TreeBacklog *backlog, guint first)
{
    GPtrArray *parts = backlog->parts;
    guint end = first + 1;
    gsize size = g_variant_get_size(parts->pdata[first]);
    for (; end < parts->len; end++) {
        size += g_variant_get_size(parts->pdata[end]);
        if (size > BATCH_BYTES)
            break;
    }
    GVariant *batch = tree_merge_parts(backlog->merge, parts->pdata + first, end - first);
    g_ptr_array_remove_range(parts, first, end - first);
    return batch;
}

void tree_backlog_add(TreeBacklog *backlog, GVariant *event)
{
    g_ptr_array_add(backlog->parts, g_variant_ref_sink(event));
    if (backlog->parts->len - backlog->full < PARTS_PER_MERGE)
        return;
    GVariant *batch = take_batch(backlog, backlog->full);
    gboolean is_full =
        backlog->parts->len > backlog->full || g_variant_get_size(batch) >= FULL_PART_BYTES;
    g_ptr_array_insert(backlog->parts, (gint)backlog->full, batch);
    if (is_full)
        backlog->full++;
}

gboolean tree_backlog_is_empty(const TreeBacklog *backlog)
{
    return backlog->parts->len == 0;
}

GVariant *tree_backlog_take(TreeBacklog *backlog)
{
    if (tree_backlog_is_empty(backlog))
        return NULL;
    guint before = backlog->parts->len;
    GVariant *batch = take_batch(backlog, 0);
    backlog->full -= MIN(backlog->full, before - backlog->parts->len);
    return batch;
}
