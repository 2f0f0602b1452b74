/* Call stacks merged into a tree, with the ranks that pass through each frame. */
#pragma once

#include "common/rank_set.h"

typedef struct StackTree StackTree;

struct StackTree {
    GVariant *frame; /* NULL at the root */
    guint repeats;   /* more than 1 where a frame called itself */
    RankSet *ranks;
    GPtrArray *children; /* StackTree */
};

StackTree *stack_tree_new(void);
void stack_tree_free(StackTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackTree, stack_tree_free)

/* Adds the first `depth` of `frames`, an array of any type with the innermost frame first. */
void stack_tree_add(StackTree *tree, GVariant *frames, gsize depth, const RankSet *ranks);
/* Puts the branches with the most ranks first, at every level. */
void stack_tree_sort(StackTree *tree);
