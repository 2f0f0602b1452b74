#include "tree/root.h"

#include "tree/branch.h"
#include "tree/placement.h"

typedef struct {
    guint64 id;
    TreeRoot *root;
    RankSet *ranks;
    guint timer;
    TreeAnswered answered;
    gpointer data;
} Question;

struct TreeRoot {
    TreeBranch *branch;
    TreePlacement *placement;
    char *ticket;
    GVariant *welcome;
    GHashTable *questions; /* by id */
    guint64 last_id;
    gboolean closing;
    TreeRootObserver observer;
    gpointer data;
};

static void free_question(gpointer data)
{
    Question *question = data;
    g_clear_handle_id(&question->timer, g_source_remove);
    rank_set_free(question->ranks);
    g_free(question);
}

static void deliver_events(gpointer data)
{
    TreeRoot *root = data;
    for (GVariant *events; (events = tree_branch_take_events(root->branch));) {
        if (!root->closing)
            root->observer.event(events, root->data);
        g_variant_unref(events);
    }
}

static void deliver_answer(TreeRoot *root, const TreeMessage *answer)
{
    const Question *question = g_hash_table_lookup(root->questions, &answer->id);
    g_autoptr(RankSet) missing = rank_set_difference(question->ranks, answer->ranks);
    question->answered(answer->payload, missing, question->data);
    g_hash_table_remove(root->questions, &answer->id);
}

static void deliver(const TreeMessage *message, gpointer data)
{
    TreeRoot *root = data;
    if (root->closing || message->kind == TREE_CLAIM)
        return;
    deliver_events(root);
    if (message->kind == TREE_ANSWER)
        deliver_answer(root, message);
    else
        root->observer.lost(message->ranks, root->data);
}

static void place_node(TreePeer *peer, const TreeMessage *hello, gpointer data)
{
    TreeRoot *root = data;
    guint64 number = hello->id;
    if (number == 0) {
        number = tree_placement_add(root->placement, g_variant_get_string(hello->payload, NULL));
    } else if (!tree_placement_move(root->placement, number)) {
        tree_peer_send(peer, &(TreeMessage){.kind = TREE_DISMISS});
        return;
    }
    const char *parent = tree_placement_parent_address(root->placement, (guint)number);
    GVariant *place = g_variant_new(TREE_PLACE_TYPE, parent, root->welcome);
    tree_peer_send(peer, &(TreeMessage){TREE_PLACE, number, NULL, place});
}

TreeRoot *tree_root_new(guint fanout, GVariant *welcome, TreeMerge merge,
                        const TreeRootObserver *observer, gpointer data, GError **error)
{
    static const TreeBranchObserver handlers = {deliver, deliver_events, place_node};
    g_autoptr(GVariant) owned_welcome = g_variant_ref_sink(welcome);
    TreeKeys client;
    if (!tree_keys_generate(&client, error))
        return NULL;
    g_autofree TreeRoot *root = g_new0(TreeRoot, 1);
    root->branch = tree_branch_new(&client.public_key, merge, &handlers, root, error);
    if (!root->branch)
        return NULL;
    root->placement = tree_placement_new(fanout);
    root->ticket = tree_ticket_format(&client, tree_branch_address(root->branch));
    root->welcome = g_steal_pointer(&owned_welcome);
    root->questions = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_question);
    root->observer = *observer;
    root->data = data;
    return g_steal_pointer(&root);
}

void tree_root_close(TreeRoot *root, guint timeout_ms)
{
    root->closing = TRUE;
    tree_branch_dismiss(root->branch);
    tree_branch_await_leaving(root->branch, timeout_ms);

    tree_branch_free(root->branch);
    tree_placement_free(root->placement);
    g_free(root->ticket);
    g_variant_unref(root->welcome);
    g_hash_table_unref(root->questions);
    g_free(root);
}

const char *tree_root_ticket(const TreeRoot *root)
{
    return root->ticket;
}

guint tree_root_depth(const TreeRoot *root)
{
    return tree_placement_depth(root->placement);
}

static gboolean time_out(gpointer data)
{
    Question *question = data;
    question->timer = 0;
    tree_root_cancel(question->root, question->id);
    return G_SOURCE_REMOVE;
}

guint64 tree_root_ask(TreeRoot *root, const RankSet *ranks, GVariant *request, guint timeout_ms,
                      TreeAnswered answered, gpointer data)
{
    Question *question = g_new(Question, 1);
    *question = (Question){
        .id = ++root->last_id,
        .root = root,
        .ranks = rank_set_copy(ranks),
        .timer = timeout_ms ? g_timeout_add(timeout_ms, time_out, question) : 0,
        .answered = answered,
        .data = data,
    };
    g_hash_table_insert(root->questions, &question->id, question);
    g_autoptr(GVariant) payload = g_variant_ref_sink(request);
    tree_branch_ask(root->branch, &(TreeMessage){TREE_REQUEST, question->id, ranks, payload});
    return question->id;
}

void tree_root_cancel(TreeRoot *root, guint64 id)
{
    tree_branch_cancel(root->branch, id, tree_root_depth(root) * TREE_GRACE_PER_LEVEL_MS);
}
