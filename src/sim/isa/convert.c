// cvt. The common conversions are ALU operations; the rest go lane by lane through a long double.
#include <float.h>
#include <math.h>

#include "sim/alu/format.h"
#include "sim/core/warp.h"
#include "sim/isa/rules.h"

// In the order of Rounding.
static const char *const FLOAT_ROUNDINGS[] = {"rn", "rz", "rm", "rp", "rna", NULL};
static const char *const WHOLE_ROUNDINGS[] = {"rni", "rzi", "rmi", "rpi", NULL};

typedef struct {
    PtxType to;
    PtxType from;
    Rounding rounding;
    bool to_whole_number;
    bool flush;
    bool saturate;
    bool rectify;
    bool keep_finite;
} Conversion;

static bool is_float(PtxType type) {
    return ptx_type_class(type) == PTX_CLASS_FLOAT;
}

static bool is_signed(PtxType type) {
    return ptx_type_class(type) == PTX_CLASS_SIGNED;
}

static long double read_value(PtxType type, uint64_t bits) {
    if (is_float(type))
        return format_decode(type, bits);
    const uint32_t spare = 64 - 8 * ptx_type_size(type);
    if (is_signed(type))
        return (int64_t)(bits << spare) >> spare;
    return bits << spare >> spare;
}

static long double whole_number(long double value, Rounding rounding) {
    switch (rounding) {
    case ROUND_TOWARD_ZERO:
        return truncl(value);
    case ROUND_DOWN:
        return floorl(value);
    case ROUND_UP:
        return ceill(value);
    default:
        return rintl(value);
    }
}

// Integers saturate. A NaN becomes 0, except that with 64 bits on either side it is the sign bit.
static uint64_t to_integer(const Conversion *conversion, long double value) {
    const uint32_t bits = 8 * ptx_type_size(conversion->to);
    const uint64_t most = UINT64_MAX >> (64 - bits + is_signed(conversion->to));
    const long double least = is_signed(conversion->to) ? -1.0L - most : 0;
    if (isnan(value) && (conversion->from == PTX_F64 || bits == 64))
        return is_signed(conversion->to) ? ~most : UINT64_C(1) << (bits - 1);
    if (isnan(value))
        return 0;
    value = CLAMP(value, least, most);
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t to_float(const Conversion *conversion, long double value) {
    if (conversion->saturate)
        value = value > 0 ? MIN(value, 1) : 0;
    if (isnan(value) &&
        (conversion->from == PTX_F64 || conversion->to == PTX_F64 || conversion->to == PTX_TF32))
        return format_encode_nan(conversion->to, value);
    if (conversion->rectify && signbit(value) && !isnan(value))
        value = 0;
    const Rounding rounding =
        conversion->to_whole_number ? ROUND_NEAREST_EVEN : conversion->rounding;
    const uint64_t bits = format_encode(conversion->to, value, rounding);
    const long double rounded = format_decode(conversion->to, bits);
    if (conversion->keep_finite && isinf(rounded))
        return format_encode(conversion->to, copysignl(DBL_MAX, value), ROUND_TOWARD_ZERO);
    if (conversion->flush && conversion->to == PTX_F32 && fabsl(rounded) < FLT_MIN)
        return bits & UINT32_C(0x80000000);
    return bits;
}

static uint64_t convert(const Conversion *conversion, uint64_t bits) {
    long double value = read_value(conversion->from, bits);
    // Flushing is arithmetic, and so turns any NaN into the usual one.
    if (conversion->flush && conversion->from == PTX_F32 && !(fabsl(value) >= FLT_MIN))
        value = isnan(value) ? float_from_bits(0x7FFFFFFF) : copysignl(0, value);
    if (conversion->to_whole_number)
        value = whole_number(value, conversion->rounding);
    return is_float(conversion->to) ? to_float(conversion, value) : to_integer(conversion, value);
}

static LaneMask execute_convert(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const Conversion *conversion = instruction->detail;
    FOR_ACTIVE_LANES(lane, lanes) {
        const uint64_t bits =
            warp_read(warp, instruction->sources[0], type_is_wide(conversion->from), lane);
        warp_write(warp, instruction->result, instruction->wide, lane, convert(conversion, bits));
    }
    return 0;
}

static Conversion take_conversion(Decoder *decoder) {
    const int whole = decoder_take_one_of(decoder, WHOLE_ROUNDINGS, -1);
    Conversion conversion = {
        .rounding =
            (Rounding)(whole >= 0 ? whole : decoder_take_one_of(decoder, FLOAT_ROUNDINGS, 0)),
        .to_whole_number = whole >= 0,
        .flush = decoder_take(decoder, "ftz"),
        .saturate = decoder_take(decoder, "sat"),
        .rectify = decoder_take(decoder, "relu"),
        .keep_finite = decoder_take(decoder, "satfinite"),
    };
    conversion.to = decoder_take_type(decoder);
    conversion.from = decoder_take_type(decoder);
    if (ptx_type_class(conversion.from) == PTX_CLASS_PAIR)
        decoder_refuse(decoder);
    return conversion;
}

static Slot emit_conversion(Decoder *decoder, Conversion conversion, Slot result,
                            uint32_t operand) {
    const Slot source = decoder_source(decoder, decoder_operand(decoder, operand), conversion.from);
    decoder_emit(decoder, (Instruction){execute_convert, .result = result, .sources = {source},
                                        .wide = type_is_wide(conversion.to),
                                        .detail = g_memdup2(&conversion, sizeof conversion)});
    return result;
}

void decode_convert(Decoder *decoder) {
    const AluOp *op = alu_op_named(decoder->ptx->opcode);
    if (op) {
        const uint32_t count = op->sources[1] == PTX_NO_TYPE ? 1 : 2;
        Slot sources[MAX_SOURCES] = {NO_SLOT};
        g_ptr_array_set_size(decoder->modifiers, 0);
        decoder_expect_operands(decoder, count + 1);
        for (uint32_t i = 0; i < count; i++)
            sources[i] = decoder_source(decoder, decoder_operand(decoder, i + 1), op->sources[i]);
        decoder_emit_alu_op(
            decoder, op, decoder_result(decoder, decoder_operand(decoder, 0), op->result), sources);
        return;
    }

    Conversion conversion = take_conversion(decoder);
    const bool pair = ptx_type_class(conversion.to) == PTX_CLASS_PAIR;
    const Slot result = decoder_result(decoder, decoder_operand(decoder, 0), conversion.to);
    decoder_expect_operands(decoder, pair ? 3 : 2);
    if (!pair) {
        emit_conversion(decoder, conversion, result, 1);
        return;
    }
    conversion.to = conversion.to == PTX_F16X2 ? PTX_F16 : PTX_BF16;
    const Slot upper = emit_conversion(decoder, conversion, decoder_scratch(decoder), 1);
    const Slot lower = emit_conversion(decoder, conversion, decoder_scratch(decoder), 2);
    const Slot sixteen = decoder_constant(decoder, 16, PTX_U32);
    decoder_apply(decoder, result, SOURCES(upper, lower, sixteen, sixteen), "bfi.b32");
}
