// The runtime's texture and surface objects.
#include <string.h>

#include "shim/cudart/arrays.h"
#include "shim/cudart/runtime.h"

enum { TEXTURE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32 };

typedef enum { RESOURCE_ARRAY, RESOURCE_MIPMAP, RESOURCE_LINEAR, RESOURCE_PITCHED } ResourceKind;

// cudaResourceDesc, and cudaTextureDesc.
typedef struct {
    ResourceKind kind;
    const void *start; // or the array
    ChannelFormat format;
    size_t width; // in texels, or of linear memory in bytes
    size_t height;
    size_t pitch;
} Resource;

typedef struct {
    Edge edges[3];
    int filters;
    int normalises_values;
    int is_srgb;
    uint32_t border[TEXEL_CHANNELS];
    int normalises_coordinates;
    uint32_t for_mipmaps[6];
    int is_seamless;
} Sampling;

static Status read_resource(const Resource *resource, Texels *texels) {
    if (resource->kind == RESOURCE_ARRAY)
        return array_exists(resource->start) ? SET_RESULT(texels, *(const Texels *)resource->start)
                                             : cudaErrorInvalidResourceHandle;
    if (resource->kind != RESOURCE_LINEAR && resource->kind != RESOURCE_PITCHED)
        return cudaErrorInvalidValue;
    const Status status = arrays_read_format(&resource->format, texels);
    if (status != cudaSuccess)
        return status;
    texels->address = (uint64_t)resource->start;
    if (!memory_find(texels->address, 1) || texels->address % TEXTURE_ALIGNMENT != 0)
        return shim_explain(cudaErrorInvalidValue,
                            "a texture must start in device memory, at a multiple of %d bytes",
                            TEXTURE_ALIGNMENT);
    texels->size[2] = 1;
    if (resource->kind == RESOURCE_LINEAR) {
        texels->size[0] = resource->width / texel_size(texels);
        texels->size[1] = 1;
        return cudaSuccess;
    }
    if (resource->pitch % PITCH_ALIGNMENT != 0)
        return shim_explain(cudaErrorInvalidValue,
                            "a texture's pitch must be a multiple of %d bytes", PITCH_ALIGNMENT);
    texels->size[0] = resource->width;
    texels->size[1] = resource->height;
    texels->pitch = resource->pitch;
    return arrays_allow_size(resource->width, resource->height) ? cudaSuccess
                                                                : cudaErrorInvalidValue;
}

static Status read_sampling(const Sampling *sampling, Texture *texture) {
    static const uint32_t BLACK[TEXEL_CHANNELS] = {0};
    const bool has_floats = texture->texels.kind == CHANNEL_FLOAT;
    if (sampling->is_srgb)
        shim_unsupported("sRGB textures");
    if (sampling->is_seamless)
        shim_unsupported("filtering across a cube map's edges");
    texture->normalises_values = sampling->normalises_values && !has_floats;
    if (sampling->normalises_values && texture->texels.channel_size == sizeof(uint32_t))
        return cudaErrorInvalidNormSetting;
    if (texture->is_indexed)
        return cudaSuccess;

    texture->filters = sampling->filters;
    texture->normalises_coordinates = sampling->normalises_coordinates || texture->texels.is_cube;
    if (texture->filters && !has_floats && !texture->normalises_values)
        return cudaErrorInvalidFilterSetting;
    for (size_t axis = 0; axis < G_N_ELEMENTS(sampling->edges); axis++)
        if ((uint32_t)sampling->edges[axis] > EDGE_BORDER)
            return cudaErrorInvalidValue;
    if (!has_floats && memcmp(sampling->border, BLACK, sizeof BLACK) != 0)
        shim_unsupported("a border colour for a texture of integers");
    memcpy(texture->edges, sampling->edges, sizeof texture->edges);
    memcpy(texture->border, sampling->border, sizeof texture->border);
    return cudaSuccess;
}

static Status create(uint64_t *handle, const Resource *resource, const Sampling *sampling,
                     const void *view) {
    if (view)
        shim_unsupported("a texture's resource view");
    if (!handle || !resource || !sampling)
        return cudaErrorInvalidValue;
    Texture texture = {.is_indexed = resource->kind == RESOURCE_LINEAR};
    Status status = read_resource(resource, &texture.texels);
    if (status == cudaSuccess)
        status = read_sampling(sampling, &texture);
    if (status != cudaSuccess)
        return status;
    *handle = texture_create(&texture);
    return *handle ? cudaSuccess : cudaErrorMemoryAllocation;
}

Status cudaCreateTextureObject(uint64_t *handle, const Resource *resource, const Sampling *sampling,
                               const void *view) {
    return DEVICE_CALL(create(handle, resource, sampling, view));
}

Status cudaCreateSurfaceObject(uint64_t *handle, const Resource *resource) {
    return DEVICE_CALL(resource && resource->kind == RESOURCE_ARRAY
                           ? create(handle, resource, &(Sampling){0}, NULL)
                           : cudaErrorInvalidValue);
}

// Kernels that are still queued may use the texture.
static Status destroy(uint64_t handle) {
    const Status status = shim_synchronise();
    texture_destroy(handle);
    return status;
}

Status cudaDestroyTextureObject(uint64_t handle) {
    return DEVICE_CALL(destroy(handle));
}

Status cudaDestroySurfaceObject(uint64_t handle) {
    return DEVICE_CALL(destroy(handle));
}
