#include "sim/alu/format.h"

#include <glib.h>
#include <math.h>

typedef struct {
    int exponent_bits;
    int fraction_bits;
    int padding_bits; // zeros below the fraction
} FloatFormat;

static FloatFormat format_of(PtxType type) {
    switch (type) {
    case PTX_F16:
        return (FloatFormat){5, 10, 0};
    case PTX_BF16:
        return (FloatFormat){8, 7, 0};
    case PTX_TF32:
        return (FloatFormat){8, 10, 13};
    case PTX_F32:
        return (FloatFormat){8, 23, 0};
    default:
        return (FloatFormat){11, 52, 0};
    }
}

static float decode_f16(uint32_t bits) {
    const uint32_t sign = (bits & 0x8000) << 16;
    const uint32_t magnitude = (bits & 0x7FFF) << 13;
    if ((bits & 0x7C00) == 0x7C00)
        return float_from_bits(sign | 0x7F800000 | magnitude);
    // The two formats' exponent biases differ by 112.
    return float_from_bits(sign | magnitude) * 0x1p112F;
}

long double format_decode(PtxType type, uint64_t bits) {
    if (type == PTX_F16)
        return decode_f16((uint32_t)bits);
    if (type == PTX_BF16)
        return float_from_bits((uint32_t)bits << 16);
    return type == PTX_F64 ? double_from_bits(bits) : float_from_bits((uint32_t)bits);
}

// `rest` is the part that does not fit, as a binary fraction of the last place.
static bool rounds_outward(Rounding rounding, bool negative, uint64_t kept, uint64_t rest) {
    const uint64_t half = UINT64_C(1) << 63;
    switch (rounding) {
    case ROUND_NEAREST_EVEN:
        return rest > half || (rest == half && (kept & 1));
    case ROUND_NEAREST_AWAY:
        return rest >= half;
    case ROUND_TOWARD_ZERO:
        return false;
    default:
        return rest != 0 && negative == (rounding == ROUND_DOWN);
    }
}

static uint64_t encode_finite(FloatFormat format, long double value, Rounding rounding) {
    struct {
        uint64_t significand; // with its leading one
        uint16_t sign_and_exponent;
    } parts;
    memcpy(&parts, &value, sizeof parts.significand + sizeof parts.sign_and_exponent);
    const bool negative = parts.sign_and_exponent >> 15;
    const int bias = (1 << (format.exponent_bits - 1)) - 1;
    const int exponent = (parts.sign_and_exponent & 0x7FFF) - 16383 + bias;
    const uint64_t infinity = (uint64_t)(2 * bias + 1) << format.fraction_bits;
    if (exponent > 2 * bias)
        return infinity - !rounds_outward(rounding, negative, 0, UINT64_MAX);

    // A subnormal number keeps fewer bits. A carry out of the fraction rightly lands in the
    // exponent.
    const int dropped = 63 - format.fraction_bits + MAX(1 - exponent, 0);
    const uint64_t kept = dropped < 64 ? parts.significand >> dropped : 0;
    const uint64_t rest =
        dropped <= 64 ? parts.significand << (64 - dropped) : parts.significand != 0;
    return ((uint64_t)MAX(exponent - 1, 0) << format.fraction_bits) + kept +
           rounds_outward(rounding, negative, kept, rest);
}

uint64_t format_encode_nan(PtxType type, long double nan) {
    const FloatFormat format = format_of(type);
    uint64_t significand = 0;
    memcpy(&significand, &nan, sizeof significand);
    const uint64_t payload = significand << 1 >> (64 - format.fraction_bits);
    return format_encode(type, copysignl(INFINITY, nan), ROUND_NEAREST_EVEN) |
           payload << format.padding_bits;
}

uint64_t format_encode(PtxType type, long double value, Rounding rounding) {
    const FloatFormat format = format_of(type);
    const uint64_t sign = UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
    if (isnan(value))
        return (sign - 1) << format.padding_bits;
    const uint64_t magnitude = isinf(value) ? sign - (UINT64_C(1) << format.fraction_bits)
                                            : encode_finite(format, value, rounding);
    return ((signbit(value) ? sign : 0) | magnitude) << format.padding_bits;
}
