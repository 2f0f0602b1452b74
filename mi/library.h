/* The executable and shared libraries of an inferior, and whose code they hold. */
#pragma once

#include <glib.h>

typedef enum {
    LIBRARY_USER,    /* the program, or a library that it chose */
    LIBRARY_PROBE,   /* ours */
    LIBRARY_MPI,     /* an MPI, its plug-ins and its transports */
    LIBRARY_RUNTIME, /* the C, C++, Fortran and OpenMP runtimes, and the loader */
} LibraryKind;

typedef struct {
    char *path;
    guint64 start, end; /* of its code */
    LibraryKind kind;
    gboolean loaded; /* gdb has been told to read its symbols */
} Library;

Library *library_new(const char *path, guint64 start, guint64 end);
void library_free(Library *library);

/* Whether gdb needs its symbols before any stack passes through it: for `step`, breakpoints and
 * globals in the user's libraries, and for the functions that end a job. Reading all the others
 * too would double the time and memory that attaching takes. */
gboolean library_is_needed(const Library *library);

/* The argument of gdb's `sharedlibrary` that selects it. The caller frees it. */
char *library_pattern(const Library *library);
