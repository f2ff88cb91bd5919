// Single and double precision. The decoder deals with .ftz, .sat and the directed roundings, so
// each operation here is the plain one. The .approx operations are computed to full precision.
#include <float.h>
#include <math.h>

#include "sim/alu/define.h"
#include "sim/alu/format.h"

// Single precision has one NaN, which is positive; x86's would print as "-nan".
static f32 canonical_f32(f32 value) {
    return isnan(value) ? float_from_bits(0x7FFFFFFF) : value;
}

// Double precision passes its NaNs along, as x86 does.
static f64 canonical_f64(f64 value) {
    return value;
}

// Like canonical_f32 and canonical_f64, but in double precision a NaN in `operand` is the result,
// whatever the other operands are.
#define PASSING_f32(operand, value) canonical_f32(value)
#define PASSING_f64(operand, value) (isnan(operand) ? (operand) : (value))

// A NaN loses to any number, and -0 is less than +0.
#define LESSER(a, b) \
    ((isnan(b) && !isnan(a)) || (a) < (b) || ((a) == (b) && signbit(a)) ? (a) : (b))
#define GREATER(a, b) \
    ((isnan(b) && !isnan(a)) || (a) > (b) || ((a) == (b) && !signbit(a)) ? (a) : (b))

// F is the suffix of the type's functions in <math.h>.
#define FLOATING(T, F)                                                         \
    BINARY(add_##T, T, T, T, PASSING_##T(b, a + b));                           \
    BINARY(sub_##T, T, T, T, PASSING_##T(b, a - b));                           \
    BINARY(mul_##T, T, T, T, PASSING_##T(b, (a * b)));                         \
    BINARY(div_##T, T, T, T, canonical_##T(a / b));                            \
    TERNARY(fma_##T, T, T, T, T, PASSING_##T(b, fma##F(a, b, c)));             \
    TERNARY(mad_##T, T, T, T, T, PASSING_##T(b, fma##F(a, b, c)));             \
    UNARY(rcp_##T, T, T, canonical_##T(1 / a));                                \
    UNARY(sqrt_##T, T, T, canonical_##T(sqrt##F(a)));                          \
    UNARY(neg_##T, T, T, PASSING_##T(a, -a));                                  \
    UNARY(abs_##T, T, T, PASSING_##T(a, fabs##F(a)));                          \
    BINARY(min_##T, T, T, T, canonical_##T(LESSER(a, b)));                     \
    BINARY(max_##T, T, T, T, canonical_##T(GREATER(a, b)));                    \
    BINARY(copysign_##T, T, T, T, copysign##F(b, a));                          \
    UNARY(rsqrt_approx_##T, T, T, canonical_##T((T)(1 / sqrt(a))));            \
    UNARY(testp_finite_##T, pred, T, TRUTH(isfinite(a) != 0));                 \
    UNARY(testp_infinite_##T, pred, T, TRUTH(isinf(a) != 0));                  \
    UNARY(testp_number_##T, pred, T, TRUTH(!isnan(a)));                        \
    UNARY(testp_notanumber_##T, pred, T, TRUTH(isnan(a) != 0));                \
    UNARY(testp_normal_##T, pred, T, TRUTH(isnormal(a) || a == 0));            \
    UNARY(testp_subnormal_##T, pred, T, TRUTH(fpclassify(a) == FP_SUBNORMAL)); \
    UNARY(cvt_rni_##T##_##T, T, T, canonical_##T(rint##F(a)));                 \
    UNARY(cvt_rzi_##T##_##T, T, T, canonical_##T(trunc##F(a)));                \
    UNARY(cvt_rmi_##T##_##T, T, T, canonical_##T(floor##F(a)));                \
    UNARY(cvt_rpi_##T##_##T, T, T, canonical_##T(ceil##F(a)));                 \
    UNARY(saturate_##T, T, T, a > 0 ? MIN(a, 1) : 0)

FLOATING(f32, f);
FLOATING(f64, );

UNARY(flush_f32, f32, f32, fabsf(a) < FLT_MIN ? copysignf(0, a) : a);

BINARY(min_NaN_f32, f32, f32, f32, canonical_f32(isunordered(a, b) ? NAN : LESSER(a, b)));
BINARY(max_NaN_f32, f32, f32, f32, canonical_f32(isunordered(a, b) ? NAN : GREATER(a, b)));

// It multiplies by a reciprocal, which is zero for a divisor past 2^126.
BINARY(div_approx_f32, f32, f32, f32,
       canonical_f32(fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b));
BINARY(div_full_f32, f32, f32, f32, canonical_f32(a / b));
UNARY(rcp_approx_f32, f32, f32, canonical_f32(1 / a));
UNARY(sqrt_approx_f32, f32, f32, canonical_f32(sqrtf(a)));
UNARY(sin_approx_f32, f32, f32, canonical_f32(sinf(a)));
UNARY(cos_approx_f32, f32, f32, canonical_f32(cosf(a)));
UNARY(lg2_approx_f32, f32, f32, canonical_f32(log2f(a)));
UNARY(ex2_approx_f32, f32, f32, canonical_f32(exp2f(a)));
UNARY(tanh_approx_f32, f32, f32, canonical_f32(tanhf(a)));

// Two approximate operations read and give only a double's upper word.
static f64 coarse(f64 value) {
    const u64 bits = isnan(value)
                         ? INT64_MAX
                         : double_to_bits(fabs(value) < DBL_MIN ? copysign(0, value) : value);
    return double_from_bits(bits >> 32 << 32);
}

UNARY(rcp_approx_ftz_f64, f64, f64, coarse(1 / coarse(a)));
UNARY(rsqrt_approx_ftz_f64, f64, f64, coarse(1 / sqrt(coarse(a))));

UNARY(cvt_f64_f32, f64, f32, a);
UNARY(cvt_rn_f32_f64, f32, f64, a);
UNARY(cvt_rn_f32_s32, f32, s32, a);
UNARY(cvt_rn_f32_u32, f32, u32, a);
UNARY(cvt_rn_f64_s32, f64, s32, a);
UNARY(cvt_rzi_s32_f32, s32, f32, isnan(a) ? 0 : a >= 0x1p31F ? INT32_MAX : (s32)MAX(a, -0x1p31F));
