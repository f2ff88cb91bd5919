#include "sim/base/maybe_unset.h"

#include "ptx/flow.h"

// A stretch runs from one branch target to the next, and is known by its first instruction.
static const uint32_t NOWHERE = UINT32_MAX;
static const uint32_t EVERYWHERE = UINT32_MAX - 1;

struct Assignments {
    const GArray *instructions;
    PtxFlow *flow;
    uint32_t *certain_in; // for each register, the stretch in which it surely has a value
    GArray *written;      // by this instruction, which reads first
    uint32_t position;
    uint32_t stretch;
    bool has_branched;
};

Assignments *assignments_new(const PtxFunction *function) {
    const GArray *instructions = function->instructions;
    Assignments *assignments = g_new(Assignments, 1);
    *assignments = (Assignments){instructions, ptx_flow_new(function),
                                 g_new(uint32_t, function->registers->len),
                                 .written = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (guint i = 0; i < function->registers->len; i++)
        assignments->certain_in[i] = NOWHERE;
    return assignments;
}

void assignments_free(Assignments *assignments) {
    ptx_flow_free(assignments->flow);
    g_free(assignments->certain_in);
    g_array_unref(assignments->written);
    g_free(assignments);
}

bool assignments_read(Assignments *assignments, uint32_t index) {
    uint32_t *certain_in = &assignments->certain_in[index];
    if (*certain_in == EVERYWHERE || *certain_in == assignments->stretch)
        return false;
    *certain_in = EVERYWHERE;
    return true;
}

void assignments_write(Assignments *assignments, uint32_t index) {
    g_array_append_val(assignments->written, index);
}

void assignments_advance(Assignments *assignments) {
    if (assignments->position == assignments->instructions->len)
        return;
    const PtxInstruction *instruction =
        &g_array_index(assignments->instructions, PtxInstruction, assignments->position++);
    for (guint i = 0; i < assignments->written->len && !instruction->guard; i++) {
        uint32_t *certain_in =
            &assignments->certain_in[g_array_index(assignments->written, uint32_t, i)];
        if (*certain_in != EVERYWHERE)
            *certain_in = assignments->has_branched ? assignments->stretch : EVERYWHERE;
    }
    g_array_set_size(assignments->written, 0);
    assignments->has_branched |= ptx_is_branch(instruction);
    if (assignments->flow->is_target[assignments->position])
        assignments->stretch = assignments->position;
}
