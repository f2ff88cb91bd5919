// CUDA arrays and channel formats, for the texture objects that are made from them.
#pragma once

#include "shim/core/shim.h"
#include "sim/units/texture.h"

// cudaChannelFormatDesc.
typedef struct {
    int bits[TEXEL_CHANNELS];
    int kind;
} ChannelFormat;

// cudaExtent or cudaPos.
typedef struct {
    size_t x, y, z;
} Triple;

// Fills in what the format says about the texels.
Status arrays_read_format(const ChannelFormat *format, Texels *texels);

// A cudaArray_t points to its Texels first.
bool array_exists(const Texels *array);

bool arrays_allow_size(uint64_t width, uint64_t height);
