// Branches, and the instructions that end a thread or do nothing.
#include "sim/core/device.h"
#include "sim/core/grid.h"
#include "sim/core/warp.h"
#include "sim/isa/rules.h"

static void emit_branch(Decoder *decoder, const PtxOperand *label) {
    if (label->kind != PTX_OPERAND_LABEL)
        decoder_refuse(decoder);
    decoder_emit(decoder, (Instruction){.number = label->index});
}

// Debug builds are full of branches to the very next instruction.
void decode_branch(Decoder *decoder) {
    const PtxFunction *function = decoder->function->ptx;
    const PtxOperand *label = decoder_operand(decoder, 0);
    const ptrdiff_t following =
        decoder->ptx - (const PtxInstruction *)function->instructions->data + 1;
    decoder_take(decoder, "uni");
    if (label->kind != PTX_OPERAND_LABEL ||
        g_array_index(function->labels, uint32_t, label->index) != following)
        emit_branch(decoder, label);
}

// The instruction is followed by one branch for each target, and sends each lane to its own.
static LaneMask execute_indexed_branch(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    FOR_ACTIVE_LANES(lane, lanes) {
        const uint64_t index = warp_read(warp, instruction->sources[0], false, lane);
        if (index >= instruction->number)
            device_unsupported(warp_place(warp), "a jump past the end of a table of branches");
        warp_add_path(warp, (Path){LANE_BITS[lane], PATH_READY, warp->frame,
                                   .next = instruction + 1 + index});
    }
    return lanes;
}

static const PtxInstruction *branch_targets(const PtxFunction *function, const PtxOperand *label) {
    if (label->kind != PTX_OPERAND_LABEL)
        return NULL;
    const uint32_t index = g_array_index(function->labels, uint32_t, label->index);
    if (index >= function->instructions->len)
        return NULL;
    const PtxInstruction *table = &g_array_index(function->instructions, PtxInstruction, index);
    return g_str_equal(table->opcode, PTX_BRANCH_TARGETS) ? table : NULL;
}

void decode_indexed_branch(Decoder *decoder) {
    const PtxInstruction *table =
        branch_targets(decoder->function->ptx, decoder_operand(decoder, 1));
    decoder_take(decoder, "uni");
    if (!table || !decoder_take(decoder, "idx")) {
        decoder_refuse(decoder);
        return;
    }
    const Slot index = decoder_source(decoder, decoder_operand(decoder, 0), PTX_U32);
    decoder_emit(decoder,
                 (Instruction){execute_indexed_branch, .sources = {index},
                               .dataflow = DATAFLOW_CONTROL, .number = table->operand_count});
    for (uint32_t i = 0; i < table->operand_count; i++)
        emit_branch(decoder, &table->operands[i]);
}

static LaneMask execute_exit(Warp *warp, const Instruction *instruction G_GNUC_UNUSED,
                             LaneMask lanes) {
    warp_exit(warp, warp->frame, lanes);
    return lanes;
}

void decode_exit(Decoder *decoder) {
    decoder_emit(decoder, (Instruction){.execute = execute_exit});
}

static LaneMask execute_trap(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    device_raise_error(
        &(DeviceError){DEVICE_ERROR_TRAP, FAULT_LAUNCH_FAILURE, warp, .lane = lanes_first(lanes)});
    return execute_exit(warp, instruction, lanes);
}

void decode_trap(Decoder *decoder) {
    decoder_emit(decoder, (Instruction){.execute = execute_trap});
}

static LaneMask execute_sleep(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    grid_clock(warp, (uint32_t)warp_read(warp, instruction->sources[0], false, lanes_first(lanes)));
    warp_poll(warp);
    return 0;
}

void decode_sleep(Decoder *decoder) {
    const Slot time =
        decoder_source(decoder, decoder_operand(decoder, 0), decoder_take_type(decoder));
    decoder_emit(decoder, (Instruction){execute_sleep, .sources = {time}});
}

// Prefetches and the like change only how fast a GPU runs.
void decode_hint(Decoder *decoder) {
    g_ptr_array_set_size(decoder->modifiers, 0);
}
