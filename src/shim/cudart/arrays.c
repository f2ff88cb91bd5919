// An array's layout is hidden from programs, so here it is an allocation of plain rows, slice by
// slice.
#include "shim/cudart/arrays.h"

#include "shim/core/allocation.h"
#include "shim/cudart/runtime.h"

enum {
    MAX_WIDTH = 131072,
    MAX_HEIGHT = 65536,
    MAX_DEPTH = 16384,
    MAX_LAYERS = 2048,
    CHANNEL_NONE = 3
};

// The other flags only permit surfaces and gathers.
enum { ARRAY_LAYERED = 1, ARRAY_CUBE = 4 };

// A cudaArray_t. It keeps what it was asked for, in which a size may be 0.
typedef struct {
    Texels texels;
    ChannelFormat format;
    Triple size;
    uint32_t flags;
} CudaArray;

static GHashTable *arrays;

ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
    return (ChannelFormat){{x, y, z, w}, kind};
}

Status arrays_read_format(const ChannelFormat *format, Texels *texels) {
    const int bits = format->bits[0];
    if (format->kind > CHANNEL_NONE)
        shim_unsupported("texels other than plain integers and floats");
    uint32_t channels = 1;
    bool valid = (uint32_t)format->kind < CHANNEL_NONE &&
                 (bits == 32 || bits == 16 || (format->kind != CHANNEL_FLOAT && bits == 8));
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

// A device reset frees an array's memory, but leaves the array in the table.
bool array_exists(const Texels *array) {
    return arrays && g_hash_table_contains(arrays, array) && memory_find(array->address, 1);
}

bool arrays_allow_size(uint64_t width, uint64_t height) {
    return width > 0 && width <= MAX_WIDTH && height > 0 && height <= MAX_HEIGHT;
}

static bool has_valid_shape(const CudaArray *array) {
    const Triple size = array->size;
    const Texels *texels = &array->texels;
    if (texels->is_cube && (size.x != size.y || size.z % CUBE_FACES != 0 ||
                            (size.z != CUBE_FACES && !(array->flags & ARRAY_LAYERED))))
        return false;
    if (texels->is_layered && (size.z == 0 || size.z > MAX_LAYERS))
        return false;
    if (texels->is_volume && (size.y == 0 || MAX(size.x, MAX(size.y, size.z)) > MAX_DEPTH))
        return false;
    return arrays_allow_size(texels->size[0], texels->size[1]);
}

static Status allocate(CudaArray **handle, const ChannelFormat *format, Triple size,
                       uint32_t flags) {
    if (!handle || !format)
        return cudaErrorInvalidValue;
    CudaArray array = {{.size = {size.x, MAX(size.y, 1), MAX(size.z, 1)}}, *format, size, flags};
    Texels *texels = &array.texels;
    texels->is_cube = flags & ARRAY_CUBE;
    texels->is_layered = flags & (ARRAY_LAYERED | ARRAY_CUBE);
    texels->is_volume = !texels->is_layered && size.z > 0;
    Status status =
        has_valid_shape(&array) ? arrays_read_format(format, texels) : cudaErrorInvalidValue;
    texels->pitch = size.x * texel_size(texels);
    if (status == cudaSuccess)
        status = allocation_new((void **)&texels->address, REGION_DEVICE,
                                texels->pitch * texels->size[1] * texels->size[2]);
    if (status != cudaSuccess)
        return status;
    if (!arrays)
        arrays = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    *handle = g_memdup2(&array, sizeof array);
    g_hash_table_add(arrays, *handle);
    return cudaSuccess;
}

Status cudaMallocArray(CudaArray **array, const ChannelFormat *format, size_t width, size_t height,
                       uint32_t flags) {
    return DEVICE_CALL(allocate(array, format, (Triple){width, height, 0}, flags));
}

Status cudaMalloc3DArray(CudaArray **array, const ChannelFormat *format, Triple size,
                         uint32_t flags) {
    return DEVICE_CALL(allocate(array, format, size, flags));
}

static Status describe(ChannelFormat *format, Triple *size, uint32_t *flags,
                       const CudaArray *array) {
    if (!array_exists((const Texels *)array))
        return cudaErrorInvalidResourceHandle;
    if (format)
        *format = array->format;
    if (size)
        *size = array->size;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

Status cudaArrayGetInfo(ChannelFormat *format, Triple *size, uint32_t *flags,
                        const CudaArray *array) {
    return DEVICE_CALL(describe(format, size, flags, array));
}

Status cudaGetChannelDesc(ChannelFormat *format, const CudaArray *array) {
    return cudaArrayGetInfo(format, NULL, NULL, array);
}

static Status free_array(Texels *array) {
    if (!array_exists(array))
        return array ? cudaErrorInvalidResourceHandle : cudaSuccess;
    const Status status = allocation_free((void *)array->address, REGION_DEVICE);
    g_hash_table_remove(arrays, array);
    return status;
}

Status cudaFreeArray(Texels *array) {
    return DEVICE_CALL(free_array(array));
}
