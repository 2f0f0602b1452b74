#include "tree/merge.h"

GVariant *tree_merge_parts(TreeMerge merge, gpointer *parts, gsize count)
{
    if (count == 0)
        return NULL;
    if (count == 1)
        return g_variant_ref(parts[0]);
    return g_variant_take_ref(merge((GVariant *const *)parts, count));
}
