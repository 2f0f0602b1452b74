/* What other commands need of groups. */
#pragma once

#include "frontend/command.h"

/* Replaces NAME and its parts by NAME.1, NAME.2 and so on, one for each object in `groups`, which
 * has its "ranks" and is given its "name". */
void groups_name_parts(Session *session, const char *name, json_t *groups);
