// Turns one PTX instruction into one or a few of the simulator's. Each mnemonic that needs more
// than one ALU operation has a rule, and the rules call these functions.
//
// A rule must take every modifier of the opcode. One that is left over, or an operand of a kind
// that the rule does not expect, makes the instruction unsupported: nothing runs with a meaning
// ignored.
#pragma once

#include "sim/alu/alu_op.h"
#include "sim/base/maybe_unset.h"
#include "sim/core/code.h"

// A result that still has to be widened into its register.
typedef struct {
    Slot from;
    Slot to;
    PtxType type;
} Widening;

typedef void (*DecodeRule)(Decoder *decoder);
typedef DecodeRule (*RuleLookup)(const char *mnemonic);

struct Decoder {
    Function *function;
    Code *code;
    RuleLookup rule_for;
    GArray *instructions;
    MaybeUnset *maybe_unset;
    GHashTable *constants[2]; // narrow and wide: bits to slot
    GArray *scratch;          // of Slot; a rule's temporaries are free again after it
    Slot carry;

    // The PTX instruction that is being decoded.
    const PtxInstruction *ptx;
    GPtrArray *modifiers; // those not taken yet
    const char *mnemonic;
    Slot guard;
    uint32_t scratch_used;
    GArray *widenings;
    char *refusal;
};

// Declares the instruction unsupported. The rule may carry on; what it emits is thrown away.
void decoder_refuse(Decoder *decoder);

// Like decoder_refuse, where the simulator lacks something other than the opcode.
void decoder_refuse_for(Decoder *decoder, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool decoder_take(Decoder *decoder, const char *modifier);

// Takes the first modifier of a NULL-terminated list that the opcode has, and returns its index in
// the list. Returns `otherwise` if it has none.
int decoder_take_one_of(Decoder *decoder, const char *const *modifiers, int otherwise);

// Takes the first modifier that is a type; refuses if there is none.
PtxType decoder_take_type(Decoder *decoder);
PtxSpace decoder_take_space(Decoder *decoder);

// Takes the remaining modifiers, and returns them after the mnemonic. The caller frees the text.
char *decoder_take_rest(Decoder *decoder);

// Refuses unless the instruction has that many operands.
void decoder_expect_operands(Decoder *decoder, uint32_t count);

// Refuses, and gives a harmless operand, if there is no such operand.
const PtxOperand *decoder_operand(Decoder *decoder, uint32_t index);

// Splits an operand "a|b". The second is NULL if it was a plain one.
const PtxOperand *decoder_split_pair(const PtxOperand *operand, const PtxOperand **second);

// The pointer is good until the next instruction is emitted.
Instruction *decoder_emit(Decoder *decoder, Instruction instruction);
Instruction *decoder_emit_alu_op(Decoder *decoder, const AluOp *op, Slot result,
                                 const Slot sources[MAX_SOURCES]);

// Emits the ALU operation that the format names, or refuses. Returns `result`.
Slot decoder_apply(Decoder *decoder, Slot result, const Slot sources[MAX_SOURCES],
                   const char *format, ...) G_GNUC_PRINTF(4, 5);
#define SOURCES(...) ((const Slot[MAX_SOURCES]){__VA_ARGS__})

// Operands, in operands.c. Each slot has the width of `type`, whatever the register's own.
Slot decoder_source(Decoder *decoder, const PtxOperand *operand, PtxType type);
Slot decoder_result(Decoder *decoder, const PtxOperand *operand, PtxType type);
void decoder_move(Decoder *decoder, Slot result, const PtxOperand *operand, PtxType type);
Slot decoder_constant(Decoder *decoder, uint64_t bits, PtxType type);
Slot decoder_scratch(Decoder *decoder);
Slot decoder_new_slot(Decoder *decoder, bool wide);
StackVariable decoder_stack_variable(Decoder *decoder, const PtxVariable *variable);

// Whether the variable is a parameter of the kernel being decoded, and if so where it lies.
bool decoder_kernel_parameter(Decoder *decoder, const PtxVariable *variable, uint32_t *offset);

static inline bool type_is_wide(PtxType type) {
    return ptx_type_size(type) == sizeof(uint64_t);
}
