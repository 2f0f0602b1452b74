/* The result of `why`, made from a survey, and its text. */
#pragma once

#include "frontend/messages/survey.h"
#include "msgq/waits.h"

/* Sets "verdict", "culprits", "summary", "waits", "findings", "hints" and "notes". `crashed` are
 * the ranks that are held at a fatal signal or an abort. */
void explanation_fill(const Survey *survey, const RankSet *crashed, json_t *result);
void explanation_render(json_t *result, GString *text);

/* Appends a rank's waits to an array, each as an element of "waits" without its "ranks". */
void explanation_add_waits(const Survey *survey, guint32 rank, json_t *waits);
/* "rank 2", "ranks 2 and 3" or "ranks 0-5". The caller frees it. */
char *explanation_name_ranks(const RankSet *ranks);
