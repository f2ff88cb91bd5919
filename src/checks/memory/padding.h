// Tells a struct's padding, which copying the struct rightly carries along, from values that were
// never written. PTX has no types for memory, so this goes by what padding looks like.
#pragma once

#include "sim/base/byte_set.h"
#include "sim/core/warp.h"

// Whether the run of unwritten bytes around this one is shaped like padding.
bool padding_surrounds(const ByteSet *written, uint64_t byte);

// Whether the running load looks like a part of the copying of a whole struct.
bool padding_load_is_of_struct(const Warp *warp);

// Whether anything is written close enough to the byte to be in the same struct.
bool padding_is_near_members(const ByteSet *written, uint64_t byte);
