// The runtime's three-dimensional memory, which is pitched rows taken a slice at a time.
#include "shim/core/allocation.h"
#include "shim/core/copy.h"
#include "shim/cudart/arrays.h"
#include "shim/cudart/runtime.h"

// cudaPitchedPtr and cudaMemcpy3DParms. Every x is in bytes, or in texels if either end is an
// array.
typedef struct {
    void *start;
    size_t pitch;
    size_t row_size;
    size_t rows; // in each slice
} Volume;

typedef struct {
    const Texels *array;
    Triple position;
    Volume volume;
} VolumeEnd;

struct VolumeCopy {
    VolumeEnd from;
    VolumeEnd to;
    Triple size;
    CopyKind kind;
};

static Status allocate(Volume *volume, Triple size) {
    if (!volume)
        return cudaErrorInvalidValue;
    *volume = (Volume){.row_size = size.x, .rows = size.y};
    return allocation_new_pitched(&volume->start, &volume->pitch, size.x,
                                  rows_span((Rows){0, size.y, size.y, size.z}));
}

Status cudaMalloc3D(Volume *volume, Triple size) {
    return RUNTIME_CALL(allocate(volume, size));
}

static Rows slice_of(VolumeEnd end, Triple size, size_t z) {
    const uint64_t row = (end.position.z + z) * end.volume.rows + end.position.y;
    return (Rows){(uint64_t)end.volume.start + row * end.volume.pitch + end.position.x, size.x,
                  end.volume.pitch, size.y};
}

// Whether the box runs from one slice into the next, or starts so far along that its rows do.
static bool overruns(VolumeEnd end, Triple size) {
    return (size.z > 1 && end.position.y + size.y > end.volume.rows) ||
           (end.position.x > 0 && end.position.x + size.x > end.volume.pitch);
}

// Whole slices are just more rows.
static bool slices_adjoin(VolumeEnd end, Triple size) {
    return size.y == end.volume.rows;
}

static Triple as_one_slice(Triple size) {
    return (Triple){size.x, rows_span((Rows){0, size.y, size.y, size.z}), 1};
}

// Each slice would become a node of its own.
static void check_slices(Triple size, SyncMode mode) {
    if (size.z > 1 && mode.queue && queue_feeds_graph(mode.queue))
        shim_unsupported("a copy or fill of parts of several slices in a graph");
}

// If this end of a copy is a CUDA array, fills in the pitched memory that holds the array.
static Status resolve_array(VolumeEnd *end, Triple size) {
    const Texels *array = end->array;
    if (!array)
        return cudaSuccess;
    if (!array_exists(array))
        return cudaErrorInvalidResourceHandle;
    const Triple at = end->position;
    if (end->volume.start || at.x + size.x > array->size[0] || at.y + size.y > array->size[1] ||
        at.z + size.z > array->size[2])
        return shim_explain(
            cudaErrorInvalidValue,
            "the array has %zu x %zu x %zu texels, and a copy's extent counts those",
            array->size[0], array->size[1], array->size[2]);
    end->volume = (Volume){(void *)array->address, array->pitch, array->pitch, array->size[1]};
    return cudaSuccess;
}

// The last slice goes first, so that a copy which does not fit is refused before any of it is done.
static Status copy_slices(VolumeEnd to, VolumeEnd from, Triple size, CopyKind kind, SyncMode mode) {
    if (overruns(from, size) || overruns(to, size))
        return cudaErrorInvalidValue;
    if (slices_adjoin(from, size) && slices_adjoin(to, size))
        size = as_one_slice(size);
    check_slices(size, mode);
    Status status = cudaSuccess;
    for (size_t z = size.z; z-- > 0 && status == cudaSuccess;)
        status = copy_rows(slice_of(to, size, z), slice_of(from, size, z), kind, mode);
    return status;
}

Status runtime_copy_volume(const VolumeCopy *copy, SyncMode mode) {
    if (!copy)
        return cudaErrorInvalidValue;
    VolumeCopy plain = *copy;
    Status status = resolve_array(&plain.from, copy->size);
    if (status == cudaSuccess)
        status = resolve_array(&plain.to, copy->size);
    if (status != cudaSuccess)
        return status;
    const Texels *array = copy->from.array ? copy->from.array : copy->to.array;
    const size_t unit = array ? texel_size(array) : 1;
    plain.size.x *= unit;
    plain.from.position.x *= unit;
    plain.to.position.x *= unit;
    return copy_slices(plain.to, plain.from, plain.size, copy->kind, mode);
}

Status cudaMemcpy3D(const VolumeCopy *copy) {
    return DEVICE_CALL(runtime_copy_volume(copy, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemcpy3D, _ptds);

Status cudaMemcpy3DAsync(const VolumeCopy *copy, void *stream) {
    return DEVICE_CALL(runtime_copy_volume(copy, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemcpy3DAsync, _ptsz);

static Status fill_volume(VolumeEnd end, uint32_t value, Triple size, SyncMode mode) {
    if (slices_adjoin(end, size))
        size = as_one_slice(size);
    check_slices(size, mode);
    Status status = overruns(end, size) ? cudaErrorInvalidValue : cudaSuccess;
    for (size_t z = size.z; z-- > 0 && status == cudaSuccess;)
        status = copy_fill(slice_of(end, size, z), value, 1, mode);
    return status;
}

Status cudaMemset3D(Volume volume, uint32_t value, Triple size) {
    return DEVICE_CALL(
        fill_volume((VolumeEnd){.volume = volume}, value, size, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemset3D, _ptds);

Status cudaMemset3DAsync(Volume volume, uint32_t value, Triple size, void *stream) {
    return DEVICE_CALL(
        fill_volume((VolumeEnd){.volume = volume}, value, size, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemset3DAsync, _ptsz);
