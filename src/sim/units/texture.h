// Texture objects, and the arithmetic with which an H100 samples them. A surface object is a
// texture object that is never sampled.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TEXEL_CHANNELS = 4, PLANE_TAPS = 4, MAX_TAPS = 8, CUBE_FACES = 6 };

// In the order of cudaChannelFormatKind and cudaTextureAddressMode.
typedef enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT } ChannelKind;
typedef enum { EDGE_WRAP, EDGE_CLAMP, EDGE_MIRROR, EDGE_BORDER } Edge;

// Slices of rows of texels in device memory.
typedef struct {
    uint64_t address;
    uint64_t pitch;
    uint64_t size[3]; // in texels, and at least 1
    ChannelKind kind;
    uint32_t channel_size;
    uint32_t channels;
    bool is_volume;
    bool is_layered; // the slices are textures of their own, as a cube's faces are too
    bool is_cube;
} Texels;

typedef struct {
    Texels texels;
    Edge edges[3];
    uint32_t border[TEXEL_CHANNELS];
    bool is_indexed; // linear memory, which is fetched from and never sampled
    bool filters;
    bool normalises_coordinates;
    bool normalises_values;
} Texture;

// A texel that a sample is blended from.
typedef struct {
    uint64_t address; // 0 for the border
    int32_t weight;   // of 256; a texel of no weight is not read
    uint8_t bytes[TEXEL_CHANNELS * sizeof(uint32_t)];
} Tap;

typedef struct {
    Tap taps[MAX_TAPS];
} Footprint;

// For a cube, `at` is a direction from its centre.
typedef struct {
    float at[3];
    int32_t layer;
} TexturePoint;

// Returns the handle, which lasts until it is destroyed or the device is reset; or 0.
uint64_t texture_create(const Texture *texture);
void texture_destroy(uint64_t handle);

// NULL unless the handle is a live texture's.
const Texture *texture_find(uint64_t handle);

Footprint texture_fetch(const Texture *texture, uint32_t index);
Footprint texture_sample(const Texture *texture, TexturePoint point);

// The taps are in the order of tld4's results.
Footprint texture_gather(const Texture *texture, TexturePoint point);

// How many of a footprint's taps may have weight.
uint32_t texture_taps(const Texture *texture, bool gathers);

// One channel of a texel or of the whole sample, once the taps' bytes have been read.
uint32_t texture_texel(const Texture *texture, const Tap *tap, uint32_t channel);
uint32_t texture_blend(const Texture *texture, const Footprint *footprint, uint32_t channel);

static inline uint32_t texel_size(const Texels *texels) {
    return texels->channels * texels->channel_size;
}
