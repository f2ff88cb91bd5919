// Traces the basic blocks that each thread has run in its present call. A probe at the end of each
// basic block gives the lanes that pass it a rising timestamp.
#pragma once

#include "sim/core/frame.h"
#include "sim/decode/decoder.h"

// The basic blocks of one function.
typedef struct BasicBlocks BasicBlocks;

// One thread in one call, before the instruction at `position`.
typedef struct {
    const Frame *frame;
    uint32_t lane;
    uint32_t position;
} ProgramPoint;

// Emits the probe, if the instruction being decoded ends a basic block.
void block_trace_instrument(Decoder *decoder);

// The result lasts as long as the process.
const BasicBlocks *basic_blocks_of(const Function *function);

// The first position of the basic block that holds this one.
uint32_t basic_block_start(const BasicBlocks *basic_blocks, uint32_t position);

// When the thread last came to a position in this call: later is larger, and never is 0.
uint64_t block_trace_time_at(const BasicBlocks *basic_blocks, ProgramPoint point,
                             uint32_t position);
