/* What is measured for each way to debug bench/subject.c, and those ways. */
#pragma once

#include "tests/harness/test.h"

#define SAMPLES 10
/* The subject's `scalar`, and `700000 + steps` after SAMPLES times `next`. Every contender must
 * show both, so that a quick error is never taken for a quick answer. */
#define SCALAR_TEXT "4242.5"
#define STEPS_EXPRESSION "700000+steps"
#define STEPS_TEXT "700005"

typedef enum {
    ACTION_COMPARE,
    ACTION_STACKS,
    ACTION_NEXT,
    ACTION_COUNT,
} Action;

/* The rankdbg command for an action. */
const char *action_command(Action action);

/* NAN where a figure does not apply. */
typedef struct {
    double launch_s; /* to a breakpoint past MPI_Init */
    double pss_mib;  /* of the debugger's processes, without the job's */
    double idle_cpu_percent;
    double samples_ms[ACTION_COUNT][SAMPLES];
} Figures;

Figures figures_unknown(void);
/* Fills in the memory and idle CPU of the test's rankdbg and gdb processes. */
void figures_measure_at_rest(Figures *figures);
void figures_print_header(guint ranks);
void figures_print(Figures *figures, const char *name, double bare_s);

double seconds_since(gint64 start_us);

typedef void Contender(Test *test, guint ranks, const char *program, Figures *figures);
Contender measure_stock_gdbs, measure_batch, measure_line_mode, measure_screen;
