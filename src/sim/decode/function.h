// Decodes a whole function, by giving each of its PTX instructions to the rule for its mnemonic.
#pragma once

#include "sim/decode/decoder.h"

// The code lasts as long as the process.
Code *decode_function(Function *function, RuleLookup rule_for);
