// Integer arithmetic. It wraps round, as the simulator is built with -fwrapv.
#include "sim/alu/define.h"

typedef __int128 s128;
typedef unsigned __int128 u128;

// T is the type and W one twice as wide. A GPU does not trap on division: by zero it gives all
// ones.
#define ARITHMETIC(T, W)                                             \
    BINARY(add_##T, T, T, T, a + b);                                 \
    BINARY(sub_##T, T, T, T, a - b);                                 \
    BINARY(mul_lo_##T, T, T, T, (a * b));                            \
    BINARY(mul_hi_##T, T, T, T, ((W)a * b) >> BITS(T));              \
    TERNARY(mad_lo_##T, T, T, T, T, (a * b) + c);                    \
    TERNARY(mad_hi_##T, T, T, T, T, (T)(((W)a * b) >> BITS(T)) + c); \
    BINARY(min_##T, T, T, T, MIN(a, b));                             \
    BINARY(max_##T, T, T, T, MAX(a, b));                             \
    TERNARY(sad_##T, T, T, T, T, c + (a < b ? b - a : a - b))

// Up to 32 bits, a quotient of doubles is exact enough, and unlike one of integers it vectorises.
#define QUOTIENT(T, divisor) (BITS(T) <= 32 ? (T)((f64)a / (f64)(divisor)) : a / (divisor))

#define UNSIGNED(T, W)                                               \
    ARITHMETIC(T, W);                                                \
    BINARY(div_##T, T, T, T, QUOTIENT(T, MAX(b, 1)) | -(T)(b == 0)); \
    BINARY(rem_##T, T, T, T, (a - b * QUOTIENT(T, MAX(b, 1))) | -(T)(b == 0))

// The least number over -1 would overflow.
#define SIGNED_QUOTIENT(T) (QUOTIENT(T, b == 0 || b == -1 ? 1 : b) * (b == -1 ? -1 : 1))

#define SIGNED(T, W)                                                       \
    ARITHMETIC(T, W);                                                      \
    BINARY(div_##T, T, T, T, SIGNED_QUOTIENT(T) | -(T)(b == 0));           \
    BINARY(rem_##T, T, T, T, (a - b * SIGNED_QUOTIENT(T)) | -(T)(b == 0)); \
    UNARY(neg_##T, T, T, -a);                                              \
    UNARY(abs_##T, T, T, a < 0 ? -a : a)

UNSIGNED(u16, u32);
UNSIGNED(u32, u64);
UNSIGNED(u64, u128);
SIGNED(s16, s32);
SIGNED(s32, s64);
SIGNED(s64, s128);

#define WIDENING(T, W)                      \
    BINARY(mul_wide_##T, W, T, T, (W)a *b); \
    TERNARY(mad_wide_##T, W, T, T, W, (W)a *b + c)

WIDENING(u16, u32);
WIDENING(u32, u64);
WIDENING(s16, s32);
WIDENING(s32, s64);

static s32 saturate(s64 value) {
    return (s32)CLAMP(value, INT32_MIN, INT32_MAX);
}

BINARY(add_sat_s32, s32, s32, s32, saturate((s64)a + b));
BINARY(sub_sat_s32, s32, s32, s32, saturate((s64)a - b));
TERNARY(mad_hi_sat_s32, s32, s32, s32, s32, saturate(((s64)a * b >> 32) + c));
BINARY(min_relu_s32, s32, s32, s32, a < 0 || b < 0 ? 0 : MIN(a, b));
BINARY(max_relu_s32, s32, s32, s32, a < 0 && b < 0 ? 0 : MAX(a, b));

// The 48-bit product of the low 24 bits.
#define PRODUCT_24(T) ((s64)((T)((u32)a << 8) >> 8) * ((T)((u32)b << 8) >> 8))
#define MULTIPLY_24(T)                                    \
    BINARY(mul24_lo_##T, T, T, T, PRODUCT_24(T));         \
    BINARY(mul24_hi_##T, T, T, T, PRODUCT_24(T) >> 16);   \
    TERNARY(mad24_lo_##T, T, T, T, T, PRODUCT_24(T) + c); \
    TERNARY(mad24_hi_##T, T, T, T, T, (PRODUCT_24(T) >> 16) + c)

MULTIPLY_24(u32);
MULTIPLY_24(s32);

// Sums with a carry in `c`, and the carries that they give. A difference is a sum with the
// complement, so its carry means "no borrow"; nvcc's 128-bit division reads it with addc.
#define CARRYING(T, W)                                                  \
    TERNARY(addc_##T, T, T, T, u32, a + b + c);                         \
    TERNARY(subc_##T, T, T, T, u32, a + ~b + c);                        \
    TERNARY(addc_carry_##T, u32, T, T, u32, ((W)a + b + c) >> BITS(T)); \
    TERNARY(subc_carry_##T, u32, T, T, u32, ((W)a + (T)~b + c) >> BITS(T))

CARRYING(u32, u64);
CARRYING(u64, u128);

// Dot products of the bytes, or of a's halves with two of b's bytes. A and B are the parts' types.
#define PART(T, value, index) ((s32)(T)((value) >> ((index)*BITS(T))))
#define DOT_PRODUCTS(types, A, HALF, B)                                                      \
    TERNARY(dp4a_##types, u32, u32, u32, u32,                                                \
            c + (u32)(PART(A, a, 0) * PART(B, b, 0) + PART(A, a, 1) * PART(B, b, 1) +        \
                      PART(A, a, 2) * PART(B, b, 2) + PART(A, a, 3) * PART(B, b, 3)));       \
    TERNARY(dp2a_lo_##types, u32, u32, u32, u32,                                             \
            c + (u32)(PART(HALF, a, 0) * PART(B, b, 0) + PART(HALF, a, 1) * PART(B, b, 1))); \
    TERNARY(dp2a_hi_##types, u32, u32, u32, u32,                                             \
            c + (u32)(PART(HALF, a, 0) * PART(B, b, 2) + PART(HALF, a, 1) * PART(B, b, 3)))

DOT_PRODUCTS(u32_u32, u8, u16, u8);
DOT_PRODUCTS(u32_s32, u8, u16, s8);
DOT_PRODUCTS(s32_u32, s8, s16, u8);
DOT_PRODUCTS(s32_s32, s8, s16, s8);

// Two 16-bit integers in one register.
#define EACH_HALF(T, operation)                          \
    ((u32)(u16)operation(PART(T, a, 0), PART(T, b, 0)) | \
     (u32)operation(PART(T, a, 1), PART(T, b, 1)) << 16)
#define SUM(x, y) ((x) + (y))
#define PAIRS(T)                                           \
    BINARY(add_##T##x2, u32, u32, u32, EACH_HALF(T, SUM)); \
    BINARY(min_##T##x2, u32, u32, u32, EACH_HALF(T, MIN)); \
    BINARY(max_##T##x2, u32, u32, u32, EACH_HALF(T, MAX))

PAIRS(u16);
PAIRS(s16);

#define RECTIFIED_MIN(x, y) MAX(MIN(x, y), 0)
#define RECTIFIED_MAX(x, y) MAX(MAX(x, y), 0)
BINARY(min_relu_s16x2, u32, u32, u32, EACH_HALF(s16, RECTIFIED_MIN));
BINARY(max_relu_s16x2, u32, u32, u32, EACH_HALF(s16, RECTIFIED_MAX));
