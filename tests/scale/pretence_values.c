/* The variables of SIMULATED ranks. */
#include "proto/finding.h"
#include "proto/reading.h"
#include "proto/request.h"
#include "tests/scale/pretence.h"

#include <math.h>

typedef double (*Variable)(guint32 rank, guint32 size);
typedef GVariant *(*Encode)(guint position, double number);

static double alpha(guint32 rank, G_GNUC_UNUSED guint32 size)
{
    return rank == 17 ? 0.2500305 : 0.25;
}

static double job_size(G_GNUC_UNUSED guint32 rank, guint32 size)
{
    return size;
}

static double own_rank(guint32 rank, G_GNUC_UNUSED guint32 size)
{
    return rank;
}

static double quarter(guint32 rank, guint32 size)
{
    return floor(4.0 * rank / size);
}

static double parity(guint32 rank, G_GNUC_UNUSED guint32 size)
{
    return rank % 2;
}

/* Another value on each rank, but that every thousandth has 0. */
static double residual(guint32 rank, G_GNUC_UNUSED guint32 size)
{
    return rank % 1000 == 999 ? 0 : 2 + sin(rank);
}

static double energy(guint32 rank, G_GNUC_UNUSED guint32 size)
{
    return rank == 4321 ? 1000 : cos(rank);
}

static double pressure(guint32 rank, guint32 size)
{
    if (rank == size - 4)
        return INFINITY;
    return rank == size - 3 ? NAN : rank + 0.125;
}

static const struct {
    const char *name;
    Variable value;
} variables[] = {
    {"alpha", alpha},   {"size", job_size},     {"rank", own_rank}, {"quarter", quarter},
    {"parity", parity}, {"residual", residual}, {"energy", energy}, {"pressure", pressure},
};

static GVariant *encode_for_thread(guint32 thread, double number)
{
    g_autofree char *text = number_format(number, FALSE);
    GVariant *part = g_variant_new("(s(ss)mdm@" ARRAY_TYPE ")", "", text, "", TRUE, number, NULL);
    return g_variant_new("(uiss@a" PART_TYPE ")", thread, (gint32)thread - 1, "main", "",
                         g_variant_new_array(NULL, &part, 1));
}

static GVariant *encode_reading(G_GNUC_UNUSED guint position, double number)
{
    return encode_for_thread(0, number);
}

static GVariant *encode_first_thread(G_GNUC_UNUSED guint position, double number)
{
    return encode_for_thread(1, number);
}

static GVariant *encode_second_thread(G_GNUC_UNUSED guint position, double number)
{
    return encode_for_thread(2, number + 0.5);
}

static GVariant *encode_sighting(guint position, double number)
{
    g_autofree char *text = number_format(number, FALSE);
    gboolean is_rank = variables[position].value == own_rank;
    return g_variant_new(SIGHTING_TYPE, "main", variables[position].name,
                         is_rank ? SIGHTING_INTEGER : SIGHTING_REAL, text, number, (guint64)0);
}

static GVariant *encode_variable(guint position, double number)
{
    g_autofree char *text = number_format(number, FALSE);
    return g_variant_new(VARIABLE_TYPE, "main", position, variables[position].name, text, "");
}

/* g_double_hash of GLib 2.74 drops the fraction. */
static guint hash_number(gconstpointer number)
{
    guint64 bits;
    memcpy(&bits, number, sizeof bits);
    return (guint)(bits ^ bits >> 32);
}

/* A value is encoded once for all ranks that have it: two cores stand in for every node's. */
static void add_values(const Pretence *job, const RankSet *ranks, guint position, Encode encode,
                       Answer *answer)
{
    g_autoptr(GHashTable) holders =
        g_hash_table_new_full(hash_number, g_double_equal, g_free, (GDestroyNotify)rank_set_free);
    RankSet *latest = NULL;
    double latest_number = NAN;
    RANK_SET_FOREACH(rank, ranks) {
        double number = variables[position].value(rank, job->size);
        if (!latest || number != latest_number)
            latest = g_hash_table_lookup(holders, &number);
        if (!latest) {
            double *key = g_new(double, 1);
            *key = number;
            g_hash_table_insert(holders, key, latest = rank_set_new());
        }
        latest_number = number;
        rank_set_add(latest, rank);
    }
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, holders);
    for (gpointer number, set; g_hash_table_iter_next(&iter, &number, &set);)
        value_groups_add_set(answer->values, encode(position, *(double *)number), set);
}

static void add_threads(const Pretence *job, const RankSet *ranks, guint position, Answer *answer)
{
    add_values(job, ranks, position, encode_first_thread, answer);
    add_values(job, ranks, position, encode_second_thread, answer);
    value_groups_add_set(answer->values, g_variant_new(READING_TYPE, 3, -1, "", "No frame.", NULL),
                         ranks);
}

void pretence_add_readings(const Pretence *job, const RankSet *ranks, GVariant *arguments,
                           Answer *answer)
{
    const char *name;
    ReadFlags flags;
    g_variant_get(arguments, "(&s&s&su)", &name, NULL, NULL, &flags);
    for (guint i = 0; i < G_N_ELEMENTS(variables); i++) {
        if (!g_str_equal(name + (*name == '$'), variables[i].name))
            continue;
        if (flags & READ_THREADS)
            add_threads(job, ranks, i, answer);
        else
            add_values(job, ranks, i, encode_reading, answer);
        return;
    }
    value_groups_add_set(
        answer->errors, g_variant_new_printf("No symbol \"%s\" in a simulated rank.", name), ranks);
}

void pretence_add_variables(const Pretence *job, const RankSet *ranks, Answer *answer)
{
    for (guint i = 0; i < G_N_ELEMENTS(variables); i++)
        add_values(job, ranks, i, encode_variable, answer);
}

void pretence_add_sightings(const Pretence *job, const RankSet *ranks, Answer *answer)
{
    for (guint i = 0; i < G_N_ELEMENTS(variables); i++)
        add_values(job, ranks, i, encode_sighting, answer);
}
