// What ptxas can prove about the value in each register of a function, and how often it is read.
#pragma once

#include "ptx/module.h"

enum { MOST_ZERO_BITS = 4 };

typedef struct {
    uint32_t reads;
    uint32_t writes;
    uint32_t written_at; // the position of its last write
    uint8_t zero_bits;   // how many of its low bits are always 0, up to MOST_ZERO_BITS
    bool varies;         // between the lanes of a warp
} RegisterFacts;

// One for each register. The caller frees the array.
RegisterFacts *values_analyse(const PtxFunction *function);

// The same for an operand. A variable's address counts as aligned, since ptxas places it.
RegisterFacts values_of(const RegisterFacts *facts, const PtxOperand *operand);

// Whether the instruction's opcode starts with one of the mnemonics, which have spaces between.
bool instruction_is(const PtxInstruction *instruction, const char *mnemonics);

// Whether its opcode has this modifier: "shared" is in "ld.shared::cta.f32".
bool instruction_has(const PtxInstruction *instruction, const char *modifier);

// The register or variable, with its offset, that it accesses memory through; or NULL.
const PtxOperand *instruction_address(const PtxInstruction *instruction);

// Whether two addresses differ only in their offsets.
bool addresses_share_base(const PtxOperand *a, const PtxOperand *b);

bool instruction_reads_clock(const PtxInstruction *instruction);

enum { MOST_LISTED_REGISTERS = 64 };

typedef struct {
    uint32_t count;
    uint32_t indices[MOST_LISTED_REGISTERS];
} RegisterList;

void instruction_registers(const PtxInstruction *instruction, RegisterList *read,
                           RegisterList *written);
