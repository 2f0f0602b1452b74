#include "profile/folder/folder.h"

#include "common/error.h"
#include "common/formats/result_fields.h"
#include "profile/folder/files.h"
#include "profile/folder/nodes.h"
#include "profile/folder/ranks.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MOMENT_LIMIT_NS ((gint64)1 << 58)

static gboolean check_format(const Profile *profile, GError **error)
{
    if (g_strcmp0(json_text_of(profile->manifest, "format"), PROFILE_FORMAT_NAME) != 0)
        return error_set(error, "%s is not a profile: its %s is another program's", profile->folder,
                         PROFILE_MANIFEST_FILE);
    gint64 version = result_integer(profile->manifest, "version");
    if (version != PROFILE_FORMAT_VERSION)
        return error_set(error,
                         "%s is a profile of format %" G_GINT64_FORMAT
                         ", and this rankdbg reads format %d; use the rankdbg that wrote it",
                         profile->folder, version, PROFILE_FORMAT_VERSION);
    gint64 size = result_integer(profile->manifest, "size");
    if (size < 0 || size > PROFILE_RANK_LIMIT)
        return error_set(error, "%s claims %" G_GINT64_FORMAT " ranks, and the limit is %d",
                         profile->folder, size, PROFILE_RANK_LIMIT);
    return TRUE;
}

/* A manifest for the ranks that have files, or NULL if there are none. */
static json_t *guess_manifest(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(RankSet) found = rank_set_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (!g_pattern_match_simple("rank-*.paths", name))
            continue;
        guint64 rank = g_ascii_strtoull(strchr(name, '-') + 1, NULL, 10);
        if (rank < PROFILE_RANK_LIMIT)
            rank_set_add(found, (guint32)rank);
    }
    if (rank_set_is_empty(found))
        return NULL;

    json_t *ranks = json_array();
    guint32 last = 0;
    RANK_SET_FOREACH(rank, found) {
        json_array_append_new(ranks,
                              json_pack("{si si sb}", "rank", rank, "node", -1, "finalized", 1));
        last = rank;
    }
    return json_pack("{si so sb}", "size", last + 1, "ranks", ranks, "finished", TRUE);
}

static gboolean read_manifest(Profile *profile, GError **error)
{
    if (access(profile->folder, R_OK) != 0)
        return error_set(error, "cannot read the profile %s: %s", profile->folder,
                         g_strerror(errno));
    g_autofree char *path = profile_file(profile, PROFILE_MANIFEST_FILE);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        profile->manifest = json_load_file(path, 0, NULL);
    if (profile->manifest)
        return check_format(profile, error);

    profile->manifest = guess_manifest(profile->folder);
    if (!profile->manifest)
        return error_set(error,
                         "%s is not a profile: it has no readable %s. Give the folder that "
                         "`rankdbg profile` wrote",
                         profile->folder, PROFILE_MANIFEST_FILE);
    profile_add_problem(profile,
                        "%s is missing or damaged, so hosts, counters and waits are unknown, and "
                        "the job may have had more ranks.",
                        PROFILE_MANIFEST_FILE);
    return TRUE;
}

static gint64 moment_of(json_t *object, const char *key)
{
    gint64 ns = result_integer(object, key);
    return CLAMP(ns, 0, MOMENT_LIMIT_NS);
}

static void add_hosts(Profile *profile)
{
    size_t index;
    json_t *node;
    json_array_foreach(json_object_get(profile->manifest, "nodes"), index, node) {
        Host *host = profile_add_host(profile, json_text_of(node, "host"));
        host->clock_error_ns = moment_of(node, "clock_error_ns");
    }
}

static void add_ranks(Profile *profile)
{
    guint known_hosts = profile->hosts->len;
    gint64 previous = -1;
    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(profile->manifest, "ranks"), index, entry) {
        gint64 number = result_integer(entry, "rank");
        if (number <= previous || number >= profile->size)
            continue;
        previous = number;

        RankProfile *rank = profile_add_rank(profile, (guint32)number);
        rank->host = (guint)MIN((guint64)result_integer(entry, "node"), known_hosts);
        if (rank->host == profile->hosts->len)
            profile_add_host(profile, "(unknown)");
        json_t *socket = json_object_get(entry, "socket");
        rank->socket = json_is_integer(socket) ? (int)json_integer_value(socket) : -1;
        rank->begin_ns = moment_of(entry, "begin_ns");
        rank->end_ns = MAX(rank->begin_ns, moment_of(entry, "end_ns"));
        rank->events_cut_ns = moment_of(entry, "events_cut_ns");
        rank->finalized = result_flag(entry, "finalized");
    }
}

static void add_counters(Profile *profile)
{
    json_t *counters = json_object_get(profile->manifest, "counters");
    for (gsize i = 0; i < PROFILE_COUNTERS; i++) {
        json_t *counter = json_array_get(counters, i);
        const char *name = json_text_of(counter, "name");
        profile->counters[i] = (Counter){name, name && result_flag(counter, "available")};
    }
}

static void note_gaps(Profile *profile)
{
    if (!result_flag(profile->manifest, "finished"))
        profile_add_problem(profile, "The profile is unfinished: the job still runs, or rankdbg "
                                     "was killed. This is what had been written.");
    size_t index;
    json_t *note;
    json_array_foreach(json_object_get(profile->manifest, "notes"), index, note) {
        if (json_is_string(note))
            profile_add_problem(profile, "%s", json_string_value(note));
    }

    g_autoptr(RankSet) absent = rank_set_new();
    g_autoptr(RankSet) unfinished = rank_set_new();
    for (guint32 rank = 0; rank < profile->size; rank++) {
        if (!profile->by_rank[rank])
            rank_set_add(absent, rank);
        else if (!profile->by_rank[rank]->finalized)
            rank_set_add(unfinished, rank);
    }
    profile_add_rank_problem(profile, absent, "not measured.");
    profile_add_rank_problem(profile, unfinished, "the measurement ends before MPI_Finalize.");
    if (profile->size == 0)
        profile_add_problem(profile, "No rank was measured: none got past MPI_Init.");
}

static void find_span(Profile *profile)
{
    for (guint i = 0; i < profile->ranks->len; i++) {
        const RankProfile *rank = profile->ranks->pdata[i];
        profile->begin_ns = i == 0 ? rank->begin_ns : MIN(profile->begin_ns, rank->begin_ns);
        profile->end_ns = MAX(profile->end_ns, rank->end_ns);
    }
}

Profile *folder_read(const char *folder, GError **error)
{
    g_autoptr(Profile) profile = profile_new(folder);
    if (!read_manifest(profile, error))
        return NULL;
    profile->size = (guint32)result_integer(profile->manifest, "size");
    profile->by_rank = g_new0(RankProfile *, profile->size);
    add_hosts(profile);
    nodes_read(profile);
    add_ranks(profile);
    add_counters(profile);
    note_gaps(profile);
    ranks_read(profile);
    find_span(profile);
    call_tree_label(profile->tree);
    return g_steal_pointer(&profile);
}

gboolean folder_owns(const char *folder, const char *path)
{
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *real_path = realpath(path, NULL);
    return real_folder && real_path && g_str_has_prefix(real_path, real_folder) &&
           g_regex_match_simple("^/"
                                "(profile.json|frames.jsonl|(rank|node)-[0-9.]+(jsonl|paths|totals|"
                                "samples|events))$",
                                real_path + strlen(real_folder), G_REGEX_RAW, 0);
}
