#include "target/process_tree.h"

#include "target/process.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    pid_t parent;
    gboolean listed; /* alive and this user's; others only link a family together */
    GSList *children;
} Member;

struct ProcessTree {
    GHashTable *members; /* by pid; 0 is the parent of those that have no other */
};

static void member_free(gpointer data)
{
    Member *member = data;
    g_slist_free(member->children);
    g_free(member);
}

static Member *find_member(const ProcessTree *tree, pid_t pid)
{
    return g_hash_table_lookup(tree->members, &pid);
}

static Member *add_member(ProcessTree *tree, pid_t pid)
{
    Member *member = g_new0(Member, 1);
    member->pid = pid;
    g_hash_table_replace(tree->members, &member->pid, member);
    return member;
}

static void read_members(ProcessTree *tree)
{
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    for (const char *name; proc && (name = g_dir_read_name(proc));) {
        guint64 pid;
        ProcessStatus status;
        if (!g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &pid, NULL) ||
            !process_status((pid_t)pid, &status))
            continue;
        Member *member = add_member(tree, (pid_t)pid);
        member->parent = status.parent;
        member->listed = status.owner == getuid() && !strchr("ZX", status.state);
    }
}

ProcessTree *process_tree_read(void)
{
    ProcessTree *tree = g_new(ProcessTree, 1);
    tree->members = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, member_free);
    read_members(tree);

    g_autoptr(GList) members = g_hash_table_get_values(tree->members);
    Member *top = add_member(tree, 0);
    for (GList *link = members; link; link = link->next) {
        Member *member = link->data;
        Member *parent = find_member(tree, member->parent);
        if (!parent)
            parent = top;
        parent->children = g_slist_prepend(parent->children, member);
    }
    return tree;
}

void process_tree_free(ProcessTree *tree)
{
    g_hash_table_unref(tree->members);
    g_free(tree);
}

pid_t process_tree_parent(const ProcessTree *tree, pid_t pid)
{
    const Member *member = find_member(tree, pid);
    return member ? member->parent : 0;
}

gboolean process_tree_is_under(const ProcessTree *tree, pid_t pid, pid_t root)
{
    while (pid != 0 && pid != root)
        pid = process_tree_parent(tree, pid);
    return pid == root;
}

GArray *process_tree_family(const ProcessTree *tree, pid_t root)
{
    GArray *family = g_array_new(FALSE, FALSE, sizeof(pid_t));
    GQueue unvisited = G_QUEUE_INIT;
    for (Member *member = find_member(tree, root); member; member = g_queue_pop_head(&unvisited)) {
        if (member->listed)
            g_array_append_val(family, member->pid);
        for (GSList *child = member->children; child; child = child->next)
            g_queue_push_tail(&unvisited, child->data);
    }
    return family;
}
