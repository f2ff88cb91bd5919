// The 16-bit floats, f16 and bf16, alone and in pairs.
#include <math.h>

#include "sim/forms/define.h"
#include "sim/forms/format.h"

typedef long double Exact;

// The product is exact. If the sum is not, its last bit is set, so that rounding it again to 16
// bits gives what a single rounding would.
static Exact fused(Exact a, Exact b, Exact c) {
    const Exact product = a * b;
    Exact sum = product + c;
    const Exact from_c = sum - product;
    const Exact error = (product - (sum - from_c)) + (c - from_c);
    uint8_t last_byte = 0;
    memcpy(&last_byte, &sum, 1);
    if (isfinite(sum) && error != 0 && last_byte % 2 == 0)
        sum = nextafterl(sum, error > 0 ? INFINITY : -INFINITY);
    return sum;
}

static Exact lesser(Exact a, Exact b) {
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static Exact rectified(Exact value) {
    return isnan(value) || value > 0 ? value : 0;
}

// The expression sees the operands' values as x, y and z.
#define OPERATION(name, T, TYPE, arity, expression)                      \
    static u16 name##_##T(u32 a, u32 b, u32 c) {                         \
        G_GNUC_UNUSED const Exact x = format_decode(TYPE, (u16)a);       \
        G_GNUC_UNUSED const Exact y = format_decode(TYPE, (u16)b);       \
        G_GNUC_UNUSED const Exact z = format_decode(TYPE, (u16)c);       \
        return (u16)format_encode(TYPE, expression, ROUND_NEAREST_EVEN); \
    }                                                                    \
    arity(name##_##T, b16, name##_##T(a, b, c));                         \
    arity(name##_##T##x2, b32,                                           \
          name##_##T(a, b, c) | (u32)name##_##T(a >> 16, b >> 16, c >> 16) << 16)

#define ONE(name, B, expression) UNARY(name, B, B, expression)
#define TWO(name, B, expression) BINARY(name, B, B, B, expression)
#define THREE(name, B, expression) TERNARY(name, B, B, B, B, expression)

#define HALF(T, TYPE, SMALLEST_NORMAL)                                           \
    OPERATION(add, T, TYPE, TWO, fused(x, 1, y));                                \
    OPERATION(sub, T, TYPE, TWO, fused(x, 1, -y));                               \
    OPERATION(mul, T, TYPE, TWO, (x * y));                                       \
    OPERATION(fma, T, TYPE, THREE, fused(x, y, z));                              \
    OPERATION(fma_relu, T, TYPE, THREE, rectified(fused(x, y, z)));              \
    OPERATION(neg, T, TYPE, ONE, -x);                                            \
    OPERATION(abs, T, TYPE, ONE, fabsl(x));                                      \
    OPERATION(min, T, TYPE, TWO, lesser(x, y));                                  \
    OPERATION(max, T, TYPE, TWO, -lesser(-x, -y));                               \
    OPERATION(min_NaN, T, TYPE, TWO, isunordered(x, y) ? NAN : lesser(x, y));    \
    OPERATION(max_NaN, T, TYPE, TWO, isunordered(x, y) ? NAN : -lesser(-x, -y)); \
    OPERATION(ex2_approx, T, TYPE, ONE, exp2l(x));                               \
    OPERATION(tanh_approx, T, TYPE, ONE, tanhl(x));                              \
    OPERATION(saturate, T, TYPE, ONE, x > 0 ? MIN(x, 1) : 0);                    \
    OPERATION(flush, T, TYPE, ONE, fabsl(x) < (SMALLEST_NORMAL) ? copysignl(0, x) : x)

HALF(f16, PTX_F16, 0x1p-14L);
HALF(bf16, PTX_BF16, 0x1p-126L);

// A bf16 is the top half of a float, so even its NaNs are only shifted.
UNARY(cvt_f32_f16, b32, b16, format_encode(PTX_F32, format_decode(PTX_F16, a), ROUND_NEAREST_EVEN));
UNARY(cvt_f32_bf16, b32, b16, (u32)a << 16);
