// Moves, logic, shifts and bit fields.
#include "sim/alu/define.h"

#define LOGIC(T)                       \
    UNARY(mov_##T, T, T, a);           \
    UNARY(not_##T, T, T, ~a);          \
    BINARY(and_##T, T, T, T, (a & b)); \
    BINARY(or_##T, T, T, T, a | b);    \
    BINARY(xor_##T, T, T, T, a ^ b)

LOGIC(pred);
LOGIC(b16);
LOGIC(b32);
LOGIC(b64);

// Unlike x86, a GPU does not take the amount modulo the width. It is widened to the type's own
// size because vector shifts need that.
#define SHIFTS(B, U, S, AMOUNT)                                                         \
    UNARY(cnot_##B, B, B, a == 0);                                                      \
    BINARY(shl_##B, B, B, u32, (a << ((AMOUNT)b & (BITS(B) - 1))) & -(B)(b < BITS(B))); \
    BINARY(shr_##B, B, B, u32, (a >> ((AMOUNT)b & (BITS(B) - 1))) & -(B)(b < BITS(B))); \
    BINARY(shr_##U, U, U, u32, (a >> ((AMOUNT)b & (BITS(U) - 1))) & -(U)(b < BITS(U))); \
    BINARY(shr_##S, S, S, u32, a >> MIN(b, BITS(S) - 1))

SHIFTS(b16, u16, s16, u32);
SHIFTS(b32, u32, s32, u32);
SHIFTS(b64, u64, s64, u64);

static u64 joined(u32 low, u32 high) {
    return (u64)high << 32 | low;
}

TERNARY(shf_l_wrap_b32, b32, b32, b32, u32, joined(a, b) << (c & 31) >> 32);
TERNARY(shf_r_wrap_b32, b32, b32, b32, u32, joined(a, b) >> (c & 31));
TERNARY(shf_l_clamp_b32, b32, b32, b32, u32, joined(a, b) << MIN(c, 32) >> 32);
TERNARY(shf_r_clamp_b32, b32, b32, b32, u32, joined(a, b) >> MIN(c, 32));

static u64 low_bits(u32 count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static u32 significant_bits(u64 value) {
    return value == 0 ? 0 : 64 - (u32)__builtin_clzll(value);
}

static u64 reversed(u64 value) {
    value = __builtin_bswap64(value);
    value = (value & 0x0F0F0F0F0F0F0F0F) << 4 | (value >> 4 & 0x0F0F0F0F0F0F0F0F);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    return (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
}

static u64 extract(u64 value, u32 position, u32 length) {
    return position >= 64 ? 0 : value >> position & low_bits(length);
}

static s64 extract_signed(s64 value, u32 position, u32 length) {
    if (length == 0)
        return 0;
    const u32 spare = 64 - MIN(length, 64);
    return (s64)((u64)(value >> MIN(position, 63)) << spare) >> spare;
}

static u64 insert(u64 field, u64 into, u32 position, u32 length) {
    if (position >= 64)
        return into;
    const u64 mask = low_bits(length) << position;
    return (into & ~mask) | (field << position & mask);
}

static u32 shift_to_top(u32 significant, u32 width) {
    return significant == 0 ? UINT32_MAX : width - significant;
}

// A position or a length is the low byte of its operand.
#define FIELDS(B, U, S)                                                            \
    UNARY(popc_##B, u32, B, __builtin_popcountll(a));                              \
    UNARY(clz_##B, u32, B, BITS(B) - significant_bits(a));                         \
    UNARY(brev_##B, B, B, reversed(a) >> (64 - BITS(B)));                          \
    UNARY(bfind_##U, u32, U, significant_bits(a) - 1);                             \
    UNARY(bfind_##S, u32, S, significant_bits((U)(a < 0 ? ~a : a)) - 1);           \
    UNARY(bfind_shiftamt_##U, u32, U, shift_to_top(significant_bits(a), BITS(U))); \
    UNARY(bfind_shiftamt_##S, u32, S,                                              \
          shift_to_top(significant_bits((U)(a < 0 ? ~a : a)), BITS(S)));           \
    TERNARY(bfe_##U, U, U, u8, u8, extract(a, b, c));                              \
    TERNARY(bfe_##S, S, S, u8, u8, extract_signed(a, b, c));                       \
    QUATERNARY(bfi_##B, B, B, B, u8, u8, insert(a, b, c, d))

FIELDS(b32, u32, s32);
FIELDS(b64, u64, s64);

BINARY(bmsk_wrap_b32, b32, u32, u32, insert(UINT64_MAX, 0, a & 31, b & 31));
BINARY(bmsk_clamp_b32, b32, u32, u32, insert(UINT64_MAX, 0, a, b));
BINARY(szext_wrap_u32, u32, u32, u32, extract(a, 0, b & 31));
BINARY(szext_wrap_s32, s32, s32, u32, extract_signed(a, 0, b & 31));
BINARY(szext_clamp_u32, u32, u32, u32, extract(a, 0, b));
BINARY(szext_clamp_s32, s32, s32, u32, extract_signed(a, 0, b));

// The position of the nth set bit of `mask` from `base`, counting downwards if n is negative.
static u32 find_nth_set(u32 mask, u32 base, s32 n) {
    if (n == 0)
        return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    const s32 step = n > 0 ? 1 : -1;
    for (u32 position = base; position < 32; position += (u32)step) {
        if (mask >> position & 1)
            n -= step;
        if (n == 0)
            return position;
    }
    return UINT32_MAX;
}

TERNARY(fns_b32, b32, b32, u32, s32, find_nth_set(a, b, c));

// Each hexadecimal digit of `selectors` picks a byte; its top bit asks for that byte's sign
// instead.
static u32 permute(u64 bytes, u32 selectors) {
    u32 result = 0;
    for (u32 i = 0; i < 4; i++, selectors >>= 4) {
        const u8 byte = (u8)(bytes >> 8 * (selectors & 7));
        result |= (u32)(selectors & 8 ? (byte & 0x80 ? 0xFF : 0) : byte) << 8 * i;
    }
    return result;
}

// A mode is four sets of selectors, of which the low bits of `c` choose one.
#define PERMUTATION(mode, selectors)             \
    TERNARY(prmt_b32_##mode, b32, b32, b32, b32, \
            permute(joined(a, b), (u32)(UINT64_C(selectors) >> 16 * (c & 3))))

TERNARY(prmt_b32, b32, b32, b32, b32, permute(joined(a, b), c));
PERMUTATION(f4e, 0x6543543243213210);
PERMUTATION(b4e, 0x0123701267015670);
PERMUTATION(rc8, 0x3333222211110000);
PERMUTATION(ecl, 0x3333322232113210);
PERMUTATION(ecr, 0x3210221011100000);
PERMUTATION(rc16, 0x3232101032321010);

static u32 look_up(u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (u32 row = 0; row < 8; row++)
        result |=
            (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) & -(table >> row & 1);
    return result;
}

QUATERNARY(lop3_b32, b32, b32, b32, b32, u32, look_up(a, b, c, d));
