// A set of the bytes of a region, at one bit for each.
#pragma once

#include "sim/base/access_pattern.h"

typedef struct {
    uint64_t size;
    uint64_t missing; // how many are not in the set
    uint64_t words[];
} ByteSet;

// An empty set, which costs memory only where it is added to; NULL if there is no room for one. The
// caller frees it with g_free.
ByteSet *byte_set_new(uint64_t size);

// Ranges run from `start` up to, but not including, `end`.
void byte_set_add(ByteSet *set, uint64_t start, uint64_t end);
void byte_set_remove(ByteSet *set, uint64_t start, uint64_t end);

// These take the bytes that a pattern covers when its lowest byte is at `lowest`.
// byte_set_find_in_pattern says whether any of them is in the set or, if `present` is false,
// missing from it.
void byte_set_add_pattern(ByteSet *set, const AccessPattern *pattern, uint64_t lowest);
bool byte_set_find_in_pattern(const ByteSet *set, const AccessPattern *pattern, uint64_t lowest,
                              bool present);

// Makes `size` bytes from `to` be in the set exactly where those from `from` are in `source`.
void byte_set_copy(ByteSet *set, uint64_t to, const ByteSet *source, uint64_t from, uint64_t size);

// The first byte of the range that is in the set (or missing, if `present` is false); `end` if
// there is none.
uint64_t byte_set_find(const ByteSet *set, uint64_t start, uint64_t end, bool present);

static inline bool byte_set_has(const ByteSet *set, uint64_t byte) {
    return set->words[byte / 64] >> byte % 64 & 1;
}
