// The 8-bit floats, e4m3 and e5m2, which come only in pairs and are only ever converted.
#include <math.h>

#include "sim/alu/define.h"
#include "sim/alu/format.h"

typedef struct {
    int fraction_bits;
    int least_exponent;
    double most;
} Fp8Format;

// e4m3 has no infinities, and so goes further than its exponent would.
static const Fp8Format E4M3 = {3, -6, 448};
static const Fp8Format E5M2 = {2, -14, 57344};

enum { FP8_SIGN = 0x80, FP8_NAN = 0x7F };

// Rounds to nearest, and saturates.
static u32 encode(Fp8Format format, double value, bool rectifies) {
    if (isnan(value))
        return FP8_NAN;
    if (rectifies && signbit(value))
        return 0;
    const double magnitude = fmin(fabs(value), format.most);
    const int exponent = MAX(ilogb(magnitude), format.least_exponent);
    return (signbit(value) ? FP8_SIGN : 0) +
           ((u32)(exponent - format.least_exponent) << format.fraction_bits) +
           (u32)rint(ldexp(magnitude, format.fraction_bits - exponent));
}

static u32 widen(Fp8Format format, u8 bits, bool rectifies) {
    const int one = 1 << format.fraction_bits;
    const int field = (bits & ~FP8_SIGN) / one;
    double value = ldexp(bits % one + (field ? one : 0),
                         MAX(field - 1, 0) + format.least_exponent - format.fraction_bits);
    if (value > format.most)
        value = bits % one == 0 ? INFINITY : NAN;
    if (bits & FP8_SIGN && !isnan(value))
        value = rectifies ? 0 : -value;
    return (u32)format_encode(PTX_F16, value, ROUND_NEAREST_EVEN);
}

static double half_value(u32 bits) {
    return (double)format_decode(PTX_F16, (u16)bits);
}

#define CONVERSIONS(T, FORMAT, relu, RECTIFIES)                               \
    BINARY(cvt_rn_satfinite##relu##_##T##_f32, b16, f32, f32,                 \
           encode(FORMAT, a, RECTIFIES) << 8 | encode(FORMAT, b, RECTIFIES)); \
    UNARY(cvt_rn_satfinite##relu##_##T##_f16x2, b16, b32,                     \
          encode(FORMAT, half_value(a >> 16), RECTIFIES) << 8 |               \
              encode(FORMAT, half_value(a), RECTIFIES));                      \
    UNARY(cvt_rn##relu##_f16x2_##T, b32, b16,                                 \
          widen(FORMAT, (u8)(a >> 8), RECTIFIES) << 16 | widen(FORMAT, (u8)a, RECTIFIES))

CONVERSIONS(e4m3x2, E4M3, , false);
CONVERSIONS(e4m3x2, E4M3, _relu, true);
CONVERSIONS(e5m2x2, E5M2, , false);
CONVERSIONS(e5m2x2, E5M2, _relu, true);
