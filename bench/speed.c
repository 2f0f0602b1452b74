/* speed RANKS...: rankdbg beside the bare job and beside one stock gdb for each rank. */
#include "bench/figures.h"
#include "tests/harness/process.h"

#include <sys/resource.h>

#define MAX_RANKS 4096

static void measure_bare_job(Test *test, guint ranks, const char *program, Figures *figures)
{
    gint64 start_us = g_get_monotonic_time();
    g_assert_cmpint(process_finish(process_start_job(test, ranks, program)), ==, 0);
    figures->launch_s = seconds_since(start_us);
}

static void measure_all(Test *test, guint ranks, const char *program)
{
    static const struct {
        const char *name;
        Contender *measure;
    } contenders[] = {
        {"bare job, whole run", measure_bare_job}, {"a gdb for each rank", measure_stock_gdbs},
        {"rankdbg, batch", measure_batch},         {"rankdbg, line mode", measure_line_mode},
        {"rankdbg, screen", measure_screen},
    };
    figures_print_header(ranks);
    double bare_s = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(contenders); i++) {
        Figures figures = figures_unknown();
        contenders[i].measure(test, ranks, program, &figures);
        if (contenders[i].measure == measure_bare_job)
            bare_s = figures.launch_s;
        figures_print(&figures, contenders[i].name, bare_s);
    }
}

static void speed(Test *test)
{
    const char *program = test_program(test, "bench/subject.c", "");
    g_auto(GStrv) sizes = g_strsplit(g_getenv("BENCH_RANKS"), " ", 0);
    for (char **size = sizes; *size; size++)
        measure_all(test, (guint)g_ascii_strtoull(*size, NULL, 10), program);
}

/* Each stock gdb takes two pipes. */
static void allow_many_files(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 4UL * MAX_RANKS));
    setrlimit(RLIMIT_NOFILE, &files);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    gboolean valid = argc > 1;
    for (int i = 1; i < argc; i++)
        valid &= g_ascii_string_to_unsigned(argv[i], 10, 1, MAX_RANKS, NULL, NULL);
    if (!valid) {
        g_printerr("Usage: %s RANKS..., each from 1 to %d\n", argv[0], MAX_RANKS);
        return 2;
    }
    g_autofree char *sizes = g_strjoinv(" ", argv + 1);
    g_setenv("BENCH_RANKS", sizes, TRUE);
    allow_many_files();
    TEST_ADD("/bench", speed, ON_OPENMPI | AS_BENCHMARK);
    return g_test_run();
}
