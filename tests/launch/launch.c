/* The user's launcher line works as typed, and the ranks stop where they should. */
#include "tests/launch/jobs.h"

#include <glib/gstdio.h>

static Debugger *run_line(Test *test, const char *options, const char *launcher_arguments)
{
    return debugger_start(
        test, "run", test_printf(test, "%s '%s' %s", options, test->mpiexec, launcher_arguments));
}

static void assert_runs_to_its_end(Debugger *debugger, const char *ranks)
{
    debugger_ok(debugger, "continue");
    g_autofree char *states = g_strdup_printf("%s=exited", ranks);
    assert_groups(debugger_ok(debugger, "ranks"), states);
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, and without the values that differ from one run of the same job to the next. */
static const char *read_surroundings(Test *test)
{
    g_autoptr(GRegex) changing =
        g_regex_new("^variable (PMI\\w*|OMPI_FILE_LOCATION|OMPI_MCA_(orte|ess)_\\w*"
                    "(uri|dir|transports|jobid))=\\K.*",
                    G_REGEX_MULTILINE, 0, NULL);
    const char *seen = test_read_file(test, "work/seen.1");
    g_assert_cmpint(g_remove("work/seen.1"), ==, 0);
    g_autofree char *constant = g_regex_replace_literal(changing, seen, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(constant, "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_lines);
    return test_own(test, g_strjoinv("\n", lines), g_free);
}

static void assert_same_surroundings(Test *test, const char *before_program)
{
    g_mkdir("work", 0700);
    const char *line = test_printf(test, "-n 2 -wdir work %s ../%s 'two words' '' -l '$HOME;*'",
                                   before_program, test_program(test, "surroundings.c", ""));
    g_assert_cmpint(process_run(test, "'%s' %s", test->mpiexec, line).status, ==, 0);
    const char *alone = read_surroundings(test);
    assert_like(alone, "*argument 1 <two words>\nargument 2 <>\n*folder */work\n*");

    Debugger *debugger = run_line(test, "", line);
    assert_json(debugger_ok(debugger, "ranks"), "found_by", "probe");
    assert_runs_to_its_end(debugger, "0-1");
    g_assert_cmpstr(read_surroundings(test), ==, alone);
}

static void the_program_sees_nothing_of_us(Test *test)
{
    assert_same_surroundings(test, "");
}

static void the_users_preload_arrives_unchanged(Test *test)
{
    assert_same_surroundings(test, test->mpi == ON_OPENMPI ? "-x LD_PRELOAD=libm.so.6"
                                                           : "-genv LD_PRELOAD libm.so.6");
    assert_same_surroundings(test, "env LD_PRELOAD=libm.so.6:libdl.so.2");
}

static void each_language_stops_after_mpi_init_in_one_mpmd_job(Test *test)
{
    const char *sources[] = {"early.c", "greeting.cc", "early_fortran.f90"};
    Debugger *debugger = run_line(
        test, "",
        test_printf(test, "-n 1 %s none : -n 1 %s : -n 1 %s", test_program(test, sources[0], ""),
                    test_program(test, sources[1], ""), test_program(test, sources[2], "")));
    assert_groups(debugger_ok(debugger, "ranks"), "0-2=stopped");
    for (guint rank = 0; rank < G_N_ELEMENTS(sources); rank++)
        assert_json_like(debugger_ok(debugger, "[%u] backtrace", rank), "tree",
                         test_printf(test, "*%s*", sources[rank]));
    assert_runs_to_its_end(debugger, "0-2");
}

static void assert_debugs_ring(Debugger *debugger, const char *found_by)
{
    assert_json(debugger_ok(debugger, "ranks"), "found_by", found_by);
    debugger_ok(debugger, "break ring.c:%d", test_line("ring.c", "RECEIVED"));
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "print is_last"), "0-1=0;2=1");
    assert_runs_to_its_end(debugger, "0-2");
    assert_json(debugger_await(debugger, "output", "*came back as 3*"), "ranks", "0");
}

static void a_wrapper_may_reset_the_preload(Test *test)
{
    const char *wrapper = write_script(test, "wrapper", "unset LD_PRELOAD\n\"$@\"\nexit $?");
    const char *program = test_printf(test, "%s %s", wrapper, test_program(test, "ring.c", ""));
    assert_debugs_ring(debugger_launch(test, "", 3, program), "probe");
}

/* No word of the line then tells the MPI, so for one of them the first guess is wrong. */
static void the_launcher_may_be_inside_a_script(Test *test)
{
    const char *body =
        test_printf(test, "'%s' -n 3 %s", test->mpiexec, test_program(test, "ring.c", ""));
    assert_debugs_ring(debugger_start(test, "run", write_script(test, "job", body)), "probe");
}

static void a_script_that_is_told_its_launcher_keeps_its_arguments(Test *test)
{
    const char *body = test_printf(test, "echo \"$2\" >count\n\"$1\" -n \"$2\" %s",
                                   test_program(test, "ring.c", ""));
    const char *line =
        test_printf(test, "%s '%s' 2", write_script(test, "job", body), test->mpiexec);
    assert_runs_to_its_end(debugger_start(test, "run", line), "0-1");
    g_assert_cmpstr(test_read_file(test, "count"), ==, "2\n");

    const char *script = write_script(test, "other", "\"$1\" -n 2 \"$2\"");
    line = test_printf(test, "%s '%s' %s", script, test->mpiexec, test_program(test, "ring.c", ""));
    assert_runs_to_its_end(debugger_start(test, "run", line), "0-1");
}

static void the_programs_options_are_not_the_launchers(Test *test)
{
    Debugger *debugger = debugger_launch(
        test, "", 2, test_printf(test, "%s --outfile x --xml", test_program(test, "ring.c", "")));
    assert_runs_to_its_end(debugger, "0-1");
    assert_json(debugger_await(debugger, "output", "*came back as 2*"), "ranks", "0");
}

static void a_configured_output_file_gets_no_tags(Test *test)
{
    const char *options =
        test_printf(test, "-outfile-pattern log -n 2 %s\n", test_program(test, "ring.c", ""));
    g_assert_true(g_file_set_contents("options", options, -1, NULL));
    Debugger *debugger = run_line(test, "", "-configfile options");
    assert_runs_to_its_end(debugger, "0-1");
    g_assert_cmpint(debugger_finish(debugger), ==, 0);
    g_assert_cmpstr(test_read_file(test, "log"), ==, "the token came back as 2\n");
}

static void a_scripts_own_output_file_gets_no_tags(Test *test)
{
    const char *body =
        test_printf(test, "'%s' -n 2 %s >log", test->mpiexec, test_program(test, "ring.c", ""));
    Debugger *debugger = debugger_start(test, "run", write_script(test, "job", body));
    assert_runs_to_its_end(debugger, "0-1");
    g_assert_cmpint(debugger_finish(debugger), ==, 0);
    g_assert_cmpstr(test_read_file(test, "log"), ==, "the token came back as 2\n");
}

static void open_mpi_finds_programs_in_its_own_way(Test *test)
{
    const char *program = test_program(test, "ring.c", "");
    g_mkdir("programs", 0700);
    process_run(test, "cp %s programs/elsewhere", program);
    assert_debugs_ring(run_line(test, "",
                                test_printf(test, "-n 2 ring : -n 1 --path '%s/programs' elsewhere",
                                            test->folder)),
                       "probe");
}

static void a_sanitized_program_starts(Test *test)
{
    g_setenv("ASAN_OPTIONS", "detect_leaks=0", TRUE);
    const char *program = test_program(test, "ring.c", "-fsanitize=address");
    assert_debugs_ring(debugger_launch(test, "", 3, program), "probe");
}

static void from_start_stops_before_main(Test *test)
{
    const char *program =
        test_printf(test, "%s %s segv", write_wrapper(test), test_program(test, "early.c", ""));
    Debugger *debugger = debugger_launch(test, "--from-start", 2, program);
    debugger_ok(debugger, "break meet_fate");
    debugger_ok(debugger, "continue");
    assert_groups(debugger_ok(debugger, "print fate[0] == 's'"), "0-1=1");
}

static void assert_fate_is_shown(Test *test, const char *source, const char *fate,
                                 const char *marker)
{
    const char *program = test_printf(test, "%s %s", test_program(test, source, ""), fate);
    Debugger *debugger = debugger_launch(test, "", 2, program);
    assert_stopped_at(debugger, "0-1", source, marker);
    debugger_finish(debugger);
}

static void an_end_before_mpi_init_is_shown(Test *test)
{
    assert_fate_is_shown(test, "early.c", "segv", "SEGV");
    assert_fate_is_shown(test, "early.c", "abort", "ABORT");
    assert_fate_is_shown(test, "early.c", "exit", "EXIT");
    assert_fate_is_shown(test, "early.c", "overflow", "OVERFLOW");
    assert_fate_is_shown(test, "early_fortran.f90", "segv", "SEGV");
}

static void forking_or_executing_before_mpi_init_is_no_end(Test *test)
{
    const char *program = test_program(test, "early.c", "");
    Debugger *debugger =
        run_line(test, "", test_printf(test, "-n 1 %s fork : -n 1 %s exec", program, program));
    assert_stopped_at(debugger, "0-1", "early.c", "SURVIVED");
    assert_runs_to_its_end(debugger, "0-1");
}

static void no_recorder_finds_the_program_under_its_wrapper(Test *test)
{
    const char *program =
        test_printf(test, "%s %s", write_wrapper(test), test_program(test, "ring.c", ""));
    assert_debugs_ring(debugger_launch(test, "--no-recorder", 3, program),
                       found_without_probe(test));
}

static void a_rank_whose_init_is_not_seen_stops_all_the_same(Test *test)
{
    Debugger *debugger =
        debugger_launch(test, "--no-recorder", 2, test_program(test, "hidden_init.c", ""));
    assert_groups(debugger_ok(debugger, "ranks"), "0-1=stopped");
    assert_runs_to_its_end(debugger, "0-1");
}

static void a_rank_that_is_caught_loading_mpi_stops_after_init(Test *test)
{
    g_assert_true(g_file_set_contents("libmpi_part", "", 1, NULL));
    const char *program = test_program(test, "caught_loading.c", "-Wl,--as-needed");
    Debugger *debugger = debugger_launch(test, "--no-recorder", 2, program);
    assert_stopped_at(debugger, "0-1", "caught_loading.c", "INITIALISED");
}

static void a_static_mpi_is_launched_without_the_probe(Test *test)
{
    const char *program = test_program(
        test, "ring.c", "-l:libmpich.a -l:libucp.so.0 -l:libucs.so.0 -l:libhwloc.so.15 -lm");
    Debugger *debugger = debugger_launch(test, "", 3, program);
    assert_debugs_ring(debugger, "proc");
    debugger_await(debugger, "notice", "*./ring has its MPI linked statically*");
}

static void no_recorder_loads_nothing_into_the_ranks(Test *test)
{
    Debugger *debugger =
        debugger_launch(test, "--no-recorder", 2, test_program(test, "surroundings.c", ""));
    assert_runs_to_its_end(debugger, "0-1");
    g_assert_null(strstr(test_read_file(test, "seen.0"), "librankdbg"));
    g_assert_null(strstr(test_read_file(test, "seen.0"), "OMPI_RANKDBG"));
}

/* Open MPI by itself drops most of such a burst once it tags lines. */
static void assert_output_is_whole(Test *test, const char *options)
{
    enum {
        BURST = 5000
    };
    Debugger *debugger = debugger_launch(test, options, 2, test_program(test, "chatter.c", ""));
    assert_runs_to_its_end(debugger, "0-1");
    assert_json(debugger_await(debugger, "output", "*\"rank 1 begins and ends\"*"), "ranks", "1");
    assert_json(debugger_await(debugger, "output", "*\"last of 1\"*"), "ranks", "1");

    json_t *events = debugger_events(debugger, "output");
    size_t index;
    json_t *event;
    guint next = 0;
    json_array_foreach(events, index, event) {
        g_autofree char *line = json_text_at(event, "ranks,text");
        g_autofree char *expected = g_strdup_printf("1,%u", next);
        next += g_str_equal(line, expected) ? 1 : 0;
    }
    g_assert_cmpuint(next, ==, BURST);
}

static void output_arrives_whole_and_by_rank(Test *test)
{
    assert_output_is_whole(test, "");
    assert_output_is_whole(test, "--no-recorder");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/launch", the_program_sees_nothing_of_us, ON_ALL);
    TEST_ADD("/launch", the_users_preload_arrives_unchanged, ON_BOTH);
    TEST_ADD("/launch", each_language_stops_after_mpi_init_in_one_mpmd_job, ON_BOTH);
    TEST_ADD("/launch", a_wrapper_may_reset_the_preload, ON_ALL);
    TEST_ADD("/launch", the_launcher_may_be_inside_a_script, ON_ALL);
    TEST_ADD("/launch", a_script_that_is_told_its_launcher_keeps_its_arguments, ON_MPICH);
    TEST_ADD("/launch", the_programs_options_are_not_the_launchers, ON_OPENMPI);
    TEST_ADD("/launch", a_configured_output_file_gets_no_tags, ON_MPICH);
    TEST_ADD("/launch", a_scripts_own_output_file_gets_no_tags, ON_BOTH);
    TEST_ADD("/launch", open_mpi_finds_programs_in_its_own_way, ON_OPENMPI);
    TEST_ADD("/launch", a_sanitized_program_starts, ON_OPENMPI);
    TEST_ADD("/launch", from_start_stops_before_main, ON_BOTH);
    TEST_ADD("/launch", an_end_before_mpi_init_is_shown, ON_BOTH);
    TEST_ADD("/launch", forking_or_executing_before_mpi_init_is_no_end, ON_BOTH);
    TEST_ADD("/launch", no_recorder_finds_the_program_under_its_wrapper, ON_ALL);
    TEST_ADD("/launch", a_static_mpi_is_launched_without_the_probe, ON_MPICH);
    TEST_ADD("/launch", no_recorder_loads_nothing_into_the_ranks, ON_BOTH);
    TEST_ADD("/launch", output_arrives_whole_and_by_rank, ON_BOTH);
    TEST_ADD("/launch", a_rank_whose_init_is_not_seen_stops_all_the_same, ON_OPENMPI);
    TEST_ADD("/launch", a_rank_that_is_caught_loading_mpi_stops_after_init, ON_MPICH);
    return g_test_run();
}
