// Tells a struct's padding, which copying the struct rightly carries along, from values that were
// never written. PTX has no types for memory, so this goes by what padding looks like.
#pragma once

#include "checks/byte_set.h"
#include "sim/warp.h"

// Whether the run of unwritten bytes around this one is shaped like padding.
bool padding_surrounds(const ByteSet *written, uint64_t byte);

// Whether the running load's values are only stored again or passed on, and never computed with.
bool padding_load_only_copies(const Warp *warp);
