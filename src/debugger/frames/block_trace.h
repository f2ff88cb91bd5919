// Which way each thread has come through its function. A *stretch* is a run of instructions with no
// way in but the first, and a probe at its end stamps the lanes that pass with a rising number.
#pragma once

#include "sim/core/frame.h"
#include "sim/decode/decoder.h"

// The stretches of one function.
typedef struct Stretches Stretches;

// One thread in one call, before the instruction at `position`.
typedef struct {
    const Frame *frame;
    uint32_t lane;
    uint32_t position;
} Walker;

// Emits the probe, if the instruction in hand ends a stretch.
void footprints_lay(Decoder *decoder);

// They last as long as the process.
const Stretches *stretches_of(const Function *function);

// The first position of the stretch that holds this one.
uint32_t stretches_start(const Stretches *stretches, uint32_t position);

// When the thread last came to a position in this call: later is larger, and never is 0.
uint64_t footprints_when(const Stretches *stretches, Walker walker, uint32_t position);
