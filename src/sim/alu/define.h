// The macros that define ALU operations. In BINARY(add_s32, s32, s32, s32, a + b) the result's type
// comes first, then those of the sources, which the expression knows as a, b, c and d.
#pragma once

#include "sim/alu/alu_op.h"

typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef uint8_t u8;
typedef uint16_t u16, b16;
typedef uint32_t u32, b32;
typedef uint64_t u64, b64;
typedef float f32;
typedef double f64;
typedef uint32_t pred; // all ones, or zero
typedef uint32_t none;

// How each type lies in a register. The narrow ones are extended when written and cut when read.
typedef uint32_t lane_s8, lane_s16, lane_s32, lane_u8, lane_u16, lane_u32, lane_b16, lane_b32,
    lane_pred, lane_none;
typedef uint64_t lane_s64, lane_u64, lane_b64;
typedef float lane_f32;
typedef double lane_f64;

#define TYPE_s8 PTX_S8
#define TYPE_s16 PTX_S16
#define TYPE_s32 PTX_S32
#define TYPE_s64 PTX_S64
#define TYPE_u8 PTX_U8
#define TYPE_u16 PTX_U16
#define TYPE_u32 PTX_U32
#define TYPE_u64 PTX_U64
#define TYPE_b16 PTX_B16
#define TYPE_b32 PTX_B32
#define TYPE_b64 PTX_B64
#define TYPE_f32 PTX_F32
#define TYPE_f64 PTX_F64
#define TYPE_pred PTX_PRED
#define TYPE_none PTX_NO_TYPE

#define TRUTH(condition) (-(pred)(condition))
#define BITS(type) (8U * (uint32_t)sizeof(type))

#define QUATERNARY(name, R, A, B, C, D, expression)                                          \
    static void compute_##name(void *result, const void *as, const void *bs, const void *cs, \
                               const void *ds) {                                             \
        _Pragma("omp simd") for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {              \
            G_GNUC_UNUSED const A a = (A)((const lane_##A *)as)[lane];                       \
            G_GNUC_UNUSED const B b = (B)((const lane_##B *)bs)[lane];                       \
            G_GNUC_UNUSED const C c = (C)((const lane_##C *)cs)[lane];                       \
            G_GNUC_UNUSED const D d = (D)((const lane_##D *)ds)[lane];                       \
            ((lane_##R *)result)[lane] = (lane_##R)(R)(expression);                          \
        }                                                                                    \
    }                                                                                        \
    static const AluOp op_##name = {                                                         \
        #name, compute_##name, TYPE_##R, {TYPE_##A, TYPE_##B, TYPE_##C, TYPE_##D}};          \
    __attribute__((section("alu_ops"), used)) static const AluOp *const entry_##name = &op_##name

#define TERNARY(name, R, A, B, C, expression) QUATERNARY(name, R, A, B, C, none, expression)
#define BINARY(name, R, A, B, expression) TERNARY(name, R, A, B, none, expression)
#define UNARY(name, R, A, expression) BINARY(name, R, A, none, expression)
