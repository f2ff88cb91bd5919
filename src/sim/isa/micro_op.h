// Micro-operations: loads and stores that are not in the code themselves, since another instruction
// chooses which lanes run them, and how often.
#pragma once

#include "sim/core/definedness.h"
#include "sim/core/worker_context.h"
#include "sim/decode/decoder.h"
#include "sim/isa/load_store.h"

// Its findings go to the PTX instruction that is being decoded. The caller fills in the slots of
// its elements.
static inline Instruction micro_op_new(Decoder *decoder, MemoryOperand memory) {
    const Instruction micro_op = *decoder_emit(decoder, load_store_instruction(memory));
    g_array_set_size(decoder->instructions, decoder->instructions->len - 1);
    return micro_op;
}

// Returns the lanes that cannot go on.
static inline LaneMask micro_op_run(Warp *warp, const Instruction *micro_op, LaneMask lanes) {
    if (lanes == 0)
        return 0;
    const Instruction *running = warp->instruction;
    ValueTracker *tracker = warp->frame->unset_registers > 0 ? worker->tracker : NULL;
    warp->instruction = micro_op;
    if (tracker)
        tracker->running(tracker, warp, micro_op, lanes);
    const LaneMask stopped = micro_op->execute(warp, micro_op, lanes);
    if (tracker && !stopped)
        tracker->ran(tracker, warp, micro_op, lanes);
    warp->instruction = running;
    return stopped;
}
