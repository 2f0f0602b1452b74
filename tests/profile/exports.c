/* What other viewers are given. */
#include "config.h"

#include "tests/profile/reports.h"

static json_t *export_sample(Test *test, const char *options)
{
    return report_run(test,
                      test_printf(test, "rankdbg report --json %s '%s'", options, SAMPLE_FOLDER));
}

static double total_seconds(json_t *report)
{
    return report_sum(report, "functions", "self_s", NULL, NULL);
}

static void folded_stacks_and_csv_hold_all_the_time(Test *test)
{
    json_t *report = export_sample(test, "--folded a.folded --csv a.csv");
    assert_json(report, "written.*", "a.folded;a.csv");
    const char *folded = process_run(test, "awk '{sum += $NF} END {print sum}' a.folded").out;
    assert_near(g_ascii_strtod(folded, NULL) / 1e6, total_seconds(report), 1e-4);
    assert_like(test_read_file(test, "a.csv"),
                "rank,function,library,call_path,file,line,time_s,*");
    const char *csv = process_run(test, "awk -F, 'NR > 1 {sum += $7} END {print sum}' a.csv").out;
    assert_near(g_ascii_strtod(csv, NULL), total_seconds(report), 1e-4);

    export_sample(test, "--ranks 0-1 --folded a.folded");
    g_assert_null(strstr(test_read_file(test, "a.folded"), "crunch"));
}

static void cube_has_a_row_for_each_index(Test *test)
{
    json_t *report = export_sample(test, "--cubex a.cubex");
    g_assert_cmpint(process_run(test, "tar xf a.cubex").status, ==, 0);
    g_autoptr(GMarkupParseContext) xml =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(xml, test_read_file(test, "anchor.xml"), -1, NULL));
    g_assert_true(g_markup_parse_context_end_parse(xml, NULL));

    g_autofree char *index = NULL;
    g_autofree char *data = NULL;
    gsize index_size;
    gsize data_size;
    g_assert_true(g_file_get_contents("0.index", &index, &index_size, NULL));
    g_assert_true(g_file_get_contents("0.data", &data, &data_size, NULL));
    gsize rows = (index_size - strlen("CUBEX.INDEX") - 11) / sizeof(guint32);
    g_assert_cmpuint(data_size, ==, strlen("CUBEX.DATA") + rows * 3 * sizeof(double));
    double sum = 0;
    for (gsize at = strlen("CUBEX.DATA"); at < data_size; at += sizeof(double)) {
        double value;
        memcpy(&value, data + at, sizeof value);
        sum += value;
    }
    assert_near(sum, total_seconds(report), 1e-9);
}

static void assert_nested(json_t *a, json_t *b)
{
    double a_end = report_figure(a, "ts") + report_figure(a, "dur");
    double b_end = report_figure(b, "ts") + report_figure(b, "dur");
    double margin = 1e-4;
    gboolean b_begins_in_a = report_figure(b, "ts") > report_figure(a, "ts") + margin &&
                             report_figure(b, "ts") < a_end - margin;
    if (b_begins_in_a && report_figure(a, "tid") == report_figure(b, "tid"))
        g_assert_cmpfloat(b_end, <=, a_end + margin);
}

static void perfetto_slices_nest_within_the_window(Test *test)
{
    export_sample(test, "--perfetto a.json --window 0.1-0.5 --ranks 0-1");
    json_auto_t *trace = json_load_file("a.json", 0, NULL);
    json_t *events = json_object_get(trace, "traceEvents");
    assert_json_like(trace, "traceEvents.*.ph,name", "*s,message;f,message*X,MPI_Recv*");
    size_t index;
    json_t *slice;
    json_array_foreach(events, index, slice) {
        if (!json_object_get(slice, "dur"))
            continue;
        assert_near(report_figure(slice, "ts"), 3e5, 2e5);
        assert_near(report_figure(slice, "ts") + report_figure(slice, "dur"), 3e5, 2e5 + 1);
        g_assert_cmpfloat(report_figure(slice, "pid"), <=, 2);
        for (gsize other = 0; other < json_array_size(events); other++) {
            if (json_object_get(json_array_get(events, other), "dur"))
                assert_nested(slice, json_array_get(events, other));
        }
    }
}

static void need_otf2(void)
{
#ifndef HAVE_OTF2
    test_skip("rankdbg was built without OTF2");
#endif
    test_need("otf2-print");
}

static void otf2_draws_in_vite(Test *test)
{
    need_otf2();
    test_need("vite");
    export_sample(test, "--otf2 otf2");
    assert_like(process_run(test, "otf2-print otf2/traces.otf2").out,
                "*MPI_SEND*Receiver: 1*MPI_RECV*Sender: 0*");
    Outcome drawn =
        process_run(test, "env QT_QPA_PLATFORM=offscreen vite -f otf2/traces.otf2 -e a.svg");
    assert_like(test_printf(test, "%s%s", drawn.out, drawn.err), "*0 errors and 0 warnings*");
    assert_like(test_read_file(test, "a.svg"), "*Rank 2*<rect*<polygon*<line*<polygon*<line*");
    assert_like(process_run(test, "rankdbg report --otf2 otf2 '%s'", SAMPLE_FOLDER).err,
                "*already holds a trace*");
}

static void an_export_to_standard_output_keeps_the_log(Test *test)
{
    process_run(test,
                "sh -c 'exec >log; echo before; rankdbg report --csv /dev/stdout \"$0\"; "
                "echo after' '%s'",
                SAMPLE_FOLDER);
    assert_like(test_read_file(test, "log"), "before\nrank,function,*\nafter\n");
}

static void a_refused_otf2_folder_is_named_before_any_export(Test *test)
{
    process_run(test, "touch traces.otf2");
    Outcome outcome = process_run(test, "rankdbg report --csv a.csv --otf2 . '%s'", SAMPLE_FOLDER);
    g_assert_cmpint(outcome.status, ==, 125);
    g_assert_false(g_file_test("a.csv", G_FILE_TEST_EXISTS));
}

static void a_failed_otf2_export_leaves_things_as_they_were(Test *test)
{
    need_otf2();
    process_run(test,
                "sh -c 'mkdir -p out/old out/taken; touch out/old/notes out/taken/traces.def'");
    const char *before = process_run(test, "sh -c 'find out | sort'").out;
    static const char *const cases[][2] = {{"out/new/deep/", "*cannot write*"},
                                           {"out/old", "*cannot write*"},
                                           {"out/taken", "*already holds a trace*"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = process_run(test, "prlimit --fsize=200 rankdbg report --otf2 %s '%s'",
                                      cases[i][0], SAMPLE_FOLDER);
        assert_like(outcome.err, cases[i][1]);
        g_assert_cmpstr(process_run(test, "sh -c 'find out | sort'").out, ==, before);
    }
}

static void otf2_of_every_sort_of_call_is_valid(Test *test)
{
    need_otf2();
    g_assert_cmpint(process_run(test, "rankdbg profile --trace -o job %s -n 4 %s quick",
                                test->mpiexec, test_program(test, "correct.c", "-pthread"))
                        .status,
                    ==, 0);
    json_t *report = report_run(test, "rankdbg report --json --otf2 otf2 job");
    assert_json(report, "problems", "[]");
    Outcome checked = process_run(test, "otf2-print -Werror --silent otf2/traces.otf2");
    g_assert_cmpstr(checked.err, ==, "");
    g_assert_cmpint(checked.status, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/exports", folded_stacks_and_csv_hold_all_the_time, WITHOUT_MPI);
    TEST_ADD("/exports", cube_has_a_row_for_each_index, WITHOUT_MPI);
    TEST_ADD("/exports", perfetto_slices_nest_within_the_window, WITHOUT_MPI);
    TEST_ADD("/exports", otf2_draws_in_vite, WITHOUT_MPI);
    TEST_ADD("/exports", an_export_to_standard_output_keeps_the_log, WITHOUT_MPI);
    TEST_ADD("/exports", a_refused_otf2_folder_is_named_before_any_export, WITHOUT_MPI);
    TEST_ADD("/exports", a_failed_otf2_export_leaves_things_as_they_were, WITHOUT_MPI);
    TEST_ADD("/exports", otf2_of_every_sort_of_call_is_valid, ON_BOTH);
    return g_test_run();
}
