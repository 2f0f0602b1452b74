/* The call paths of all ranks as one tree, with what was measured at each. Strings are interned, so
 * that equal ones have one address, and are "" where nothing is known. */
#pragma once

#include "profile/metric.h"
#include "profile/spread.h"

/* The kinds of frame in doc/profile-format.md. */
typedef enum {
    CODE_PLAIN,
    CODE_MPI,
    CODE_INSTRUMENTED,
    CODE_REGION,
    CODE_BARRIER,
    CODE_IO,
    CODE_BLOCKED,
    CODE_KIND_COUNT,
} CodeKind;

typedef struct {
    const char *file;
    guint32 line;
} SourceLine;

/* For tables that are keyed by some thing and a line. */
guint source_line_hash(gconstpointer owner, SourceLine source);
gboolean source_line_equal(SourceLine a, SourceLine b);

typedef struct {
    const char *name;
    const char *label; /* the name; and its place, if call_tree_label found a namesake */
    CodeKind kind;
    const char *library;
    SourceLine source; /* the first of its lines that was seen */
    guint index;
    /* Of what was timed exactly, over all threads. A region's counters are from samples. */
    double visits, exact_self_s, exact_total_s, barrier_s;
    double exact_main_s; /* the part of the total that main threads had */
    double counters[PROFILE_COUNTERS];
} Function;

typedef struct CallNode CallNode;

struct CallNode {
    CallNode *parent; /* NULL at the root */
    Function *function;
    SourceLine site; /* where the parent calls it */
    CallNode *first_child, *next_sibling;
    guint index; /* above its parent's */
    guint depth;
    gboolean is_recursive;       /* its function is also above it */
    Spread values[METRIC_COUNT]; /* without its children's */
};

/* A line of the user's own code in one call path. It answers for the libraries that it calls. */
typedef struct {
    CallNode *node; /* the line's function; or the MPI call that it makes */
    SourceLine source;
    guint index;
    double seconds;
    Spread main_s; /* on main threads alone: what the job's length depends on */
    double caused_s, critical_s;
} Spot;

typedef struct {
    GPtrArray *functions, *nodes, *spots; /* each by its index. Node 0 is the root */
    GHashTable *function_set, *node_set, *spot_set;
    GStringChunk *strings;
} CallTree;

CallTree *call_tree_new(void);
void call_tree_free(CallTree *tree);

/* NULL gives "". */
const char *call_tree_intern(CallTree *tree, const char *text);
/* These find what they are asked for, or add it. */
Function *call_tree_function(CallTree *tree, const char *name, CodeKind kind, const char *library,
                             SourceLine source);
CallNode *call_tree_child(CallTree *tree, CallNode *parent, Function *function, SourceLine site);
Spot *call_tree_spot(CallTree *tree, CallNode *node, SourceLine source);
/* Gives functions of one name, such as the static ones of two files, different labels. */
void call_tree_label(CallTree *tree);

/* The nodes that have some metric at or below them, and the root, in pre-order. */
GPtrArray *call_tree_measured_nodes(const CallTree *tree);
/* By node index: a metric over all ranks, with the children's. The caller frees it. */
double *call_tree_inclusive(const CallTree *tree, Metric metric);

/* The names from the outermost function down to the node. The caller frees it. */
char *call_node_path(const CallNode *node, const char *separator);

/* As doc/profile-format.md spells it. */
const char *code_kind_name(CodeKind kind);
/* Likewise, but sampled and instrumented code alike are "function". */
const char *function_kind_shown(const Function *function);
/* Whether it has source lines that are not the system's. */
gboolean function_is_own(const Function *function);
/* Without its folders. */
const char *file_base_name(const char *path);
