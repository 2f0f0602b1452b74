/* OpenMP's thread numbers, found without calling the program. */
#pragma once

#include "mi/inferior.h"

#define OPENMP_UNKNOWN (-1)

typedef struct OpenmpRuntime OpenmpRuntime;

/* NULL if the process has none that we can read. Free it with g_free. */
OpenmpRuntime *openmp_find(Inferior *inferior);
/* What omp_get_thread_num would return in a stopped thread, or OPENMP_UNKNOWN. `runtime` may be
 * NULL. */
gint32 openmp_thread_number(const OpenmpRuntime *runtime, guint thread);
