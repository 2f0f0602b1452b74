#include "frontend/messages/folding.h"

#include "frontend/result.h"
#include "proto/recorder.h"

/* Fewer ranks than this are clearer with their peers spelled out. */
enum {
    RELATIVE_FROM = 3
};

typedef struct {
    char *text;
    char *where;
    RankSet *candidates; /* the ranks that this line is true of */
    guint candidate_count;
} Wording;

typedef struct {
    RankSet *ranks;
    Wording *absolute, *relative; /* either may be NULL */
} Item;

struct Folding {
    GHashTable *wordings; /* by text and where */
    GArray *items;
};

static void free_wording(gpointer data)
{
    Wording *wording = data;
    g_free(wording->text);
    g_free(wording->where);
    rank_set_free(wording->candidates);
    g_free(wording);
}

static void clear_item(gpointer item)
{
    rank_set_free(((Item *)item)->ranks);
}

Folding *folding_new(void)
{
    Folding *folding = g_new(Folding, 1);
    folding->wordings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_wording);
    folding->items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_array_set_clear_func(folding->items, clear_item);
    return folding;
}

void folding_free(Folding *folding)
{
    g_hash_table_unref(folding->wordings);
    g_array_unref(folding->items);
    g_free(folding);
}

gint64 folding_shortest_offset(gint64 offset, gint64 size)
{
    offset = (offset % size + size) % size;
    return offset > size / 2 ? offset - size : offset;
}

char *folding_format_offset(gint64 offset, gint64 size)
{
    offset = folding_shortest_offset(offset, size);
    return offset == 0 ? g_strdup("itself") : g_strdup_printf("rank%+" G_GINT64_FORMAT, offset);
}

static Wording *add_wording(Folding *folding, const RankSet *ranks, const FoldedLine *line,
                            const char *peer)
{
    g_autofree char *text = g_strconcat(line->before, peer, line->after, NULL);
    g_autofree char *key = g_strconcat(text, "\n", line->where, NULL);
    Wording *wording = g_hash_table_lookup(folding->wordings, key);
    if (!wording) {
        wording = g_new(Wording, 1);
        *wording = (Wording){g_steal_pointer(&text), g_strdup(line->where), rank_set_new(), 0};
        g_hash_table_insert(folding->wordings, g_steal_pointer(&key), wording);
    }
    g_autoptr(RankSet) added = rank_set_difference(ranks, wording->candidates);
    wording->candidate_count += rank_set_count(added);
    rank_set_unite(wording->candidates, added);
    return wording;
}

static Wording *add_absolute(Folding *folding, const RankSet *ranks, const FoldedLine *line)
{
    g_autofree char *peer = line->peer >= 0
                                ? g_strdup_printf("%" G_GINT64_FORMAT, line->peer)
                                : g_strdup(line->peer == RECORDER_ANY ? "any rank" : "");
    return add_wording(folding, ranks, line, peer);
}

static Wording *add_relative(Folding *folding, const RankSet *ranks, const FoldedLine *line,
                             gint64 offset)
{
    g_autofree char *peer = folding_format_offset(offset, MAX(line->size, 1));
    return add_wording(folding, ranks, line, peer);
}

void folding_add(Folding *folding, guint32 rank, FoldedLine line)
{
    Item item = {.ranks = rank_set_new_single(rank)};
    item.absolute = add_absolute(folding, item.ranks, &line);
    if (line.peer >= 0 && line.self >= 0)
        item.relative = add_relative(folding, item.ranks, &line, line.peer - line.self);
    g_array_append_val(folding->items, item);
}

void folding_add_set(Folding *folding, const RankSet *ranks, FoldedLine line)
{
    line.self = rank_set_next(ranks, 0);
    if (rank_set_count(ranks) == 1) {
        folding_add(folding, (guint32)line.self, line);
        return;
    }
    Item item = {rank_set_copy(ranks), .absolute = add_absolute(folding, ranks, &line)};
    g_array_append_val(folding->items, item);
}

void folding_add_at_offset(Folding *folding, const RankSet *ranks, FoldedLine line, gint64 offset)
{
    Item item = {rank_set_copy(ranks), .relative = add_relative(folding, ranks, &line, offset)};
    g_array_append_val(folding->items, item);
}

static Wording *choose(const Item *item)
{
    if (!item->absolute || !item->relative)
        return item->absolute ?: item->relative;
    gboolean relative = item->relative->candidate_count >= RELATIVE_FROM &&
                        item->relative->candidate_count > item->absolute->candidate_count;
    return relative ? item->relative : item->absolute;
}

json_t *folding_describe(const Folding *folding)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) ranks =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)rank_set_free);
    for (guint i = 0; i < folding->items->len; i++) {
        const Item *item = &g_array_index(folding->items, Item, i);
        if (!g_hash_table_contains(ranks, choose(item))) {
            g_hash_table_insert(ranks, choose(item), rank_set_new());
            g_ptr_array_add(order, choose(item));
        }
        rank_set_unite(g_hash_table_lookup(ranks, choose(item)), item->ranks);
    }

    json_t *lines = json_array();
    for (guint i = 0; i < order->len; i++) {
        const Wording *wording = order->pdata[i];
        json_t *line = result_add_group(lines, g_hash_table_lookup(ranks, wording));
        result_set_text(line, "text", wording->text);
        result_set_text(line, "where", wording->where);
    }
    return lines;
}

static glong width_of(json_t *line)
{
    return (glong)strlen(result_text(line, "ranks")) + g_utf8_strlen(result_text(line, "text"), -1);
}

void folding_render(const Folding *folding, const char *indent, GString *text)
{
    json_auto_t *lines = folding_describe(folding);
    glong width = 0;
    size_t index;
    json_t *line;
    json_array_foreach(lines, index, line)
        width = MAX(width, width_of(line));
    json_array_foreach(lines, index, line) {
        const char *where = result_text(line, "where");
        g_string_append_printf(text, "%s[%s] %s%*s%s\n", indent, result_text(line, "ranks"),
                               result_text(line, "text"),
                               *where ? (int)(width - width_of(line)) + 3 : 0, "", where);
    }
}
