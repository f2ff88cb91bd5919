#include "sim/units/fragment.h"

#include "sim/core/definedness.h"
#include "sim/core/device.h"
#include "sim/isa/collective.h"

static const struct {
    const char *name;
    MatrixShape shape;
} SHAPES[] = {
    {"m16n16k16", {16, 16, 16}}, {"m32n8k16", {32, 8, 16}}, {"m8n32k16", {8, 32, 16}},
    {"m16n16k8", {16, 16, 8}},   {"m16n8k4", {16, 8, 4}},   {"m16n8k8", {16, 8, 8}},
    {"m16n8k16", {16, 8, 16}},   {"m16n8k32", {16, 8, 32}}, {"m8n8k16", {8, 8, 16}},
};

MatrixShape fragment_take_shape(Decoder *decoder) {
    if (!decoder_take(decoder, "sync"))
        decoder_refuse(decoder);
    decoder_take(decoder, "aligned");
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++)
        if (decoder_take(decoder, SHAPES[i].name))
            return SHAPES[i].shape;
    decoder_refuse(decoder);
    return SHAPES[0].shape;
}

static bool suits(MatrixRole role, PtxType type) {
    if (role == MATRIX_ACCUMULATOR)
        return type == PTX_F16 || type == PTX_F32 || type == PTX_S32;
    return type == PTX_F16 || type == PTX_BF16 || type == PTX_TF32 || type == PTX_S8 ||
           type == PTX_U8;
}

Fragment fragment_of(Decoder *decoder, MatrixRole role, MatrixShape shape, PtxType type) {
    if (!suits(role, type)) {
        decoder_refuse(decoder);
        return (Fragment){0};
    }
    Fragment fragment = {.type = type, .element_size = ptx_type_size(type)};
    if (role == MATRIX_ACCUMULATOR) {
        // Hardware works out a wide product as the transpose of a tall one.
        fragment.transposed = shape.n > shape.m;
        fragment.lines = MAX(shape.m, shape.n);
        fragment.length = MIN(shape.m, shape.n);
        fragment.run = 2;
        fragment.stack = fragment.lines / 8;
    } else {
        fragment.transposed = role == MATRIX_B;
        fragment.lines = role == MATRIX_A ? shape.m : shape.n;
        fragment.length = shape.k;
        fragment.run = sizeof(uint32_t) / fragment.element_size;
        fragment.stack = fragment.lines > (role == MATRIX_A ? 8 : 16) ? 2 : 1;
    }
    fragment.elements = fragment.lines * fragment.length / WARP_SIZE;
    fragment.register_count = fragment.elements * fragment.element_size / sizeof(uint32_t);
    if (fragment.length >= 4 * fragment.run && fragment.register_count <= MAX_FRAGMENT_REGISTERS)
        return fragment;
    decoder_refuse(decoder);
    return (Fragment){0};
}

void fragment_take_registers(Decoder *decoder, Fragment *fragment, const PtxOperand *list,
                             Slot (*take)(Decoder *, const PtxOperand *, PtxType)) {
    const bool repeats = fragment->type == PTX_F16 && list->item_count == MAX_FRAGMENT_REGISTERS;
    if (list->kind != PTX_OPERAND_LIST ||
        (list->item_count != fragment->register_count && !repeats)) {
        decoder_refuse(decoder);
        return;
    }
    for (uint32_t i = 0; i < list->item_count; i++)
        fragment->registers[i] =
            take(decoder, &list->items[i], fragment->type == PTX_F32 ? PTX_F32 : PTX_B32);
}

MatrixCell fragment_cell(const Fragment *fragment, uint32_t element) {
    const uint32_t tiles_along = fragment->length / (4 * fragment->run);
    const uint32_t tile = element / fragment->run;
    const uint32_t stack = tile / fragment->stack;
    const uint32_t line = 8 * (stack / tiles_along * fragment->stack + tile % fragment->stack);
    const uint32_t place = 4 * fragment->run * (stack % tiles_along) + element % fragment->run;
    return fragment->transposed ? (MatrixCell){place, line} : (MatrixCell){line, place};
}

// PTX leaves the result undefined once a lane has exited.
static LaneMask execute_require_full_warp(Warp *warp, const Instruction *instruction G_GNUC_UNUSED,
                                          LaneMask lanes G_GNUC_UNUSED) {
    if (warp->alive != ALL_LANES)
        device_unsupported(warp_place(warp),
                           "a matrix instruction in a warp of fewer than 32 threads");
    return 0;
}

void fragment_emit_warp_wait(Decoder *decoder, bool orders_memory) {
    collective_emit_warp_wait(decoder, orders_memory);
    decoder_emit(decoder, (Instruction){.execute = execute_require_full_warp});
}

// Copies a register to the row of the warp's `fragments` that `number` names.
static LaneMask execute_publish(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    lanes_blend32(warp->fragments[instruction->number],
                  warp_register(warp, instruction->sources[0]), lanes);
    FOR_ACTIVE_LANES(lane, warp_shadow(warp) ? lanes : 0) {
        const Unset unset = register_unset(warp->frame, instruction->sources[0], lane);
        warp->shadow->fragments[instruction->number][lane] = (uint32_t)unset.bits;
        warp->shadow->fragment_origins[instruction->number][lane] = unset.origin;
    }
    return 0;
}

void fragment_emit_publish(Decoder *decoder, const Slot *registers, uint32_t count, uint32_t row) {
    for (uint32_t i = 0; i < count; i++)
        decoder_emit(decoder,
                     (Instruction){execute_publish, .sources = {registers[i]}, .number = row + i});
}
