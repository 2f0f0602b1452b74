/* The live processes of this user and who started whom, at one moment. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct ProcessTree ProcessTree;

ProcessTree *process_tree_read(void);
void process_tree_free(ProcessTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProcessTree, process_tree_free)

/* 0 for a process that is not in the tree. */
pid_t process_tree_parent(const ProcessTree *tree, pid_t pid);
/* Whether `pid` is `root` or descends from it. */
gboolean process_tree_is_under(const ProcessTree *tree, pid_t pid, pid_t root);
/* `root` and its descendants as pid_t, parents first; with 0, every process. The caller frees it.
 */
GArray *process_tree_family(const ProcessTree *tree, pid_t root);
