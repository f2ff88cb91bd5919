// Conversions between integers, which cut or extend as C's do.
#include "sim/alu/define.h"

#define RESIZE(FROM)                     \
    UNARY(cvt_u8_##FROM, u8, FROM, a);   \
    UNARY(cvt_s8_##FROM, s8, FROM, a);   \
    UNARY(cvt_u16_##FROM, u16, FROM, a); \
    UNARY(cvt_s16_##FROM, s16, FROM, a); \
    UNARY(cvt_u32_##FROM, u32, FROM, a); \
    UNARY(cvt_s32_##FROM, s32, FROM, a); \
    UNARY(cvt_u64_##FROM, u64, FROM, a); \
    UNARY(cvt_s64_##FROM, s64, FROM, a)

RESIZE(u8);
RESIZE(s8);
RESIZE(u16);
RESIZE(s16);
RESIZE(u32);
RESIZE(s32);
RESIZE(u64);
RESIZE(s64);
