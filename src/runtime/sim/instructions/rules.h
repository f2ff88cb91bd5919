// The decoder's rules, one file for each family of instructions.
#pragma once

#include "sim/decoder.h"

#define RULE(mnemonic, rule) void rule(Decoder *decoder);
#include "sim/instructions/rules.def"
#undef RULE

void decode_arithmetic(Decoder *decoder);

Rule rule_for(const char *mnemonic);
