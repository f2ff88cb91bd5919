// Floating-point formats as bits, and rounding to them in software.
#pragma once

#include <stdint.h>
#include <string.h>

#include "ptx/vocabulary.h"

typedef enum {
    ROUND_NEAREST_EVEN,
    ROUND_TOWARD_ZERO,
    ROUND_DOWN,
    ROUND_UP,
    ROUND_NEAREST_AWAY,
} Rounding;

// An x86 long double holds every value of every PTX type exactly, so going through one rounds once.
long double format_decode(PtxType type, uint64_t bits);
uint64_t format_encode(PtxType type, long double value, Rounding rounding);

// format_encode gives one NaN for all. This keeps the sign, and as much of the payload as fits.
uint64_t format_encode_nan(PtxType type, long double nan);

static inline float float_from_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double double_from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_to_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
