#include "sim/units/bulk_copy.h"

#include "sim/decode/memory_operand.h"
#include "sim/isa/micro_op.h"
#include "sim/units/mbarrier.h"

enum { PIECE_WORDS = 4, PIECE_SIZE = PIECE_WORDS * sizeof(uint32_t) };

// A load and a store. Each has an address register of its own, which moves on by a piece at a time.
typedef struct {
    Instruction micro_ops[2];
    Slot size;
} BulkCopy;

static LaneMask execute_bulk_copy(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const BulkCopy *copy = instruction->detail;
    for (uint64_t done = 0; lanes != 0; done += PIECE_SIZE) {
        FOR_ACTIVE_LANES(lane, lanes)
            if (done >= warp_read(warp, copy->size, false, lane))
                lanes &= ~LANE_BITS[lane];
        for (const Instruction *micro_op = copy->micro_ops; micro_op < copy->micro_ops + 2;
             micro_op++) {
            const LaneMask stopped = micro_op_run(warp, micro_op, lanes);
            if (stopped)
                return stopped;
            const Slot address = micro_op->memory.address;
            const bool wide = micro_op->memory.space == PTX_GLOBAL;
            FOR_ACTIVE_LANES(lane, lanes)
                warp_write(warp, address, wide, lane,
                           warp_read(warp, address, wide, lane) + PIECE_SIZE);
        }
    }
    return 0;
}

static Instruction take_micro_op(Decoder *decoder, uint32_t index, AccessKind kind,
                                 PtxSpace space) {
    MemoryOperand memory = {
        .space = space, .kind = kind, .element_size = sizeof(uint32_t), .elements = PIECE_WORDS};
    const PtxOperand *base = memory_operand_base(decoder, decoder_operand(decoder, index));
    if (base)
        memory_operand_set_address(decoder, &memory, base);
    memory.address = decoder_apply(decoder, decoder_scratch(decoder), SOURCES(memory.address),
                                   "mov.b%d", space == PTX_GLOBAL ? 64 : 32);
    return micro_op_new(decoder, memory);
}

// cp.async.bulk.shared.global.mbarrier::complete_tx::bytes [target], [source], size, [barrier]
// cp.async.bulk.global.shared.bulk_group [target], [source], size
void bulk_copy_decode(Decoder *decoder) {
    if (decoder_take(decoder, "commit_group") || decoder_take(decoder, "wait_group")) {
        decoder_take(decoder, "read");
        return;
    }
    const bool to_shared = decoder_take(decoder, "mbarrier::complete_tx::bytes");
    decoder_take(decoder, "L2::cache_hint");
    if (!decoder_take(decoder, "global") || decoder_take_space(decoder) != PTX_SHARED ||
        (!to_shared && !decoder_take(decoder, "bulk_group")))
        decoder_refuse(decoder);

    BulkCopy *copy = g_new(BulkCopy, 1);
    copy->micro_ops[0] =
        take_micro_op(decoder, 1, ACCESS_READ, to_shared ? PTX_GLOBAL : PTX_SHARED);
    copy->micro_ops[1] =
        take_micro_op(decoder, 0, ACCESS_WRITE, to_shared ? PTX_SHARED : PTX_GLOBAL);
    for (uint32_t i = 0; i < PIECE_WORDS; i++)
        copy->micro_ops[0].sources[i] = copy->micro_ops[1].sources[i] = decoder_scratch(decoder);
    copy->size = decoder_source(decoder, decoder_operand(decoder, 2), PTX_U32);
    decoder_emit(decoder, (Instruction){execute_bulk_copy, .detail = copy});
    if (to_shared)
        mbarrier_emit_complete_tx(decoder, decoder_operand(decoder, 3), copy->size);
}
