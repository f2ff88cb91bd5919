// The driver's streams and events, which are the runtime's too.
#include "shim/core/queue.h"
#include "shim/cuda/driver.h"

Status cuStreamCreate(void **stream, uint32_t flags) {
    return CONTEXT_CALL(queue_create(stream, flags, 0));
}

Status cuStreamCreateWithPriority(void **stream, uint32_t flags, int32_t priority) {
    return CONTEXT_CALL(queue_create(stream, flags, priority));
}

Status cuStreamDestroy_v2(void *stream) {
    return CONTEXT_CALL(queue_destroy(stream));
}

Status cuStreamSynchronize(void *stream) {
    return CONTEXT_CALL(queue_synchronise(queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cuStreamSynchronize, _ptsz);

Status cuStreamQuery(void *stream) {
    return CONTEXT_CALL(queue_query(queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cuStreamQuery, _ptsz);

Status cuStreamWaitEvent(void *stream, void *event, uint32_t flags) {
    return CONTEXT_CALL(queue_wait_for_event(queue_from_handle(stream), event, flags));
}
PER_THREAD_VARIANT(cuStreamWaitEvent, _ptsz);

Status cuLaunchHostFunc(void *stream, void (*function)(void *), void *data) {
    return CONTEXT_CALL(queue_call_host(queue_from_handle(stream), function, data, NULL));
}
PER_THREAD_VARIANT(cuLaunchHostFunc, _ptsz);

Status cuEventCreate(void **event, uint32_t flags) {
    return CONTEXT_CALL(event_create(event, flags));
}

Status cuEventDestroy_v2(void *event) {
    return CONTEXT_CALL(event_destroy(event));
}

Status cuEventRecord(void *event, void *stream) {
    return CONTEXT_CALL(event_record(event, queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cuEventRecord, _ptsz);

Status cuEventSynchronize(void *event) {
    return CONTEXT_CALL(event_synchronise(event));
}

Status cuEventQuery(void *event) {
    return CONTEXT_CALL(event_query(event));
}

Status cuEventElapsedTime(float *milliseconds, void *start, void *end) {
    return CONTEXT_CALL(event_elapsed(milliseconds, start, end));
}

Status cuEventElapsedTime_v2(float *milliseconds, void *start, void *end) {
    return cuEventElapsedTime(milliseconds, start, end);
}
