/* What the panes show of the job, taken from the session once for each redraw. */
#pragma once

#include "frontend/session.h"

/* Where some stopped ranks are. Its strings are never NULL; what is not known is "" or 0. */
typedef struct {
    RankSet *ranks;
    const char *function;
    const char *file;
    const char *path;
    const char *program;
    int line;
} Place;

typedef struct {
    const Session *session;
    GArray *places;       /* of Place, largest first */
    const Place *current; /* the one whose source is shown; NULL if no focused rank is stopped */
    json_t *breakpoints;
    json_t *positions; /* holds the strings of `places` */
} Scene;

/* The current place is that of focused ranks, and of those in `latest` if it can be. */
void scene_init(Scene *scene, const Session *session, const RankSet *latest);
void scene_clear(Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* A field of a position, a breakpoint or an event; "" or empty if it has none. */
const char *scene_text(const json_t *object, const char *key);
/* The caller frees it. */
RankSet *scene_ranks(const json_t *object);
