#include "bench/figures.h"

#include "tests/harness/family.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define IDLE_S 5
#define STAT_USER_TICKS 14
#define STAT_SYSTEM_TICKS 15

const char *action_command(Action action)
{
    static const char *const commands[ACTION_COUNT] = {"compare scalar", "backtrace", "next"};
    return commands[action];
}

double seconds_since(gint64 start_us)
{
    return (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
}

Figures figures_unknown(void)
{
    Figures figures = {.launch_s = NAN, .pss_mib = NAN, .idle_cpu_percent = NAN};
    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (guint i = 0; i < SAMPLES; i++)
            figures.samples_ms[action][i] = NAN;
    }
    return figures;
}

static double pss_mib(pid_t pid)
{
    g_autofree char *rollup = family_read(pid, "smaps_rollup");
    const char *line = strstr(rollup, "\nPss:");
    return line ? g_ascii_strtod(line + strlen("\nPss:"), NULL) / 1024 : NAN;
}

static double cpu_s(pid_t pid)
{
    gint64 ticks = family_stat(pid, STAT_USER_TICKS) + family_stat(pid, STAT_SYSTEM_TICKS);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

/* Agents leave their parents, and are adopted by ours: the harness's supervisor. */
static double sum_over_debuggers(double (*measure)(pid_t pid))
{
    double sum = 0;
    g_autoptr(GArray) pids = family_list(getppid());
    for (guint i = 0; i < pids->len; i++) {
        pid_t pid = g_array_index(pids, pid_t, i);
        g_autofree char *name = family_read(pid, "comm");
        if (g_str_has_prefix(name, "rankdbg") || g_str_has_prefix(name, "gdb"))
            sum += measure(pid);
    }
    return sum;
}

void figures_measure_at_rest(Figures *figures)
{
    figures->pss_mib = sum_over_debuggers(pss_mib);
    double before_s = sum_over_debuggers(cpu_s);
    sleep(IDLE_S);
    figures->idle_cpu_percent = 100 * (sum_over_debuggers(cpu_s) - before_s) / IDLE_S;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples)
{
    qsort(samples, SAMPLES, sizeof *samples, compare_doubles);
    return (samples[(SAMPLES - 1) / 2] + samples[SAMPLES / 2]) / 2;
}

static void print_cell(double value, int decimals)
{
    if (isnan(value))
        g_printerr("%11s", "-");
    else
        g_printerr("%11.*f", decimals, value);
}

void figures_print_header(guint ranks)
{
    g_printerr("\n%u Open MPI ranks on %u cores; commands are medians of %d\n", ranks,
               g_get_num_processors(), SAMPLES);
    g_printerr("%-20s%11s%11s%11s%11s%11s%11s%11s\n", "", "launch s", "x bare", "PSS MiB",
               "idle CPU %", "compare ms", "stacks ms", "next ms");
}

void figures_print(Figures *figures, const char *name, double bare_s)
{
    g_printerr("%-20s", name);
    print_cell(figures->launch_s, 2);
    print_cell(figures->launch_s / bare_s, 2);
    print_cell(figures->pss_mib, 0);
    print_cell(figures->idle_cpu_percent, 1);
    for (Action action = 0; action < ACTION_COUNT; action++)
        print_cell(median(figures->samples_ms[action]), 1);
    g_printerr("\n");
}
