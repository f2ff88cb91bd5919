// Comparisons, and choosing by their results.
#include "sim/alu/define.h"

#define COMPARISON(name, T, condition) BINARY(setp_##name##_##T, pred, T, T, TRUTH(condition))

#define EQUALITY(T)            \
    COMPARISON(eq, T, a == b); \
    COMPARISON(ne, T, (a < b) | (a > b))

#define ORDER(T)               \
    EQUALITY(T);               \
    COMPARISON(lt, T, a < b);  \
    COMPARISON(le, T, a <= b); \
    COMPARISON(gt, T, a > b);  \
    COMPARISON(ge, T, a >= b)

#define UNSIGNED_ORDER(T)      \
    ORDER(T);                  \
    COMPARISON(lo, T, a < b);  \
    COMPARISON(ls, T, a <= b); \
    COMPARISON(hi, T, a > b);  \
    COMPARISON(hs, T, a >= b)

// With a NaN, the comparisons that end in u are true and the others false.
#define FLOAT_ORDER(T)                                \
    ORDER(T);                                         \
    COMPARISON(equ, T, !((a < b) | (a > b)));         \
    COMPARISON(neu, T, a != b);                       \
    COMPARISON(ltu, T, !(a >= b));                    \
    COMPARISON(leu, T, !(a > b));                     \
    COMPARISON(gtu, T, !(a <= b));                    \
    COMPARISON(geu, T, !(a < b));                     \
    COMPARISON(num, T, !__builtin_isunordered(a, b)); \
    COMPARISON(nan, T, __builtin_isunordered(a, b))

EQUALITY(b16);
EQUALITY(b32);
EQUALITY(b64);
ORDER(s16);
ORDER(s32);
ORDER(s64);
UNSIGNED_ORDER(u16);
UNSIGNED_ORDER(u32);
UNSIGNED_ORDER(u64);
FLOAT_ORDER(f32);
FLOAT_ORDER(f64);

TERNARY(selp_b32, b32, b32, b32, pred, (a & c) | (b & ~c));
TERNARY(selp_b64, b64, b64, b64, pred, (a & (u64)(s32)c) | (b & ~(u64)(s32)c));
