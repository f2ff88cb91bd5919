// Where the results of a function's shuffles can flow, as far as its text shows: through moves and
// arithmetic, into and out of calls, and in the end to memory.
#pragma once

#include "sim/core/program.h"

// Stands for a register or a parameter of some function.
typedef const void *FlowNode;

enum { MAX_FLOW_SOURCES = 4 };

typedef enum {
    FLOW_SHUFFLE, // the target is the first source, from another lane
    FLOW_COMBINE, // the target depends on all the sources, of which there may be none
    FLOW_PRODUCT, // on both, unless one of them is zero
    FLOW_SELECT,  // on the first if the instruction's predicate is true, or else the second
    FLOW_PASS,    // each source goes to the callee's parameter in the same place
    FLOW_STORE,   // the sources go to memory
} FlowKind;

// What one instruction does to nodes. Unused ones are NULL.
typedef struct {
    FlowKind kind;
    FlowNode target;
    FlowNode sources[MAX_FLOW_SOURCES];
    const PtxFunction *callee;
    const PtxOperand *address; // of a store, unless a function does it
} ShuffleFlow;

// Returns a ShuffleFlow for each PtxInstruction that sets or stores a node which a shuffle can
// reach, or NULL if there are none or too many to follow cheaply. The caller frees the table.
GHashTable *shuffle_flows_find(const Function *function);

// Whether the instruction calls a function that shuffles, itself or through others.
bool shuffle_is_called_by(const Function *function, const PtxInstruction *call);
