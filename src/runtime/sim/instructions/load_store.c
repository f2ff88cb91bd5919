// ld and st.
#include "sim/instructions/load_store.h"

#include <string.h>

#include "sim/access.h"
#include "sim/block.h"
#include "sim/device.h"
#include "sim/instructions/memory_operand.h"
#include "sim/instructions/rules.h"

// Lanes that take no part have offset 0, so they can harmlessly read along with the rest.
#define GATHER(name, Element, Lane)                                                    \
    static inline void name(const Access *access, const uint8_t *data, Lane *values) { \
        _Pragma("omp simd") for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {        \
            values[lane] = *(const Element *)(data + access->offsets[lane]);           \
        }                                                                              \
    }

GATHER(gather_8, uint8_t, uint32_t)
GATHER(gather_16, uint16_t, uint32_t)
GATHER(gather_32, uint32_t, uint32_t)
GATHER(gather_64, uint64_t, uint64_t)

static inline void gather(const Access *access, const uint8_t *data, uint32_t size,
                          LaneValues *values) {
    if (size == sizeof(uint32_t))
        gather_32(access, data, values->narrow);
    else if (size == sizeof(uint64_t))
        gather_64(access, data, values->wide);
    else if (size == sizeof(uint16_t))
        gather_16(access, data, values->narrow);
    else
        gather_8(access, data, values->narrow);
}

static void move_in(const Access *access, uint8_t *data) {
    const Warp *warp = access->warp;
    const Instruction *instruction = warp->instruction;
    const uint32_t size = instruction->memory.element_size;
    for (uint32_t i = 0; i < instruction->memory.elements; i++, data += size) {
        void *target = warp_register(warp, instruction->sources[i]);
        if (access->lanes == warp->frame->lanes) {
            gather(access, data, size, target);
            continue;
        }
        LaneValues values;
        gather(access, data, size, &values);
        if (size == sizeof(uint64_t))
            lanes_blend64(target, values.wide, access->lanes);
        else
            lanes_blend32(target, values.narrow, access->lanes);
    }
}

#define SCATTER(values, Element)                                        \
    FOR_ACTIVE_LANES(lane, access->lanes) {                             \
        const Element element = (Element)(values)[lane];                \
        memcpy(data + access->offsets[lane], &element, sizeof element); \
    }

static void move_out(const Access *access, uint8_t *data) {
    const Instruction *instruction = access->warp->instruction;
    const uint32_t size = instruction->memory.element_size;
    for (uint32_t i = 0; i < instruction->memory.elements; i++, data += size) {
        const LaneValues *values = warp_register(access->warp, instruction->sources[i]);
        if (size == sizeof(uint32_t))
            SCATTER(values->narrow, uint32_t)
        else if (size == sizeof(uint64_t))
            SCATTER(values->wide, uint64_t)
        else if (size == sizeof(uint16_t))
            SCATTER(values->narrow, uint16_t)
        else
            SCATTER(values->narrow, uint8_t)
    }
    device.changes++;
}

static LaneMask execute_load(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    if (instruction->memory.order != ORDER_WEAK)
        warp_poll(warp);
    return access_memory(warp, instruction, lanes, move_in);
}

static LaneMask execute_store(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    return access_memory(warp, instruction, lanes, move_out);
}

Instruction load_store_instruction(MemoryOperand memory) {
    return (Instruction){memory.kind == ACCESS_READ ? execute_load : execute_store,
                         .memory = memory};
}

static LaneMask execute_on_stack(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    access_stack(warp, instruction, warp->frame->stack_start + (uint32_t)instruction->memory.offset,
                 lanes);
    return 0;
}

static LaneMask execute_load_parameter(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    uint64_t value = 0;
    memcpy(&value, warp->block->grid->parameters.data + instruction->memory.offset,
           instruction->memory.element_size);
    warp_broadcast(warp, instruction, lanes, value);
    return 0;
}

// A parameter or a local variable that is reached by name, within its bounds, needs no search.
static bool take_shortcut(Decoder *decoder, Instruction *instruction, const PtxOperand *base) {
    MemoryOperand *memory = &instruction->memory;
    const uint64_t size = (uint64_t)memory->element_size * memory->elements;
    if (base->kind != PTX_OPERAND_VARIABLE || base->offset < 0 ||
        (uint64_t)base->offset + size > base->variable->size)
        return false;

    uint32_t start = 0;
    if (decoder_kernel_parameter(decoder, base->variable, &start)) {
        if (memory->kind != ACCESS_READ || memory->elements > 1)
            return false;
        instruction->execute = execute_load_parameter;
        instruction->result = instruction->sources[0];
    } else if (base->variable->space == PTX_PARAM || base->variable->space == PTX_LOCAL) {
        if (base->offset % MIN(memory->element_size, STACK_WORD) != 0)
            return false;
        instruction->execute = execute_on_stack;
        start = decoder_stack_variable(decoder, base->variable).offset;
    } else {
        return false;
    }
    memory->offset = start + base->offset;
    return true;
}

// Returns the elements' slots in the instruction's sources.
static Instruction emit_access(Decoder *decoder, AccessKind kind, const PtxOperand *address,
                               const PtxOperand *values) {
    Instruction instruction = {
        .execute = kind == ACCESS_READ ? execute_load : execute_store,
        .memory = memory_operand_take(decoder, kind, ORDER_WEAK),
        .type = decoder_take_type(decoder),
    };
    const uint8_t elements = decoder_take(decoder, "v2") ? 2 : decoder_take(decoder, "v4") ? 4 : 1;
    const bool listed = values->kind == PTX_OPERAND_LIST;
    const PtxOperand *base = memory_operand_base(decoder, address);
    if (!base || (listed ? values->item_count : 1) != elements) {
        decoder_refuse(decoder);
        return instruction;
    }

    instruction.wide = type_is_wide(instruction.type);
    instruction.memory.elements = elements;
    instruction.memory.element_size = (uint8_t)ptx_type_size(instruction.type);
    for (uint32_t i = 0; i < elements; i++)
        instruction.sources[i] = (kind == ACCESS_READ ? decoder_result : decoder_source)(
            decoder, listed ? &values->items[i] : values, instruction.type);
    if (!take_shortcut(decoder, &instruction, base))
        memory_operand_set_address(decoder, &instruction.memory, base);
    decoder_emit(decoder, instruction);
    return instruction;
}

void decode_load(Decoder *decoder) {
    const Instruction load =
        emit_access(decoder, ACCESS_READ, decoder_operand(decoder, 1), decoder_operand(decoder, 0));
    if (load.type == PTX_S8 || load.type == PTX_S16)
        for (uint32_t i = 0; i < load.memory.elements; i++)
            decoder_apply(decoder, load.sources[i], SOURCES(load.sources[i]), "cvt.s32.%s",
                          ptx_type_name(load.type));
}

void decode_store(Decoder *decoder) {
    emit_access(decoder, ACCESS_WRITE, decoder_operand(decoder, 0), decoder_operand(decoder, 1));
}
