// The runtime's three-dimensional memory, which is pitched rows taken a slice at a time.
#include "shim/allocation.h"
#include "shim/copy.h"
#include "shim/cudart/runtime.h"

// cudaPitchedPtr, cudaExtent or cudaPos, and cudaMemcpy3DParms.
typedef struct {
    void *start;
    size_t pitch;
    size_t row_size;
    size_t rows; // in each slice
} Volume;

typedef struct {
    size_t x, y, z; // x is in bytes
} Triple;

typedef struct {
    const void *array;
    Triple position;
    Volume volume;
} End;

struct VolumeCopy {
    End from;
    End to;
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

static Rows slice_of(End end, Triple size, size_t z) {
    const uint64_t row = (end.position.z + z) * end.volume.rows + end.position.y;
    return (Rows){(uint64_t)end.volume.start + row * end.volume.pitch + end.position.x, size.x,
                  end.volume.pitch, size.y};
}

static bool slices_overlap(End end, Triple size) {
    return size.z > 1 && end.position.y + size.y > end.volume.rows;
}

// Each slice would become a node of its own.
static void check_slices(Triple size, Timing timing) {
    if (size.z > 1 && timing.queue && queue_feeds_graph(timing.queue))
        shim_unsupported("a copy or fill of several slices in a graph");
}

// The last slice goes first, so that a copy which does not fit is refused before any of it is done.
Status runtime_copy_volume(const VolumeCopy *copy, Timing timing) {
    if (copy && (copy->from.array || copy->to.array))
        shim_unsupported("cudaMemcpy3D with a CUDA array");
    if (!copy || slices_overlap(copy->from, copy->size) || slices_overlap(copy->to, copy->size))
        return cudaErrorInvalidValue;
    check_slices(copy->size, timing);
    Status status = cudaSuccess;
    for (size_t z = copy->size.z; z-- > 0 && status == cudaSuccess;)
        status = copy_rows(slice_of(copy->to, copy->size, z), slice_of(copy->from, copy->size, z),
                           copy->kind, timing);
    return status;
}

Status cudaMemcpy3D(const VolumeCopy *copy) {
    return DEVICE_CALL(runtime_copy_volume(copy, timing_blocking()));
}
PER_THREAD_TWIN(cudaMemcpy3D, _ptds);

Status cudaMemcpy3DAsync(const VolumeCopy *copy, void *stream) {
    return DEVICE_CALL(runtime_copy_volume(copy, timing_on(stream)));
}
PER_THREAD_TWIN(cudaMemcpy3DAsync, _ptsz);

static Status fill_volume(End end, uint32_t value, Triple size, Timing timing) {
    check_slices(size, timing);
    Status status = slices_overlap(end, size) ? cudaErrorInvalidValue : cudaSuccess;
    for (size_t z = size.z; z-- > 0 && status == cudaSuccess;)
        status = copy_fill(slice_of(end, size, z), value, 1, timing);
    return status;
}

Status cudaMemset3D(Volume volume, uint32_t value, Triple size) {
    return DEVICE_CALL(fill_volume((End){.volume = volume}, value, size, timing_blocking()));
}
PER_THREAD_TWIN(cudaMemset3D, _ptds);

Status cudaMemset3DAsync(Volume volume, uint32_t value, Triple size, void *stream) {
    return DEVICE_CALL(fill_volume((End){.volume = volume}, value, size, timing_on(stream)));
}
PER_THREAD_TWIN(cudaMemset3DAsync, _ptsz);
