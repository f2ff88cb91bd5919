// What a function's variables hold for one thread.
//
// Code from -G gives each assignment a new register, and the DWARF lists those by the ranges of the
// text in which they hold. That is wrong after every branch, since the text is not the order in
// which a thread runs. So each entry is taken as an event instead, and the one that the thread has
// passed last is the one that holds.
#pragma once

#include "debugger/frames/block_trace.h"
#include "ptx/debug_info.h"

// Why a value cannot be shown, from the mildest reason to the worst.
typedef enum {
    VALUE_OK,
    VALUE_UNWRITTEN,     // nothing has written the memory, though it has some bytes
    VALUE_UNSET,         // the variable has not been given a value
    VALUE_UNAVAILABLE,   // the compiler has not said where it is
    VALUE_OUT_OF_BOUNDS, // there is no such memory
} ValueProblem;

// For a variable that lives in registers.
ValueProblem local_read(const DebugVariable *variable, ProgramPoint point, uint64_t *bits);

// Whether the variable has the only value that it will ever have in this call.
bool local_is_settled(const DebugVariable *variable, ProgramPoint point);

// For a variable in the local depot (nvcc's stack frame): whether any of these bytes may have been
// written.
bool local_is_written(const DebugVariable *variable, ProgramPoint point, uint64_t offset,
                      uint64_t size);
