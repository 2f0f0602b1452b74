#include "tree/message.h"

#define WIRE_TYPE "(tu" RANK_SET_TYPE "mv)"
#define WIRE_FORMAT "(tu@" RANK_SET_TYPE "mv)"
/* Room for what CURVE adds to a message. */
#define ENVELOPE_BYTES 1024

static const char *const payload_types[TREE_KIND_COUNT] = {
    [TREE_HELLO] = "s",   [TREE_EVENT] = "*",  [TREE_PLACE] = TREE_PLACE_TYPE,
    [TREE_REQUEST] = "*", [TREE_CANCEL] = "u",
};

static GVariant *to_variant(const TreeMessage *message)
{
    GVariant *ranks =
        message->ranks ? rank_set_to_variant(message->ranks) : g_variant_new(RANK_SET_TYPE, NULL);
    return g_variant_ref_sink(
        g_variant_new(WIRE_FORMAT, message->id, message->kind, ranks, message->payload));
}

GBytes *tree_message_encode(const TreeMessage *message)
{
    g_autoptr(GVariant) wire = to_variant(message);
    if (g_variant_get_size(wire) > TREE_MESSAGE_LIMIT_BYTES - ENVELOPE_BYTES) {
        g_variant_unref(wire);
        wire = to_variant(&(TreeMessage){.kind = message->kind, .id = message->id});
    }
    return g_variant_get_data_as_bytes(wire);
}

static gboolean has_its_payload(const TreeMessage *message)
{
    const char *type = payload_types[message->kind];
    if (message->kind == TREE_ANSWER)
        return (message->payload == NULL) == rank_set_is_empty(message->ranks);
    if (!message->payload)
        return !type;
    return type && g_variant_is_of_type(message->payload, G_VARIANT_TYPE(type));
}

TreeMessage *tree_message_decode(GBytes *bytes)
{
    g_autoptr(GVariant) wire =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(WIRE_TYPE), bytes, FALSE));
    g_autoptr(TreeMessage) message = g_new0(TreeMessage, 1);
    g_autoptr(GVariant) ranks = NULL;
    guint32 kind;
    g_variant_get(wire, WIRE_FORMAT, &message->id, &kind, &ranks, &message->payload);
    if (kind >= TREE_KIND_COUNT)
        return NULL;
    message->kind = kind;
    message->ranks = rank_set_from_variant(ranks);
    return message->ranks && has_its_payload(message) ? g_steal_pointer(&message) : NULL;
}

void tree_message_free(TreeMessage *message)
{
    rank_set_free((RankSet *)message->ranks);
    g_clear_pointer(&message->payload, g_variant_unref);
    g_free(message);
}
