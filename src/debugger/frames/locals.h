// What a function's variables hold for one thread.
//
// Code from -G gives each assignment a new register, and the DWARF lists those by the ranges of the
// text in which they hold. That is wrong after every branch, since the text is not the order in
// which a thread runs. So each entry is taken as an event instead, and the one that the thread has
// passed last is the one that holds.
#pragma once

#include "debugger/frames/block_trace.h"
#include "ptx/debug_info.h"

// Why there is no value to show, from the mildest.
typedef enum {
    DOUBT_NONE,
    DOUBT_UNWRITTEN,   // nothing has written the memory, though it has some bytes
    DOUBT_UNSET,       // the variable has not been given a value
    DOUBT_UNAVAILABLE, // the compiler has not said where it is
    DOUBT_STRAY,       // there is no such memory
} Doubt;

// For a variable that lives in registers.
Doubt local_read(const DebugVariable *variable, Walker walker, uint64_t *bits);

// Whether it has the one value that it will ever have in this call.
bool local_is_settled(const DebugVariable *variable, Walker walker);

// For one in the function's depot: whether any of these of its bytes may have been written.
bool local_is_written(const DebugVariable *variable, Walker walker, uint64_t offset, uint64_t size);
