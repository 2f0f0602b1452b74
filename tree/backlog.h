/* Events that wait to go up, merged while they wait. Their order is kept. */
#pragma once

#include "tree/merge.h"

typedef struct TreeBacklog TreeBacklog;

TreeBacklog *tree_backlog_new(TreeMerge merge);
void tree_backlog_free(TreeBacklog *backlog);

/* A floating `event` is consumed. */
void tree_backlog_add(TreeBacklog *backlog, GVariant *event);
gboolean tree_backlog_is_empty(const TreeBacklog *backlog);
/* The oldest events, as many as suit one message, or NULL. The caller owns the result. */
GVariant *tree_backlog_take(TreeBacklog *backlog);
