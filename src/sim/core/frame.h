// One call of a function by some lanes of a warp, with its registers.
#pragma once

#include "sim/core/code.h"

typedef struct RegisterShadow RegisterShadow;

typedef struct Frame {
    Function *function;
    struct Frame *caller;    // NULL in a kernel
    const Instruction *call; // the instruction in the caller
    LaneMask lanes;          // those that have not returned or exited, and so need their registers
    uint32_t depth;
    uint32_t stack_start; // the function's part of local memory
    uint32_t stack_end;
    uint32_t machine_stack;   // bytes that the calls up to this one take on an H100; 0 in a kernel
    uint32_t unset_registers; // how many have an unset value in some lane; see definedness.h
    RegisterShadow *shadows;  // NULL until one has
    _Alignas(64) uint8_t registers[];
} Frame;

Frame *frame_enter(Function *function, Frame *caller, const Instruction *call, LaneMask lanes);

// The frame is gone once its last lane has left.
void frame_leave(Frame *frame, LaneMask lanes);

// For the worker that made the frame.
void frame_free(void *frame);

// The student's line that the instruction belongs to: code from CUDA's own headers counts as the
// line that called it.
SourcePlace frame_place(const Frame *frame, const Instruction *instruction);

// Like frame_place, but it does not look at callers, so code in a header's own function has no
// place.
SourcePlace function_place(const Function *function, const PtxInstruction *instruction);

// Whether the place, or the instruction itself, is in the toolkit's or the system's headers.
bool place_is_in_library(SourcePlace place);
bool frame_is_in_library(const Frame *frame, const Instruction *instruction);

// Like frame_is_in_library, but it also counts libdevice's code, which has no lines.
bool instruction_is_library(const Function *function, const PtxInstruction *instruction);
