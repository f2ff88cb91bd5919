// atom, red and the fences. Lanes take their turns in order, and every write is seen at once.
#include <float.h>
#include <math.h>

#include "sim/alu/format.h"
#include "sim/core/access.h"
#include "sim/core/device.h"
#include "sim/decode/memory_operand.h"
#include "sim/isa/rules.h"

// In the order of AtomicOperation.
static const char *const OPERATIONS[] = {"add", "min", "max",  "inc", "dec", "and",
                                         "or",  "xor", "exch", "cas", NULL};

static float flushed(float value) {
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static uint64_t add_halves(PtxType type, uint64_t a, uint64_t b) {
    return format_encode(type, format_decode(type, a & 0xFFFF) + format_decode(type, b & 0xFFFF),
                         ROUND_NEAREST_EVEN);
}

// In global memory, single precision flushes subnormal numbers to zero.
static uint64_t add(PtxType type, uint64_t a, uint64_t b, bool in_shared) {
    switch (type) {
    case PTX_F32: {
        const float x = float_from_bits((uint32_t)a);
        const float y = float_from_bits((uint32_t)b);
        return format_encode(type, in_shared ? x + y : flushed(flushed(x) + flushed(y)),
                             ROUND_NEAREST_EVEN);
    }
    case PTX_F64:
        return double_to_bits(double_from_bits(a) + double_from_bits(b));
    case PTX_F16:
    case PTX_BF16:
        return add_halves(type, a, b);
    case PTX_F16X2:
    case PTX_BF16X2:
        type = type == PTX_F16X2 ? PTX_F16 : PTX_BF16;
        return add_halves(type, a, b) | add_halves(type, a >> 16, b >> 16) << 16;
    default:
        return a + b;
    }
}

static bool is_less(PtxType type, uint64_t a, uint64_t b) {
    if (type == PTX_S32)
        return (int32_t)a < (int32_t)b;
    return type == PTX_S64 ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t updated(const Access *access, uint64_t old, uint64_t b, uint64_t c) {
    const Instruction *instruction = access->warp->instruction;
    switch ((AtomicOperation)instruction->memory.operation) {
    case ATOMIC_ADD:
        return add(instruction->type, old, b,
                   access->region && access->region->kind == REGION_SHARED);
    case ATOMIC_MINIMUM:
        return is_less(instruction->type, b, old) ? b : old;
    case ATOMIC_MAXIMUM:
        return is_less(instruction->type, old, b) ? b : old;
    case ATOMIC_INCREMENT:
        return old >= b ? 0 : old + 1;
    case ATOMIC_DECREMENT:
        return old == 0 || old > b ? b : old - 1;
    case ATOMIC_AND:
        return old & b;
    case ATOMIC_OR:
        return old | b;
    case ATOMIC_XOR:
        return old ^ b;
    case ATOMIC_EXCHANGE:
        return b;
    default:
        return old == b ? c : old;
    }
}

// An atomic that changes nothing is how a thread waits for a lock.
static void move_atomically(const Access *access, uint8_t *data) {
    Warp *warp = access->warp;
    const Instruction *instruction = warp->instruction;
    const uint64_t mask = UINT64_MAX >> (64 - 8 * access->size);
    bool changed = false;
    LaneMask unequal = 0;
    FOR_ACTIVE_LANES(lane, access->lanes) {
        uint64_t old = 0;
        memcpy(&old, data + access->offsets[lane], access->size);
        const uint64_t b = warp_read(warp, instruction->sources[0], instruction->wide, lane);
        const uint64_t c = warp_read(warp, instruction->sources[1], instruction->wide, lane);
        const uint64_t value = updated(access, old, b & mask, c) & mask;
        memcpy(data + access->offsets[lane], &value, access->size);
        warp_write(warp, instruction->result, instruction->wide, lane, old);
        changed |= value != old;
        unequal |= old != (b & mask) ? LANE_BITS[lane] : 0;
    }
    if (instruction->memory.operation == ATOMIC_COMPARE_AND_SWAP)
        NOTIFY(atomic_done, access, (AtomicOutcome){.failed = unequal});
    if (changed)
        device.changes++;
    else
        warp_poll(warp);
}

static LaneMask execute_atomic(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    return access_memory(warp, instruction, lanes, move_atomically);
}

// A list of another length is returned whole, so the decoder then refuses it.
static const PtxOperand *element_of(Decoder *decoder, uint32_t index, uint32_t element,
                                    uint32_t count) {
    const PtxOperand *operand = decoder_operand(decoder, index);
    return operand->kind == PTX_OPERAND_LIST && operand->item_count == count
               ? &operand->items[element]
               : operand;
}

// red is atom without a result.
void decode_atomic(Decoder *decoder) {
    const uint32_t first = g_str_equal(decoder->mnemonic, "atom");
    const int operation = decoder_take_one_of(decoder, OPERATIONS, -1);
    decoder_take(decoder, "noftz");
    Instruction instruction = {
        .execute = execute_atomic,
        .dataflow = DATAFLOW_ATOMIC,
        .memory = memory_operand_take(decoder, ACCESS_ATOMIC, ORDER_RELAXED),
        .type = decoder_take_type(decoder),
    };
    const PtxOperand *base = memory_operand_base(decoder, decoder_operand(decoder, first));
    if (!base || operation < 0 ||
        (operation != ATOMIC_ADD && ptx_type_class(instruction.type) >= PTX_CLASS_FLOAT)) {
        decoder_refuse(decoder);
        return;
    }

    instruction.wide = type_is_wide(instruction.type);
    instruction.memory.operation = (uint8_t)operation;
    instruction.memory.element_size = (uint8_t)ptx_type_size(instruction.type);
    memory_operand_set_address(decoder, &instruction.memory, base);
    if (operation == ATOMIC_COMPARE_AND_SWAP)
        instruction.sources[1] =
            decoder_source(decoder, decoder_operand(decoder, first + 2), instruction.type);
    // Each element of a vector is an atomic of its own.
    const uint32_t count = decoder_take(decoder, "v2") ? 2 : decoder_take(decoder, "v4") ? 4 : 1;
    for (uint32_t i = 0; i < count; i++) {
        instruction.sources[0] =
            decoder_source(decoder, element_of(decoder, first + 1, i, count), instruction.type);
        if (first > 0)
            instruction.result =
                decoder_result(decoder, element_of(decoder, 0, i, count), instruction.type);
        decoder_emit(decoder, instruction);
        instruction.memory.offset += instruction.memory.element_size;
    }
}

static LaneMask execute_fence(Warp *warp, const Instruction *instruction G_GNUC_UNUSED,
                              LaneMask lanes) {
    NOTIFY(fence, warp, lanes);
    return 0;
}

void decode_fence(Decoder *decoder) {
    // Copies and textures see memory as loads do here, and a barrier's first value is seen at once.
    if (decoder_take(decoder, "proxy") || decoder_take(decoder, "mbarrier_init")) {
        decode_hint(decoder);
        return;
    }
    decoder_take(decoder, "sc");
    decoder_emit(decoder,
                 (Instruction){execute_fence, .memory = memory_operand_take(
                                                  decoder, ACCESS_READ, ORDER_ACQUIRE_RELEASE)});
}
