#include "frontend/diff/rec_diff.h"

#include "common/error.h"
#include "common/syntax.h"
#include "frontend/diff/growth.h"
#include "frontend/diff/track_diff.h"
#include "frontend/result.h"

/* "is truncated: ...", for a file that is not whole. The caller frees it. */
static char *describe_ending(const RecFile *file)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is %s: it ends at byte %" G_GUINT64_FORMAT, file->path,
                    file->ending == ENDING_DAMAGED ? "damaged" : "truncated", file->end);
    for (guint i = 0; i < file->tracks->len; i++) {
        const Track *track = file->tracks->pdata[i];
        g_string_append_printf(text, "%s visit %" G_GUINT64_FORMAT " to %s",
                               i == 0 ? ", after" : " and", track->last_visit,
                               result_text(track->declaration, "location"));
    }
    return g_string_free(text, FALSE);
}

static gboolean describe_file(Comparison *comparison, const RecFile *file, json_t *files,
                              GError **error)
{
    g_autofree char *ending = file->ending == ENDING_WHOLE ? NULL : describe_ending(file);
    if (file->tracks->len == 0 && ending)
        return error_set(error, "%s, before its first tracepoint", ending);
    if (ending)
        comparison_note(comparison, "%s.", ending);
    else if (!g_str_equal(file->verdict, "finished"))
        comparison_note(comparison, "The run of %s did not finish: %s.", file->path, file->verdict);

    json_t *object = json_pack("{si sb sI}", "ranks", file->job_size, "whole", !ending, "bytes",
                               (json_int_t)file->end);
    result_set_text(object, "path", file->path);
    if (file->verdict)
        result_set_text(object, "verdict", file->verdict);
    json_array_append_new(files, object);
    return TRUE;
}

static gboolean have_same(const Track *a, const Track *b, const char *key)
{
    return json_equal(json_object_get(a->declaration, key), json_object_get(b->declaration, key));
}

/* Tracepoints are paired in a round for each of these. */
typedef enum {
    SAME_PLACE_AND_EXPRESSIONS,
    SAME_EXPRESSIONS,
    SAME_PLACE,
    LIKENESS_COUNT,
} Likeness;

/* The source may have been edited between the runs, so the expressions say more than the line. */
static gboolean are_partners(const Track *a, const Track *b, Likeness likeness)
{
    gboolean at_same_place =
        have_same(a, b, "location") || (have_same(a, b, "file") && have_same(a, b, "line"));
    gboolean log_same = json_equal(a->meanings, b->meanings);
    return (at_same_place || likeness == SAME_EXPRESSIONS) && (log_same || likeness == SAME_PLACE);
}

static void note_unpaired(Comparison *comparison, Side side, const GPtrArray *tracks)
{
    for (guint i = 0; i < tracks->len; i++)
        comparison_note(comparison, "Only %s has the tracepoint at %s.",
                        comparison->tally.files[side]->path,
                        result_text(((Track *)tracks->pdata[i])->declaration, "location"));
}

static GPtrArray *list_tracks(const RecFile *file)
{
    GPtrArray *tracks = g_ptr_array_new();
    for (guint i = 0; i < file->tracks->len; i++)
        g_ptr_array_add(tracks, file->tracks->pdata[i]);
    return tracks;
}

static void compare_tracks(Comparison *comparison)
{
    g_autoptr(GPtrArray) of_a = list_tracks(comparison->tally.files[SIDE_A]);
    g_autoptr(GPtrArray) of_b = list_tracks(comparison->tally.files[SIDE_B]);
    for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        for (guint a = 0; a < of_a->len;) {
            guint b = 0;
            while (b < of_b->len && !are_partners(of_a->pdata[a], of_b->pdata[b], likeness))
                b++;
            if (b == of_b->len)
                a++;
            else
                track_diff(comparison, (const Track *[]){g_ptr_array_remove_index(of_a, a),
                                                         g_ptr_array_remove_index(of_b, b)});
        }
    }
    note_unpaired(comparison, SIDE_A, of_a);
    note_unpaired(comparison, SIDE_B, of_b);
}

/* A run that ends early has mostly gone wrong before, so a value that differs comes first. */
static gboolean conclude(Comparison *comparison, json_t *result, GError **error)
{
    if (comparison->tally.error) {
        g_propagate_error(error, g_steal_pointer(&comparison->tally.error));
        return FALSE;
    }
    json_t *first = comparison->firsts[PARTING_VALUE].description;
    first = first ? first : comparison->firsts[PARTING_ENDED].description;
    if (!first && comparison->doubt)
        return error_set(error, "%s", comparison->doubt);
    if (!first && comparison->compared == 0)
        return error_set(error,
                         "%s and %s have no value in common; record both with the same --trace-at, "
                         "at a line that the program reaches",
                         comparison->tally.files[SIDE_A]->path,
                         comparison->tally.files[SIDE_B]->path);
    result_set_flag(result, "same", !first);
    if (first)
        json_object_set(result, "first", first);
    result_set_count(result, "compared", comparison->compared);
    return TRUE;
}

static gpointer try_to_open(gpointer path)
{
    return rec_file_open(path, NULL);
}

gboolean rec_diff(const char *path_a, const char *path_b, Precision precision, json_t *result,
                  GError **error)
{
    /* Opening checks a whole file, which is half of all the work. If the thread fails, B is opened
     * here, for the reason. */
    GThread *opener = g_thread_try_new("open", try_to_open, (gpointer)path_b, NULL);
    g_autoptr(RecFile) a = rec_file_open(path_a, error);
    g_autoptr(RecFile) b = opener ? g_thread_join(opener) : NULL;
    if (a && !b)
        b = rec_file_open(path_b, error);
    if (!a || !b)
        return FALSE;
    json_t *files = result_add_list(result, "files");
    Comparison comparison = {.growth = result_add_list(result, "growth"),
                             .notes = result_add_list(result, "notes")};
    tally_init(&comparison.tally, (RecFile *[]){a, b}, precision);
    gboolean ok =
        describe_file(&comparison, a, files, error) && describe_file(&comparison, b, files, error);
    if (ok) {
        compare_tracks(&comparison);
        ok = conclude(&comparison, result, error);
    }
    tally_clear(&comparison.tally);
    for (PartingKind kind = 0; kind < PARTING_KINDS; kind++)
        candidate_clear(&comparison.firsts[kind]);
    g_free(comparison.doubt);
    return ok;
}

static void render_first(json_t *first, json_t *files, GString *text)
{
    g_string_append_printf(text, "The runs part at %s, visit %" JSON_INTEGER_FORMAT ":\n",
                           result_text(first, "location"), result_integer(first, "visit"));
    const char *index = result_text(first, "index");
    const char *expression = result_text(first, "expression");
    gboolean is_name = strspn(expression, NAME_CHARACTERS) == strlen(expression);
    g_string_append_printf(text, "[%s] %s%s%s", result_text(first, "ranks"), expression,
                           is_name || !*index ? "" : ", element ", index);
    if (json_object_get(first, "rank_in_a"))
        g_string_append(text, " of the global array");
    else if (strpbrk(result_text(first, "ranks"), ",-"))
        g_string_append_printf(text, ", on rank %d", result_number(first, "rank"));
    g_string_append_c(text, '\n');

    const char *paths[] = {result_text(json_array_get(files, SIDE_A), "path"),
                           result_text(json_array_get(files, SIDE_B), "path")};
    int width = (int)MAX(strlen(paths[SIDE_A]), strlen(paths[SIDE_B]));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char *value = json_string_value(json_object_get(first, side == SIDE_A ? "a" : "b"));
        g_string_append_printf(text, "    %-*s  %s", width, paths[side],
                               value ? value : "(it has none)");
        if (value && json_object_get(first, "rank_in_a"))
            g_string_append_printf(text, "  on rank %d",
                                   result_number(first, side == SIDE_A ? "rank_in_a" : "rank"));
        g_string_append_c(text, '\n');
    }
}

void rec_diff_render(json_t *result, GString *text)
{
    json_t *first = json_object_get(result, "first");
    if (first)
        render_first(first, json_object_get(result, "files"), text);
    else
        g_string_append_printf(text, "The runs agree in all %" JSON_INTEGER_FORMAT " values.\n",
                               result_integer(result, "compared"));
    json_t *growth = json_object_get(result, "growth");
    for (gsize i = 0; i < json_array_size(growth); i++) {
        json_t *series = json_array_get(growth, i);
        g_string_append_printf(text, "\nThe error of %s at %s:\n",
                               result_text(series, "expression"), result_text(series, "location"));
        growth_render(json_object_get(series, "visits"), text);
    }
    if (json_array_size(growth) > 0 && json_array_size(json_object_get(result, "notes")) > 0)
        g_string_append_c(text, '\n');
    notes_render(result, text);
}
