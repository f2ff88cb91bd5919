// The decoder's rules for the ordinary instructions, with one file for each family.
#pragma once

#include "sim/decode/decoder.h"

#define RULE(mnemonic, rule) void rule(Decoder *decoder);
#include "sim/isa/rules.def"
#undef RULE

void decode_arithmetic(Decoder *decoder);
