#include "sim/base/maybe_unset.h"

#include "ptx/flow.h"

// An extended basic block runs from one branch target to the next, and is known by its first
// instruction.
static const uint32_t NOWHERE = UINT32_MAX;
static const uint32_t EVERYWHERE = UINT32_MAX - 1;

struct MaybeUnset {
    const GArray *instructions;
    PtxFlow *flow;
    uint32_t *certain_in; // for each register, the extended block in which it surely has a value
    GArray *written;      // by this instruction, which reads first
    uint32_t position;
    uint32_t extended_block;
    bool has_branched;
};

MaybeUnset *maybe_unset_new(const PtxFunction *function) {
    const GArray *instructions = function->instructions;
    MaybeUnset *maybe_unset = g_new(MaybeUnset, 1);
    *maybe_unset = (MaybeUnset){instructions, ptx_flow_new(function),
                                g_new(uint32_t, function->registers->len),
                                .written = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (guint i = 0; i < function->registers->len; i++)
        maybe_unset->certain_in[i] = NOWHERE;
    return maybe_unset;
}

void maybe_unset_free(MaybeUnset *maybe_unset) {
    ptx_flow_free(maybe_unset->flow);
    g_free(maybe_unset->certain_in);
    g_array_unref(maybe_unset->written);
    g_free(maybe_unset);
}

bool maybe_unset_read(MaybeUnset *maybe_unset, uint32_t index) {
    uint32_t *certain_in = &maybe_unset->certain_in[index];
    if (*certain_in == EVERYWHERE || *certain_in == maybe_unset->extended_block)
        return false;
    *certain_in = EVERYWHERE;
    return true;
}

void maybe_unset_write(MaybeUnset *maybe_unset, uint32_t index) {
    g_array_append_val(maybe_unset->written, index);
}

void maybe_unset_advance(MaybeUnset *maybe_unset) {
    if (maybe_unset->position == maybe_unset->instructions->len)
        return;
    const PtxInstruction *instruction =
        &g_array_index(maybe_unset->instructions, PtxInstruction, maybe_unset->position++);
    for (guint i = 0; i < maybe_unset->written->len && !instruction->guard; i++) {
        uint32_t *certain_in =
            &maybe_unset->certain_in[g_array_index(maybe_unset->written, uint32_t, i)];
        if (*certain_in != EVERYWHERE)
            *certain_in = maybe_unset->has_branched ? maybe_unset->extended_block : EVERYWHERE;
    }
    g_array_set_size(maybe_unset->written, 0);
    maybe_unset->has_branched |= ptx_is_branch(instruction);
    if (maybe_unset->flow->is_target[maybe_unset->position])
        maybe_unset->extended_block = maybe_unset->position;
}
