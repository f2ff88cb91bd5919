// mov, with its packing and unpacking, and the conversions between state spaces' addresses.
#include "sim/core/warp.h"
#include "sim/isa/rules.h"

static PtxType part_type(Decoder *decoder, PtxType whole, const PtxOperand *parts) {
    g_autofree char *name =
        g_strdup_printf("u%u", 8 * ptx_type_size(whole) / MAX(parts->item_count, 1));
    const PtxType type = ptx_type_named(name);
    if (type == PTX_NO_TYPE || parts->item_count == 0)
        decoder_refuse(decoder);
    return type;
}

static void pack(Decoder *decoder, PtxType type, Slot result, const PtxOperand *parts) {
    const PtxType part = part_type(decoder, type, parts);
    const int bits = type_is_wide(type) ? 64 : 32;
    Slot packed = decoder_constant(decoder, 0, type);
    for (uint64_t i = 0; i < parts->item_count; i++) {
        const Slot shift = decoder_constant(decoder, 8 * i * ptx_type_size(part), PTX_U32);
        const Slot value = decoder_scratch(decoder);
        decoder_apply(decoder, value, SOURCES(decoder_source(decoder, &parts->items[i], part)),
                      "cvt.u%d.%s", bits, ptx_type_name(part));
        if (i > 0)
            decoder_apply(decoder, value, SOURCES(value, shift), "shl.b%d", bits);
        packed = decoder_apply(decoder, i + 1 < parts->item_count ? value : result,
                               SOURCES(packed, value), "or.b%d", bits);
    }
}

static void unpack(Decoder *decoder, PtxType type, const PtxOperand *parts, Slot source) {
    const PtxType part = part_type(decoder, type, parts);
    const int bits = type_is_wide(type) ? 64 : 32;
    const Slot rest =
        decoder_apply(decoder, decoder_scratch(decoder), SOURCES(source), "mov.b%d", bits);
    const Slot shift = decoder_constant(decoder, UINT64_C(8) * ptx_type_size(part), PTX_U32);
    for (uint32_t i = 0; i < parts->item_count; i++) {
        if (i > 0)
            decoder_apply(decoder, rest, SOURCES(rest, shift), "shr.b%d", bits);
        decoder_apply(decoder, decoder_result(decoder, &parts->items[i], part), SOURCES(rest),
                      "cvt.%s.u%d", ptx_type_name(part), bits);
    }
}

void decode_move(Decoder *decoder) {
    const PtxType type = decoder_take_type(decoder);
    const PtxOperand *to = decoder_operand(decoder, 0);
    const PtxOperand *from = decoder_operand(decoder, 1);
    decoder_expect_operands(decoder, 2);
    if (to->kind == PTX_OPERAND_LIST)
        unpack(decoder, type, to, decoder_source(decoder, from, type));
    else if (from->kind == PTX_OPERAND_LIST)
        pack(decoder, type, decoder_result(decoder, to, type), from);
    else
        decoder_move(decoder, decoder_result(decoder, to, type), from, type);
}

// Global, constant and kernel parameter addresses are generic already.
static uint64_t window_of(PtxSpace space) {
    return space == PTX_SHARED ? SHARED_WINDOW : space == PTX_LOCAL ? LOCAL_WINDOW : 0;
}

void decode_convert_address(Decoder *decoder) {
    const bool from_generic = decoder_take(decoder, "to");
    const uint64_t window = window_of(decoder_take_space(decoder));
    if (!decoder_take(decoder, "u64"))
        decoder_refuse(decoder);
    decoder_expect_operands(decoder, 2);
    const Slot address = decoder_source(decoder, decoder_operand(decoder, 1), PTX_U64);
    const Slot shift = decoder_constant(decoder, from_generic ? -window : window, PTX_U64);
    decoder_apply(decoder, decoder_result(decoder, decoder_operand(decoder, 0), PTX_U64),
                  SOURCES(address, shift), "add.u64");
}

static PtxSpace space_of(uint64_t address) {
    if (address - SHARED_WINDOW < WINDOW_SIZE)
        return PTX_SHARED;
    if (address - LOCAL_WINDOW < WINDOW_SIZE)
        return PTX_LOCAL;
    if (address - PARAMETER_WINDOW < WINDOW_SIZE)
        return PTX_PARAM;
    const Region *region = memory_nearest(address);
    return region && region->kind == REGION_CONSTANT ? PTX_CONST : PTX_GLOBAL;
}

// The constant and parameter windows lie inside the global one.
static LaneMask execute_is_space(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    FOR_ACTIVE_LANES(lane, lanes) {
        const PtxSpace space = space_of(warp_read(warp, instruction->sources[0], true, lane));
        const bool inside = instruction->number == PTX_GLOBAL ? window_of(space) == 0
                                                              : space == instruction->number;
        warp_write(warp, instruction->result, false, lane, inside ? UINT32_MAX : 0);
    }
    return 0;
}

void decode_is_space(Decoder *decoder) {
    const Slot address = decoder_source(decoder, decoder_operand(decoder, 1), PTX_U64);
    const Slot result = decoder_result(decoder, decoder_operand(decoder, 0), PTX_PRED);
    decoder_emit(decoder, (Instruction){execute_is_space, .result = result, .sources = {address},
                                        .number = decoder_take_space(decoder)});
}
