// The decoder's rules for the instructions of the special units.
#pragma once

#include "sim/decode/decoder.h"

#define RULE(mnemonic, rule) void rule(Decoder *decoder);
#include "sim/units/rules.def"
#undef RULE
