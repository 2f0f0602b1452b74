/* Logbooks as files: reading, converting, comparing, and the bounds on keeping them. */
#include "common/pairing.h"
#include "frontend/logbook/entries.h"
#include "frontend/logbook/logbook.h"
#include "frontend/result.h"
#include "tests/harness/browser.h"
#include "tests/harness/process.h"

#define SCRIPT "b relax\nc\ncompare alpha\nnote alpha differs on the last rank\np u\np nosuch\nbt\n"

/* Makes a.txt from the sample, and b.txt from that with a script for sed. */
static Outcome compare_with_edit(Test *test, const char *options, const char *edit)
{
    process_run(test, "cp '%s' a.txt", test_source_path(test, "tests/logbook/format-1.txt"));
    process_run(test, "cp a.txt b.txt");
    g_assert_cmpint(process_run(test, "sed -i '%s' b.txt", edit).status, ==, 0);
    return process_run(test, "rankdbg diff %s a.txt b.txt", options);
}

static void format_1_is_read_however_it_was_saved(Test *test)
{
    const char *edit = "1s/^/\\xef\\xbb\\xbf/; s/$/\\r\\n\\r/; s/ command / COMMAND /";
    g_assert_cmpint(compare_with_edit(test, "", edit).status, ==, 0);
    g_assert_cmpint(process_run(test, "rankdbg logbook b.txt -o b.gdb -o b.json").status, ==, 0);
    g_assert_true(g_str_has_suffix(test_read_file(test, "b.gdb"), "./heat\n" SCRIPT));
    json_auto_t *saved = json_load_file("b.json", 0, NULL);
    g_assert_cmpint(json_dump_file(saved, "b.json", JSON_SORT_KEYS | JSON_INDENT(1)), ==, 0);
    process_run(test, "rankdbg logbook b.json -o back.txt");
    g_assert_cmpstr(test_read_file(test, "back.txt"), ==, test_read_file(test, "a.txt"));
}

static void only_what_the_job_did_counts_as_a_difference(Test *test)
{
    static const char *const harmless[] = {
        "s/^10:09/23:59/; s/login1/\\x00/",
        "s/0x7fff74347900/0x7ffc00000010/",
        "s/command    c$/command    continue/; /note /d",
        "/\\[0-2\\] breakpoint 1,/{N;h;s/0-2/2/p;g;s/0-2/0-1/}",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(harmless); i++)
        assert_like(compare_with_edit(test, "", harmless[i]).out, "*agree in all 7 steps.\n");

    Outcome outcome = compare_with_edit(test, "", "s/0.2197265/0.2197266/");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_like(outcome.out, "*part at step 3, and differ in 1 of 7.*compare alpha\n"
                             "      [0-1]  0.25\n-     [2]    0.2197265*\n+     [2]    0.2197266*");
    g_assert_cmpint(process_run(test, "rankdbg diff --rtol 1e-5 a.txt b.txt").status, ==, 0);
    g_assert_cmpint(process_run(test, "rankdbg diff --tol 1e-9 a.txt b.txt").status, ==, 1);
    g_assert_cmpint(compare_with_edit(test, "--tol 5", "s/heat.c:79/heat.c:80/").status, ==, 1);

    outcome = compare_with_edit(test, "--json", "/p nosuch/,+1d");
    json_auto_t *result = json_loads(strchr(outcome.out, '\n'), 0, NULL);
    assert_json(result, "differences.*.step,command,in", "5,print nosuch,a");
    assert_json(result, "same", "false");
}

static void foreign_and_newer_files_are_named(Test *test)
{
    Outcome outcome = compare_with_edit(test, "", "1s/1/2/");
    g_assert_cmpint(outcome.status, ==, 125);
    assert_like(outcome.err, "*b.txt is a logbook of format 2, which needs a newer rankdbg*");
    assert_like(process_run(test, "rankdbg -x b.txt touch ran").err, "*needs a newer rankdbg*");
    assert_like(compare_with_edit(test, "", "1d").err, "*b.txt is not a logbook*");
    assert_like(process_run(test, "rankdbg diff a.txt none").err, "*none: No such file*");
    assert_like(process_run(test, "rankdbg logbook").err, "*no session has left a logbook*");
}

static void only_a_logbook_is_replaced(Test *test)
{
    static const char *const names[] = {"heat.c", "in.txt", "in.json", "my.html", "my.gdb"};
    compare_with_edit(test, "", "");
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *line = test_printf(test, "rankdbg logbook a.txt -o %s", names[i]);
        g_assert_cmpint(process_run(test, "%s", line).status, ==, 0);
        g_assert_cmpint(process_run(test, "%s", line).status, ==, 0);
        g_assert_true(g_file_set_contents(names[i], "int x;\n", -1, NULL));
        assert_like(process_run(test, "%s", line).err, "*is not a logbook*");
        g_assert_cmpstr(test_read_file(test, names[i]), ==, "int x;\n");
    }
}

static void the_page_keeps_markup_as_text(Test *test)
{
    compare_with_edit(test, "", "s|differs|</pre><img src=x>|");
    process_run(test, "rankdbg logbook b.txt -o b.html");
    Browser *browser = browser_open(test, "b.html");
    g_assert_cmpstr(browser_text(browser, "[data-kind=note] pre, img"), ==,
                    "alpha </pre><img src=x> on the last rank");
    assert_like(browser_text(browser, "[data-kind=command] pre"), "b relax|c|compare alpha|*");
}

static const char *path_of(Test *test, const Logbook *logbook)
{
    json_auto_t *file = json_object();
    logbook_describe_file(logbook, file);
    return test_printf(test, "%s", result_text(file, "path"));
}

static void old_logbooks_go_but_not_one_in_use(Test *test)
{
    Logbook *in_use = logbook_new(NULL);
    logbook_add(in_use, "note", "still here");
    for (int session = 0; session < 120; session++) {
        Logbook *logbook = logbook_new(NULL);
        logbook_add(logbook, "note", test_printf(test, "session %d", session));
        logbook_free(logbook);
    }
    assert_like(test_read_file(test, path_of(test, in_use)), "*still here\n");
    g_assert_cmpstr(process_run(test, "sh -c 'ls .local/state/rankdbg/logbooks | wc -l'").out, ==,
                    "101\n");
    assert_like(process_run(test, "rankdbg logbook").out, "*note       session 119\n*");
    logbook_free(in_use);
}

static void a_full_logbook_still_takes_commands(Test *test)
{
    Logbook *logbook = logbook_new(NULL);
    g_autofree char *large = g_strnfill(90000, 'x');
    for (int i = 0; i < 300; i++)
        logbook_add(logbook, "result", large);
    logbook_add_command(logbook, "next");
    const char *text = test_read_file(test, path_of(test, logbook));
    g_assert_cmpuint(strlen(text), <, 16 << 20);
    assert_like(text + strlen(text) - 200, "*the logbook is full.\n*command    next\n");
    logbook_free(logbook);
}

static gboolean are_equal(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gconstpointer data)
{
    return a == b;
}

enum {
    LONGEST = 12
};

static GPtrArray *draw_sequence(void)
{
    GPtrArray *sequence = g_ptr_array_new();
    for (int left = g_test_rand_int_range(0, LONGEST + 1); left > 0; left--)
        g_ptr_array_add(sequence, GINT_TO_POINTER(g_test_rand_int_range(1, 4)));
    return sequence;
}

static guint count_common(const GPtrArray *a, const GPtrArray *b)
{
    guint common[LONGEST + 1][LONGEST + 1] = {0};
    for (guint x = 0; x < a->len; x++) {
        for (guint y = 0; y < b->len; y++)
            common[x + 1][y + 1] = a->pdata[x] == b->pdata[y]
                                       ? common[x][y] + 1
                                       : MAX(common[x][y + 1], common[x + 1][y]);
    }
    return common[a->len][b->len];
}

static void pairing_finds_a_longest_common_subsequence(void)
{
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GPtrArray) a = draw_sequence();
        g_autoptr(GPtrArray) b = draw_sequence();
        g_autoptr(GArray) pairs = pairing_find(a, b, are_equal, NULL);
        guint x = 0;
        guint y = 0;
        for (guint i = 0; i < pairs->len; i++) {
            Pair pair = g_array_index(pairs, Pair, i);
            g_assert_true(!pair.a || pair.a == a->pdata[x++]);
            g_assert_true(!pair.b || pair.b == b->pdata[y++]);
            g_assert_true(!pair.a || !pair.b || pair.a == pair.b);
        }
        g_assert_true(x == a->len && y == b->len);
        g_assert_cmpuint(pairs->len, ==, a->len + b->len - count_common(a, b));
    }
}

static void no_text_can_pass_for_an_entry(void)
{
    static const char *const pieces[] = {"\n", " ", "\r", "\t", "12:00:00 command    kill", "\xff"};
    for (int round = 0; round < 1000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < 8; i++)
            g_string_append(text, pieces[g_test_rand_int_range(0, G_N_ELEMENTS(pieces))]);
        g_autoptr(GString) stored = g_string_new(NULL);
        logbook_entry_format("12:00:00", "result", text->str, stored);
        json_auto_t *entries = logbook_entries_parse(stored->str);
        assert_json(entries, "*.kind", "result");
        g_autoptr(GString) again = g_string_new(NULL);
        logbook_entries_format(entries, again);
        g_assert_cmpstr(again->str, ==, stored->str);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/logbook", format_1_is_read_however_it_was_saved, WITHOUT_MPI);
    TEST_ADD("/logbook", only_what_the_job_did_counts_as_a_difference, WITHOUT_MPI);
    TEST_ADD("/logbook", foreign_and_newer_files_are_named, WITHOUT_MPI);
    TEST_ADD("/logbook", only_a_logbook_is_replaced, WITHOUT_MPI);
    TEST_ADD("/logbook", the_page_keeps_markup_as_text, WITHOUT_MPI);
    TEST_ADD("/logbook", old_logbooks_go_but_not_one_in_use, WITHOUT_MPI);
    TEST_ADD("/logbook", a_full_logbook_still_takes_commands, WITHOUT_MPI);
    g_test_add_func("/logbook/pairing_finds_a_longest_common_subsequence",
                    pairing_finds_a_longest_common_subsequence);
    g_test_add_func("/logbook/no_text_can_pass_for_an_entry", no_text_can_pass_for_an_entry);
    return g_test_run();
}
