#include "tui/scene.h"

const char *scene_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

RankSet *scene_ranks(const json_t *object)
{
    RankSet *ranks = rank_set_parse(scene_text(object, "ranks"), RANK_LIMIT, NULL);
    return ranks ? ranks : rank_set_new();
}

static void clear_place(gpointer place)
{
    rank_set_free(((Place *)place)->ranks);
}

static const Place *first_place_of(const Scene *scene, const RankSet *ranks)
{
    for (guint i = 0; i < scene->places->len; i++) {
        const Place *place = &g_array_index(scene->places, Place, i);
        g_autoptr(RankSet) shared = rank_set_intersection(place->ranks, ranks);
        if (!rank_set_is_empty(shared))
            return place;
    }
    return NULL;
}

void scene_init(Scene *scene, const Session *session, const RankSet *latest)
{
    scene->session = session;
    scene->breakpoints = session_breakpoints(session);
    scene->positions = session_positions(session);
    scene->places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_array_set_clear_func(scene->places, clear_place);

    size_t index;
    json_t *position;
    json_array_foreach(scene->positions, index, position) {
        Place place = {
            .ranks = scene_ranks(position),
            .function = scene_text(position, "function"),
            .file = scene_text(position, "file"),
            .path = scene_text(position, "path"),
            .program = scene_text(position, "program"),
            .line = (int)json_integer_value(json_object_get(position, "line")),
        };
        g_array_append_val(scene->places, place);
    }

    g_autoptr(RankSet) preferred = rank_set_intersection(session_focus(session), latest);
    scene->current = first_place_of(scene, preferred);
    if (!scene->current)
        scene->current = first_place_of(scene, session_focus(session));
}

void scene_clear(Scene *scene)
{
    g_array_unref(scene->places);
    json_decref(scene->positions);
    json_decref(scene->breakpoints);
}
