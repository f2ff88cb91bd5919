// The special registers: %tid, %clock and the rest.
#pragma once

#include "sim/decode/decoder.h"

// Emits `move`, which has its result, as a read of the named register.
void special_decode(Decoder *decoder, const char *name, Instruction move);
