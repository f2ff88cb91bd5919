// An array's layout is hidden from programs, so here it is an allocation of plain rows.
#include "shim/cudart/arrays.h"

#include "shim/allocation.h"
#include "shim/copy.h"
#include "shim/cudart/runtime.h"

enum { MAX_WIDTH = 131072, MAX_HEIGHT = 65536, CHANNEL_NONE = 3 };

static GHashTable *arrays;

ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
    return (ChannelFormat){{x, y, z, w}, kind};
}

Status arrays_read_format(const ChannelFormat *format, Texels *texels) {
    const int bits = format->bits[0];
    if (format->kind > CHANNEL_NONE || (format->kind == CHANNEL_FLOAT && bits == 16))
        shim_unsupported("texels other than integers and 32-bit floats");
    uint32_t channels = 1;
    bool valid = (uint32_t)format->kind < CHANNEL_NONE &&
                 (bits == 32 || (format->kind != CHANNEL_FLOAT && (bits == 8 || bits == 16)));
    for (uint32_t i = 1; i < TEXEL_CHANNELS; i++)
        if (format->bits[i] != 0)
            valid &= format->bits[i] == bits && channels++ == i;
    if (!valid || channels == 3)
        return shim_explain(cudaErrorInvalidChannelDescriptor,
                            "a texel has 1, 2 or 4 channels of one size");
    texels->kind = (ChannelKind)format->kind;
    texels->channel_size = (uint32_t)bits / 8;
    texels->channels = channels;
    return cudaSuccess;
}

// A reset frees an array's memory behind its back.
bool arrays_have(const Texels *array) {
    return arrays && g_hash_table_contains(arrays, array) && memory_find(array->address, 1);
}

bool arrays_allow_size(uint64_t width, uint64_t height) {
    return width > 0 && width <= MAX_WIDTH && height > 0 && height <= MAX_HEIGHT;
}

static Status allocate(Texels **array, const ChannelFormat *format, size_t width, size_t height) {
    if (!array || !format || !arrays_allow_size(width, height))
        return cudaErrorInvalidValue;
    Texels texels = {.size = {width, height}};
    Status status = arrays_read_format(format, &texels);
    texels.pitch = width * texel_size(&texels);
    if (status == cudaSuccess)
        status = allocation_new((void **)&texels.address, REGION_DEVICE, texels.pitch * height);
    if (status != cudaSuccess)
        return status;
    if (!arrays)
        arrays = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    *array = g_memdup2(&texels, sizeof texels);
    g_hash_table_add(arrays, *array);
    return cudaSuccess;
}

// The flags only permit surfaces and gathers, which are unsupported when a kernel comes to them.
Status cudaMallocArray(Texels **array, const ChannelFormat *format, size_t width, size_t height) {
    return DEVICE_CALL(allocate(array, format, width, MAX(height, 1)));
}

static Status free_array(Texels *array) {
    if (!arrays_have(array))
        return array ? cudaErrorInvalidResourceHandle : cudaSuccess;
    const Status status = allocation_free((void *)array->address, REGION_DEVICE);
    g_hash_table_remove(arrays, array);
    return status;
}

Status cudaFreeArray(Texels *array) {
    return DEVICE_CALL(free_array(array));
}

// A place in an array. `x` is in bytes.
typedef struct {
    const Texels *array;
    size_t x;
    size_t y;
} Corner;

// `role` is what happens to the array.
static Status copy_rectangle(Corner corner, AccessKind role, Rows other, CopyKind kind,
                             Timing timing) {
    const Texels *array = corner.array;
    if (!arrays_have(array))
        return cudaErrorInvalidResourceHandle;
    if (kind == COPY_HOST_TO_HOST ||
        kind == (role == ACCESS_WRITE ? COPY_DEVICE_TO_HOST : COPY_HOST_TO_DEVICE))
        return cudaErrorInvalidMemcpyDirection;
    if (corner.x > array->pitch || other.width > array->pitch - corner.x ||
        corner.y > array->size[1] || other.height > array->size[1] - corner.y)
        return shim_explain(cudaErrorInvalidValue, "the array has %zu rows of %zu bytes",
                            array->size[1], array->pitch);
    const Rows own = {array->address + corner.y * array->pitch + corner.x, other.width,
                      array->pitch, other.height};
    return role == ACCESS_WRITE ? copy_rows(own, other, kind, timing)
                                : copy_rows(other, own, kind, timing);
}

Status cudaMemcpy2DToArray(const Texels *array, size_t x, size_t y, uint64_t from, size_t pitch,
                           size_t width, size_t height, CopyKind kind) {
    return DEVICE_CALL(copy_rectangle((Corner){array, x, y}, ACCESS_WRITE,
                                      (Rows){from, width, pitch, height}, kind, timing_blocking()));
}
PER_THREAD_TWIN(cudaMemcpy2DToArray, _ptds);

Status cudaMemcpy2DFromArray(uint64_t to, size_t pitch, const Texels *array, size_t x, size_t y,
                             size_t width, size_t height, CopyKind kind) {
    return DEVICE_CALL(copy_rectangle((Corner){array, x, y}, ACCESS_READ,
                                      (Rows){to, width, pitch, height}, kind, timing_blocking()));
}
PER_THREAD_TWIN(cudaMemcpy2DFromArray, _ptds);

// The bytes run on from each row into the next.
static Status copy_run(Corner corner, uint64_t from, size_t size, CopyKind kind) {
    const Texels *array = corner.array;
    if (!arrays_have(array))
        return cudaErrorInvalidResourceHandle;
    const uint64_t total = array->pitch * array->size[1];
    if (corner.x >= array->pitch || corner.y >= array->size[1])
        return cudaErrorInvalidValue;
    const uint64_t start = corner.y * array->pitch + corner.x;
    if (size > total - start)
        return shim_explain(cudaErrorInvalidValue, "the array has %zu bytes", total);
    if (kind == COPY_HOST_TO_HOST || kind == COPY_DEVICE_TO_HOST)
        return cudaErrorInvalidMemcpyDirection;
    return copy_bytes((void *)(array->address + start), (void *)from, size, kind,
                      timing_blocking());
}

Status cudaMemcpyToArray(const Texels *array, size_t x, size_t y, uint64_t from, size_t size,
                         CopyKind kind) {
    return DEVICE_CALL(copy_run((Corner){array, x, y}, from, size, kind));
}
PER_THREAD_TWIN(cudaMemcpyToArray, _ptds);
