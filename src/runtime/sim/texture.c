#include "sim/texture.h"

#include <math.h>

#include "sim/forms/format.h"
#include "sim/memory.h"

// Weights have 8 bits. Floats are blended in fixed point, with 28 bits for the largest.
enum { WHOLE_WEIGHT = 256, WEIGHT_BITS = 8, BLEND_BITS = 28 };

// A handle is the address of a region that holds this.
typedef struct {
    const void *mark;
    Texture texture;
} TextureObject;

static const char MARK;

uint64_t texture_create(const Texture *texture) {
    const Region *region = memory_allocate(REGION_INTERNAL, sizeof(TextureObject), (Place){0});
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
        memory_free(memory_nearest(handle), (Place){0});
}

static Tap tap_at(const Texels *texels, uint64_t x, uint64_t y, int32_t weight) {
    const bool inside = x < texels->size[0] && y < texels->size[1];
    return (Tap){inside ? texels->address + y * texels->pitch + x * texel_size(texels) : 0,
                 .weight = weight};
}

Footprint texture_fetch(const Texture *texture, uint32_t index) {
    return (Footprint){{tap_at(&texture->texels, index, 0, WHOLE_WEIGHT)}};
}

static int64_t fold(Edge edge, int64_t index, int64_t size) {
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
} Span;

static Span span_of(const Texture *texture, uint32_t axis, float coordinate) {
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
    if (!texture->filters)
        return (Span){.first = (uint64_t)fold(edge, (int64_t)floor(place), size)};

    place -= 0.5;
    if (edge == EDGE_CLAMP)
        place = CLAMP(place, 0, (double)(size - 1));
    const int64_t fixed = (int64_t)floor(place * WHOLE_WEIGHT + 0.5);
    const int64_t index = fixed >> WEIGHT_BITS;
    return (Span){(uint64_t)fold(edge, index, size), (uint64_t)fold(edge, index + 1, size),
                  (int32_t)(fixed & (WHOLE_WEIGHT - 1))};
}

// The far corner's weight is rounded to 8 bits too, and the others follow from it.
Footprint texture_sample(const Texture *texture, float x, float y) {
    const Texels *texels = &texture->texels;
    const Span across = span_of(texture, 0, x);
    const Span down = span_of(texture, 1, y);
    const int32_t corner = (across.weight * down.weight + WHOLE_WEIGHT / 2) / WHOLE_WEIGHT;
    return (Footprint){{
        tap_at(texels, across.first, down.first,
               WHOLE_WEIGHT - across.weight - down.weight + corner),
        tap_at(texels, across.second, down.first, across.weight - corner),
        tap_at(texels, across.first, down.second, down.weight - corner),
        tap_at(texels, across.second, down.second, corner),
    }};
}

static uint32_t channel_of(const Texture *texture, const Tap *tap, uint32_t channel) {
    const size_t size = texture->texels.channel_size;
    if (tap->weight == 0)
        return 0;
    if (tap->address == 0)
        return texture->border[channel];
    uint32_t bits = 0;
    memcpy(&bits, tap->bytes + channel * size, size);
    const uint32_t sign = texture->texels.kind == CHANNEL_SIGNED ? 1U << (8 * size - 1) : 0;
    return (bits ^ sign) - sign;
}

static uint32_t blend_floats(const Tap *taps, const uint32_t *values) {
    double largest = 0;
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        largest = fmax(largest, fabs((double)float_from_bits(values[i])));
    int exponent = 0;
    frexp(largest, &exponent);
    double sum = 0;
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        sum += taps[i].weight *
               trunc(ldexp((double)float_from_bits(values[i]), BLEND_BITS - exponent));
    return (uint32_t)format_encode(PTX_F32, ldexp(sum, exponent - BLEND_BITS - WEIGHT_BITS),
                                   ROUND_NEAREST_AWAY);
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

uint32_t texture_blend(const Texture *texture, const Footprint *footprint, uint32_t channel) {
    const Texels *texels = &texture->texels;
    if (channel >= texels->channels)
        return 0;
    uint32_t values[MAX_TAPS];
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        values[i] = channel_of(texture, &footprint->taps[i], channel);
    if (!texture->normalises_values)
        return texture->filters ? blend_floats(footprint->taps, values) : values[0];

    const uint32_t most = (1U << (8 * texels->channel_size - (texels->kind == CHANNEL_SIGNED))) - 1;
    const double value = texture->filters ? blend_integers(texels, footprint->taps, values)
                                          : (int32_t)values[0] / (double)most;
    return (uint32_t)format_encode(PTX_F32, MAX(value, -1), ROUND_NEAREST_EVEN);
}
