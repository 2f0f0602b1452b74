/* Collectives: blocking, nonblocking and persistent, on communicators, windows and files. */
#include "probe/recorder/hooks.h"
#include "probe/recorder/operation.h"

/* The two sides of an intercommunicator name a root differently. */
static int32_t recorded_root(Slot context, int root)
{
    const RecordedContext *record = &recording->contexts[context];
    return record->remote_runs || (uint32_t)root >= record->peers ? RECORDER_NONE : root;
}

static Slot start(Call *call, uint64_t key, int root, Handle op)
{
    call->context = context_find(key);
    Slot slot = operation_add(call, OPERATION_COLLECTIVE, call->context,
                              recorded_root(call->context, root), RECORDER_NONE, 0);
    if (slot) {
        operation_start(slot);
        RecordedContext *context = &recording->contexts[call->context];
        context->recent[context->collectives % RECORDER_COLLECTIVES].reduction =
            library_reduction(op);
    }
    call_log(call, slot);
    return slot;
}

static void begin_blocking(Call *call, uint64_t key, int root, Handle op)
{
    update_begin();
    call_wait(call, WAIT_ALL);
    Slot slot = start(call, key, root, op);
    if (slot) {
        operation_await(call, slot);
        call->claims[call->claim_count++] = slot;
    }
    update_end();
}

static void begin_nonblocking(Call *call, uint64_t key, int root, Handle op, const void *request)
{
    update_begin();
    Slot slot = start(call, key, root, op);
    if (call->result == MPI_SUCCESS)
        request_adopt(slot, 0, request, 0);
    else if (slot)
        operation_abandon(slot);
    update_end();
}

void collective_begins(Call *call, Handle on, int root, Handle op)
{
    begin_blocking(call, context_key(on), root, op);
}

void collective_started(Call *call, Handle on, int root, Handle op, const void *request)
{
    begin_nonblocking(call, context_key(on), root, op, request);
}

void file_collective_begins(Call *call, Handle file)
{
    begin_blocking(call, file, RECORDER_NONE, 0);
}

void file_collective_started(Call *call, Handle file, const void *request)
{
    begin_nonblocking(call, file, RECORDER_NONE, 0, request);
}

/* Persistent collectives match when they are made and may then start in any order, so each counts
 * its starts in a context of its own. */
void collective_prepared(Call *call, int root, const void *request)
{
    blocking_call_ended(call, NULL);
    if (call->result != MPI_SUCCESS || !call->context)
        return;
    update_begin();
    Slot context =
        context_add_like(call, context_next_id(call->context), call->context, CONTEXT_REQUEST);
    Slot slot = operation_add(call, OPERATION_COLLECTIVE, context, recorded_root(context, root),
                              RECORDER_NONE, 0);
    if (slot)
        recording->operations[slot].flags = OPERATION_PERSISTENT;
    request_adopt(slot, 0, request, 0);
    update_end();
}
