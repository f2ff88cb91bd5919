// mbarrier: a barrier that lives in a word of shared memory, and that counts bytes as well as
// arrivals. Arriving is an atomic that releases, and testing is a load that acquires.
#pragma once

#include "sim/decode/decoder.h"

// These emit a part of another instruction, on the barrier that `address` names.
void mbarrier_emit_arrival(Decoder *decoder, const PtxOperand *address, uint32_t count);
void mbarrier_emit_complete_tx(Decoder *decoder, const PtxOperand *address, Slot bytes);
