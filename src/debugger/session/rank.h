// Converts between the index (x, y, z) of a thread or a block and its rank, which is one number
// that counts through x first, then y, then z.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LANE_COUNT = 32 };

static inline uint64_t volume_of(const uint32_t size[static 3]) {
    return (uint64_t)size[0] * size[1] * size[2];
}

static inline uint64_t rank_of_index(const uint32_t index[static 3],
                                     const uint32_t size[static 3]) {
    return ((uint64_t)index[2] * size[1] + index[1]) * size[0] + index[0];
}

// A rank that is too large becomes (rank, 0, 0), so that an error message can show it as typed.
static inline void index_of_rank(uint64_t rank, const uint32_t size[static 3],
                                 uint32_t index[static 3]) {
    const bool fits = size[0] > 0 && size[1] > 0 && rank < volume_of(size);
    index[0] = (uint32_t)(fits ? rank % size[0] : rank);
    index[1] = fits ? (uint32_t)(rank / size[0] % size[1]) : 0;
    index[2] = fits ? (uint32_t)(rank / size[0] / size[1]) : 0;
}
