/* Sends, receives and probes. */
#include "probe/recorder/hooks.h"
#include "probe/recorder/operation.h"

/* Puts the peer and tag as they are recorded. Returns the context, or 0 if no message can result:
 * for MPI_PROC_NULL, and for arguments that MPI refuses. */
static inline Slot locate(Transfer *transfer)
{
    Slot context = context_find(context_key(transfer->comm));
    bool incoming = transfer->kind == OPERATION_RECEIVE || transfer->kind == OPERATION_PROBE;
    if (incoming && transfer->peer == MPI_ANY_SOURCE)
        transfer->peer = RECORDER_ANY;
    else if ((uint32_t)transfer->peer >= recording->contexts[context].peers)
        return 0;
    if (incoming && transfer->tag == MPI_ANY_TAG)
        transfer->tag = RECORDER_ANY;
    else if (transfer->tag < 0)
        return 0;
    return transfer->count < 0 ? 0 : context;
}

static inline Slot add(const Call *call, Transfer transfer, uint64_t bytes)
{
    Slot context = locate(&transfer);
    return operation_add(call, transfer.kind, context, transfer.peer, transfer.tag, bytes);
}

static inline Slot start(const Call *call, Transfer transfer, uint64_t bytes)
{
    Slot slot = add(call, transfer, bytes);
    if (slot)
        operation_start(slot);
    call_log(call, slot);
    return slot;
}

static inline void start_and_await(Call *call, Transfer transfer, uint64_t bytes)
{
    Slot slot = start(call, transfer, bytes);
    if (!slot)
        return;
    operation_await(call, slot);
    call->claims[call->claim_count++] = slot;
    call->needs_status |= operation_needs_status(&recording->operations[slot]);
}

void transfer_begins(Call *call, Transfer transfer)
{
    uint64_t bytes = library_bytes(transfer.count, transfer.type);
    update_begin();
    call_wait(call, WAIT_ALL);
    start_and_await(call, transfer, bytes);
    update_end();
}

void exchange_begins(Call *call, Transfer send, Transfer receive)
{
    uint64_t send_bytes = library_bytes(send.count, send.type);
    uint64_t receive_bytes = library_bytes(receive.count, receive.type);
    update_begin();
    call_wait(call, WAIT_ALL);
    start_and_await(call, send, send_bytes);
    start_and_await(call, receive, receive_bytes);
    update_end();
}

void transfer_started(Call *call, Transfer transfer, const void *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    uint64_t bytes = library_bytes(transfer.count, transfer.type);
    update_begin();
    request_adopt(start(call, transfer, bytes), 0, request, 0);
    update_end();
}

void exchange_started(Call *call, Transfer send, Transfer receive, const void *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    uint64_t send_bytes = library_bytes(send.count, send.type);
    uint64_t receive_bytes = library_bytes(receive.count, receive.type);
    update_begin();
    Slot sending = start(call, send, send_bytes);
    Slot receiving = start(call, receive, receive_bytes);
    if (receiving && operation_needs_status(&recording->operations[receiving])) {
        /* MPICH 4.0 does not fill in this request's status. */
        operation_abandon(receiving);
        receiving = 0;
    }
    request_adopt(sending ? sending : receiving, sending ? receiving : 0, request, 0);
    update_end();
}

static void keep_prepared(const Call *call, Slot slot, const void *request, int partitions)
{
    if (slot)
        recording->operations[slot].flags = OPERATION_PERSISTENT;
    request_adopt(slot, 0, request, partitions);
    call_log(call, slot);
}

void transfer_prepared(Call *call, Transfer transfer, const void *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    uint64_t bytes = library_bytes(transfer.count, transfer.type);
    update_begin();
    keep_prepared(call, add(call, transfer, bytes), request, 0);
    update_end();
}

/* Partitioned requests pair off in the order of their making, so each pair gets a context. */
static Slot add_partitioned_context(const Call *call, Slot comm, const Transfer *transfer)
{
    const RecordedContext *parent = &recording->contexts[comm];
    const RecordedRun *runs = &recording->runs[parent->first_run];
    uint32_t skipped = parent->remote_runs ? parent->local_runs : 0;
    uint64_t self = (uint64_t)recording->rank;
    uint64_t peer = (uint64_t)recorder_member(
        runs + skipped, parent->local_runs + parent->remote_runs - skipped, transfer->peer);
    uint64_t route = transfer->kind == OPERATION_SEND ? self << 32 | peer : peer << 32 | self;
    uint64_t key = recorder_hash(recorder_hash(~parent->id, route), (uint64_t)transfer->tag);
    return context_add_like(call, context_repeat_id(key), comm, CONTEXT_REQUEST);
}

void partitions_prepared(Call *call, Transfer transfer, int partitions, const void *request)
{
    if (call->result != MPI_SUCCESS)
        return;
    uint64_t bytes = library_bytes(transfer.count * partitions, transfer.type);
    update_begin();
    Slot comm = locate(&transfer);
    Slot context = comm ? add_partitioned_context(call, comm, &transfer) : 0;
    Slot slot = operation_add(call, transfer.kind, context, transfer.peer, transfer.tag, bytes);
    keep_prepared(call, slot, request, transfer.kind == OPERATION_SEND ? partitions : 0);
    update_end();
}

void probe_tried(Call *call, Transfer transfer, const int *found, const void *status)
{
    if (call->result != MPI_SUCCESS)
        return;
    if (*found) {
        update_begin();
        Slot slot = start(call, transfer, 0);
        if (slot)
            operation_finish(slot, status, false);
        update_end();
        return;
    }
    store_lock();
    Slot context = locate(&transfer);
    call_polled(call, (RecordedOperation){.peer = transfer.peer,
                                          .tag = transfer.tag,
                                          .context = context,
                                          .kind = OPERATION_PROBE,
                                          .flags = OPERATION_ACTIVE});
    store_unlock();
}
