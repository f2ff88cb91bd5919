// Instructions as text again.
#pragma once

#include "ptx/module.h"

// "@%p1 ld.f32 %f1, [%rd4+8]". The caller frees it.
char *ptx_instruction_text(const PtxFunction *function, const PtxInstruction *instruction);
