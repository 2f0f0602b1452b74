#include "common/stack_tree.h"

StackTree *stack_tree_new(void)
{
    StackTree *tree = g_new0(StackTree, 1);
    tree->ranks = rank_set_new();
    tree->children = g_ptr_array_new_with_free_func((GDestroyNotify)stack_tree_free);
    return tree;
}

void stack_tree_free(StackTree *tree)
{
    g_clear_pointer(&tree->frame, g_variant_unref);
    rank_set_free(tree->ranks);
    g_ptr_array_unref(tree->children);
    g_free(tree);
}

static StackTree *child_for(StackTree *tree, GVariant *frame, guint repeats)
{
    for (guint i = 0; i < tree->children->len; i++) {
        StackTree *child = tree->children->pdata[i];
        if (child->repeats == repeats && g_variant_equal(child->frame, frame))
            return child;
    }
    StackTree *child = stack_tree_new();
    child->frame = g_variant_ref(frame);
    child->repeats = repeats;
    g_ptr_array_add(tree->children, child);
    return child;
}

static gboolean frame_is(GVariant *frames, gsize index, GVariant *frame)
{
    g_autoptr(GVariant) other = g_variant_get_child_value(frames, index);
    return g_variant_equal(frame, other);
}

void stack_tree_add(StackTree *tree, GVariant *frames, gsize depth, const RankSet *ranks)
{
    rank_set_unite(tree->ranks, ranks);
    for (gsize left = MIN(depth, g_variant_n_children(frames)); left > 0;) {
        g_autoptr(GVariant) frame = g_variant_get_child_value(frames, --left);
        guint repeats = 1;
        for (; left > 0 && frame_is(frames, left - 1, frame); left--)
            repeats++;
        tree = child_for(tree, frame, repeats);
        rank_set_unite(tree->ranks, ranks);
    }
}

static gint compare_branches(gconstpointer a, gconstpointer b)
{
    return rank_set_compare((*(StackTree *const *)a)->ranks, (*(StackTree *const *)b)->ranks);
}

void stack_tree_sort(StackTree *tree)
{
    g_ptr_array_sort(tree->children, compare_branches);
    for (guint i = 0; i < tree->children->len; i++)
        stack_tree_sort(tree->children->pdata[i]);
}
