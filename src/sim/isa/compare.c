// setp, set, selp and slct, built from the ALU's comparisons.
#include "sim/alu/format.h"
#include "sim/isa/rules.h"

static const char *const COMBINATIONS[] = {"and", "or", "xor", NULL};

// What setp and set have in common: "a RELATION b", perhaps combined with a third operand.
typedef struct {
    const char *relation;
    const char *combination; // NULL for none
    bool flush;
    PtxType type;
    Slot a, b, c;
} PtxComparison;

static bool is_pair(PtxType type) {
    return ptx_type_class(type) == PTX_CLASS_PAIR;
}

static PtxType element_of(PtxType type) {
    return type == PTX_F16X2 ? PTX_F16 : type == PTX_BF16X2 ? PTX_BF16 : type;
}

static PtxComparison take_comparison(Decoder *decoder) {
    const int combination = decoder_take_one_of(decoder, COMBINATIONS, -1);
    PtxComparison comparison = {
        .combination = combination < 0 ? NULL : COMBINATIONS[combination],
        .flush = decoder_take(decoder, "ftz"),
        .type = decoder_take_type(decoder),
    };
    comparison.relation =
        decoder->modifiers->len > 0 ? g_ptr_array_remove_index(decoder->modifiers, 0) : "";
    decoder_expect_operands(decoder, comparison.combination ? 4 : 3);
    comparison.a = decoder_source(decoder, decoder_operand(decoder, 1), comparison.type);
    comparison.b = decoder_source(decoder, decoder_operand(decoder, 2), comparison.type);
    if (comparison.combination)
        comparison.c = decoder_source(decoder, decoder_operand(decoder, 3), PTX_PRED);
    return comparison;
}

static bool is_half(PtxType type) {
    return element_of(type) == PTX_F16 || element_of(type) == PTX_BF16;
}

// 16-bit floats are compared as the floats that they equal.
static Slot comparable(Decoder *decoder, const PtxComparison *comparison, Slot value, bool upper) {
    const char *type = ptx_type_name(element_of(comparison->type));
    if (upper)
        value = decoder_apply(decoder, decoder_scratch(decoder),
                              SOURCES(value, decoder_constant(decoder, 16, PTX_U32)), "shr.b32");
    if (comparison->flush)
        value = decoder_apply(decoder, decoder_scratch(decoder), SOURCES(value), "flush.%s", type);
    if (is_half(comparison->type))
        value =
            decoder_apply(decoder, decoder_scratch(decoder), SOURCES(value), "cvt.f32.%s", type);
    return value;
}

static Slot compare(Decoder *decoder, const PtxComparison *comparison, Slot result, bool upper) {
    const Slot a = comparable(decoder, comparison, comparison->a, upper);
    const Slot b = comparable(decoder, comparison, comparison->b, upper);
    return decoder_apply(decoder, result, SOURCES(a, b), "setp.%s.%s", comparison->relation,
                         ptx_type_name(is_half(comparison->type) ? PTX_F32 : comparison->type));
}

static Slot combine(Decoder *decoder, const PtxComparison *comparison, Slot truth) {
    if (!comparison->combination)
        return truth;
    return decoder_apply(decoder, decoder_scratch(decoder), SOURCES(truth, comparison->c),
                         "%s.pred", comparison->combination);
}

// The second of "p|q" is the opposite of the first or, for a pair, the result for its upper half.
void decode_set_predicate(Decoder *decoder) {
    const PtxComparison comparison = take_comparison(decoder);
    const PtxOperand *q = NULL;
    const Slot p =
        decoder_result(decoder, decoder_split_pair(decoder_operand(decoder, 0), &q), PTX_PRED);
    if (!q && !comparison.combination) {
        compare(decoder, &comparison, p, false);
        return;
    }

    const Slot truth = compare(decoder, &comparison, decoder_scratch(decoder), false);
    const Slot first = combine(decoder, &comparison, truth);
    if (q) {
        const Slot other =
            is_pair(comparison.type)
                ? compare(decoder, &comparison, decoder_scratch(decoder), true)
                : decoder_apply(decoder, decoder_scratch(decoder), SOURCES(truth), "not.pred");
        decoder_apply(decoder, decoder_result(decoder, q, PTX_PRED),
                      SOURCES(combine(decoder, &comparison, other)), "mov.pred");
    }
    decoder_apply(decoder, p, SOURCES(first), "mov.pred");
}

// True is 1.0 in a floating-point result and all ones in an integer.
void decode_set(Decoder *decoder) {
    const PtxType type = decoder_take_type(decoder);
    const PtxComparison comparison = take_comparison(decoder);
    const bool pair = is_pair(comparison.type);
    const uint64_t yes = ptx_type_class(element_of(type)) == PTX_CLASS_FLOAT
                             ? format_encode(element_of(type), 1, ROUND_NEAREST_EVEN)
                             : UINT32_MAX >> (pair ? 16 : 0);

    Slot halves[2] = {NO_SLOT, decoder_constant(decoder, 0, PTX_U32)};
    for (int half = 0; half <= pair; half++) {
        const Slot truth =
            combine(decoder, &comparison,
                    compare(decoder, &comparison, decoder_scratch(decoder), half == 1));
        const Slot value = decoder_constant(decoder, yes << 16 * half, PTX_U32);
        halves[half] =
            decoder_apply(decoder, decoder_scratch(decoder), SOURCES(truth, value), "and.b32");
    }
    decoder_apply(decoder, decoder_result(decoder, decoder_operand(decoder, 0), type),
                  SOURCES(halves[0], halves[1]), "or.b32");
}

static void select_by(Decoder *decoder, PtxType type, Slot truth) {
    decoder_expect_operands(decoder, 4);
    const Slot a = decoder_source(decoder, decoder_operand(decoder, 1), type);
    const Slot b = decoder_source(decoder, decoder_operand(decoder, 2), type);
    const Slot result = decoder_result(decoder, decoder_operand(decoder, 0), type);
    decoder_apply(decoder, result, SOURCES(a, b, truth), "selp.b%d", type_is_wide(type) ? 64 : 32);
}

void decode_select(Decoder *decoder) {
    const PtxType type = decoder_take_type(decoder);
    select_by(decoder, type, decoder_source(decoder, decoder_operand(decoder, 3), PTX_PRED));
}

void decode_select_by_sign(Decoder *decoder) {
    const PtxType type = decoder_take_type(decoder);
    PtxComparison sign = {"ge", .flush = decoder_take(decoder, "ftz"),
                          .type = decoder_take_type(decoder)};
    sign.a = decoder_source(decoder, decoder_operand(decoder, 3), sign.type);
    sign.b = decoder_constant(decoder, 0, sign.type);
    select_by(decoder, type, compare(decoder, &sign, decoder_scratch(decoder), false));
}
