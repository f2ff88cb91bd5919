// Finds a shuffle, a vote or a __syncwarp whose mask is wrong in a way that does not hang.
#include "checks/report/check.h"
#include "sim/core/device.h"
#include "sim/core/warp.h"
#include "sim/decode/decoder.h"

static const LaneMask *masks_of(const Warp *warp, const Instruction *probe) {
    return warp_register(warp, probe->sources[0]);
}

static LaneMask execute_probe(Warp *warp, const Instruction *probe, LaneMask lanes) {
    const LaneMask *masks = masks_of(warp, probe);
    const LaneMask first = masks[lanes_first(lanes)];
    LaneMask odd = lanes & ~first;
    FOR_LANES(lane)
        odd |= (masks[lane] ^ first) & lanes_select(lanes, lane);
    if (odd != 0)
        NOTIFY(probed, warp, probe, lanes);
    return 0;
}

// The mask is the last operand of each.
static void on_decoding(Listener *self G_GNUC_UNUSED, Decoder *decoder) {
    static const char *const COLLECTIVES[] = {"shfl", "vote", "match", "redux", NULL};
    const PtxInstruction *ptx = decoder->ptx;
    if (ptx->operand_count == 0 || !(g_strv_contains(COLLECTIVES, decoder->mnemonic) ||
                                     g_str_has_prefix(ptx->opcode, "bar.warp")))
        return;
    const PtxOperand *mask = &ptx->operands[ptx->operand_count - 1];
    if (mask->kind != PTX_OPERAND_INTEGER || (LaneMask)mask->bits != ALL_LANES)
        decoder_emit(decoder, (Instruction){execute_probe,
                                            .sources = {decoder_source(decoder, mask, PTX_B32)}});
}

static void on_probed(Listener *self, const Warp *warp, const Instruction *probe, LaneMask lanes) {
    if (probe->execute != execute_probe)
        return;
    const LaneMask *masks = masks_of(warp, probe);
    FOR_ACTIVE_LANES(lane, lanes) {
        const CheckFinding finding = {FINDING_WARP_MASK, .warp = warp, .lane = lane};
        LaneMask others = 0;
        FOR_ACTIVE_LANES(other, lanes & masks[lane])
            others |= masks[other] != masks[lane] ? LANE_BITS[other] : 0;
        if ((lanes_have(masks[lane], lane) && others == 0) ||
            findings_repeat(findings_of(self), &finding))
            continue;
        g_autofree char *thread = describe_thread(warp, lane);
        if (lanes_have(masks[lane], lane))
            findings_report(findings_of(self), &finding,
                            "%s gives the mask 0x%08x, but lane %u, which that names, gives 0x%08x",
                            thread, masks[lane], lanes_first(others), masks[lanes_first(others)]);
        else
            findings_report(findings_of(self), &finding,
                            "%s is lane %u of its warp, which its own mask 0x%08x leaves out",
                            thread, lane, masks[lane]);
    }
}

DEFINE_CHECK(warp_mask) {
    return check_new((Listener){.decoding = on_decoding, .probed = on_probed});
}
