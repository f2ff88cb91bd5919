// Gives operands their slots. A value that is only known while running, such as a special register
// or the address of a shared array, is first worked out into a scratch register.
#include "sim/alu/format.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "sim/decode/decoder.h"
#include "sim/decode/special.h"

Slot decoder_new_slot(Decoder *decoder, bool wide) {
    const Slot slot = decoder->code->registers_size;
    decoder->code->registers_size += WARP_SIZE * (wide ? sizeof(uint64_t) : sizeof(uint32_t));
    return slot;
}

Slot decoder_scratch(Decoder *decoder) {
    if (decoder->scratch_used == decoder->scratch->len) {
        const Slot slot = decoder_new_slot(decoder, true);
        g_array_append_val(decoder->scratch, slot);
    }
    return g_array_index(decoder->scratch, Slot, decoder->scratch_used++);
}

Slot decoder_constant(Decoder *decoder, uint64_t bits, PtxType type) {
    const bool wide = type_is_wide(type);
    Slot slot =
        GPOINTER_TO_UINT(g_hash_table_lookup(decoder->constants[wide], GSIZE_TO_POINTER(bits)));
    if (slot == NO_SLOT) {
        slot = decoder_new_slot(decoder, wide);
        const Constant constant = {slot, wide, bits};
        g_array_append_val(decoder->code->constants, constant);
        g_hash_table_insert(decoder->constants[wide], GSIZE_TO_POINTER(bits),
                            GUINT_TO_POINTER(slot));
    }
    return slot;
}

StackVariable decoder_stack_variable(Decoder *decoder, const PtxVariable *variable) {
    Code *code = decoder->code;
    void *offset = NULL;
    if (!g_hash_table_lookup_extended(code->stack_offsets, variable, NULL, &offset)) {
        const uint64_t start = round_up(code->stack_size, MAX(variable->alignment, STACK_WORD));
        if (start + variable->size > H100_LOCAL_MEMORY)
            device_unsupported((SourcePlace){0}, "more than 512 KiB of local memory in a function");
        code->stack_size = (uint32_t)round_up(start + variable->size, STACK_WORD);
        code->stack_alignment = MAX(code->stack_alignment, variable->alignment);
        offset = GSIZE_TO_POINTER(start);
        g_hash_table_insert(code->stack_offsets, (void *)variable, offset);
    }
    return (StackVariable){GPOINTER_TO_UINT(offset), (uint32_t)variable->size};
}

bool decoder_kernel_parameter(Decoder *decoder, const PtxVariable *variable, uint32_t *offset) {
    const PtxFunction *function = decoder->function->ptx;
    guint index = 0;
    if (!function->is_kernel || !g_ptr_array_find(function->parameters, variable, &index))
        return false;
    *offset = g_array_index(kernel_of(decoder->function)->parameter_offsets, uint32_t, index);
    return true;
}

static PtxType register_type(const Decoder *decoder, const PtxOperand *operand) {
    return decoder->function->ptx->registers->data[operand->index];
}

static Slot register_slot(Decoder *decoder, const PtxOperand *operand, PtxType type) {
    const PtxType own = register_type(decoder, operand);
    const bool too_narrow = type_is_wide(type) && !type_is_wide(own);
    if (own == PTX_B128 || too_narrow || (own == PTX_PRED) != (type == PTX_PRED))
        decoder_refuse(decoder);
    Slot *slot = &decoder->code->register_slots[operand->index];
    if (*slot == NO_SLOT)
        *slot = decoder_new_slot(decoder, type_is_wide(own));
    return *slot;
}

static uint64_t literal_bits(const PtxOperand *operand, PtxType type) {
    if (type == PTX_PRED)
        return operand->bits ? UINT32_MAX : 0;
    if (operand->kind == PTX_OPERAND_DOUBLE && type == PTX_F32)
        return format_encode(PTX_F32, double_from_bits(operand->bits), ROUND_NEAREST_EVEN);
    if (operand->kind == PTX_OPERAND_FLOAT && type == PTX_F64)
        return format_encode(PTX_F64, float_from_bits((uint32_t)operand->bits), ROUND_NEAREST_EVEN);
    return operand->bits;
}

// Whether the operand's value is known before the kernel runs.
static bool is_constant(Decoder *decoder, const PtxOperand *operand, PtxType type, uint64_t *bits) {
    const CompileUnit *unit = decoder->function->unit;
    uint32_t offset = 0;
    switch (operand->kind) {
    case PTX_OPERAND_INTEGER:
    case PTX_OPERAND_FLOAT:
    case PTX_OPERAND_DOUBLE:
        *bits = literal_bits(operand, type);
        return true;
    case PTX_OPERAND_FUNCTION: {
        const Definition *found = unit_find(unit, operand->name);
        if (found && found->function)
            *bits = found->function->address;
        else
            decoder_refuse_for(decoder, "%s in device code", operand->name);
        return true;
    }
    case PTX_OPERAND_VARIABLE: {
        const Definition found = unit_resolve(unit, operand->variable);
        if (decoder_kernel_parameter(decoder, operand->variable, &offset))
            *bits = PARAMETER_WINDOW + offset;
        else if (found.variable->space != PTX_GLOBAL && found.variable->space != PTX_CONST)
            return false;
        else if (found.variable->linkage == PTX_EXTERN)
            decoder_refuse_for(decoder, "%s in device code", found.variable->name);
        else
            *bits = variable_region(found)->address;
        return true;
    }
    default:
        return false;
    }
}

static LaneMask execute_stack_address(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    warp_broadcast(warp, instruction, lanes,
                   STACK_ORIGIN + warp->frame->stack_start + instruction->number);
    return 0;
}

static LaneMask execute_shared_address(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const GArray *addresses = warp->block->grid->kernel->shared_addresses;
    const uint64_t index = instruction->number;
    const uint32_t address = index < addresses->len ? g_array_index(addresses, uint32_t, index) : 0;
    if (address == 0)
        device_unsupported(warp_place(warp), "shared arrays in a function that the kernel reaches "
                                             "only through another kernel's pointer");
    warp_broadcast(warp, instruction, lanes, address);
    return 0;
}

// Emits what puts a value that is neither a register nor a constant into `result`.
static void emit_runtime_value(Decoder *decoder, Slot result, const PtxOperand *operand,
                               PtxType type) {
    Instruction instruction = {.result = result, .wide = type_is_wide(type)};
    if (operand->kind == PTX_OPERAND_SPECIAL) {
        special_decode(decoder, operand->name, instruction);
        return;
    }
    if (operand->kind != PTX_OPERAND_VARIABLE) {
        decoder_refuse(decoder);
    } else if (operand->variable->space == PTX_SHARED) {
        instruction.execute = execute_shared_address;
        instruction.number =
            variable_shared_index(unit_resolve(decoder->function->unit, operand->variable));
    } else {
        instruction.execute = execute_stack_address;
        instruction.number = decoder_stack_variable(decoder, operand->variable).offset;
    }
    decoder_emit(decoder, instruction);
}

Slot decoder_source(Decoder *decoder, const PtxOperand *operand, PtxType type) {
    uint64_t bits = 0;
    if (is_constant(decoder, operand, type, &bits))
        return decoder_constant(
            decoder, (bits + (uint64_t)operand->offset) ^ (operand->negated ? UINT32_MAX : 0),
            type);

    Slot slot = NO_SLOT;
    if (operand->kind == PTX_OPERAND_REGISTER) {
        slot = register_slot(decoder, operand, type);
        maybe_unset_read(decoder->maybe_unset, operand->index);
        if (type_is_wide(register_type(decoder, operand)) && !type_is_wide(type))
            slot = decoder_apply(decoder, decoder_scratch(decoder), SOURCES(slot), "cvt.u32.u64");
    } else {
        slot = decoder_scratch(decoder);
        emit_runtime_value(decoder, slot, operand, type);
    }

    if (operand->offset != 0) {
        const Slot offset = decoder_constant(decoder, (uint64_t)operand->offset, type);
        slot = decoder_apply(decoder, decoder_scratch(decoder), SOURCES(slot, offset), "add.u%d",
                             type_is_wide(type) ? 64 : 32);
    }
    return operand->negated
               ? decoder_apply(decoder, decoder_scratch(decoder), SOURCES(slot), "not.pred")
               : slot;
}

void decoder_move(Decoder *decoder, Slot result, const PtxOperand *operand, PtxType type) {
    uint64_t bits = 0;
    if (operand->kind == PTX_OPERAND_REGISTER || operand->offset != 0 || operand->negated ||
        is_constant(decoder, operand, type, &bits))
        decoder_apply(decoder, result, SOURCES(decoder_source(decoder, operand, type)), "mov.b%d",
                      type_is_wide(type) ? 64 : 32);
    else
        emit_runtime_value(decoder, result, operand, type);
}

Slot decoder_result(Decoder *decoder, const PtxOperand *operand, PtxType type) {
    if (operand->kind != PTX_OPERAND_REGISTER) {
        if (operand->kind != PTX_OPERAND_SINK)
            decoder_refuse(decoder);
        return NO_SLOT;
    }
    const Slot slot = register_slot(decoder, operand, type);
    maybe_unset_write(decoder->maybe_unset, operand->index);
    if (type_is_wide(type) || !type_is_wide(register_type(decoder, operand)))
        return slot;
    const Widening widening = {decoder_scratch(decoder), slot, type};
    g_array_append_val(decoder->widenings, widening);
    return widening.from;
}
