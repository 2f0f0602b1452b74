#include "frontend/messages/queues/repeats.h"

#include "frontend/messages/fields.h"

static const char *const shown_keys[] = {"kind",  "from",     "to",   "tag",  "comm",
                                         "bytes", "function", "file", "line", "matched"};

static guint hash_message(gconstpointer message)
{
    guint hash = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(shown_keys); i++) {
        const json_t *value = json_object_get(message, shown_keys[i]);
        guint part = json_is_string(value) ? g_str_hash(json_string_value(value))
                                           : (guint)json_integer_value(value);
        hash = hash * 1000003 + part;
    }
    return hash;
}

static gboolean are_shown_alike(gconstpointer a, gconstpointer b)
{
    for (gsize i = 0; i < G_N_ELEMENTS(shown_keys); i++) {
        json_t *first = json_object_get(a, shown_keys[i]);
        json_t *second = json_object_get(b, shown_keys[i]);
        if (first != second && !json_equal(first, second))
            return FALSE;
    }
    return TRUE;
}

GArray *repeats_count(json_t *messages)
{
    GArray *repeats = g_array_new(FALSE, FALSE, sizeof(Repeat));
    g_autoptr(GHashTable) places = g_hash_table_new(hash_message, are_shown_alike); /* from 1 */
    size_t index;
    json_t *message;
    json_array_foreach(messages, index, message) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, message));
        if (place == 0) {
            place = g_array_append_vals(repeats, &(Repeat){.message = message}, 1)->len;
            g_hash_table_insert(places, message, GUINT_TO_POINTER(place));
        }
        Repeat *repeat = &g_array_index(repeats, Repeat, place - 1);
        repeat->count += field_number(message, "count");
        repeat->on_cycle |= result_flag(message, "on_cycle");
    }
    return repeats;
}
