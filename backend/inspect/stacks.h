/* The stacks of all threads. */
#pragma once

#include "backend/handler.h"

typedef struct {
    Rank *rank;
    guint number; /* the user's name for the thread: 1 is the main thread */
    guint id;     /* gdb's */
    Outline *outline;
    gboolean is_helper;
} ThreadStack;

/* A ThreadStack for each thread of the task's ranks. Those already known to be MPI's own are left
 * out unless `with_helpers`. */
GArray *thread_stacks_read(const Task *task, gboolean with_helpers);
