// suld and sust, which read and write a CUDA array's bytes as they are.
#include "sim/core/device.h"
#include "sim/isa/micro_op.h"
#include "sim/units/geometry.h"
#include "sim/units/rules.h"
#include "sim/units/texture.h"

// What an access outside the array does.
typedef enum { TRAP, CLAMP_TO_EDGE, IGNORE } BoundaryMode;

typedef struct {
    Geometry geometry; // x is in bytes
    BoundaryMode outside;
    Instruction transfer;
} SurfaceAccess;

// 0 if the place is outside the array.
static uint64_t address_of(const SurfaceAccess *access, const Texels *texels, const Warp *warp,
                           uint32_t lane) {
    const MemoryOperand *memory = &access->transfer.memory;
    const Geometry *geometry = &access->geometry;
    const Slot slots[] = {geometry->coordinates[0], geometry->coordinates[1],
                          texels->is_layered ? geometry->layer : geometry->coordinates[2]};
    const int64_t size = (int64_t)memory->element_size * memory->elements;
    const int64_t last[] = {(int64_t)texels->pitch / size * size - size,
                            (int64_t)texels->size[1] - 1, (int64_t)texels->size[2] - 1};
    const uint64_t strides[] = {1, texels->pitch, texels->pitch * texels->size[1]};
    uint64_t address = texels->address;
    for (size_t axis = 0; axis < G_N_ELEMENTS(slots); axis++) {
        const int64_t place = (int32_t)warp_read(warp, slots[axis], false, lane);
        if ((place < 0 || place > last[axis]) && access->outside != CLAMP_TO_EDGE)
            return 0;
        address += (uint64_t)CLAMP(place, 0, last[axis]) * strides[axis];
    }
    return address;
}

static LaneMask trap(Warp *warp, LaneMask lanes, uint32_t lane) {
    device_raise_error(&(DeviceError){DEVICE_ERROR_TRAP, FAULT_ILLEGAL_ADDRESS, warp, lane,
                                      .text = "goes outside its surface"});
    warp_exit(warp, warp->frame, lanes);
    return lanes;
}

static LaneMask execute_surface(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const SurfaceAccess *access = instruction->detail;
    const Instruction *transfer = &access->transfer;
    const MemoryOperand *memory = &transfer->memory;
    LaneMask outside = 0;
    LaneMask missing = 0; // their handle is no surface's
    FOR_ACTIVE_LANES(lane, lanes) {
        const Texture *surface = texture_find(warp_read(warp, access->geometry.handle, true, lane));
        const uint64_t address = surface ? address_of(access, &surface->texels, warp, lane) : 0;
        warp_write(warp, memory->address, true, lane, address);
        outside |= address == 0 ? LANE_BITS[lane] : 0;
        missing |= surface ? 0 : LANE_BITS[lane];
    }
    if (missing != 0)
        device_raise_error(&(DeviceError){DEVICE_ERROR_TEXTURE, FAULT_NONE, warp,
                                          lanes_first(missing), missing, .misfit = MISFIT_HANDLE});
    else if (outside != 0 && access->outside == TRAP)
        return trap(warp, lanes, lanes_first(outside));
    for (uint32_t i = 0; memory->kind == ACCESS_READ && i < memory->elements; i++)
        FOR_ACTIVE_LANES(lane, outside)
            warp_write(warp, transfer->sources[i], memory->element_size == sizeof(uint64_t), lane,
                       0);
    for (uint32_t i = 0; memory->kind == ACCESS_READ && i < memory->elements; i++)
        register_mark_set(warp->frame, transfer->sources[i], outside);
    register_mark_set(warp->frame, memory->address, lanes);
    return micro_op_run(warp, transfer, lanes & ~outside);
}

// suld.b.GEOMETRY[.VECTOR].TYPE.OUTSIDE {values}, [handle, {coordinates}], and sust the other way
// round
void decode_surface(Decoder *decoder) {
    static const char *const BOUNDARY_MODES[] = {"trap", "clamp", "zero", NULL};
    const bool loads = g_str_equal(decoder->mnemonic, "suld");
    const PtxOperand *values = decoder_operand(decoder, !loads);
    const PtxType type = decoder_take_type(decoder);
    const uint8_t elements = decoder_take(decoder, "v2") ? 2 : decoder_take(decoder, "v4") ? 4 : 1;
    SurfaceAccess access = {.outside =
                                (BoundaryMode)decoder_take_one_of(decoder, BOUNDARY_MODES, TRAP)};
    if (!geometry_take(decoder, &access.geometry, decoder_operand(decoder, loads)) ||
        !decoder_take(decoder, "b") || values->kind != PTX_OPERAND_LIST ||
        values->item_count != elements) {
        decoder_refuse(decoder);
        return;
    }
    access.transfer = micro_op_new(decoder, (MemoryOperand){
                                                .address = decoder_scratch(decoder),
                                                .space = PTX_GLOBAL,
                                                .kind = loads ? ACCESS_READ : ACCESS_WRITE,
                                                .element_size = (uint8_t)ptx_type_size(type),
                                                .elements = elements,
                                            });
    for (uint32_t i = 0; i < elements; i++)
        access.transfer.sources[i] =
            (loads ? decoder_result : decoder_source)(decoder, &values->items[i], type);
    decoder_emit(decoder,
                 (Instruction){execute_surface, .detail = g_memdup2(&access, sizeof access)});
}
