// The student's line that each instruction stands for when stepping.
#pragma once

#include "sim/core/frame.h"

typedef struct {
    SourcePlace place; // none in a library's code, or in a function's prologue
    uint32_t key;      // the same for the same place; 0 for none
    uint32_t inlined;  // how many inlined calls it lies in
    bool is_known;
} SourceLine;

// The pointer is good until the next call.
const SourceLine *source_line_of(const Function *function, const Instruction *instruction);

// How many calls, inlined or not, lie between the kernel and the instruction.
uint32_t source_level_of(const Frame *frame, const Instruction *instruction);

// The innermost function of the student's own, which may be inlined. The caller frees its name.
char *source_function_of(const Frame *frame, const Instruction *instruction);

// The place of the line that a PTX instruction stands for, or none.
SourcePlace source_place_of(const Function *function, const PtxInstruction *instruction);
