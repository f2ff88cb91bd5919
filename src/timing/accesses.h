// Measures a launch's accesses to memory: what each keeps busy, and how long its warp waits.
#pragma once

#include "timing/measurement.h"

void measure_access(Meter *meter, BlockMeasurement *block, const Access *access);

// No event tells of accesses to local memory, so this looks at the addresses that the instructions
// have left in their registers, for lanes that used different words.
void measure_local_indices(Meter *meter, BlockMeasurement *block, const Warp *warp,
                           const Instruction *first, const Instruction *end, LaneMask lanes);
