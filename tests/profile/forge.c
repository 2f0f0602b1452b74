#include "tests/profile/forge.h"

#include <jansson.h>

#define BEGIN_NS (1000 * MS)

enum {
    PATH_LIMIT = 64,
    MESSAGE_BYTES = 800,
};

typedef struct {
    gint64 now_ns, entered_ns, event_ticks, sample_ticks;
    gint64 events_cut_ns;
    gint64 path; /* of the call that it is in */
    FILE *events, *samples;
    gint64 total_ns[PATH_LIMIT], visits[PATH_LIMIT];
    gint64 *sent; /* by peer */
} ForgedRank;

struct Forge {
    char *folder;
    guint size, hosts;
    gint64 skew_ns, sequence;
    GPtrArray *names; /* of path n + 1, which is also its frame */
    ForgedRank *ranks;
};

G_GNUC_PRINTF(2, 3) static FILE *create(const Forge *forge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = g_build_filename(forge->folder, name, NULL);
    FILE *file = fopen(path, "w");
    g_assert_nonnull(file);
    return file;
}

static void put(FILE *file, ProfileKind kind, gint64 elapsed_ticks, const void *fields)
{
    guint8 record[PROFILE_RECORD_SIZE];
    fwrite(record, 1, profile_encode(record, kind, elapsed_ticks, fields) - record, file);
}

static void put_line(FILE *file, json_t *taken)
{
    json_auto_t *line = taken;
    json_dumpf(line, file, 0);
    fputc('\n', file);
}

static gint64 path_of(Forge *forge, const char *name)
{
    guint index = forge->names->len;
    if (!g_ptr_array_find_with_equal_func(forge->names, name, g_str_equal, &index))
        g_ptr_array_add(forge->names, g_strdup(name));
    g_assert_cmpuint(index + 1, <, PATH_LIMIT);
    return index + 1;
}

static gboolean is_call(const char *name)
{
    return g_str_has_prefix(name, "MPI_");
}

Forge *forge_new(const char *folder, guint size, guint hosts, gint64 skew_ns)
{
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    Forge *forge = g_new(Forge, 1);
    *forge = (Forge){
        g_strdup(folder),       size, hosts, skew_ns, 0, g_ptr_array_new_with_free_func(g_free),
        g_new(ForgedRank, size)};
    path_of(forge, "main");
    for (guint rank = 0; rank < size; rank++)
        forge->ranks[rank] = (ForgedRank){
            .now_ns = BEGIN_NS,
            .events = create(forge, PROFILE_EVENTS_FILE, rank, 0),
            .samples = create(forge, PROFILE_SAMPLES_FILE, rank),
            .sent = g_new0(gint64, size),
        };
    return forge;
}

gint64 forge_now(const Forge *forge, guint rank)
{
    return forge->ranks[rank].now_ns;
}

static void spend(Forge *forge, guint rank, const char *function, gint64 ns, gint64 sampled_ns)
{
    ForgedRank *own = &forge->ranks[rank];
    gint64 path = path_of(forge, function);
    own->now_ns += ns;
    own->total_ns[path] += ns;
    put(own->samples, PROFILE_SAMPLE, own->now_ns - own->sample_ticks,
        &(ProfileSample){.path = path, .count = 1, .wall_ns = sampled_ns, .cpu_ns = ns});
    own->sample_ticks = own->now_ns;
}

void forge_work(Forge *forge, guint rank, const char *function, gint64 ns)
{
    spend(forge, rank, function, ns, ns);
}

void forge_poll(Forge *forge, guint rank, gint64 ns)
{
    spend(forge, rank, "MPI_Test", ns, FORGE_LATENCY_NS);
}

void forge_record(Forge *forge, guint rank, ProfileKind kind, const void *fields)
{
    ForgedRank *own = &forge->ranks[rank];
    if (!own->events_cut_ns)
        put(own->events, kind, own->now_ns - own->event_ticks, fields);
    if (profile_shape(kind).is_timed)
        own->event_ticks = own->now_ns;
    if (kind == PROFILE_SEND)
        own->sent[((const ProfileSend *)fields)->peer]++;
}

void forge_cut_events(Forge *forge, guint rank)
{
    forge->ranks[rank].events_cut_ns = forge_now(forge, rank);
}

void forge_enter(Forge *forge, guint rank, const char *call)
{
    ForgedRank *own = &forge->ranks[rank];
    own->path = path_of(forge, call);
    own->entered_ns = own->now_ns;
    forge_record(forge, rank, PROFILE_MPI_ENTER, &(ProfileEnter){own->path});
}

void forge_leave(Forge *forge, guint rank, gint64 ns)
{
    ForgedRank *own = &forge->ranks[rank];
    own->now_ns = MAX(own->now_ns, ns) + FORGE_LATENCY_NS;
    own->total_ns[own->path] += own->now_ns - own->entered_ns;
    own->visits[own->path]++;
    forge_record(forge, rank, PROFILE_MPI_LEAVE, &(ProfileFields){0});
}

void forge_send(Forge *forge, guint from, guint to, gint64 tag, gint64 until_ns)
{
    forge_enter(forge, from, "MPI_Send");
    forge_record(forge, from, PROFILE_SEND, &(ProfileSend){0, FORGE_WORLD, to, tag, MESSAGE_BYTES});
    forge_record(forge, from, PROFILE_COMPLETED, &(ProfileEnded){0});
    forge_leave(forge, from, until_ns);
}

void forge_receive(Forge *forge, guint to, guint from, gint64 tag, gint64 sent_ns)
{
    forge_enter(forge, to, "MPI_Recv");
    forge_record(forge, to, PROFILE_RECEIVE, &(ProfileReceive){0, FORGE_WORLD, from, tag});
    forge_record(forge, to, PROFILE_RECEIVED, &(ProfileReceived){0, MESSAGE_BYTES});
    forge_leave(forge, to, sent_ns);
}

gint64 forge_collective(Forge *forge, const char *call, gint64 root)
{
    gint64 latest_ns = 0;
    for (guint rank = 0; rank < forge->size; rank++)
        latest_ns = MAX(latest_ns, forge_now(forge, rank));
    forge->sequence++;
    for (guint rank = 0; rank < forge->size; rank++) {
        forge_enter(forge, rank, call);
        forge_record(forge, rank, PROFILE_COLLECTIVE,
                     &(ProfileCollective){0, FORGE_WORLD, root, forge->sequence, 8});
        forge_record(forge, rank, PROFILE_COMPLETED, &(ProfileEnded){0});
        forge_leave(forge, rank, latest_ns);
    }
    return latest_ns;
}

static json_t *describe_frame(const char *name, guint frame)
{
    if (is_call(name))
        return json_pack("{si ss ss}", "frame", frame, "kind", "mpi", "function", name);
    g_auto(GStrv) parts = g_strsplit(name, "@", 2);
    return json_pack("{si ss ss ss ss si}", "frame", frame, "kind", "code", "function", parts[0],
                     "library", "/job/app", "file", parts[1] ? parts[1] : "/job/app.c", "line",
                     10 * frame);
}

static void write_frames(const Forge *forge)
{
    FILE *file = create(forge, PROFILE_FRAMES_FILE);
    for (guint i = 0; i < forge->names->len; i++)
        put_line(file, describe_frame(forge->names->pdata[i], i + 1));
    fclose(file);
}

static void write_totals(Forge *forge, guint rank)
{
    const ForgedRank *own = &forge->ranks[rank];
    FILE *file = create(forge, PROFILE_TOTALS_FILE, rank);
    for (gint64 path = 1; path <= forge->names->len; path++) {
        gint64 ns = own->total_ns[path];
        if (own->visits[path] > 0)
            put(file, PROFILE_VISITS, 0, &(ProfileVisits){0, path, own->visits[path], ns, ns});
        else if (ns > 0)
            put(file, PROFILE_SAMPLE_TOTAL, 0,
                &(ProfileSample){.path = path, .count = 1, .wall_ns = ns, .cpu_ns = ns});
    }
    for (guint peer = 0; peer < forge->size; peer++) {
        gint64 sent = own->sent[peer];
        if (sent > 0)
            put(file, PROFILE_TRAFFIC, 0,
                &(ProfileTraffic){path_of(forge, "MPI_Send"), FORGE_WORLD, peer, sent,
                                  sent * MESSAGE_BYTES, 0, 0});
    }
    fclose(file);
}

static void write_rank(Forge *forge, guint rank)
{
    FILE *file = create(forge, PROFILE_PATHS_FILE, rank);
    for (gint64 path = 1; path <= forge->names->len; path++)
        put(file, PROFILE_PATH, 0, &(ProfilePath){path > 1, path});
    fclose(file);
    file = create(forge, PROFILE_DEFINITIONS_FILE, rank);
    put_line(file, json_pack("{si ss}", "thread", 0, "role", "main"));
    put_line(file, json_pack("{si ss ss s[[iii]]}", "comm", FORGE_WORLD, "id", "1", "name",
                             "MPI_COMM_WORLD", "members", 0, 1, forge->size));
    fclose(file);
    write_totals(forge, rank);
    fclose(forge->ranks[rank].events);
    fclose(forge->ranks[rank].samples);
    g_free(forge->ranks[rank].sent);
}

/* Returns its entry for the manifest. */
static json_t *write_node(const Forge *forge, guint node)
{
    FILE *file = create(forge, PROFILE_NODE_FILE, node);
    for (json_int_t ticks = 0; ticks <= BEGIN_NS; ticks += BEGIN_NS)
        put_line(file, json_pack("{s{sI sI}}", "clock", "ticks", ticks, "ns",
                                 ticks + node * forge->skew_ns));
    fclose(file);
    g_autofree char *name = g_strdup_printf("simulated-%u", node);
    return json_pack("{ss sI}", "host", name, "clock_error_ns",
                     (json_int_t)forge->hosts * forge->skew_ns);
}

void forge_finish(Forge *forge)
{
    json_t *ranks = json_array();
    json_t *nodes = json_array();
    path_of(forge, "MPI_Send");
    for (guint rank = 0; rank < forge->size; rank++) {
        forge_enter(forge, rank, "MPI_Finalize");
        forge_leave(forge, rank, 0);
        write_rank(forge, rank);
        json_array_append_new(
            ranks, json_pack("{si si si sI sI sI sb}", "rank", rank, "node", rank % forge->hosts,
                             "socket", rank / forge->hosts % 2, "begin_ns", (json_int_t)BEGIN_NS,
                             "end_ns", (json_int_t)forge_now(forge, rank), "events_cut_ns",
                             (json_int_t)forge->ranks[rank].events_cut_ns, "finalized", TRUE));
    }
    for (guint node = 0; node < forge->hosts; node++)
        json_array_append_new(nodes, write_node(forge, node));
    write_frames(forge);
    FILE *file = create(forge, PROFILE_MANIFEST_FILE);
    put_line(file, json_pack("{ss si s[s] si si sb sb so so}", "format", PROFILE_FORMAT_NAME,
                             "version", PROFILE_FORMAT_VERSION, "command", "simulated", "size",
                             forge->size, "sample_hz", 200, "trace", TRUE, "finished", TRUE,
                             "nodes", nodes, "ranks", ranks));
    fclose(file);
    g_ptr_array_unref(forge->names);
    g_free(forge->ranks);
    g_free(forge->folder);
    g_free(forge);
}
