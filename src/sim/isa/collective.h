// Instructions in which the lanes of a mask wait for each other and exchange values: shuffles,
// votes and the like. The lanes may come by different paths, and even to different instructions.
#pragma once

#include "sim/core/warp.h"
#include "sim/decode/decoder.h"

// Lets those lanes go on for which everyone in the mask has now come.
void collective_settle(Warp *warp);

// The lanes that a gathering path is still waiting for.
LaneMask collective_absentees(const Warp *warp, const Path *path);

// bar.warp.sync, which is a collective with nothing to exchange.
void collective_decode_sync(Decoder *decoder);

// Emits a wait for the whole warp, as a step of another instruction.
void collective_emit_meeting(Decoder *decoder, bool orders_memory);
