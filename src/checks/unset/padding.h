// Tells a struct's padding from values that were never written, so that copying structs to the
// host draws no warning. PTX has no types for memory, so this goes by what padding looks like.
#pragma once

#include "sim/base/byte_set.h"

// padding_surrounds looks no further than this from its byte. It is a multiple of any alignment.
enum { PADDING_REACH = 320 };

// Whether the run of unwritten bytes around this one is shaped like padding, in a copy of that
// range.
bool padding_surrounds(const ByteSet *written, uint64_t byte, uint64_t copy_start,
                       uint64_t copy_end);
