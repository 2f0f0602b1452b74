#include "frontend/diff/track_diff.h"

#include "common/text.h"
#include "frontend/diff/cursor.h"
#include "frontend/diff/growth.h"
#include "frontend/diff/pairing.h"
#include "frontend/result.h"

#define HAS_THREADS                                                                                \
    "it differs, but several threads of a rank made the visits, in an order that may change from " \
    "run to run; trace a line outside the parallel region"

/* An expression that both runs have. */
typedef struct {
    const char *expression;
    guint columns[SIDE_COUNT];
    guint64 compared, unread;
    const char *obstacle;
    Growth growth;
} Series;

typedef struct {
    Comparison *comparison;
    const Track *const *tracks;
    GArray *series;
    const RankSet *ignored;
    guint64 shared_visits;
    /* Columns and ranks mean the same in both runs, and each series has a value and no error. */
    gboolean is_in_step;
    Candidate firsts[PARTING_KINDS];
} Walk;

void comparison_note(Comparison *comparison, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *note = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *valid = text_from_bytes(note, -1);
    json_array_append_new(comparison->notes, json_string(valid));
}

static const char *path_of(const Walk *walk, Side side)
{
    return walk->comparison->tally.files[side]->path;
}

static const char *location_of(const Walk *walk)
{
    return result_text(walk->tracks[SIDE_A]->declaration, "location");
}

/* An object with the number of each expression's first column. */
static json_t *index_columns(const Track *track)
{
    json_t *expressions = track->meanings;
    json_t *columns = json_object();
    for (gsize i = json_array_size(expressions); i-- > 0;)
        result_set_count(columns, json_string_value(json_array_get(expressions, i)), i);
    return columns;
}

static void pair_expressions(const Walk *walk, Side side)
{
    json_t *own = json_object_get(walk->tracks[side]->declaration, "expressions");
    json_auto_t *others = index_columns(walk->tracks[!side]);
    for (guint i = 0; i < json_array_size(own); i++) {
        const char *expression = json_string_value(json_array_get(own, i));
        const char *meaning = json_string_value(json_array_get(walk->tracks[side]->meanings, i));
        if (!meaning)
            continue;
        Series series = {expression, .columns = {i, (guint)result_number(others, meaning)}};
        if (!json_object_get(others, meaning))
            comparison_note(walk->comparison, "Only %s has %s at %s.", path_of(walk, side),
                            expression, location_of(walk));
        else if (side == SIDE_A)
            g_array_append_val(walk->series, series);
    }
}

static json_t *describe_series(const Walk *walk, const Series *series)
{
    static const char *const keys[] = {"location", "function", "file", "line"};
    json_t *object = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(object, keys[i],
                        json_object_get(walk->tracks[SIDE_A]->declaration, keys[i]));
    result_set_text(object, "expression", series->expression);
    return object;
}

static json_t *describe_parting(const Walk *walk, const Series *series, guint64 visit,
                                const Parting *parting)
{
    json_t *first = describe_series(walk, series);
    result_set_count(first, "visit", visit);
    result_set_ranks(first, "ranks", parting->ranks);
    result_set_integer(first, "rank", parting->rank);
    if (parting->rank_in_a != RANK_NONE)
        result_set_integer(first, "rank_in_a", parting->rank_in_a);
    result_set_text(first, "index", parting->index);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char *key = side == SIDE_A ? "a" : "b";
        if (parting->values[side])
            result_set_text(first, key, parting->values[side]);
        else
            json_object_set_new(first, key, json_null());
    }
    return first;
}

static void compare_series(Walk *walk, Series *series, const Share *const *shares,
                           const Cursor *leader)
{
    Comparison *comparison = walk->comparison;
    Tally *tally = &comparison->tally;
    tally_reset(tally);
    const char *obstacle = pairing_tally(tally, shares, series->columns);
    if (tally->partings[PARTING_VALUE].ranks &&
        (walk->tracks[SIDE_A]->has_threads || walk->tracks[SIDE_B]->has_threads)) {
        obstacle = HAS_THREADS;
        tally_reset(tally);
    }
    series->obstacle = series->obstacle ? series->obstacle : obstacle;
    series->unread += tally->unread;
    series->compared += tally->gap.compared + tally->gap.differing;
    comparison->compared += tally->gap.compared;
    for (PartingKind kind = 0; kind < PARTING_KINDS; kind++) {
        if (tally->partings[kind].ranks && !walk->firsts[kind].description)
            walk->firsts[kind] =
                candidate_new(describe_parting(walk, series, leader->visit, &tally->partings[kind]),
                              tally, kind, shares, leader->outline.position);
    }
    const RankSet *ranks = tally->partings[PARTING_VALUE].ranks;
    if (tally->gap.compared > 0 || ranks)
        growth_add(&series->growth,
                   (GrowthPoint){leader->visit, ranks ? rank_set_count(ranks) : 0, tally->gap});
}

static gboolean is_in_step(const Walk *walk)
{
    RecFile *const *files = walk->comparison->tally.files;
    for (guint i = 0; i < walk->series->len; i++) {
        const Series *series = &g_array_index(walk->series, Series, i);
        if (series->compared == 0 || series->growth.count > 0 || series->columns[SIDE_A] != i ||
            series->columns[SIDE_B] != i)
            return FALSE;
    }
    return files[SIDE_A]->job_size == files[SIDE_B]->job_size &&
           walk->series->len ==
               json_array_size(json_object_get(walk->tracks[SIDE_A]->declaration, "expressions"));
}

/* Up to where the runs part, most visits are such, and sorting their pieces would be most of the
 * work. */
static gboolean have_same_texts(const Cursor *a, const Cursor *b)
{
    return a->visit == b->visit && a->outline.fingerprint == b->outline.fingerprint &&
           a->outline.text_count == a->outline.piece_count;
}

static void compare_visit(Walk *walk, Cursor *const *cursors, Share *const *shares,
                          const Cursor *leader)
{
    if (walk->is_in_step && have_same_texts(cursors[SIDE_A], cursors[SIDE_B])) {
        walk->comparison->compared += leader->outline.text_count;
        return;
    }
    GError **error = &walk->comparison->tally.error;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        GArray *pieces =
            cursors[side]->visit == leader->visit ? cursor_read_pieces(cursors[side], error) : NULL;
        if (*error)
            return;
        share_fill(shares[side], walk->tracks[side], pieces, walk->ignored);
    }
    for (guint i = 0; i < walk->series->len; i++)
        compare_series(walk, &g_array_index(walk->series, Series, i), (const Share *const *)shares,
                       leader);
    walk->is_in_step = is_in_step(walk);
}

static void walk_visits(Walk *walk, Cursor *const *cursors, Share *const *shares)
{
    GError **error = &walk->comparison->tally.error;
    gboolean is_behind[SIDE_COUNT] = {TRUE, TRUE};
    for (;;) {
        const Cursor *leader = NULL;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            if (*error || (is_behind[side] && !cursor_advance(cursors[side], error)))
                return;
            if (cursors[side]->visit > 0 && (!leader || cursors[side]->visit < leader->visit))
                leader = cursors[side];
        }
        if (!leader)
            return;
        gboolean is_wanted = TRUE;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            is_behind[side] = cursors[side]->visit == leader->visit;
            is_wanted &= schedule_selects(walk->tracks[side]->schedule, leader->visit);
        }
        walk->shared_visits += is_behind[SIDE_A] && is_behind[SIDE_B];
        if (is_wanted)
            compare_visit(walk, cursors, shares, leader);
    }
}

static void conclude_series(const Walk *walk, const Series *series)
{
    Comparison *comparison = walk->comparison;
    if (series->growth.count > 0) {
        json_t *growth = describe_series(walk, series);
        json_object_set_new(growth, "visits", growth_describe(&series->growth));
        json_array_append_new(comparison->growth, growth);
    }
    const char *obstacle = series->obstacle;
    if (!obstacle && walk->shared_visits > 0 && series->compared == 0)
        obstacle = "neither run could read it; trace it without -o to see why";
    if (!obstacle && series->unread > 0)
        comparison_note(comparison,
                        "Neither run could read %s at %s in %" G_GUINT64_FORMAT " of the hits.",
                        series->expression, location_of(walk), series->unread);
    if (!obstacle)
        return;
    g_autofree char *doubt = g_strdup_printf("%s at %s cannot be compared: %s", series->expression,
                                             location_of(walk), obstacle);
    comparison_note(comparison, "%s.", doubt);
    if (!comparison->doubt)
        comparison->doubt = g_steal_pointer(&doubt);
}

static void note_visits(const Walk *walk)
{
    const Track *a = walk->tracks[SIDE_A];
    const Track *b = walk->tracks[SIDE_B];
    if (!g_str_equal(result_text(a->declaration, "condition"),
                     result_text(b->declaration, "condition")))
        comparison_note(walk->comparison, "The runs have different conditions at %s.",
                        location_of(walk));
    if (memcmp(&a->schedule, &b->schedule, sizeof(Schedule)) != 0)
        comparison_note(walk->comparison, "At %s, only the visits that both runs chose count.",
                        location_of(walk));
    g_autofree char *ignored = rank_set_format(walk->ignored);
    if (*ignored)
        comparison_note(walk->comparison, "[%s] Left out at %s: only one run traced them.", ignored,
                        location_of(walk));
    if (a->last_visit != b->last_visit)
        comparison_note(walk->comparison,
                        "The last visit to %s is %" G_GUINT64_FORMAT
                        " in %s, and %" G_GUINT64_FORMAT " in %s.",
                        location_of(walk), a->last_visit, path_of(walk, SIDE_A), b->last_visit,
                        path_of(walk, SIDE_B));
    else if (a->last_visit == 0)
        comparison_note(walk->comparison, "Neither run has a visit to %s.", location_of(walk));
}

/* Those that only one of two jobs of the same size traced, as with --ranks. */
static RankSet *find_unpaired_ranks(RecFile *const *files, const Track *const *tracks)
{
    guint32 size = files[SIDE_A]->job_size;
    g_autoptr(RankSet) a =
        rank_set_parse(result_text(tracks[SIDE_A]->declaration, "ranks"), size, NULL);
    g_autoptr(RankSet) b =
        rank_set_parse(result_text(tracks[SIDE_B]->declaration, "ranks"), size, NULL);
    if (!a || !b || size != files[SIDE_B]->job_size)
        return rank_set_new();
    RankSet *unpaired = rank_set_difference(a, b);
    rank_set_subtract(b, a);
    rank_set_unite(unpaired, b);
    return unpaired;
}

/* Ranks cannot be paired between jobs of different sizes. So where one traced only some, the parts
 * of a global array that it lacks are left out instead. */
static gboolean is_sample(const Walk *walk, Side side)
{
    RecFile *const *files = walk->comparison->tally.files;
    const char *traced = result_text(walk->tracks[side]->declaration, "ranks");
    g_autoptr(RankSet) ranks = rank_set_parse(traced, files[side]->job_size, NULL);
    if (!ranks || files[SIDE_A]->job_size == files[SIDE_B]->job_size ||
        rank_set_count(ranks) == files[side]->job_size)
        return FALSE;
    comparison_note(walk->comparison, "At %s, %s has only the values of ranks %s.",
                    location_of(walk), path_of(walk, side), traced);
    return TRUE;
}

void track_diff(Comparison *comparison, const Track *const tracks[SIDE_COUNT])
{
    g_autoptr(GArray) series = g_array_new(FALSE, FALSE, sizeof(Series));
    g_autoptr(RankSet) ignored = find_unpaired_ranks(comparison->tally.files, tracks);
    Walk walk = {comparison, tracks, series, .ignored = ignored};
    pair_expressions(&walk, SIDE_A);
    pair_expressions(&walk, SIDE_B);

    g_auto(Cursor) cursor_a;
    g_auto(Cursor) cursor_b;
    g_auto(Share) share_a;
    g_auto(Share) share_b;
    cursor_init(&cursor_a, comparison->tally.files[SIDE_A], tracks[SIDE_A]);
    cursor_init(&cursor_b, comparison->tally.files[SIDE_B], tracks[SIDE_B]);
    share_init(&share_a, is_sample(&walk, SIDE_A));
    share_init(&share_b, is_sample(&walk, SIDE_B));
    walk_visits(&walk, (Cursor *[]){&cursor_a, &cursor_b}, (Share *[]){&share_a, &share_b});

    for (PartingKind kind = 0; kind < PARTING_KINDS; kind++)
        candidate_keep_earlier(&comparison->firsts[kind], &walk.firsts[kind]);
    for (guint i = 0; i < series->len; i++)
        conclude_series(&walk, &g_array_index(series, Series, i));
    note_visits(&walk);
}
