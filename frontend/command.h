/* The one table of commands. Parsing, help and completion all come from it. */
#pragma once

#include "frontend/session.h"

/* One use of a command. */
typedef struct {
    Session *session;
    const RankSet *ranks; /* the set written before the command, or the focus */
    const char *args;     /* what follows its name, without outer blanks */
    json_t *result;       /* the object to add fields to */
} Invocation;

typedef enum {
    COMPLETE_NOTHING,
    COMPLETE_EXPRESSION,
    COMPLETE_LOCATION,
    COMPLETE_GROUP,
    COMPLETE_COMMAND,
} Completion;

typedef struct {
    const char *name;
    const char *alias;   /* gdb's abbreviation, or NULL. Any unique prefix works too */
    const char *usage;   /* NULL if it takes no arguments */
    const char *summary; /* one line */
    const char *details; /* more for `help NAME`, or NULL */
    Completion completes;
    gboolean repeats; /* an empty line at the prompt runs it again, as in gdb */
    /* Fills in the result. It never prints. */
    gboolean (*run)(const Invocation *call, GError **error);
    /* Appends whole lines for a result's own fields. "error", "errors" and "missing" are rendered
     * for it. May be NULL. */
    void (*render)(json_t *result, GString *text);
} Command;

/* Every command, in the order of `help`, ending with NULL. */
extern const Command *const command_table[];

/* Runs one line and returns {"command", "ok", "ms", ...}, which the caller owns. NULL for a blank
 * line or a # comment. */
json_t *command_execute(Session *session, const char *line);

/* A result as whole lines that are safe for a terminal. The caller frees it. */
char *command_render(json_t *result);

/* Whether an empty line after this one should run it again. */
gboolean command_repeats(const char *line);

/* Whole lines that `line` could be completed to, sorted. It may wait, as a command does. The
 * caller frees the result with g_strfreev. */
char **command_complete(Session *session, const char *line);
