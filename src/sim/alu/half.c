// The 16-bit floats, f16 and bf16, alone and in pairs. They are computed as doubles, without a
// branch, so that the lanes vectorise.
#include <math.h>

#include "sim/alu/define.h"
#include "sim/alu/format.h"

enum { HALF_SIGN = 0x8000, HALF_NAN = 0x7FFF, DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

static const u64 DOUBLE_EXPONENT = UINT64_C(0x7FF) << DOUBLE_FRACTION_BITS;

static inline f64 power_of_two(int exponent) {
    return double_from_bits((u64)(DOUBLE_BIAS + exponent) << DOUBLE_FRACTION_BITS);
}

// A format is known by its fraction's width.
static inline int bias_of(int fraction_bits) {
    return (1 << (14 - fraction_bits)) - 1;
}

static inline f64 decode(int fraction_bits, u32 bits) {
    const int bias = bias_of(fraction_bits);
    const u64 magnitude = (u64)(bits & HALF_NAN) << (DOUBLE_FRACTION_BITS - fraction_bits);
    const f64 value = double_from_bits(magnitude) * power_of_two(DOUBLE_BIAS - bias);
    const u64 special = value >= power_of_two(bias + 1) ? DOUBLE_EXPONENT : 0;
    return double_from_bits(double_to_bits(value) | special | (u64)(bits & HALF_SIGN) << 48);
}

// Adding a number whose last place is the result's makes the CPU do the rounding.
static inline u32 encode(int fraction_bits, f64 value) {
    const f64 least = power_of_two(1 - bias_of(fraction_bits));
    const f64 magnitude = MIN(fabs(value), power_of_two(bias_of(fraction_bits) + 1));
    const u64 binade = double_to_bits(MAX(magnitude, least)) & DOUBLE_EXPONENT;
    const f64 rounder =
        double_from_bits(binade) * power_of_two(DOUBLE_FRACTION_BITS - fraction_bits);
    const u64 places = double_to_bits(magnitude + rounder) - double_to_bits(rounder);
    const u64 exponent = (binade - double_to_bits(least)) >> (DOUBLE_FRACTION_BITS - fraction_bits);
    return (u32)(isnan(value) ? HALF_NAN
                              : (double_to_bits(value) >> 48 & HALF_SIGN) | (exponent + places));
}

// The product is exact. If the sum is not, its last bit is set, so that rounding it again to 16
// bits gives what a single rounding would.
static inline f64 fused(f64 a, f64 b, f64 c) {
    const f64 product = a * b;
    const f64 sum = product + c;
    const f64 from_c = sum - product;
    const f64 error = (product - (sum - from_c)) + (c - from_c);
    const u64 truncated =
        double_to_bits(sum) - ((double_to_bits(sum) ^ double_to_bits(error)) >> 63);
    return fabs(error) > 0 ? double_from_bits(truncated | 1) : sum;
}

static inline f64 lesser(f64 a, f64 b) {
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static inline f64 rectified(f64 value) {
    return value <= 0 ? 0 : value;
}

// The expression sees the operands' values as x, y and z.
#define OPERATION(name, T, FRACTION_BITS, arity, expression)                           \
    __attribute__((always_inline)) static inline u32 name##_##T(u32 a, u32 b, u32 c) { \
        G_GNUC_UNUSED const f64 x = decode(FRACTION_BITS, a);                          \
        G_GNUC_UNUSED const f64 y = decode(FRACTION_BITS, b);                          \
        G_GNUC_UNUSED const f64 z = decode(FRACTION_BITS, c);                          \
        return encode(FRACTION_BITS, expression);                                      \
    }                                                                                  \
    arity(name##_##T, name##_##T(a, b, c), b16);                                       \
    arity(name##_##T##x2, name##_##T(a, b, c) | name##_##T(a >> 16, b >> 16, c >> 16) << 16, b32)

#define ONE(name, expression, B) UNARY(name, B, B, expression)
#define TWO(name, expression, B) BINARY(name, B, B, B, expression)
#define THREE(name, expression, B) TERNARY(name, B, B, B, B, expression)

// A plain sum needs none of the care that fused() takes: a double has more than twice their bits.
#define HALF(T, F)                                                                            \
    OPERATION(add, T, F, TWO, x + y);                                                         \
    OPERATION(sub, T, F, TWO, x - y);                                                         \
    OPERATION(mul, T, F, TWO, (x * y));                                                       \
    OPERATION(fma, T, F, THREE, fused(x, y, z));                                              \
    OPERATION(fma_relu, T, F, THREE, rectified(fused(x, y, z)));                              \
    OPERATION(neg, T, F, ONE, -x);                                                            \
    OPERATION(abs, T, F, ONE, fabs(x));                                                       \
    OPERATION(min, T, F, TWO, lesser(x, y));                                                  \
    OPERATION(max, T, F, TWO, -lesser(-x, -y));                                               \
    OPERATION(min_NaN, T, F, TWO, isunordered(x, y) ? NAN : lesser(x, y));                    \
    OPERATION(max_NaN, T, F, TWO, isunordered(x, y) ? NAN : -lesser(-x, -y));                 \
    OPERATION(ex2_approx, T, F, ONE, exp2(x));                                                \
    OPERATION(tanh_approx, T, F, ONE, tanh(x));                                               \
    OPERATION(saturate, T, F, ONE, x > 0 ? MIN(x, 1) : 0);                                    \
    OPERATION(flush, T, F, ONE, fabs(x) < power_of_two(1 - bias_of(F)) ? copysign(0, x) : x); \
    UNARY(cvt_rn_##T##_f32, b16, f32, encode(F, a));                                          \
    BINARY(cvt_rn_##T##x2_f32, b32, f32, f32, encode(F, a) << 16 | encode(F, b))

HALF(f16, 10);
HALF(bf16, 7);

// A bf16 is the top half of a float, so even its NaNs are only shifted.
UNARY(cvt_f32_f16, f32, b16,
      isnan(decode(10, a)) ? float_from_bits(INT32_MAX) : (f32)decode(10, a));
UNARY(cvt_f32_bf16, b32, b16, (u32)a << 16);
