#include "timing/code/values.h"

#include <string.h>

bool instruction_is(const PtxInstruction *instruction, const char *mnemonics) {
    const size_t length = strcspn(instruction->opcode, ".");
    for (const char *word = mnemonics; *word; word += strspn(word, " ")) {
        const size_t word_length = strcspn(word, " ");
        if (word_length == length && memcmp(word, instruction->opcode, length) == 0)
            return true;
        word += word_length;
    }
    return false;
}

bool instruction_has(const PtxInstruction *instruction, const char *modifier) {
    const size_t length = strlen(modifier);
    for (const char *dot = instruction->opcode; (dot = strchr(dot, '.')); dot++)
        if (strncmp(dot + 1, modifier, length) == 0 && !g_ascii_isalnum(dot[1 + length]))
            return true;
    return false;
}

const PtxOperand *instruction_address(const PtxInstruction *instruction) {
    for (uint32_t i = instruction->operand_count; i-- > 0;)
        if (instruction->operands[i].kind == PTX_OPERAND_ADDRESS)
            return &instruction->operands[i].items[0];
    return NULL;
}

bool addresses_share_base(const PtxOperand *a, const PtxOperand *b) {
    return a && b && a->kind == b->kind &&
           (a->kind == PTX_OPERAND_REGISTER ? a->index == b->index : a->variable == b->variable);
}

bool instruction_reads_clock(const PtxInstruction *instruction) {
    const PtxOperand *source = instruction->operand_count == 2 ? &instruction->operands[1] : NULL;
    return source && source->kind == PTX_OPERAND_SPECIAL &&
           (g_str_has_prefix(source->name, "%clock") ||
            g_str_has_prefix(source->name, "%globaltimer"));
}

static void list_registers(const PtxOperand *operand, RegisterList *list) {
    if (operand->kind == PTX_OPERAND_REGISTER && list->count < MOST_LISTED_REGISTERS)
        list->indices[list->count++] = operand->index;
    for (uint32_t i = 0; i < operand->item_count; i++)
        list_registers(&operand->items[i], list);
}

static bool has_result(const PtxInstruction *instruction) {
    if (instruction->operand_count == 0 || instruction->operands[0].kind == PTX_OPERAND_ADDRESS)
        return false;
    return !instruction_is(instruction, "bar barrier brx call nanosleep") ||
           instruction_has(instruction, "red");
}

void instruction_registers(const PtxInstruction *instruction, RegisterList *read,
                           RegisterList *written) {
    read->count = written->count = 0;
    if (instruction->guard)
        list_registers(instruction->guard, read);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        list_registers(&instruction->operands[i],
                       i == 0 && has_result(instruction) ? written : read);
}

static uint8_t zero_bits_of(uint64_t number) {
    return (uint8_t)__builtin_ctzll(number | 1 << MOST_ZERO_BITS);
}

RegisterFacts values_of(const RegisterFacts *facts, const PtxOperand *operand) {
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        return facts[operand->index];
    case PTX_OPERAND_INTEGER:
        return (RegisterFacts){.zero_bits = zero_bits_of(operand->bits)};
    case PTX_OPERAND_VARIABLE:
        return (RegisterFacts){.zero_bits = zero_bits_of((uint64_t)operand->offset)};
    case PTX_OPERAND_SPECIAL:
        return (RegisterFacts){.varies = g_str_has_prefix(operand->name, "%tid") ||
                                         g_str_has_prefix(operand->name, "%lane")};
    default:
        return (RegisterFacts){0};
    }
}

static uint32_t result_zero_bits(const RegisterFacts *facts, const PtxInstruction *instruction) {
    uint32_t bits[3] = {0};
    for (uint32_t i = 1; i < MIN(instruction->operand_count, 4); i++)
        bits[i - 1] = values_of(facts, &instruction->operands[i]).zero_bits;
    if (instruction_is(instruction, "mov cvt cvta"))
        return bits[0];
    if (instruction_is(instruction, "add sub or selp"))
        return MIN(bits[0], bits[1]);
    if (instruction_is(instruction, "and"))
        return MAX(bits[0], bits[1]);
    if (instruction_is(instruction, "mul mad") && !instruction_has(instruction, "hi"))
        return MIN(bits[0] + bits[1], instruction->operand_count > 3 ? bits[2] : MOST_ZERO_BITS);
    if (instruction_is(instruction, "shl") && instruction->operand_count == 3 &&
        instruction->operands[2].kind == PTX_OPERAND_INTEGER)
        return bits[0] + (uint32_t)MIN(instruction->operands[2].bits, MOST_ZERO_BITS);
    return 0;
}

static bool result_varies(const RegisterFacts *facts, const PtxFunction *function,
                          const PtxInstruction *instruction, const RegisterList *read) {
    bool varies = instruction_is(instruction, "atom shfl ldmatrix wmma mma") ||
                  instruction_has(instruction, "local") ||
                  (instruction_has(instruction, "param") && !function->is_kernel);
    for (uint32_t i = 0; i < read->count; i++)
        varies |= facts[read->indices[i]].varies;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        varies |= values_of(facts, &instruction->operands[i]).varies;
    return varies;
}

// Returns whether it has weakened any fact.
static bool propagate(RegisterFacts *facts, const PtxFunction *function) {
    bool changed = false;
    for (uint32_t position = 0; position < function->instructions->len; position++) {
        const PtxInstruction *instruction = ptx_instruction_at(function, position);
        RegisterList read, written;
        instruction_registers(instruction, &read, &written);
        const uint32_t zero_bits = result_zero_bits(facts, instruction);
        const bool varies = result_varies(facts, function, instruction, &read);
        for (uint32_t i = 0; i < written.count; i++) {
            RegisterFacts *result = &facts[written.indices[i]];
            changed |= zero_bits < result->zero_bits || (varies && !result->varies);
            result->zero_bits = (uint8_t)MIN(result->zero_bits, zero_bits);
            result->varies |= varies;
        }
    }
    return changed;
}

RegisterFacts *values_analyse(const PtxFunction *function) {
    RegisterFacts *facts = g_new(RegisterFacts, function->registers->len + 1);
    for (uint32_t i = 0; i < function->registers->len; i++)
        facts[i] = (RegisterFacts){.zero_bits = MOST_ZERO_BITS};
    for (uint32_t position = 0; position < function->instructions->len; position++) {
        RegisterList read, written;
        instruction_registers(ptx_instruction_at(function, position), &read, &written);
        for (uint32_t i = 0; i < read.count; i++)
            facts[read.indices[i]].reads++;
        for (uint32_t i = 0; i < written.count; i++) {
            facts[written.indices[i]].writes++;
            facts[written.indices[i]].written_at = position;
        }
    }
    while (propagate(facts, function))
        continue;
    return facts;
}
