// Steps: loads and stores that are not in the code themselves, since another instruction chooses
// which lanes run them, and how often.
#pragma once

#include "sim/core/warp.h"
#include "sim/decode/decoder.h"
#include "sim/isa/load_store.h"

// The step is blamed on the PTX instruction in hand. Its elements' slots are to be filled in.
static inline Instruction micro_op_new(Decoder *decoder, MemoryOperand memory) {
    const Instruction step = *decoder_emit(decoder, load_store_instruction(memory));
    g_array_set_size(decoder->instructions, decoder->instructions->len - 1);
    return step;
}

// Returns the lanes that cannot go on.
static inline LaneMask micro_op_run(Warp *warp, const Instruction *step, LaneMask lanes) {
    if (lanes == 0)
        return 0;
    const Instruction *running = warp->instruction;
    warp->instruction = step;
    const LaneMask stopped = step->execute(warp, step, lanes);
    warp->instruction = running;
    return stopped;
}
