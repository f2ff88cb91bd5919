// The decoder's rules, one file for each family of instructions.
#pragma once

#include "sim/decode/decoder.h"

#define RULE(mnemonic, rule) void rule(Decoder *decoder);
#include "sim/decode/rules.def"
#undef RULE

void decode_arithmetic(Decoder *decoder);

Rule rule_for(const char *mnemonic);
