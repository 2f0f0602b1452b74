#include "profile/call_tree.h"

#include <string.h>

enum {
    /* Deeper frames are charged to the one at this depth. */
    DEPTH_LIMIT = 1024,
};

guint source_line_hash(gconstpointer owner, SourceLine source)
{
    return (g_direct_hash(owner) * 31 + g_direct_hash(source.file)) * 31 + source.line;
}

gboolean source_line_equal(SourceLine a, SourceLine b)
{
    return a.file == b.file && a.line == b.line;
}

/* What tells apart two functions of one name. One function may have several regions. */
static SourceLine identity_of(const Function *function)
{
    gboolean by_line = function->kind == CODE_REGION || function->kind == CODE_BARRIER;
    return (SourceLine){*function->source.file ? function->source.file : function->library,
                        by_line ? function->source.line : 0};
}

static guint hash_function(gconstpointer key)
{
    const Function *function = key;
    return source_line_hash(function->name, identity_of(function));
}

static gboolean same_function(gconstpointer left, gconstpointer right)
{
    const Function *a = left;
    const Function *b = right;
    return a->name == b->name && a->kind == b->kind &&
           source_line_equal(identity_of(a), identity_of(b));
}

static guint hash_node(gconstpointer key)
{
    const CallNode *node = key;
    return source_line_hash(node->parent, node->site) * 31 + node->function->index;
}

static gboolean same_node(gconstpointer left, gconstpointer right)
{
    const CallNode *a = left;
    const CallNode *b = right;
    return a->parent == b->parent && a->function == b->function &&
           source_line_equal(a->site, b->site);
}

static guint hash_spot(gconstpointer key)
{
    const Spot *spot = key;
    return source_line_hash(spot->node, spot->source);
}

static gboolean same_spot(gconstpointer left, gconstpointer right)
{
    const Spot *a = left;
    const Spot *b = right;
    return a->node == b->node && source_line_equal(a->source, b->source);
}

static void free_node(gpointer data)
{
    CallNode *node = data;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        spread_clear(&node->values[metric]);
    g_free(node);
}

static void free_spot(gpointer data)
{
    Spot *spot = data;
    spread_clear(&spot->main_s);
    g_free(spot);
}

CallTree *call_tree_new(void)
{
    CallTree *tree = g_new(CallTree, 1);
    *tree = (CallTree){
        .functions = g_ptr_array_new_with_free_func(g_free),
        .nodes = g_ptr_array_new_with_free_func(free_node),
        .spots = g_ptr_array_new_with_free_func(free_spot),
        .function_set = g_hash_table_new(hash_function, same_function),
        .node_set = g_hash_table_new(hash_node, same_node),
        .spot_set = g_hash_table_new(hash_spot, same_spot),
        .strings = g_string_chunk_new(1 << 16),
    };
    CallNode *root = g_new0(CallNode, 1);
    root->site.file = call_tree_intern(tree, NULL);
    root->function = call_tree_function(tree, "(all)", CODE_PLAIN, NULL, root->site);
    g_ptr_array_add(tree->nodes, root);
    return tree;
}

void call_tree_free(CallTree *tree)
{
    g_hash_table_unref(tree->function_set);
    g_hash_table_unref(tree->node_set);
    g_hash_table_unref(tree->spot_set);
    g_ptr_array_unref(tree->functions);
    g_ptr_array_unref(tree->nodes);
    g_ptr_array_unref(tree->spots);
    g_string_chunk_free(tree->strings);
    g_free(tree);
}

const char *call_tree_intern(CallTree *tree, const char *text)
{
    return g_string_chunk_insert_const(tree->strings, text ? text : "");
}

Function *call_tree_function(CallTree *tree, const char *name, CodeKind kind, const char *library,
                             SourceLine source)
{
    Function wanted = {
        .name = call_tree_intern(tree, name),
        .kind = kind,
        .library = call_tree_intern(tree, library),
        .source = source,
        .index = tree->functions->len,
    };
    Function *function = g_hash_table_lookup(tree->function_set, &wanted);
    if (!function) {
        function = g_new(Function, 1);
        *function = wanted;
        function->label = function->name;
        g_hash_table_add(tree->function_set, function);
        g_ptr_array_add(tree->functions, function);
    }
    if (source.line && (!function->source.line || source.line < function->source.line))
        function->source.line = source.line;
    return function;
}

CallNode *call_tree_child(CallTree *tree, CallNode *parent, Function *function, SourceLine site)
{
    if (parent->depth >= DEPTH_LIMIT)
        parent = parent->parent;
    CallNode wanted = {.parent = parent, .function = function, .site = site};
    CallNode *node = g_hash_table_lookup(tree->node_set, &wanted);
    if (node)
        return node;

    node = g_new(CallNode, 1);
    *node = wanted;
    node->index = tree->nodes->len;
    node->depth = parent->depth + 1;
    node->next_sibling = parent->first_child;
    parent->first_child = node;
    for (const CallNode *above = parent; above && !node->is_recursive; above = above->parent)
        node->is_recursive = above->function == function;
    g_hash_table_add(tree->node_set, node);
    g_ptr_array_add(tree->nodes, node);
    return node;
}

Spot *call_tree_spot(CallTree *tree, CallNode *node, SourceLine source)
{
    Spot wanted = {.node = node, .source = source, .index = tree->spots->len};
    Spot *spot = g_hash_table_lookup(tree->spot_set, &wanted);
    if (!spot) {
        spot = g_new(Spot, 1);
        *spot = wanted;
        g_hash_table_add(tree->spot_set, spot);
        g_ptr_array_add(tree->spots, spot);
    }
    return spot;
}

static void add_place_to_label(CallTree *tree, Function *function, gboolean with_folders)
{
    SourceLine place = identity_of(function);
    if (!*place.file)
        return;
    const char *file = with_folders ? place.file : file_base_name(place.file);
    g_autofree char *label = place.line
                                 ? g_strdup_printf("%s (%s:%u)", function->name, file, place.line)
                                 : g_strdup_printf("%s (%s)", function->name, file);
    function->label = call_tree_intern(tree, label);
}

/* An instrumented function and its sampled twin have one identity, and go on sharing a label. */
static void lengthen_shared_labels(CallTree *tree, gboolean with_folders)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tree->functions->len; i++) {
        Function *function = tree->functions->pdata[i];
        const Function *owner = g_hash_table_lookup(owners, function->label);
        if (!owner)
            g_hash_table_insert(owners, (gpointer)function->label, function);
        else if (!source_line_equal(identity_of(owner), identity_of(function)))
            g_hash_table_add(shared, (gpointer)function->label);
    }
    for (guint i = 0; i < tree->functions->len; i++) {
        Function *function = tree->functions->pdata[i];
        if (g_hash_table_contains(shared, function->label))
            add_place_to_label(tree, function, with_folders);
    }
}

void call_tree_label(CallTree *tree)
{
    lengthen_shared_labels(tree, FALSE);
    lengthen_shared_labels(tree, TRUE);
}

/* Lists the subtree, and takes it off the list again if it has nothing. */
static void list_measured(CallNode *node, GPtrArray *nodes)
{
    guint before = nodes->len;
    g_ptr_array_add(nodes, node);
    for (CallNode *child = node->first_child; child; child = child->next_sibling)
        list_measured(child, nodes);

    gboolean is_wanted = !node->parent || nodes->len > before + 1;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        is_wanted |= node->values[metric].sum > 0;
    if (!is_wanted)
        g_ptr_array_set_size(nodes, (gint)before);
}

GPtrArray *call_tree_measured_nodes(const CallTree *tree)
{
    GPtrArray *nodes = g_ptr_array_new();
    list_measured(tree->nodes->pdata[0], nodes);
    return nodes;
}

double *call_tree_inclusive(const CallTree *tree, Metric metric)
{
    double *sums = g_new0(double, tree->nodes->len);
    for (guint i = tree->nodes->len; i-- > 0;) {
        const CallNode *node = tree->nodes->pdata[i];
        sums[i] += node->values[metric].sum;
        if (node->parent)
            sums[node->parent->index] += sums[i];
    }
    return sums;
}

static GString *append_path(GString *path, const CallNode *node, const char *separator)
{
    if (node->depth > 1)
        g_string_append(append_path(path, node->parent, separator), separator);
    return g_string_append(path, node->function->name);
}

char *call_node_path(const CallNode *node, const char *separator)
{
    return g_string_free(append_path(g_string_new(NULL), node, separator), FALSE);
}

const char *code_kind_name(CodeKind kind)
{
    static const char *const names[CODE_KIND_COUNT] = {
        [CODE_PLAIN] = "code",      [CODE_MPI] = "mpi",         [CODE_INSTRUMENTED] = "function",
        [CODE_REGION] = "region",   [CODE_BARRIER] = "barrier", [CODE_IO] = "io",
        [CODE_BLOCKED] = "blocked",
    };
    return names[kind];
}

const char *function_kind_shown(const Function *function)
{
    return code_kind_name(function->kind == CODE_PLAIN ? CODE_INSTRUMENTED : function->kind);
}

gboolean function_is_own(const Function *function)
{
    const char *file = function->source.file;
    const char *library = function->library;
    return *file && !g_str_has_prefix(file, "/usr/include/") && !strstr(file, "/include/c++/") &&
           !g_str_has_prefix(file, "/usr/lib") && !g_str_has_prefix(library, "/usr/lib") &&
           !g_str_has_prefix(library, "/lib");
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
