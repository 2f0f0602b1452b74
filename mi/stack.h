/* Call stacks, read for many threads at once. */
#pragma once

#include "mi/inferior.h"

/* A runaway recursion has a million frames, which would take gdb minutes. */
#define STACK_MAX_FRAMES 400

typedef struct {
    guint64 address;
    char *function; /* "??" if it has no name */
    char *path;     /* of the source file, or NULL */
    guint line;
    char *library; /* the file name of a shared library, or NULL */
    LibraryKind owner;
} Frame;

typedef struct {
    Place place;
    GArray *frames; /* Frame, by gdb's level: the innermost first */
    char *error;    /* why there are none, or NULL */
} Stack;

Stack *stack_new(Inferior *inferior, guint thread);
void stack_free(Stack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)

static inline const Frame *stack_frame(const Stack *stack, guint level)
{
    return &g_array_index(stack->frames, Frame, level);
}

/* Marks the threads of each stopped Inferior that are inside the MPI library as its own. That is
 * right only at the end of MPI_Init, when no other thread can have called it. It reads no symbols,
 * and so saves reading those of every library that such threads run through. */
void stacks_mark_helpers(GPtrArray *inferiors);

/* Fills in each Stack, whose thread is stopped. gdb unwinds wrongly through a library whose symbols
 * it has not read, so those are read as they are met, and the stack is taken again. */
void stacks_read(GPtrArray *stacks);
