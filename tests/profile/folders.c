/* Stored, partial, damaged and foreign folders. */
#include "profile/document.h"
#include "profile/export/export.h"
#include "tests/profile/reports.h"

#include <glib/gstdio.h>
#include <unistd.h>

static void copy_sample(Test *test)
{
    g_assert_cmpint(process_run(test, "sh -c \"rm -rf job && cp -r '%s' job && chmod -R u+w job\"",
                                SAMPLE_FOLDER)
                        .status,
                    ==, 0);
}

static void the_stored_sample_is_read(Test *test)
{
    copy_sample(test);
    json_t *report = report_run(test, "rankdbg report --json job");
    assert_json(report, "command,size,problems", "report,3,[]");
    assert_json(report, "waits.0.pattern,ranks,file,line", "wait-at-nxn,0-1,delays.c,75");
    assert_json(report, "causes.1.function,ranks", "crunch,2");
    assert_json(report, "counters.0.available,total", "false,null");
    assert_near(report_figure(report, "elapsed_s"), 1.114, 0.001);
    assert_like(
        process_run(test, "rankdbg report --top 2 job").out,
        "*MPI wait rate*What to fix*Functions (2 of*Causes of the waits*cycles*unavailable*");
}

static void the_command_line_can_be_run_again_and_sizes_are_binary(Test *test)
{
    copy_sample(test);
    process_run(test, "sed -i 's/\"command\":./&\"a b\",/' job/profile.json");
    assert_like(process_run(test, "rankdbg report job").out, "'a b' *iB*");
}

static void what_is_missing_is_named(Test *test)
{
    static const struct {
        const char *file, *problem;
    } losses[] = {
        {"profile.json", "*profile.json is missing*"},
        {"frames.jsonl", "*frames.jsonl is missing*"},
        {"node-0.jsonl", "*node-0.jsonl is missing*"},
        {"rank-1.jsonl", "*Rank 1: the .jsonl*"},
        {"rank-1.paths", "*Rank 1: the .paths*"},
        {"rank-1.totals", "*Rank 1: the .totals*"},
        {"rank-1.samples", "*Rank 1: the .samples*"},
        {"rank-1.0.events", "*Rank 1: *.events*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(losses); i++) {
        copy_sample(test);
        g_assert_cmpint(g_unlink(test_printf(test, "job/%s", losses[i].file)), ==, 0);
        json_t *report = report_of(test, "job");
        assert_json_like(report, "problems", losses[i].problem);
        g_assert_cmpfloat(report_sum(report, "functions", "self_s", NULL, NULL), >, 2);
    }
}

static void events_that_end_early_still_give_their_waits(Test *test)
{
    copy_sample(test);
    GStatBuf facts;
    g_assert_cmpint(g_stat("job/rank-1.0.events", &facts), ==, 0);
    for (off_t size = facts.st_size - 16; size > facts.st_size / 2; size--) {
        g_assert_cmpint(truncate("job/rank-1.0.events", size), ==, 0);
        json_t *report = report_of(test, "job");
        assert_json_like(report, "problems", "*Rank 1: an .events file is damaged or cut short*");
        assert_near(report_sum(report, "waits", "seconds", "pattern", "late-receiver"), 0.15, 0.02);
    }
}

static void damage(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    gboolean is_text = strstr(path, ".json") != NULL;
    for (int hits = g_test_rand_int_range(1, 6); hits > 0; hits--) {
        char *byte = &bytes[g_test_rand_int_range(0, (gint32)size)];
        if (!is_text)
            *byte = (char)g_test_rand_int_range(0, g_test_rand_bit() ? 16 : 256);
        else if (strpbrk(byte, "0123456789"))
            *strpbrk(byte, "0123456789") = "-0123456789"[g_test_rand_int_range(0, 11)];
    }
    FILE *file = fopen(path, "w");
    fwrite(bytes, 1, size, file);
    fclose(file);
}

static void read_in_every_way(Profile *profile)
{
    g_auto(Window) window = {0};
    g_assert_true(window_parse(&window, profile, NULL, NULL, NULL));
    json_auto_t *report = profile_summary(profile);
    profile_add_views(report, profile, &window, NULL);
    g_assert_cmpfloat(report_figure(report, "mpi_wait_rate"), <=, 1);
    g_assert_cmpfloat(report_figure(report, "wait_s"), >=, 0);
    const SafeFileFill fills[] = {profile_export_csv, profile_export_folded, profile_export_cube,
                                  profile_export_perfetto};
    for (gsize i = 0; i < G_N_ELEMENTS(fills); i++)
        g_assert_true(
            safe_file_fill("/dev/null", fills[i], &(Export){profile, &window, NULL}, NULL));
}

static void any_damage_gives_a_report_or_an_error(Test *test)
{
    copy_sample(test);
    g_autoptr(GDir) dir = g_dir_open("job", 0, NULL);
    for (const char *name; (name = g_dir_read_name(dir));) {
        const char *path = test_printf(test, "job/%s", name);
        for (int round = 0; round < 20; round++) {
            damage(path);
            g_autoptr(GError) error = NULL;
            g_autoptr(Profile) profile = profile_analyse("job", NULL, &error);
            if (profile)
                read_in_every_way(profile);
            else
                g_assert_cmpstr(name, ==, PROFILE_MANIFEST_FILE);
            if (round % 4 == 3)
                process_run(test, "cp '%s/%s' job", SAMPLE_FOLDER, name);
        }
    }
}

static void mistakes_are_refused_with_their_cause(Test *test)
{
    copy_sample(test);
    assert_refusal(process_run(test, "rankdbg report"), 125, "*takes one folder*");
    assert_refusal(process_run(test, "rankdbg report absent"), 125,
                   "*cannot read the profile absent: No such file*");
    assert_refusal(process_run(test, "rankdbg report ."), 125, "*is not a profile*");
    assert_refusal(process_run(test, "rankdbg report --window 2-1 job"), 125,
                   "*--window needs FROM-TO*");
    assert_refusal(process_run(test, "rankdbg report --window 50- job"), 125,
                   "*begins after the run*");
    assert_refusal(process_run(test, "rankdbg report --ranks 3 job"), 125, "*3*");
    assert_like(process_run(test, "rankdbg report --window 0-1 --csv a.csv job").err,
                "*--window has no effect*");
    assert_like(process_run(test, "rankdbg report --ranks 0 job").err, "*--ranks has no effect*");
    assert_refusal(process_run(test, "rankdbg report --csv absent/a.csv job"), 125,
                   "*cannot write absent/a.csv*");
    assert_refusal(process_run(test, "rankdbg report --csv job/profile.json job"), 125,
                   "*would replace a part of the profile*");
    assert_refusal(process_run(test, "rankdbg report --html twice --csv job/../twice job"), 125,
                   "*two exports would both be written to twice*");
    process_run(test, "sed -i 's/\"version\":1/\"version\":2/' job/profile.json");
    assert_refusal(process_run(test, "rankdbg report job"), 125,
                   "*format 2, and this rankdbg reads format 1*");
    process_run(test, "sed -i s/rankdbg-profile/other/ job/profile.json");
    assert_refusal(process_run(test, "rankdbg report job"), 125, "*is another program's*");
}

static void names_stay_text(Test *test)
{
    copy_sample(test);
    g_assert_true(
        g_file_set_contents("edit", "s/\"crunch\"/\"=a;<b>\\\\u001b[2J\\\\n,\"/", -1, NULL));
    process_run(test, "sed -i -f edit job/frames.jsonl");
    const char *text = process_run(test, "rankdbg report job").out;
    assert_like(text, "*=a;<b>\\033[2J*");
    g_assert_null(strchr(text, '\033'));

    process_run(test, "rankdbg report --csv a.csv --folded a.folded --cubex a.cubex job");
    assert_like(test_read_file(test, "a.csv"), "*\r\n2,\"'=a;<b>*");
    assert_like(test_read_file(test, "a.folded"), "*\nmain;meet_late;=a <b>\\033[2J , 4*");
    assert_like(process_run(test, "tar xOf a.cubex anchor.xml").out,
                "*<name>=a;&lt;b&gt;\\033[2J*");
}

static void waiting_for_threads_is_no_hot_function(Test *test)
{
    copy_sample(test);
    assert_json_like(report_of(test, "job"), "advice.*.text",
                     "*dawdle (delays.c:22) is the hottest*");
    process_run(test, "sed -i s/nanosleep/pthread_join/ job/frames.jsonl");
    assert_json_like(report_of(test, "job"), "advice.*.text",
                     "*crunch (delays.c:30) is the hottest*");
}

static void a_program_without_lines_is_told_of_them(Test *test)
{
    copy_sample(test);
    g_assert_false(expect_matches(process_run(test, "rankdbg report job").out, "*with -g*"));
    process_run(test, "sed -i 's/\"file\"/\"other\"/g' job/frames.jsonl");
    assert_json_like(report_of(test, "job"), "caveats.0", "*no source lines*with -g*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/folders", the_stored_sample_is_read, WITHOUT_MPI);
    TEST_ADD("/folders", the_command_line_can_be_run_again_and_sizes_are_binary, WITHOUT_MPI);
    TEST_ADD("/folders", what_is_missing_is_named, WITHOUT_MPI);
    TEST_ADD("/folders", events_that_end_early_still_give_their_waits, WITHOUT_MPI);
    TEST_ADD("/folders", any_damage_gives_a_report_or_an_error, WITHOUT_MPI);
    TEST_ADD("/folders", mistakes_are_refused_with_their_cause, WITHOUT_MPI);
    TEST_ADD("/folders", names_stay_text, WITHOUT_MPI);
    TEST_ADD("/folders", waiting_for_threads_is_no_hot_function, WITHOUT_MPI);
    TEST_ADD("/folders", a_program_without_lines_is_told_of_them, WITHOUT_MPI);
    return g_test_run();
}
