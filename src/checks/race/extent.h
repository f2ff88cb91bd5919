// Which bytes lie in an extent, whose rows may have gaps between them.
#pragma once

#include "sim/core/hooks.h"

bool extent_contains(const Extent *extent, uint64_t offset);

// Finds a byte that is in both.
bool extents_overlap(const Extent *a, const Extent *b, uint64_t *offset);
