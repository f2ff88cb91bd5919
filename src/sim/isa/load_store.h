// Plain loads and stores, for the rules that build other instructions from them.
#pragma once

#include "sim/core/code.h"

// Moves elements of up to 32 bits. The caller puts their slots in the sources.
Instruction load_store_instruction(MemoryOperand memory);
