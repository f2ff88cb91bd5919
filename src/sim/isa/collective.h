// Instructions in which the lanes of a mask wait for each other and exchange values: shuffles,
// votes and the like. The waiting itself is in sim/core/sync.h.
#pragma once

#include "sim/core/warp.h"
#include "sim/decode/decoder.h"

// bar.warp.sync, which is a collective with nothing to exchange.
void collective_decode_sync(Decoder *decoder);

// Emits a wait for the whole warp, as a part of another instruction.
void collective_emit_warp_wait(Decoder *decoder, bool orders_memory);
