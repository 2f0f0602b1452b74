#include "msgq/library/queues.h"

#include "common/error.h"
#include "common/text.h"
#include "msgq/library/open_mpi.h"
#include "msgq/library/pending.h"

#include <dlfcn.h>
#include <string.h>

static void *find_function(void *handle, const char *name, const char **missing)
{
    void *function = dlsym(handle, name);
    if (!function)
        *missing = name;
    return function;
}

gboolean queue_library_load(const char *path, MqsLibrary *library, GError **error)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return error_set(error, "%s. Name it with --queue-library PATH", dlerror());
    const char *missing = NULL;
#define FIND(name) .name = find_function(handle, "mqs_" #name, &missing)
    *library = (MqsLibrary){
        FIND(version_compatibility),
        FIND(setup_basic_callbacks),
        FIND(dll_error_string),
        FIND(setup_image),
        FIND(image_has_queues),
        FIND(setup_process),
        FIND(process_has_queues),
        FIND(update_communicator_list),
        FIND(setup_communicator_iterator),
        FIND(get_communicator),
        FIND(next_communicator),
        FIND(setup_operation_iterator),
        FIND(next_operation),
    };
    if (missing || library->version_compatibility() != MQS_VERSION)
        return error_set(error, "%s is not a message-queue debug library of version %d", path,
                         MQS_VERSION);
    library->setup_basic_callbacks(&subject_basic_callbacks);
    return TRUE;
}

typedef struct {
    const MqsLibrary *library;
    Subject *subject;
    gboolean is_open_mpi;
    gboolean has_unexpected;
    gboolean is_misnumbered; /* attach --pids has given the rank another number than its MPI */
    GPtrArray *operations;
} Reading;

static int begin(const MqsLibrary *library, Subject *subject)
{
    char *message;
    int status = library->setup_image(subject, &subject_image_callbacks);
    if (status == MQS_OK)
        status = library->image_has_queues(subject, &message);
    if (status == MQS_OK)
        status = library->setup_process(subject, &subject_process_callbacks);
    if (status == MQS_OK)
        status = library->process_has_queues(subject, &message);
    if (status == MQS_OK)
        status = library->update_communicator_list(subject);
    return status == MQS_OK ? library->setup_communicator_iterator(subject) : status;
}

/* The casts extend the signs of ints, which Open MPI does not. */
static GVariant *encode(const Reading *reading, PendingKind kind, const MqsOperation *op,
                        const MqsCommunicator *comm)
{
    gint32 local_peer = (gint32)op->local_peer < 0 ? RECORDER_ANY : (gint32)op->local_peer;
    gint32 peer = (gint32)op->world_peer < 0 ? RECORDER_NONE : (gint32)op->world_peer;
    gsize length = strnlen(comm->name, sizeof comm->name);
    g_autofree char *name = length > 0 ? text_from_bytes(comm->name, (gssize)length)
                                       : g_strdup_printf("comm_%x", (guint32)comm->id);
    /* MPICH's library counts elements, not bytes. */
    gint64 bytes = reading->is_open_mpi ? op->length : RECORDER_NONE;
    return g_variant_new(PENDING_OPERATION_TYPE, kind, op->status == MQS_MATCHED,
                         local_peer == RECORDER_ANY ? RECORDER_ANY : peer,
                         op->any_tag ? RECORDER_ANY : (gint32)op->tag, bytes, name,
                         (gint32)comm->local_rank, local_peer, (gint32)comm->size);
}

static int read_queue(Reading *reading, PendingKind kind, const MqsCommunicator *comm)
{
    int status = reading->library->setup_operation_iterator(reading->subject, (int)kind);
    if (kind == PENDING_UNEXPECTED && status == MQS_NO_INFORMATION) {
        reading->has_unexpected = FALSE;
        return MQS_OK;
    }
    while (status == MQS_OK && reading->operations->len <= PENDING_LIMIT) {
        MqsOperation op = {0};
        status = reading->library->next_operation(reading->subject, &op);
        if (status == MQS_OK && reading->is_open_mpi)
            open_mpi_correct(reading->subject, &op);
        if (status == MQS_OK && (op.status != MQS_COMPLETE || kind == PENDING_UNEXPECTED))
            g_ptr_array_add(reading->operations,
                            g_variant_ref_sink(encode(reading, kind, &op, comm)));
    }
    return status == MQS_END_OF_LIST ? MQS_OK : status;
}

static int read_communicator(Reading *reading)
{
    MqsCommunicator comm = {0};
    int status = reading->library->get_communicator(reading->subject, &comm);
    if (strncmp(comm.name, "MPI_COMM_WORLD", sizeof comm.name) == 0)
        reading->is_misnumbered = (gint32)comm.local_rank != (gint32)reading->subject->rank;
    for (PendingKind kind = 0; status == MQS_OK && kind < PENDING_KIND_COUNT; kind++)
        status = read_queue(reading, kind, &comm);
    return status == MQS_OK ? reading->library->next_communicator(reading->subject) : status;
}

GVariant *queue_library_read(const MqsLibrary *library, Subject *subject, gboolean is_open_mpi,
                             GError **error)
{
    if (is_open_mpi && !open_mpi_check(subject, error))
        return NULL;
    g_autoptr(GPtrArray) operations =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    Reading reading = {library, subject, is_open_mpi, TRUE, FALSE, operations};
    int status = begin(library, subject);
    while (status == MQS_OK)
        status = read_communicator(&reading);

    if (status != MQS_END_OF_LIST)
        error_set(error, "it says \"%s\"", library->dll_error_string(status));
    else if (reading.is_misnumbered)
        error_set(error, "the processes are not numbered as in MPI_COMM_WORLD");
    else if (subject->has_misread)
        error_set(error, "it tried to read memory that the rank does not have");
    else if (operations->len > PENDING_LIMIT)
        error_set(error, "it lists more than %d operations", PENDING_LIMIT);
    else
        return g_variant_new("(b@*)", reading.has_unexpected,
                             g_variant_new_array(G_VARIANT_TYPE(PENDING_OPERATION_TYPE),
                                                 (GVariant **)operations->pdata, operations->len));
    return NULL;
}
