// tex, which samples a texture, and tld4, which gathers the four texels that a sample would blend.
#include <string.h>

#include "sim/alu/format.h"
#include "sim/core/access.h"
#include "sim/core/definedness.h"
#include "sim/core/device.h"
#include "sim/units/geometry.h"
#include "sim/units/rules.h"
#include "sim/units/texture.h"

typedef struct {
    Geometry geometry;
    Slot address; // scratch
    Slot results[TEXEL_CHANNELS];
    bool is_indexed;
    bool wants_floats;
    int gathered; // the channel, or -1 for a sample
} TextureSample;

// A load of one tap for each lane, which replaces the warp's running instruction meanwhile.
typedef struct {
    Instruction load;
    Footprint *footprints;
    uint32_t tap;
} TapLoad;

static void move_tap(const Access *access, uint8_t *data) {
    const TapLoad *load = (const TapLoad *)access->warp->instruction;
    FOR_ACTIVE_LANES(lane, access->lanes)
        memcpy(load->footprints[lane].taps[load->tap].bytes, data + access->offsets[lane],
               access->size);
}

static LaneMask read_taps(Warp *warp, const Texture *texture, Footprint *footprints,
                          LaneMask lanes) {
    const Instruction *instruction = warp->instruction;
    const TextureSample *sample = instruction->detail;
    const Slot address = sample->address;
    TapLoad load = {*instruction, footprints, 0};
    load.load.memory = (MemoryOperand){.address = address,
                                       .space = PTX_GLOBAL,
                                       .kind = ACCESS_READ,
                                       .element_size = (uint8_t)texture->texels.channel_size,
                                       .elements = (uint8_t)texture->texels.channels};
    load.load.dataflow = DATAFLOW_SAMPLE;
    memcpy(load.load.sources, sample->results, sizeof sample->results);
    LaneMask stopped = 0;
    warp->instruction = &load.load;
    for (; load.tap < texture_taps(texture, sample->gathered >= 0) && !stopped; load.tap++) {
        LaneMask readers = 0;
        FOR_ACTIVE_LANES(lane, lanes) {
            const Tap *tap = &footprints[lane].taps[load.tap];
            warp_write(warp, address, true, lane, tap->address);
            readers |= tap->weight != 0 && tap->address != 0 ? LANE_BITS[lane] : 0;
        }
        stopped = readers ? access_memory(warp, &load.load, readers, move_tap) : 0;
    }
    warp->instruction = instruction;
    return stopped;
}

static Footprint footprint_of(const Warp *warp, const TextureSample *sample, const Texture *texture,
                              uint32_t lane) {
    const Geometry *geometry = &sample->geometry;
    if (sample->is_indexed)
        return texture_fetch(texture,
                             (uint32_t)warp_read(warp, geometry->coordinates[0], false, lane));
    TexturePoint point = {.layer = (int32_t)warp_read(warp, geometry->layer, false, lane)};
    for (size_t i = 0; i < G_N_ELEMENTS(point.at); i++)
        point.at[i] =
            float_from_bits((uint32_t)warp_read(warp, geometry->coordinates[i], false, lane));
    return sample->gathered >= 0 ? texture_gather(texture, point) : texture_sample(texture, point);
}

// An axis or a layer that the fetch leaves out does no harm if the texture has only one texel
// there.
static bool has_shape(const Texels *texels, const Geometry *geometry) {
    if (texels->is_cube || geometry->is_cube)
        return texels->is_cube == geometry->is_cube;
    if (geometry->axes == 1 && texels->size[1] > 1)
        return false;
    return geometry->is_layered  ? texels->is_layered
           : geometry->axes == 3 ? texels->is_volume
                                 : texels->size[2] == 1;
}

static TextureMisfit misfit_of(const TextureSample *sample, const Texture *texture) {
    if (!texture)
        return MISFIT_HANDLE;
    if (texture->is_indexed != sample->is_indexed)
        return texture->is_indexed ? MISFIT_NEEDS_INDEX : MISFIT_NEEDS_SAMPLE;
    const Texels *texels = &texture->texels;
    if (!has_shape(texels, &sample->geometry))
        return MISFIT_SHAPE;
    const bool gives_floats = texels->kind == CHANNEL_FLOAT || texture->normalises_values;
    if (gives_floats == sample->wants_floats)
        return MISFIT_NONE;
    if (texels->channel_size == sizeof(float))
        return MISFIT_REINTERPRETS;
    return gives_floats ? MISFIT_GIVES_FLOATS : MISFIT_GIVES_INTEGERS;
}

static LaneMask sample_texture(Warp *warp, const TextureSample *sample, uint64_t handle,
                               LaneMask lanes) {
    const Texture *texture = texture_find(handle);
    const TextureMisfit misfit = misfit_of(sample, texture);
    if (misfit)
        device_raise_error(&(DeviceError){DEVICE_ERROR_TEXTURE, FAULT_NONE, warp,
                                          lanes_first(lanes), lanes, handle, .misfit = misfit});
    // The result is undefined. An H100 gives zeros when linear memory is sampled, and no fault.
    if (!texture || texture->is_indexed != sample->is_indexed ||
        texture->texels.is_cube != sample->geometry.is_cube) {
        FOR_ACTIVE_LANES(lane, lanes)
            for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
                warp_write(warp, sample->results[i], false, lane, 0);
        return 0;
    }
    Footprint footprints[WARP_SIZE];
    FOR_ACTIVE_LANES(lane, lanes)
        footprints[lane] = footprint_of(warp, sample, texture, lane);
    const LaneMask stopped = read_taps(warp, texture, footprints, lanes);
    FOR_ACTIVE_LANES(lane, lanes)
        for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
            warp_write(warp, sample->results[i], false, lane,
                       sample->gathered >= 0 ? texture_texel(texture, &footprints[lane].taps[i],
                                                             (uint32_t)sample->gathered)
                                             : texture_blend(texture, &footprints[lane], i));
    return stopped;
}

// The results start as unset as the coordinates are. The value tracker adds what the taps read.
static void mark_results(Frame *frame, const TextureSample *sample, LaneMask lanes) {
    const Geometry *geometry = &sample->geometry;
    FOR_ACTIVE_LANES(lane, frame->unset_registers > 0 ? lanes : 0) {
        Unset unset = register_unset(frame, geometry->layer, lane);
        for (size_t i = 0; i < G_N_ELEMENTS(geometry->coordinates); i++)
            unset = unset_join(unset, register_unset(frame, geometry->coordinates[i], lane));
        for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
            register_mark_lane(frame, sample->results[i], lane, unset_computed(unset));
    }
}

// Each lane may have a texture of its own.
static LaneMask execute_sample(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const TextureSample *sample = instruction->detail;
    mark_results(warp->frame, sample, lanes);
    LaneMask stopped = 0;
    while (lanes != 0 && !stopped) {
        const uint64_t handle = warp_read(warp, sample->geometry.handle, true, lanes_first(lanes));
        LaneMask group = 0;
        FOR_ACTIVE_LANES(lane, lanes)
            group |= warp_read(warp, sample->geometry.handle, true, lane) == handle
                         ? LANE_BITS[lane]
                         : 0;
        stopped = sample_texture(warp, sample, handle, group);
        lanes &= ~group;
    }
    return stopped;
}

// tex[.level].GEOMETRY.v4.TYPE.COORDINATE {results}, [handle, {coordinates}] [, level], and
// tld4.CHANNEL likewise. Hardware samples a line as it does a plane, at a y of 0. With no mipmaps,
// every level is the first.
void decode_sample(Decoder *decoder) {
    static const char *const CHANNELS[] = {"r", "g", "b", "a", NULL};
    const PtxType type = decoder_take_type(decoder);
    TextureSample sample = {.address = decoder_scratch(decoder),
                            .is_indexed = decoder_take_type(decoder) != PTX_F32,
                            .wants_floats = type == PTX_F32,
                            .gathered = decoder_take_one_of(decoder, CHANNELS, -1)};
    const PtxOperand *results = decoder_operand(decoder, 0);
    decoder_expect_operands(decoder, decoder_take(decoder, "level") ? 3 : 2);
    if (!geometry_take(decoder, &sample.geometry, decoder_operand(decoder, 1)) ||
        !decoder_take(decoder, "v4") || ptx_type_size(type) != sizeof(float) ||
        (sample.is_indexed && !strstr(decoder->ptx->opcode, ".1d.")) ||
        results->kind != PTX_OPERAND_LIST || results->item_count != TEXEL_CHANNELS) {
        decoder_refuse(decoder);
        return;
    }
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        sample.results[i] = decoder_result(decoder, &results->items[i], type);
    decoder_emit(decoder,
                 (Instruction){execute_sample, .detail = g_memdup2(&sample, sizeof sample)});
}
