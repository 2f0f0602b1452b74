/* Named sets of ranks, and the reading of a set as the user writes it. */
#pragma once

#include "frontend/model/roster.h"

typedef struct {
    char *name;
    RankSet *ranks;
} Group;

typedef struct {
    GPtrArray *list; /* Group, oldest first */
    GHashTable *by_name;
} Groups;

Groups *groups_new(void);
void groups_free(Groups *groups);

/* Fails on a name that could be read as something else. */
gboolean groups_check_name(const char *name, GError **error);
/* Makes or replaces a group. */
void groups_set(Groups *groups, const char *name, const RankSet *ranks);
/* Removes NAME and its parts NAME.1, NAME.2 and so on. Returns whether there were any. */
gboolean groups_remove(Groups *groups, const char *name);

/* Reads ranges, group names, "all" and the names of states, with commas between them and perhaps
 * brackets around them. An empty set is an error. */
RankSet *groups_parse_set(const Groups *groups, const Roster *roster, const char *text,
                          GError **error);
