#include "sim/decode/decoder.h"

#include <string.h>

#include "sim/core/device.h"

void decoder_refuse_for(Decoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!decoder->refusal)
        decoder->refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void decoder_refuse(Decoder *decoder) {
    decoder_refuse_for(decoder, "the PTX instruction %s", decoder->ptx->opcode);
}

bool decoder_take(Decoder *decoder, const char *modifier) {
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(decoder->modifiers, modifier, g_str_equal, &index))
        return false;
    g_ptr_array_remove_index(decoder->modifiers, index);
    return true;
}

int decoder_take_one_of(Decoder *decoder, const char *const *modifiers, int otherwise) {
    for (int i = 0; modifiers[i]; i++)
        if (decoder_take(decoder, modifiers[i]))
            return i;
    return otherwise;
}

PtxType decoder_take_type(Decoder *decoder) {
    for (guint i = 0; i < decoder->modifiers->len; i++) {
        const PtxType type = ptx_type_named(decoder->modifiers->pdata[i]);
        if (type != PTX_NO_TYPE && type != PTX_B128) {
            g_ptr_array_remove_index(decoder->modifiers, i);
            return type;
        }
    }
    decoder_refuse(decoder);
    return PTX_B32;
}

PtxSpace decoder_take_space(Decoder *decoder) {
    // A block is a cluster of its own.
    if (decoder_take(decoder, "shared::cta") || decoder_take(decoder, "shared::cluster"))
        return PTX_SHARED;
    if (decoder_take(decoder, "param::entry") || decoder_take(decoder, "param::func"))
        return PTX_PARAM;
    for (guint i = 0; i < decoder->modifiers->len; i++) {
        const PtxSpace space = ptx_space_named(decoder->modifiers->pdata[i]);
        if (space != PTX_GENERIC) {
            g_ptr_array_remove_index(decoder->modifiers, i);
            return space;
        }
    }
    return PTX_GENERIC;
}

char *decoder_take_rest(Decoder *decoder) {
    GString *opcode = g_string_new(decoder->mnemonic);
    for (guint i = 0; i < decoder->modifiers->len; i++)
        g_string_append(g_string_append_c(opcode, '.'), decoder->modifiers->pdata[i]);
    g_ptr_array_set_size(decoder->modifiers, 0);
    return g_string_free(opcode, FALSE);
}

void decoder_expect_operands(Decoder *decoder, uint32_t count) {
    if (decoder->ptx->operand_count != count)
        decoder_refuse(decoder);
}

const PtxOperand *decoder_operand(Decoder *decoder, uint32_t index) {
    static const PtxOperand MISSING = {.kind = PTX_OPERAND_SINK};
    if (index < decoder->ptx->operand_count)
        return &decoder->ptx->operands[index];
    decoder_refuse(decoder);
    return &MISSING;
}

const PtxOperand *decoder_split_pair(const PtxOperand *operand, const PtxOperand **second) {
    const bool is_pair = operand->kind == PTX_OPERAND_PAIR;
    *second = is_pair ? &operand->items[1] : NULL;
    return is_pair ? &operand->items[0] : operand;
}

Instruction *decoder_emit(Decoder *decoder, Instruction instruction) {
    const PtxOperand *guard = decoder->ptx->guard;
    instruction.ptx = decoder->ptx;
    instruction.serial = device.instructions_decoded++;
    instruction.guard = decoder->guard;
    instruction.guard_negation = guard && guard->negated ? ALL_LANES : 0;
    g_array_append_val(decoder->instructions, instruction);
    return &g_array_index(decoder->instructions, Instruction, decoder->instructions->len - 1);
}

Instruction *decoder_emit_alu_op(Decoder *decoder, const AluOp *op, Slot result,
                                 const Slot sources[MAX_SOURCES]) {
    Instruction instruction = {
        .compute = op->compute, .result = result, .wide = type_is_wide(op->result), .op = op};
    memcpy(instruction.sources, sources, sizeof instruction.sources);
    return decoder_emit(decoder, instruction);
}

Slot decoder_apply(Decoder *decoder, Slot result, const Slot sources[MAX_SOURCES],
                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *opcode = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const AluOp *op = alu_op_named(opcode);
    if (op)
        decoder_emit_alu_op(decoder, op, result, sources);
    else
        decoder_refuse(decoder);
    return result;
}
