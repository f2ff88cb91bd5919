// What is known of a value that may never have been set: which of its bits are unset, and where
// they came from. Memcheck calls these its V bits and its origin.
#pragma once

#include <stdint.h>

// A number that the value tracker gives to a source of unset values. It is never 0.
typedef uint32_t OriginId;

// A flag in an Origin: the value was worked out from an unset one, and is no mere copy of it.
#define ORIGIN_COMPUTED (UINT32_C(1) << 31)

// All zeros is a value that is set. `origin` means nothing unless some bit is unset.
typedef struct {
    uint64_t bits;
    OriginId origin;
} Unset;

// The result of arithmetic on the value.
static inline Unset unset_computed(Unset source) {
    return (Unset){source.bits ? UINT64_MAX : 0, source.origin | ORIGIN_COMPUTED};
}

static inline Unset unset_join(Unset first, Unset second) {
    return (Unset){first.bits | second.bits, first.bits ? first.origin : second.origin};
}

// The low `size` bytes of a word, for sizes from 1 to 8.
static inline uint64_t low_bytes(uint32_t size) {
    return UINT64_MAX >> (64 - 8 * size);
}
