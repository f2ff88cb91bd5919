// The runtime's copies to and from CUDA arrays, in one and two dimensions.
#include "shim/cudart/arrays.h"
#include "shim/cudart/runtime.h"

// A place in an array. `x` is in bytes.
typedef struct {
    const Texels *array;
    size_t x;
    size_t y;
} ArrayPosition;

static bool allows_direction(AccessKind role, CopyKind kind) {
    return kind != COPY_HOST_TO_HOST &&
           kind != (role == ACCESS_WRITE ? COPY_DEVICE_TO_HOST : COPY_HOST_TO_DEVICE);
}

// `role` is what happens to the array, whose rows are `own`.
static Status copy(Rows own, AccessKind role, Rows other, CopyKind kind, SyncMode mode) {
    if (!allows_direction(role, kind))
        return cudaErrorInvalidMemcpyDirection;
    return role == ACCESS_WRITE ? copy_rows(own, other, kind, mode)
                                : copy_rows(other, own, kind, mode);
}

static Status copy_rectangle(ArrayPosition corner, AccessKind role, Rows other, CopyKind kind,
                             SyncMode mode) {
    const Texels *array = corner.array;
    if (!array_exists(array))
        return cudaErrorInvalidResourceHandle;
    if (corner.x > array->pitch || other.width > array->pitch - corner.x ||
        corner.y > array->size[1] || other.height > array->size[1] - corner.y)
        return shim_explain(cudaErrorInvalidValue, "the array has %zu rows of %zu bytes",
                            array->size[1], array->pitch);
    const uint64_t start = array->address + corner.y * array->pitch + corner.x;
    return copy((Rows){start, other.width, array->pitch, other.height}, role, other, kind, mode);
}

// The bytes run on from each row into the next.
static Status copy_run(ArrayPosition corner, AccessKind role, Rows other, CopyKind kind,
                       SyncMode mode) {
    const Texels *array = corner.array;
    if (!array_exists(array))
        return cudaErrorInvalidResourceHandle;
    const uint64_t total = array->pitch * array->size[1];
    const uint64_t start = corner.y * array->pitch + corner.x;
    if (corner.x >= array->pitch || corner.y >= array->size[1] || other.width > total - start)
        return shim_explain(cudaErrorInvalidValue, "the array has %zu bytes", total);
    return copy(rows_flat(array->address + start, other.width), role, other, kind, mode);
}

// A blocking entry point and its asynchronous one, whose parameters before `kind` come last.
#define COPIES(name, copier, role, other, ...)                                                 \
    Status name(__VA_ARGS__, CopyKind kind) {                                                  \
        return DEVICE_CALL(                                                                    \
            copier((ArrayPosition){array, x, y}, role, other, kind, sync_mode_blocking()));    \
    }                                                                                          \
    Status name##Async(__VA_ARGS__, CopyKind kind, void *stream) {                             \
        return DEVICE_CALL(                                                                    \
            copier((ArrayPosition){array, x, y}, role, other, kind, sync_mode_async(stream))); \
    }                                                                                          \
    PER_THREAD_VARIANT(name, _ptds);                                                           \
    PER_THREAD_VARIANT(name##Async, _ptsz)

#define CORNER const Texels *array, size_t x, size_t y

COPIES(cudaMemcpy2DToArray, copy_rectangle, ACCESS_WRITE, ((Rows){from, width, pitch, height}),
       CORNER, uint64_t from, size_t pitch, size_t width, size_t height);
COPIES(cudaMemcpy2DFromArray, copy_rectangle, ACCESS_READ, ((Rows){to, width, pitch, height}),
       uint64_t to, size_t pitch, CORNER, size_t width, size_t height);
COPIES(cudaMemcpyToArray, copy_run, ACCESS_WRITE, rows_flat(from, size), CORNER, uint64_t from,
       size_t size);
COPIES(cudaMemcpyFromArray, copy_run, ACCESS_READ, rows_flat(to, size), uint64_t to, CORNER,
       size_t size);
