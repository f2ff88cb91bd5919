// The video instructions, which work on a whole word, its two halves or its four bytes, and may
// add the results to a third operand.
#include <stdlib.h>
#include <string.h>

#include "sim/core/warp.h"
#include "sim/isa/rules.h"

typedef enum {
    ADD,
    SUBTRACT,
    AVERAGE,
    DISTANCE,
    MINIMUM,
    MAXIMUM,
    SHIFT_LEFT,
    SHIFT_RIGHT
} VideoOperation;
static const char *const OPERATIONS[] = {"vadd", "vsub", "vavrg", "vabsdiff", "vmin",
                                         "vmax", "vshl", "vshr",  NULL};

typedef struct {
    VideoOperation operation;
    uint32_t bits;     // of each part
    bool is_signed[3]; // the result, and the two operands
    bool saturates;
    bool accumulates;
    bool wraps; // a shift's amount
} VideoInstruction;

static int64_t part_of(uint64_t word, uint32_t start, uint32_t bits, bool is_signed) {
    const uint64_t top = word << (64 - start - bits);
    return is_signed ? (int64_t)top >> (64 - bits) : (int64_t)(top >> (64 - bits));
}

static int64_t operate(const VideoInstruction *video, int64_t a, int64_t b) {
    const int64_t amount = video->wraps ? b & 31 : CLAMP(b, 0, 32);
    switch (video->operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case AVERAGE:
        return (a + b + (a + b >= 0)) >> 1;
    case DISTANCE:
        return llabs(a - b);
    case MINIMUM:
        return MIN(a, b);
    case MAXIMUM:
        return MAX(a, b);
    case SHIFT_LEFT:
        return (int64_t)((uint64_t)a << amount);
    default:
        return a >> amount;
    }
}

static uint32_t compute(const VideoInstruction *video, uint64_t a, uint64_t b, uint64_t c) {
    const int64_t all_ones = (INT64_C(1) << video->bits) - 1;
    const int64_t most = all_ones >> video->is_signed[0];
    uint64_t result = video->accumulates ? c : 0;
    for (uint32_t start = 0; start < 32; start += video->bits) {
        int64_t value = operate(video, part_of(a, start, video->bits, video->is_signed[1]),
                                part_of(b, start, video->bits, video->is_signed[2]));
        if (video->saturates)
            value = CLAMP(value, most - all_ones, most);
        result += (uint64_t)(video->accumulates ? value : (value & all_ones) << start);
    }
    return (uint32_t)result;
}

static LaneMask execute_video(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const Slot *sources = instruction->sources;
    FOR_ACTIVE_LANES(lane, lanes)
        warp_write(warp, instruction->result, false, lane,
                   compute(instruction->detail, warp_read(warp, sources[0], false, lane),
                           warp_read(warp, sources[1], false, lane),
                           warp_read(warp, sources[2], false, lane)));
    return 0;
}

// OPERATION[2|4].D.A.B[.sat][.clamp|.wrap][.add] d, a, b [, c]
void decode_video(Decoder *decoder) {
    const char last = decoder->mnemonic[strlen(decoder->mnemonic) - 1];
    VideoInstruction video = {.bits = last == '4' ? 8 : last == '2' ? 16 : 32};
    while (!g_str_has_prefix(decoder->mnemonic, OPERATIONS[video.operation]))
        video.operation++;
    for (size_t i = 0; i < G_N_ELEMENTS(video.is_signed); i++)
        video.is_signed[i] = decoder_take_type(decoder) == PTX_S32;
    // A whole word saturates from an intermediate of 34 bits, which is not modelled.
    video.saturates = video.bits < 32 && decoder_take(decoder, "sat");
    video.accumulates = decoder_take(decoder, "add");
    video.wraps = !decoder_take(decoder, "clamp") && decoder_take(decoder, "wrap");

    const uint32_t count = video.bits < 32 || video.accumulates ? 3 : 2;
    Instruction instruction = {execute_video, .detail = g_memdup2(&video, sizeof video)};
    decoder_expect_operands(decoder, count + 1);
    for (uint32_t i = 0; i < count; i++)
        instruction.sources[i] = decoder_source(decoder, decoder_operand(decoder, i + 1), PTX_U32);
    instruction.result = decoder_result(decoder, decoder_operand(decoder, 0), PTX_U32);
    decoder_emit(decoder, instruction);
}
