#include "sim/core/definedness.h"

#include "sim/core/worker_context.h"

static uint32_t shadow_count(const Frame *frame) {
    return decision_slot(frame) / NARROW_REGISTER_SIZE + 1;
}

RegisterShadow *register_mark(Frame *frame, Slot slot, LaneMask lanes, LaneMask unset) {
    if (slot == NO_SLOT || (unset == 0 && frame->unset_registers == 0))
        return NULL;
    if (!frame->shadows)
        frame->shadows = g_new0(RegisterShadow, shadow_count(frame));
    RegisterShadow *shadow = &frame->shadows[slot / NARROW_REGISTER_SIZE];
    frame->unset_registers -= shadow->lanes != 0;
    shadow->lanes = (shadow->lanes & ~lanes) | unset;
    frame->unset_registers += shadow->lanes != 0;
    return unset ? shadow : NULL;
}

void register_mark_lane(Frame *frame, Slot slot, uint32_t lane, Unset unset) {
    RegisterShadow *shadow =
        register_mark(frame, slot, LANE_BITS[lane], unset.bits ? LANE_BITS[lane] : 0);
    if (shadow) {
        shadow->bits[lane] = unset.bits;
        shadow->origins[lane] = unset.origin;
    }
}

// The toolkit's own code is trusted with its own variables.
void definedness_enter(Warp *warp, Frame *frame) {
    const Code *code = frame->function->code;
    for (uint32_t i = 0; frame->unset_registers > 0; i++)
        register_mark_set(frame, i * NARROW_REGISTER_SIZE, ALL_LANES);
    if (!worker->tracker)
        return;
    stack_mark_fresh(&warp->stack, frame->stack_start, frame->stack_end, frame->lanes,
                     !code->is_library);
    if (code->unset->len > 0 && !code->is_library)
        worker->tracker->entered(worker->tracker, frame);
}
