// tex, in one and two dimensions.
#include <string.h>

#include "sim/access.h"
#include "sim/device.h"
#include "sim/forms/format.h"
#include "sim/instructions/rules.h"
#include "sim/texture.h"

typedef struct {
    Slot handle;
    Slot coordinates[2];
    Slot address; // scratch
    Slot results[TEXEL_CHANNELS];
    bool is_indexed;
} Sample;

// A load of one tap for each lane, which stands in for the running instruction.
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
    const Slot address = ((const Sample *)instruction->detail)->address;
    TapLoad load = {*instruction, footprints, 0};
    load.load.memory = (MemoryOperand){.address = address,
                                       .space = PTX_GLOBAL,
                                       .kind = ACCESS_READ,
                                       .element_size = (uint8_t)texel_size(&texture->texels),
                                       .elements = 1};
    LaneMask stopped = 0;
    warp->instruction = &load.load;
    for (; load.tap < MAX_TAPS && !stopped; load.tap++) {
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

static LaneMask sample_texture(Warp *warp, const Sample *sample, uint64_t handle, LaneMask lanes) {
    const Texture *texture = texture_find(handle);
    if (!texture)
        device_unsupported(warp_place(warp), "a texture object that was destroyed or never made");
    if (texture->is_indexed != sample->is_indexed)
        device_unsupported(warp_place(warp), "%s",
                           texture->is_indexed ? "tex1D or tex2D on linear memory"
                                               : "tex1Dfetch on an array or on pitched memory");
    Footprint footprints[WARP_SIZE];
    FOR_ACTIVE_LANES(lane, lanes) {
        const uint32_t x = (uint32_t)warp_read(warp, sample->coordinates[0], false, lane);
        const uint32_t y = (uint32_t)warp_read(warp, sample->coordinates[1], false, lane);
        footprints[lane] = sample->is_indexed
                               ? texture_fetch(texture, x)
                               : texture_sample(texture, float_from_bits(x), float_from_bits(y));
    }
    const LaneMask stopped = read_taps(warp, texture, footprints, lanes);
    FOR_ACTIVE_LANES(lane, lanes)
        for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
            warp_write(warp, sample->results[i], false, lane,
                       texture_blend(texture, &footprints[lane], i));
    return stopped;
}

// Each lane may have a texture of its own.
static LaneMask execute_sample(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const Sample *sample = instruction->detail;
    LaneMask stopped = 0;
    while (lanes != 0 && !stopped) {
        const uint64_t handle = warp_read(warp, sample->handle, true, lanes_first(lanes));
        LaneMask group = 0;
        FOR_ACTIVE_LANES(lane, lanes)
            group |= warp_read(warp, sample->handle, true, lane) == handle ? LANE_BITS[lane] : 0;
        stopped = sample_texture(warp, sample, handle, group);
        lanes &= ~group;
    }
    return stopped;
}

// tex.GEOMETRY.v4.TYPE.COORDINATE {results}, [handle, {coordinates}]. Hardware samples a line as
// it does a plane, at a y of 0.
void decode_sample(Decoder *decoder) {
    static const char *const GEOMETRIES[] = {"1d", "2d", NULL};
    const int dimensions = decoder_take_one_of(decoder, GEOMETRIES, -1) + 1;
    const PtxType type = decoder_take_type(decoder);
    const PtxType coordinate = decoder_take_type(decoder);
    const PtxOperand *results = decoder_operand(decoder, 0);
    const PtxOperand *place = decoder_operand(decoder, 1);
    decoder_expect_operands(decoder, 2);
    if (dimensions == 0 || !decoder_take(decoder, "v4") || ptx_type_size(type) != sizeof(float) ||
        (coordinate != PTX_F32 && dimensions > 1) || results->kind != PTX_OPERAND_LIST ||
        results->item_count != TEXEL_CHANNELS || place->kind != PTX_OPERAND_ADDRESS ||
        place->item_count != 2 || place->items[1].kind != PTX_OPERAND_LIST ||
        place->items[1].item_count < dimensions) {
        decoder_refuse(decoder);
        return;
    }

    Sample *sample = g_new(Sample, 1);
    sample->handle = decoder_source(decoder, &place->items[0], PTX_U64);
    sample->address = decoder_scratch(decoder);
    sample->is_indexed = coordinate != PTX_F32;
    for (int i = 0; i < 2; i++)
        sample->coordinates[i] =
            i < dimensions ? decoder_source(decoder, &place->items[1].items[i], coordinate)
                           : decoder_constant(decoder, 0, PTX_F32);
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        sample->results[i] = decoder_result(decoder, &results->items[i], type);
    decoder_emit(decoder, (Instruction){execute_sample, .detail = sample});
}
