// Works out which bits of an ALU operation's result are unset. A bit is set if it would be the same
// whatever the unset bits of the sources were, as far as that is cheap to tell.
#pragma once

#include "sim/core/definedness.h"

// Updates the shadow of the result, before the instruction runs.
void arithmetic_mark_result(Frame *frame, const Instruction *instruction, LaneMask lanes);
