#include "sim/units/texture.h"

#include <math.h>

#include "sim/alu/format.h"
#include "sim/core/memory.h"

// Weights have 8 bits. Floats are blended in fixed point, with 28 bits for the largest, and
// halves with 15.
enum { WHOLE_WEIGHT = 256, WEIGHT_BITS = 8, FLOAT_BLEND_BITS = 28, HALF_BLEND_BITS = 15 };

// A handle is the address of a region that holds this.
typedef struct {
    const void *mark;
    Texture texture;
} TextureObject;

static const char MARK;

uint64_t texture_create(const Texture *texture) {
    const Region *region =
        memory_allocate(REGION_INTERNAL, sizeof(TextureObject), (SourcePlace){0});
    if (!region)
        return 0;
    *(TextureObject *)region->data = (TextureObject){&MARK, *texture};
    return region->address;
}

const Texture *texture_find(uint64_t handle) {
    const Region *region = memory_find(handle, sizeof(TextureObject));
    if (!region || region->address != handle || region->kind != REGION_INTERNAL)
        return NULL;
    const TextureObject *object = (const TextureObject *)region->data;
    return object->mark == &MARK ? &object->texture : NULL;
}

void texture_destroy(uint64_t handle) {
    if (texture_find(handle))
        memory_free(memory_nearest(handle), (SourcePlace){0});
}

static Tap tap_at(const Texels *texels, uint64_t x, uint64_t y, uint64_t z, int32_t weight) {
    const bool inside = x < texels->size[0] && y < texels->size[1] && z < texels->size[2];
    const uint64_t row = z * texels->size[1] + y;
    return (Tap){inside ? texels->address + row * texels->pitch + x * texel_size(texels) : 0,
                 .weight = weight};
}

Footprint texture_fetch(const Texture *texture, uint32_t index) {
    return (Footprint){{tap_at(&texture->texels, index, 0, 0, WHOLE_WEIGHT)}};
}

uint32_t texture_taps(const Texture *texture, bool gathers) {
    if (!texture->filters && !gathers)
        return 1;
    return texture->texels.is_volume ? MAX_TAPS : PLANE_TAPS;
}

static int64_t apply_edge(Edge edge, int64_t index, int64_t size) {
    if (edge == EDGE_BORDER)
        return index;
    if (edge == EDGE_CLAMP)
        return CLAMP(index, 0, size - 1);
    const int64_t period = edge == EDGE_WRAP ? size : 2 * size;
    const int64_t place = (index % period + period) % period;
    return place < size ? place : period - 1 - place;
}

// Two neighbours along an axis, and the weight of the second.
typedef struct {
    uint64_t first;
    uint64_t second;
    int32_t weight;
} TexelPair;

typedef enum { NEAREST, BLEND, GATHER } FilterMode;

static TexelPair texel_pair_at(const Texture *texture, uint32_t axis, float coordinate,
                               FilterMode mode) {
    const int64_t size = (int64_t)texture->texels.size[axis];
    Edge edge = texture->edges[axis];
    double place = isnan(coordinate) ? 0 : CLAMP((double)coordinate, -0x1p32, 0x1p32);
    if (texture->normalises_coordinates) {
        // Hardware keeps more of the coordinate for a larger texture.
        const int bits = 21 + (size > 8192) + (size > 65536);
        place = ldexp(floor(ldexp(place, bits)), -bits) * (double)size;
    } else if (edge != EDGE_BORDER) {
        edge = EDGE_CLAMP;
    }
    if (mode == NEAREST)
        return (TexelPair){.first = (uint64_t)apply_edge(edge, (int64_t)floor(place), size)};

    place -= 0.5;
    if (edge == EDGE_CLAMP && mode == BLEND)
        place = CLAMP(place, 0, (double)(size - 1));
    const int64_t fixed = (int64_t)floor(place * WHOLE_WEIGHT + 0.5);
    const int64_t index = fixed >> WEIGHT_BITS;
    return (TexelPair){(uint64_t)apply_edge(edge, index, size),
                       (uint64_t)apply_edge(edge, index + 1, size),
                       (int32_t)(fixed & (WHOLE_WEIGHT - 1))};
}

// Turns a direction into a place on a face, and the face into a layer.
static TexturePoint project(const Texels *texels, TexturePoint point) {
    const float x = point.at[0], y = point.at[1], z = point.at[2];
    const int axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
    const int face = 2 * axis + (point.at[axis] < 0);
    const float across[CUBE_FACES] = {-z, z, x, x, x, -x};
    const float down[CUBE_FACES] = {-y, -y, z, -z, -y, -y};
    const float scale = 0.5F / fabsf(point.at[axis]);
    const int32_t cube = (int32_t)MIN((uint32_t)point.layer, texels->size[2] / CUBE_FACES - 1);
    return (TexturePoint){{across[face] * scale + 0.5F, down[face] * scale + 0.5F},
                          cube * CUBE_FACES + face};
}

static uint64_t layer_of(const Texels *texels, TexturePoint point) {
    return MIN((uint32_t)point.layer, texels->size[2] - 1);
}

static int32_t scaled(int32_t weight, int32_t by) {
    return (weight * by + WHOLE_WEIGHT / 2) / WHOLE_WEIGHT;
}

// Shares a slice's weight out, between its columns and then within each, rounding to 8 bits.
static void tap_slice(Tap *taps, const Texels *texels, TexelPair across, TexelPair down, uint64_t z,
                      int32_t weight) {
    const int32_t right = scaled(weight, across.weight);
    const int32_t first = scaled(weight - right, WHOLE_WEIGHT - down.weight);
    const int32_t corner = scaled(right, down.weight);
    taps[0] = tap_at(texels, across.first, down.first, z, first);
    taps[1] = tap_at(texels, across.second, down.first, z, right - corner);
    taps[2] = tap_at(texels, across.first, down.second, z, weight - right - first);
    taps[3] = tap_at(texels, across.second, down.second, z, corner);
}

Footprint texture_sample(const Texture *texture, TexturePoint point) {
    const Texels *texels = &texture->texels;
    if (texels->is_cube)
        point = project(texels, point);
    const FilterMode mode = texture->filters ? BLEND : NEAREST;
    const TexelPair across = texel_pair_at(texture, 0, point.at[0], mode);
    const TexelPair down = texel_pair_at(texture, 1, point.at[1], mode);
    const TexelPair deep = texels->is_volume ? texel_pair_at(texture, 2, point.at[2], mode)
                                             : (TexelPair){.first = layer_of(texels, point)};
    Footprint footprint = {0};
    tap_slice(footprint.taps, texels, across, down, deep.first, WHOLE_WEIGHT - deep.weight);
    if (deep.weight != 0)
        tap_slice(footprint.taps + PLANE_TAPS, texels, across, down, deep.second, deep.weight);
    return footprint;
}

Footprint texture_gather(const Texture *texture, TexturePoint point) {
    const Texels *texels = &texture->texels;
    const TexelPair across = texel_pair_at(texture, 0, point.at[0], GATHER);
    const TexelPair down = texel_pair_at(texture, 1, point.at[1], GATHER);
    return (Footprint){{
        tap_at(texels, across.first, down.second, 0, WHOLE_WEIGHT),
        tap_at(texels, across.second, down.second, 0, WHOLE_WEIGHT),
        tap_at(texels, across.second, down.first, 0, WHOLE_WEIGHT),
        tap_at(texels, across.first, down.first, 0, WHOLE_WEIGHT),
    }};
}

static bool has_halves(const Texels *texels) {
    return texels->kind == CHANNEL_FLOAT && texels->channel_size == sizeof(uint16_t);
}

static uint32_t as_float(PtxType type, uint64_t bits) {
    return (uint32_t)format_encode(PTX_F32, format_decode(type, bits), ROUND_NEAREST_EVEN);
}

static uint32_t channel_of(const Texture *texture, const Tap *tap, uint32_t channel) {
    const size_t size = texture->texels.channel_size;
    if (tap->weight == 0)
        return 0;
    if (tap->address == 0)
        return texture->border[channel];
    uint32_t bits = 0;
    memcpy(&bits, tap->bytes + channel * size, size);
    if (has_halves(&texture->texels))
        return as_float(PTX_F16, bits);
    const uint32_t sign = texture->texels.kind == CHANNEL_SIGNED ? 1U << (8 * size - 1) : 0;
    return (bits ^ sign) - sign;
}

static uint32_t blend_floats(const Texels *texels, const Tap *taps, const uint32_t *values) {
    const PtxType type = has_halves(texels) ? PTX_F16 : PTX_F32;
    const int bits = has_halves(texels) ? HALF_BLEND_BITS : FLOAT_BLEND_BITS;
    double largest = 0;
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        largest = fmax(largest, fabs((double)float_from_bits(values[i])));
    int exponent = 0;
    frexp(largest, &exponent);
    double sum = 0;
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        sum += taps[i].weight * trunc(ldexp((double)float_from_bits(values[i]), bits - exponent));
    return as_float(
        type, format_encode(type, ldexp(sum, exponent - bits - WEIGHT_BITS), ROUND_NEAREST_AWAY));
}

// Integers are blended to 16 bits, whatever their own width, and only then made floats.
static double blend_integers(const Texels *texels, const Tap *taps, const uint32_t *values) {
    int32_t sum = 0;
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        sum += taps[i].weight * (int32_t)values[i];
    const bool is_byte = texels->channel_size == 1;
    if (texels->kind == CHANNEL_UNSIGNED)
        return (double)((sum * (is_byte ? 257 : 1) + 128) >> 8) / UINT16_MAX;
    return (double)(is_byte ? sum + (((sum >> 4) * 257 + 1024) >> 11) : (sum + 128) >> 8) /
           INT16_MAX;
}

static uint32_t normalised(double value) {
    return (uint32_t)format_encode(PTX_F32, MAX(value, -1), ROUND_NEAREST_EVEN);
}

uint32_t texture_texel(const Texture *texture, const Tap *tap, uint32_t channel) {
    const Texels *texels = &texture->texels;
    const uint32_t value = channel < texels->channels ? channel_of(texture, tap, channel) : 0;
    if (!texture->normalises_values)
        return value;
    const uint32_t most = (1U << (8 * texels->channel_size - (texels->kind == CHANNEL_SIGNED))) - 1;
    return normalised((int32_t)value / (double)most);
}

uint32_t texture_blend(const Texture *texture, const Footprint *footprint, uint32_t channel) {
    if (!texture->filters || channel >= texture->texels.channels)
        return texture_texel(texture, footprint->taps, channel);
    uint32_t values[MAX_TAPS];
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        values[i] = channel_of(texture, &footprint->taps[i], channel);
    return texture->normalises_values
               ? normalised(blend_integers(&texture->texels, footprint->taps, values))
               : blend_floats(&texture->texels, footprint->taps, values);
}
