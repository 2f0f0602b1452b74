/* An OTF2 archive and its definitions. */
#include "common/error.h"
#include "common/system/descriptors.h"
#include "common/system/safe_folder.h"
#include "profile/export/otf2_events.h"

#include <sys/stat.h>

/* Each rank takes a buffer and two files, even if the profile has nothing of it. */
#define UNMEASURED_LIMIT 4096
#define ARCHIVE_NAME "traces"

static const char *const archive_entries[] = {ARCHIVE_NAME, ARCHIVE_NAME ".otf2",
                                              ARCHIVE_NAME ".def"};

typedef struct {
    const Profile *profile;
    OTF2_GlobalDefWriter *writer;
    OTF2_StringRef strings;
} Definitions;

static OTF2_StringRef define_string(Definitions *definitions, const char *text)
{
    OTF2_GlobalDefWriter_WriteString(definitions->writer, definitions->strings, text);
    return definitions->strings++;
}

static OTF2_StringRef define_numbered(Definitions *definitions, const char *word, guint32 number)
{
    g_autofree char *text = g_strdup_printf("%s %u", word, number);
    return define_string(definitions, text);
}

static void define_clock(Definitions *definitions, const GArray *locations)
{
    const Profile *profile = definitions->profile;
    gint64 end_ns = profile->end_ns;
    for (guint i = 0; i < locations->len; i++)
        end_ns = MAX(end_ns, g_array_index(locations, Location, i).now_ns);
    OTF2_GlobalDefWriter_WriteClockProperties(definitions->writer, (guint64)NS_PER_S,
                                              profile->begin_ns, end_ns - profile->begin_ns + 1,
                                              OTF2_UNDEFINED_TIMESTAMP);
}

static void define_system(Definitions *definitions, const GArray *locations)
{
    const Profile *profile = definitions->profile;
    OTF2_GlobalDefWriter *writer = definitions->writer;
    OTF2_StringRef machine = define_string(definitions, "machine");
    OTF2_StringRef node = define_string(definitions, "node");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (guint i = 0; i < profile->hosts->len; i++)
        OTF2_GlobalDefWriter_WriteSystemTreeNode(
            writer, i + 1, define_string(definitions, g_array_index(profile->hosts, Host, i).name),
            node, 0);
    for (guint32 rank = 0; rank < profile->size; rank++)
        OTF2_GlobalDefWriter_WriteLocationGroup(
            writer, rank, define_numbered(definitions, "MPI Rank", rank),
            OTF2_LOCATION_GROUP_TYPE_PROCESS,
            profile->by_rank[rank] ? profile->by_rank[rank]->host + 1 : 0,
            OTF2_UNDEFINED_LOCATION_GROUP);
    for (guint i = 0; i < locations->len; i++) {
        const Location *location = &g_array_index(locations, Location, i);
        g_autofree char *name =
            g_strdup_printf("Rank %u thread %u", location->rank, location->thread);
        OTF2_GlobalDefWriter_WriteLocation(writer, location_ref(location->rank, location->thread),
                                           define_string(definitions, name),
                                           OTF2_LOCATION_TYPE_CPU_THREAD, location->events,
                                           location->rank);
    }
}

static void define_regions(Definitions *definitions)
{
    static const struct {
        OTF2_RegionRole role;
        OTF2_Paradigm paradigm;
    } sorts[CODE_KIND_COUNT] = {
        [CODE_PLAIN] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_SAMPLING},
        [CODE_MPI] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_MPI},
        [CODE_INSTRUMENTED] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_COMPILER},
        [CODE_REGION] = {OTF2_REGION_ROLE_PARALLEL, OTF2_PARADIGM_OPENMP},
        [CODE_BARRIER] = {OTF2_REGION_ROLE_BARRIER, OTF2_PARADIGM_OPENMP},
        [CODE_IO] = {OTF2_REGION_ROLE_FILE_IO, OTF2_PARADIGM_NONE},
        [CODE_BLOCKED] = {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_SAMPLING},
    };
    const GPtrArray *functions = definitions->profile->tree->functions;
    OTF2_StringRef empty = define_string(definitions, "");
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        OTF2_StringRef name = define_string(definitions, function->name);
        OTF2_StringRef file = define_string(definitions, function->source.file);
        OTF2_GlobalDefWriter_WriteRegion(definitions->writer, i, name, name, empty,
                                         sorts[function->kind].role, sorts[function->kind].paradigm,
                                         OTF2_REGION_FLAG_NONE, file, function->source.line, 0);
    }
}

/* Group 0 has the ranks' locations, and the others have places in it. So have the events: ViTE 1.2
 * reads no communicator's group, and takes every peer for a world rank. */
static void define_comms(Definitions *definitions)
{
    const Profile *profile = definitions->profile;
    g_autofree guint64 *members = g_new(guint64, profile->size);
    for (guint32 rank = 0; rank < profile->size; rank++)
        members[rank] = location_ref(rank, 0);
    OTF2_GlobalDefWriter_WriteGroup(definitions->writer, 0, define_string(definitions, "ranks"),
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, profile->size, members);
    for (guint i = 0; i < profile->comms->len; i++) {
        const Communicator *comm = profile->comms->pdata[i];
        for (guint place = 0; place < comm->members->len; place++)
            members[place] = g_array_index(comm->members, guint32, place);
        g_autofree char *text = communicator_name(comm);
        OTF2_StringRef name = define_string(definitions, text);
        OTF2_GlobalDefWriter_WriteGroup(
            definitions->writer, i + 1, name, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
            OTF2_GROUP_FLAG_GLOBAL_MEMBERS, comm->members->len, members);
        OTF2_GlobalDefWriter_WriteComm(definitions->writer, i, name, i + 1, OTF2_UNDEFINED_COMM,
                                       OTF2_COMM_FLAG_NONE);
    }
}

static void write_definitions(OTF2_Archive *archive, const Profile *profile,
                              const GArray *locations)
{
    /* Readers expect a file for each location, though it is empty. */
    OTF2_Archive_OpenDefFiles(archive);
    for (guint i = 0; i < locations->len; i++) {
        const Location *location = &g_array_index(locations, Location, i);
        OTF2_Archive_CloseDefWriter(
            archive,
            OTF2_Archive_GetDefWriter(archive, location_ref(location->rank, location->thread)));
    }
    OTF2_Archive_CloseDefFiles(archive);

    Definitions definitions = {profile, OTF2_Archive_GetGlobalDefWriter(archive), 0};
    define_clock(&definitions, locations);
    define_system(&definitions, locations);
    define_regions(&definitions);
    define_comms(&definitions);
}

/* Every failure of the library comes here, so no call's own result need be checked. */
static OTF2_ErrorCode keep_error(void *data, const char *file G_GNUC_UNUSED,
                                 uint64_t line G_GNUC_UNUSED, const char *function G_GNUC_UNUSED,
                                 OTF2_ErrorCode code, const char *format G_GNUC_UNUSED,
                                 va_list arguments G_GNUC_UNUSED)
{
    OTF2_ErrorCode *first = data;
    if (*first == OTF2_SUCCESS && code > OTF2_SUCCESS)
        *first = code;
    return code;
}

static OTF2_FlushType always_flush(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                                   OTF2_LocationRef location G_GNUC_UNUSED,
                                   void *caller G_GNUC_UNUSED, bool is_final G_GNUC_UNUSED)
{
    return OTF2_FLUSH;
}

/* Refusing a second chunk makes a writer flush. Left alone, each would gather 128 MiB. */
static void *allocate_chunk(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                            OTF2_LocationRef location G_GNUC_UNUSED, void **chunk, uint64_t size)
{
    return *chunk ? NULL : (*chunk = g_malloc(size));
}

static void free_chunk(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                       OTF2_LocationRef location G_GNUC_UNUSED, void **chunk,
                       bool is_final G_GNUC_UNUSED)
{
    g_clear_pointer(chunk, g_free);
}

static void write_archive(const char *folder, const Export *export, const OTF2_ErrorCode *failure)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {allocate_chunk, free_chunk};
    /* A group of all ranks must fit into one chunk of definitions. */
    guint64 definitions_size = MAX(OTF2_CHUNK_SIZE_MIN, (guint64) export->profile->size * 16);
    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, ARCHIVE_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          definitions_size, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_SetCreator(archive, "rankdbg");
    if (*failure == OTF2_SUCCESS) {
        g_autoptr(GArray) locations = otf2_events_write(archive, export);
        write_definitions(archive, export->profile, locations);
    }
    OTF2_Archive_Close(archive);
}

gboolean profile_check_otf2(const char *folder, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(archive_entries); i++) {
        g_autofree char *path = g_build_filename(folder, archive_entries[i], NULL);
        if (lstat(path, &(struct stat){0}) == 0)
            return error_set(error, "%s already holds a trace; remove it, or choose another folder",
                             folder);
    }
    return TRUE;
}

typedef struct {
    const char *folder;
    const Export *export;
} Order;

static gboolean fill_folder(const char *draft, gconstpointer data, GError **error)
{
    const Order *order = data;
    OTF2_ErrorCode failure = OTF2_SUCCESS;
    OTF2_Error_RegisterCallback(keep_error, &failure);
    /* The library keeps a file open for each thread. */
    descriptors_allow_many();
    write_archive(draft, order->export, &failure);
    OTF2_Error_RegisterCallback(NULL, NULL);
    return failure == OTF2_SUCCESS || error_set(error, "cannot write %s: %s", order->folder,
                                                OTF2_Error_GetDescription(failure));
}

gboolean profile_export_otf2(const char *folder, const Export *export, GError **error)
{
    guint32 unmeasured = export->profile->size - export->profile->ranks->len;
    if (unmeasured > UNMEASURED_LIMIT)
        return error_set(error,
                         "%u ranks were not measured, and an OTF2 trace can stand in for at most "
                         "%d; use --perfetto or --html",
                         unmeasured, UNMEASURED_LIMIT);
    return profile_check_otf2(folder, error) &&
           safe_folder_fill(folder, fill_folder, &(Order){folder, export}, error);
}
