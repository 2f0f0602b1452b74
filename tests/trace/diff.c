/* diff on made-up recordings and on the stored sample. No MPI. */
#include "frontend/diff/gap.h"
#include "frontend/diff/rec_diff.h"
#include "tests/harness/expect.h"
#include "tests/harness/process.h"
#include "tests/trace/made_up.h"

#define SAMPLE TOP_SOURCE_DIR "/tests/trace/format-1.rec"

enum {
    SIDE = 12,
    VISITS = 5,
};

static void release_json(gpointer value)
{
    json_decref(value);
}

/* The result, or {"error"}. */
static json_t *diff(Test *test, const char *a, const char *b, Precision precision)
{
    json_t *result = test_own(test, json_object(), release_json);
    g_autoptr(GError) error = NULL;
    if (!rec_diff(a, b, precision, result, &error))
        json_object_set_new(result, "error", json_string(error->message));
    return result;
}

typedef struct {
    guint64 visit;
    gint64 row, column;
} Cell;

/* Cuts the side into one to four uneven parts. Returns how many. */
static guint cut_side(Axis *parts)
{
    guint count = 0;
    for (gint64 lower = 0; lower < SIDE; lower += (gint64)parts[count++].extent) {
        gint32 left = (gint32)(SIDE - lower);
        parts[count] =
            (Axis){lower, (guint64)(count == 3 ? left : g_test_rand_int_range(1, left + 1))};
    }
    return count;
}

/* From the fault's visit on, its cell and all that come after it are off by that many halves. */
static void add_block(RecWriter *writer, guint64 visit, guint32 rank, Axis rows, Axis columns,
                      Cell fault)
{
    double elements[SIDE * SIDE];
    for (guint64 i = 0; i < rows.extent * columns.extent; i++) {
        gint64 cell = (rows.lower + (gint64)(i / columns.extent)) * SIDE + columns.lower +
                      (gint64)(i % columns.extent);
        elements[i] = (double)cell;
        if (visit >= fault.visit && cell >= fault.row * SIDE + fault.column)
            elements[i] += 0.5 * (double)(visit - fault.visit + 1);
    }
    made_up_block(writer, visit, rank, rows, columns, elements);
}

/* With any decomposition, and ranks that run at any pace. */
static void record_grid(const char *path, Cell fault)
{
    Axis rows[4];
    Axis columns[4];
    guint row_count = cut_side(rows);
    guint size = row_count * cut_side(columns);
    guint64 visits[16] = {0};
    RecWriter *writer = made_up_begin(path, size);
    for (guint left = size * VISITS; left > 0;) {
        guint32 rank = (guint32)g_test_rand_int_range(0, (gint32)size);
        if (visits[rank] == VISITS)
            continue;
        add_block(writer, ++visits[rank], rank, rows[rank % row_count], columns[rank / row_count],
                  fault);
        left--;
    }
    made_up_end(writer);
}

static void the_first_cell_is_found_in_any_decomposition(Test *test)
{
    for (int round = 0; round < 25; round++) {
        Cell fault = {(guint64)g_test_rand_int_range(1, VISITS + 1), g_test_rand_int_range(0, SIDE),
                      g_test_rand_int_range(0, SIDE)};
        record_grid("a.rec", (Cell){.visit = VISITS + 1});
        record_grid("b.rec", fault);
        json_t *result = diff(test, "a.rec", "b.rec", (Precision){0});
        int cell = (int)(fault.row * SIDE + fault.column);
        assert_json(result, "first.visit,index,a,b",
                    test_printf(test, "%d,[%d][%d],%d,%d.5", (int)fault.visit, (int)fault.row,
                                (int)fault.column, cell, cell));
        assert_json(result, "growth.0.visits.0.differing,max_error",
                    test_printf(test, "%d,0.5", SIDE * SIDE - cell));
        assert_json(diff(test, "a.rec", "b.rec", (Precision){.absolute = 2.5}), "same,compared",
                    "true,720");
    }
}

/* `ranks` has what each has at every visit, with semicolons between. */
static void record_texts(const char *path, const char *ranks, guint64 visits)
{
    g_auto(GStrv) texts = g_strsplit(ranks, ";", 0);
    RecWriter *writer = made_up_begin(path, g_strv_length(texts));
    for (guint64 visit = 1; visit <= visits; visit++) {
        for (guint32 rank = 0; texts[rank]; rank++)
            made_up_text(writer, visit, rank, texts[rank]);
    }
    made_up_end(writer);
}

static void scalars_are_compared_within_tolerances(Test *test)
{
    static const struct {
        const char *a, *b;
        double absolute, relative;
        const char *ranks; /* that differ */
    } cases[] = {
        {"1;nan;inf", "1;nan;inf", 0, 0, "(none)"},
        {"1;nan;inf;0", "nan;1;-inf;-0", 1e300, 0, "0-2"},
        {"0;0.3", "-0;0.30000000000000004", 0, 0, "0-1"},
        {"9007199254740993;1", "9007199254740992;1", 0.5, 0, "0"},
        {"0.333333333333333333342;1", "0.333333333333333333451;1", 1e-30, 0, "0"},
        {"100;1", "101;1.02", 0, 0.01, "1"},
        {"1 + 2i;(1,2);\"1\"", "1 + 2.1i;(1.1,2);\"1.1\"", 0.2, 0, "2"},
        {"std::vector of length 1, capacity 4 = {1};1", "std::vector of length 1 = {1};2", 0, 0,
         "1"},
        {"'a' <repeats 300 times>;1", "'a' <repeats 301 times>;1", 0, 0.01, "0"},
        {"5;5", "5;5;6;5", 0, 0, "2"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        record_texts("a.rec", cases[i].a, 2);
        record_texts("b.rec", cases[i].b, 2);
        Precision precision = {0, cases[i].absolute, cases[i].relative};
        assert_json(diff(test, "a.rec", "b.rec", precision), "first.ranks", cases[i].ranks);
    }
    record_texts("a.rec", "1;2", 2);
    assert_json_like(diff(test, "a.rec", "b.rec", (Precision){0}), "error",
                     "u at loop cannot be compared*different numbers of ranks*offset*");
}

/* Its first visit has `reason` in place of a value, unless that is NULL. */
static const char *record_unread(const char *path, const char *reason, const char *second)
{
    RecWriter *writer = made_up_begin(path, 1);
    (reason && *reason != '<' ? made_up_error : made_up_text)(writer, 1, 0, reason ? reason : "1");
    made_up_text(writer, 2, 0, second);
    made_up_end(writer);
    return path;
}

static void what_is_optimised_out_is_no_difference(Test *test)
{
    static const char *const reasons[] = {"The value is optimised out here.",
                                          "value has been optimized out", "<optimized out>"};
    const char *plain = record_unread("a.rec", NULL, "2");
    for (gsize i = 0; i < G_N_ELEMENTS(reasons); i++) {
        assert_json_like(diff(test, plain, record_unread("b.rec", reasons[i], "2"), (Precision){0}),
                         "error", "*cannot be compared*optimised out*");
        assert_json(diff(test, record_unread("b.rec", reasons[i], "3"), plain, (Precision){0}),
                    "first.visit,a,b", "2,3,2");
    }
    const char *freed = record_unread("b.rec", "The array is not allocated.", "2");
    assert_json(diff(test, plain, freed, (Precision){0}), "first.visit", "1");
}

static const char *record_lost_member(const char *path, const char *other_member)
{
    RecWriter *writer = made_up_begin(path, 1);
    made_up_piece(writer, (RecPiece){1, .tracepoint = 1}, ".x", "<optimized out>");
    made_up_piece(writer, (RecPiece){1, .tracepoint = 1, .flags = PIECE_IS_LAST}, ".y",
                  other_member);
    made_up_end(writer);
    return path;
}

static void what_both_runs_lost_is_not_the_same(Test *test)
{
    const char *lost = record_lost_member("a.rec", "1");
    assert_json_like(diff(test, lost, lost, (Precision){0}), "error", "*optimised out*");
    assert_json(diff(test, lost, record_lost_member("b.rec", "2"), (Precision){0}),
                "first.index,a,b", ".y,1,2");
    lost = record_unread("a.rec", "The value is optimised out here.", "2");
    assert_json_like(diff(test, lost, lost, (Precision){0}), "error", "*optimised out*");
    const char *freed = record_unread("a.rec", "The array is not allocated.", "2");
    assert_json_like(diff(test, freed, freed, (Precision){0}), "same,notes",
                     "true,*Neither run could read u at loop in 1 of the hits.*");
}

static const char *record_rows(const char *path, guint64 rows)
{
    RecWriter *writer = made_up_begin(path, 1);
    made_up_block(writer, 1, 0, (Axis){0, rows}, (Axis){0, 1}, (double[]){7});
    made_up_end(writer);
    return path;
}

static void empty_arrays_agree(Test *test)
{
    const char *empty = record_rows("a.rec", 0);
    assert_json(diff(test, empty, empty, (Precision){0}), "same", "true");
    assert_json(diff(test, empty, record_rows("b.rec", 1), (Precision){0}), "first.a,b", "null,7");
}

static const char *record_spelling(Test *test, const char *path, const char *file,
                                   const char *expression)
{
    RecWriter *writer = made_up_begin(path, 1);
    made_up_declare(
        writer, 1, "loop",
        test_printf(test, "{\"file\": \"%s\", \"expressions\": [\"%s\"]}", file, expression));
    made_up_text(writer, 1, 0, path);
    made_up_end(writer);
    return path;
}

static void expressions_are_paired_by_meaning(Test *test)
{
    static const char *const cases[][4] = {
        {"a.f90", "u(i,j)", "U(I, J)", "u(i,j)"},
        {"a.c", "u[i+1]", "u[i + 1]", "u[i+1]"},
        {"a.c", "u", "U", "(none)"},
        {"a.c", "c == ' '", "c == ''", "(none)"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_json(diff(test, record_spelling(test, "a.rec", cases[i][0], cases[i][1]),
                         record_spelling(test, "b.rec", cases[i][0], cases[i][2]), (Precision){0}),
                    "first.expression", cases[i][3]);
}

static void untraced_ranks_leave_no_hole(Test *test)
{
    RecWriter *writer = made_up_begin("a.rec", 1);
    made_up_block(writer, 1, 0, (Axis){0, 2}, (Axis){0, 1}, (double[]){7, 8});
    made_up_end(writer);
    static const char *const cases[][2] = {{"0", "true,1"}, {"0-1", "false,1"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        writer = made_up_begin("b.rec", 2);
        made_up_declare(writer, 1, "loop", test_printf(test, "{\"ranks\": \"%s\"}", cases[i][0]));
        made_up_block(writer, 1, 0, (Axis){0, 1}, (Axis){0, 1}, (double[]){7});
        made_up_end(writer);
        assert_json(diff(test, "a.rec", "b.rec", (Precision){0}), "same,compared", cases[i][1]);
    }
}

static void logical_values_have_no_tolerance(G_GNUC_UNUSED Test *test)
{
    Shape shape = {ELEMENT_LOGICAL, sizeof(gint32), TRUE, 1, {{1, 2}}};
    Row a = {&shape, (gint32[]){1, 1}, 0};
    Row b = {&shape, (gint32[]){-1, 0}, 0};
    g_assert_cmpuint(gap_add_rows(&(Gap){0}, (Precision){.absolute = 5}, a, b, 2), ==, 1);
}

/* Rank 0 is ahead at the loop. Rank 1 comes to it by way of the boundary. */
static const char *record_detour(const char *path, const char *on_rank_0, const char *at_boundary,
                                 const char *at_loop)
{
    RecWriter *writer = made_up_begin(path, 2);
    made_up_declare(writer, 2, "boundary", "{}");
    made_up_text(writer, 1, 0, on_rank_0);
    made_up_piece(writer, (RecPiece){1, .tracepoint = 2, .rank = 1, .flags = PIECE_IS_LAST}, "",
                  at_boundary);
    made_up_text(writer, 1, 1, at_loop);
    made_up_end(writer);
    return path;
}

static void a_rank_that_is_ahead_does_not_decide_what_came_first(Test *test)
{
    const char *good = record_detour("a.rec", "1", "1", "1");
    assert_json(diff(test, good, record_detour("b.rec", "1", "2", "2"), (Precision){0}),
                "first.location,ranks", "boundary,1");
    assert_json(diff(test, good, record_detour("b.rec", "2", "2", "1"), (Precision){0}),
                "first.location,ranks", "boundary,1");
}

static void a_shorter_run_differs_where_it_ends(Test *test)
{
    record_texts("a.rec", "1;2", 1000);
    record_texts("b.rec", "1;2", 700);
    json_t *result = diff(test, "a.rec", "b.rec", (Precision){0});
    assert_json(result, "first.visit,ranks,a,b", "701,0-1,1,null");
    assert_json(result, "notes.0", "The last visit to loop is 1000 in a.rec, and 700 in b.rec.");
    record_texts("b.rec", "1;3", 700);
    result = diff(test, "a.rec", "b.rec", (Precision){0});
    assert_json(result, "first.visit,ranks", "1,1");
    assert_json_like(result, "growth.0.visits.*.visit", "1;65;129;*;641;700");
}

/* Each rank makes its visits at a pace of its own. One value is wrong, and two are swapped. */
static void record_race(const char *path, guint64 wrong_visit, guint64 swapped_visit)
{
    enum {
        RANKS = 3,
        LAST = 70000
    };
    guint64 visits[RANKS] = {0};
    RecWriter *writer = made_up_begin(path, RANKS);
    for (guint left = RANKS * LAST; left > 0;) {
        guint32 rank = (guint32)g_test_rand_int_range(0, RANKS);
        for (int run = g_test_rand_int_range(0, 1 << (5 * rank + 4));
             run > 0 && visits[rank] < LAST; run--, left--) {
            guint64 visit = ++visits[rank];
            char text[32];
            g_snprintf(text, sizeof text, "%" G_GUINT64_FORMAT ".%u",
                       visit + (visit == wrong_visit && rank == 1),
                       visit == swapped_visit ? RANKS - 1 - rank : rank);
            made_up_text(writer, visit, rank, text);
        }
    }
    made_up_end(writer);
}

static void ranks_may_lag_by_any_number_of_visits(Test *test)
{
    record_race("a.rec", 0, 0);
    record_race("b.rec", 69999, 40000);
    json_t *result = diff(test, "a.rec", "b.rec", (Precision){0});
    assert_json(result, "first.visit,ranks,a,b", "40000,0,2,40000.0,40000.2");
    assert_json(result, "compared", "210000");
    result = diff(test, "a.rec", "b.rec", (Precision){.absolute = 0.5});
    assert_json(result, "first.visit,ranks,a,b", "69999,1,69999.1,70000.1");
}

static void the_stored_sample_is_read(Test *test)
{
    assert_json(diff(test, SAMPLE, SAMPLE, (Precision){0}), "same,compared,notes", "true,144,[]");
    Outcome outcome = process_run(test, "rankdbg diff '%s' '%s'", SAMPLE, SAMPLE);
    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_cmpstr(outcome.out, ==, "The runs agree in all 144 values.\n");
}

static void no_cut_or_changed_byte_passes_unnoticed(Test *test)
{
    g_autofree char *bytes = NULL;
    gsize length;
    g_assert_true(g_file_get_contents(SAMPLE, &bytes, &length, NULL));
    for (int round = 0; round < 400; round++) {
        gsize place = (gsize)g_test_rand_int_range(0, (gint32)length);
        gboolean cuts = round % 2 == 0;
        bytes[place] ^= 0x10;
        FILE *file = fopen("b.rec", "we");
        fwrite(bytes, 1, cuts ? place : length, file);
        fclose(file);
        bytes[place] ^= 0x10;
        json_t *result = diff(test, SAMPLE, "b.rec", (Precision){0});
        assert_json_like(result, "error,notes",
                         cuts && place > 0 ? "*b.rec is truncated*" : "*b.rec *");
        if (json_object_get(result, "first"))
            assert_json(result, "first.b", "null");
    }
}

static void other_files_are_named_for_what_they_are(Test *test)
{
    static const char *const cases[][2] = {
        {"newer.rec", "*newer.rec is a recording of format 2, newer*"},
        {"empty.rec", "*empty.rec is empty*"},
        {"/bin/sh", "*/bin/sh is not a recording*"},
        {"absent.rec", "*absent.rec: No such file*"},
        {".", "*a folder*"},
        {"", "*takes two files*"},
        {"--rtol 1 empty.rec", "*--rtol needs a number*"},
    };
    g_assert_true(g_file_set_contents("newer.rec", "rankdbg recording 2 whatever\n", -1, NULL));
    g_assert_true(g_file_set_contents("empty.rec", "", 0, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = process_run(test, "rankdbg diff '%s' %s", SAMPLE, cases[i][0]);
        g_assert_cmpint(outcome.status, ==, 125);
        assert_like(outcome.err, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TEST_ADD("/diff", the_first_cell_is_found_in_any_decomposition, WITHOUT_MPI);
    TEST_ADD("/diff", scalars_are_compared_within_tolerances, WITHOUT_MPI);
    TEST_ADD("/diff", what_is_optimised_out_is_no_difference, WITHOUT_MPI);
    TEST_ADD("/diff", what_both_runs_lost_is_not_the_same, WITHOUT_MPI);
    TEST_ADD("/diff", empty_arrays_agree, WITHOUT_MPI);
    TEST_ADD("/diff", a_rank_that_is_ahead_does_not_decide_what_came_first, WITHOUT_MPI);
    TEST_ADD("/diff", expressions_are_paired_by_meaning, WITHOUT_MPI);
    TEST_ADD("/diff", untraced_ranks_leave_no_hole, WITHOUT_MPI);
    TEST_ADD("/diff", logical_values_have_no_tolerance, WITHOUT_MPI);
    TEST_ADD("/diff", a_shorter_run_differs_where_it_ends, WITHOUT_MPI);
    TEST_ADD("/diff", ranks_may_lag_by_any_number_of_visits, WITHOUT_MPI);
    TEST_ADD("/diff", the_stored_sample_is_read, WITHOUT_MPI);
    TEST_ADD("/diff", no_cut_or_changed_byte_passes_unnoticed, WITHOUT_MPI);
    TEST_ADD("/diff", other_files_are_named_for_what_they_are, WITHOUT_MPI);
    return g_test_run();
}
