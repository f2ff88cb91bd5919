// Predicts what ptxas makes of each PTX instruction: nothing, a part of another instruction, one
// instruction or a routine of many.
#pragma once

#include "timing/code/values.h"
#include "timing/model/card.h"

// ptxas unrolls a small counted loop this many times, on top of what the PTX shows.
enum { UNROLLED_ROUNDS = 4 };

typedef enum {
    ROLE_ARITHMETIC, // or nothing, with OPERATION_NONE
    ROLE_LOAD,
    ROLE_STORE,
    ROLE_ATOMIC,
    ROLE_BRANCH,
    ROLE_BARRIER,
    ROLE_UNMEASURED, // the card's properties do not cover it
} InstructionRole;

typedef struct {
    InstructionRole role;
    MachineOperation operation;
    float repeats; // how many of the operation it takes
    float flops;   // for each lane
    uint8_t moves; // further instructions, which load its constants
    bool starts_basic_block;
    bool is_unrolled; // it is in a loop that ptxas unrolls

    // Of an access to memory.
    PtxSpace space;
    uint8_t size;         // for each lane, with that of any accesses that are merged into it
    bool is_merged;       // into an earlier access
    bool uniform_address; // ptxas knows that all the lanes have the same one
    bool bypasses_l1;
    bool is_read_only; // so it may pass any store
    bool is_increment; // it adds a constant, and nothing reads the result
    bool is_awaited;   // something reads the result
} Lowered;

// One for each of the function's instructions, and one more for the return at its end. Without
// `optimised`, as under -G, nothing is merged. The caller frees the array.
Lowered *lower_function(const PtxFunction *function, bool optimised);
