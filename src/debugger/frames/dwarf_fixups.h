// Makes up for two things that nvcc leaves out of a function's DWARF, by reading its statements:
//
// - It drops an assignment whose value is never used, so that the variable would seem to keep its
//   old one. From there on it is not available instead.
// - It loses track of a bool that comes from a comparison, though the code has the value.
#pragma once

#include "sim/core/program.h"

// Adds to the function's debugging information, the first time that it is called.
void dwarf_fixups_apply(const Function *function);
