#include "tests/tree/simulation.h"

GVariant *tally_new(const char *word, const RankSet *ranks)
{
    guint64 sum = 0;
    RANK_SET_FOREACH(rank, ranks)
        sum += rank;
    return g_variant_new_parsed("{%s: <(%t, %t)>}", word, (guint64)rank_set_count(ranks), sum);
}

GVariant *tally_merge(GVariant *const *parts, gsize count)
{
    g_assert_cmpuint(count, >, 1);
    GVariantDict merged;
    g_variant_dict_init(&merged, NULL);
    for (gsize i = 0; i < count; i++) {
        GVariantIter iter;
        g_variant_iter_init(&iter, parts[i]);
        for (char *word; g_variant_iter_loop(&iter, "{sv}", &word, NULL);) {
            Tally part = tally_get(parts[i], word);
            Tally total = {0};
            g_variant_dict_lookup(&merged, word, "(tt)", &total.count, &total.sum);
            g_variant_dict_insert(&merged, word, "(tt)", total.count + part.count,
                                  total.sum + part.sum);
        }
    }
    return g_variant_dict_end(&merged);
}

Tally tally_get(GVariant *tallies, const char *word)
{
    Tally tally = {0};
    if (tallies)
        g_variant_lookup(tallies, word, "(tt)", &tally.count, &tally.sum);
    return tally;
}
