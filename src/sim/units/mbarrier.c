#include "sim/units/mbarrier.h"

#include <string.h>

#include "sim/core/access.h"
#include "sim/core/device.h"
#include "sim/decode/memory_operand.h"
#include "sim/units/rules.h"

// PTX leaves the word's layout open. The token that an arrival gives is the word as it was before
// the arrival.
typedef union {
    struct {
        uint64_t phase : 1;
        uint64_t expected : 20; // arrivals in each phase
        uint64_t pending : 20;
        int64_t bytes : 23; // still to come, or if negative come before they were expected
    };
    uint64_t bits;
} MbarrierWord;

// An update's sources, each of which it adds to the word.
enum { ARRIVALS, DROPPED_ARRIVALS, BYTES };

static uint32_t source_of(const Access *access, uint32_t index, uint32_t lane) {
    return (uint32_t)warp_read(access->warp, access->warp->instruction->sources[index], false,
                               lane);
}

static void move_first_value(const Access *access, uint8_t *data) {
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const uint32_t count = source_of(access, ARRIVALS, lane);
        const MbarrierWord word = {.expected = count, .pending = count};
        memcpy(data + access->offsets[lane], &word, sizeof word);
    }
    device.changes++;
}

static void move_update(const Access *access, uint8_t *data) {
    AtomicOutcome outcome = {0};
    FOR_ACTIVE_LANES(lane, access->lanes) {
        MbarrierWord word;
        memcpy(&word, data + access->offsets[lane], sizeof word);
        const uint64_t token = word.bits;
        word.bytes += (int32_t)source_of(access, BYTES, lane);
        word.expected -= source_of(access, DROPPED_ARRIVALS, lane);
        word.pending -= source_of(access, ARRIVALS, lane);
        if (word.pending == 0 && word.bytes == 0) {
            word.phase ^= 1;
            word.pending = word.expected;
            outcome.completing |= LANE_BITS[lane];
        }
        memcpy(data + access->offsets[lane], &word, sizeof word);
        warp_write(access->warp, access->warp->instruction->result, true, lane, token);
    }
    NOTIFY(atomic_done, access, outcome);
    device.changes++;
}

// The source is a token or a parity, whose lowest bit is the phase that is waited for.
static void move_test(const Access *access, uint8_t *data) {
    AtomicOutcome outcome = {0};
    FOR_ACTIVE_LANES(lane, access->lanes) {
        MbarrierWord word;
        memcpy(&word, data + access->offsets[lane], sizeof word);
        const bool passed = word.phase != (source_of(access, 0, lane) & 1);
        warp_write(access->warp, access->warp->instruction->result, false, lane,
                   passed ? UINT32_MAX : 0);
        outcome.failed |= passed ? 0 : LANE_BITS[lane];
    }
    NOTIFY(atomic_done, access, outcome);
    if (outcome.failed != 0)
        warp_poll(access->warp);
}

static LaneMask execute_initialise(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    return access_memory(warp, instruction, lanes, move_first_value);
}

static LaneMask execute_update(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    return access_memory(warp, instruction, lanes, move_update);
}

static LaneMask execute_test(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    return access_memory(warp, instruction, lanes, move_test);
}

static void emit(Decoder *decoder, Instruction instruction, const PtxOperand *address) {
    const PtxOperand *base = memory_operand_base(decoder, address);
    instruction.type = PTX_B64;
    instruction.memory.scope = SCOPE_BLOCK;
    instruction.memory.operation = ATOMIC_BARRIER;
    instruction.memory.element_size = sizeof(MbarrierWord);
    instruction.memory.elements = 1;
    if (base)
        memory_operand_set_address(decoder, &instruction.memory, base);
    decoder_emit(decoder, instruction);
}

static Instruction idle_update(Decoder *decoder, MemoryOperand memory) {
    const Slot none = decoder_constant(decoder, 0, PTX_U32);
    return (Instruction){execute_update, .sources = {none, none, none}, .wide = true,
                         .memory = memory};
}

static Slot negated(Decoder *decoder, Slot value) {
    return decoder_apply(decoder, decoder_scratch(decoder), SOURCES(value), "neg.s32");
}

void mbarrier_emit_arrival(Decoder *decoder, const PtxOperand *address, uint32_t count) {
    Instruction update =
        idle_update(decoder, memory_operand_take(decoder, ACCESS_ATOMIC, ORDER_RELEASE));
    update.sources[ARRIVALS] = decoder_constant(decoder, count, PTX_U32);
    emit(decoder, update, address);
}

void mbarrier_emit_complete_tx(Decoder *decoder, const PtxOperand *address, Slot bytes) {
    Instruction update = idle_update(
        decoder,
        (MemoryOperand){.space = PTX_SHARED, .kind = ACCESS_ATOMIC, .order = ORDER_RELEASE});
    update.sources[BYTES] = negated(decoder, bytes);
    emit(decoder, update, address);
}

// mbarrier.arrive[_drop][.noComplete] token, [word] [, count], or with .expect_tx one arrival and
// a number of bytes
static void decode_arrival(Decoder *decoder, bool drops) {
    const bool expects = decoder_take(decoder, "expect_tx");
    decoder_take(decoder, "noComplete");
    Instruction update =
        idle_update(decoder, memory_operand_take(decoder, ACCESS_ATOMIC, ORDER_RELEASE));
    update.sources[ARRIVALS] = decoder_constant(decoder, 1, PTX_U32);
    if (expects || decoder->ptx->operand_count > 2)
        update.sources[expects ? BYTES : ARRIVALS] =
            decoder_source(decoder, decoder_operand(decoder, 2), PTX_U32);
    if (drops)
        update.sources[DROPPED_ARRIVALS] = update.sources[ARRIVALS];
    update.result = decoder_result(decoder, decoder_operand(decoder, 0), PTX_B64);
    emit(decoder, update, decoder_operand(decoder, 1));
}

// mbarrier.test_wait[.parity] passed, [word], phase. try_wait may add how long to wait.
static void decode_test(Decoder *decoder) {
    decoder_take(decoder, "parity");
    Instruction test = {execute_test,
                        .memory = memory_operand_take(decoder, ACCESS_READ, ORDER_ACQUIRE)};
    test.sources[0] = decoder_source(decoder, decoder_operand(decoder, 2), PTX_U32);
    test.result = decoder_result(decoder, decoder_operand(decoder, 0), PTX_PRED);
    emit(decoder, test, decoder_operand(decoder, 1));
}

void decode_mbarrier(Decoder *decoder) {
    enum { ARRIVE, ARRIVE_DROP, TEST, TRY, INITIALISE, EXPECT, COMPLETE, INVALIDATE };
    static const char *const ACTIONS[] = {"arrive",      "arrive_drop", "test_wait",
                                          "try_wait",    "init",        "expect_tx",
                                          "complete_tx", "inval",       NULL};
    const int action = decoder_take_one_of(decoder, ACTIONS, -1);
    if (action < 0 || !decoder_take(decoder, "b64")) {
        decoder_refuse(decoder);
    } else if (action <= ARRIVE_DROP) {
        decode_arrival(decoder, action == ARRIVE_DROP);
    } else if (action <= TRY) {
        decode_test(decoder);
    } else if (action == INVALIDATE) {
        decoder_take_space(decoder);
    } else {
        const Slot number = decoder_source(decoder, decoder_operand(decoder, 1), PTX_U32);
        Instruction instruction = {execute_initialise, .sources = {number}};
        if (action == INITIALISE) {
            instruction.memory = memory_operand_take(decoder, ACCESS_WRITE, ORDER_WEAK);
        } else {
            instruction =
                idle_update(decoder, memory_operand_take(decoder, ACCESS_ATOMIC, ORDER_RELAXED));
            instruction.sources[BYTES] = action == EXPECT ? number : negated(decoder, number);
        }
        emit(decoder, instruction, decoder_operand(decoder, 0));
    }
}
