// Finds a shuffle that reads a lane which takes no part in it, and whose undefined result reaches
// memory. Correct reductions read such lanes all the time, and throw what they get away; so the
// lanes that hold such a value are tainted, and probes follow the taint wherever the value can
// flow.
#include <stdatomic.h>
#include <string.h>

#include "checks/report/check.h"
#include "checks/warp/shuffle_flow.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "sim/decode/decoder.h"

// A probe's sources. Those of a product are its factors, if they are registers.
enum { LANE, BOUNDS, MASK, PREDICATE = 0, ADDRESS = 0 };

// The lanes in which a node is undefined, and the latest shuffle that is to blame.
typedef struct {
    LaneMask lanes;
    SourcePlace shuffled;
    uint32_t missing_lane;
    bool by_index;
} Taint;

typedef struct {
    Check check;
    const Function *decoded; // whose `flows` these are
    GHashTable *flows;
    GHashTable *warps; // for each Warp that has any, a table of Taint by FlowNode
} ShuffleCheck;

// While no warp is tainted, a probe has next to nothing to do.
static atomic_uint tainted_warps;

static bool has_mode(const Instruction *probe, const char *mode) {
    return strstr(probe->ptx->opcode, mode);
}

// Fills in the lane that each one reads: itself, where the bounds rule out the one that it asks
// for.
static void find_sources(const Warp *warp, const Instruction *probe, uint32_t sources[WARP_SIZE]) {
    const int32_t *distances = warp_register(warp, probe->sources[LANE]);
    const int32_t *bounds = warp_register(warp, probe->sources[BOUNDS]);
    const bool up = has_mode(probe, ".up");
    const bool down = has_mode(probe, ".down");
    const bool butterfly = has_mode(probe, ".bfly");
    for (int32_t lane = 0; lane < WARP_SIZE; lane++) {
        const int32_t distance = distances[lane] & 31;
        const int32_t segment = bounds[lane] >> 8 & 31;
        const int32_t limit = (lane & segment) | (bounds[lane] & 31 & ~segment);
        int32_t source = butterfly ? lane ^ distance : (lane & segment) | (distance & ~segment);
        if (up || down)
            source = up ? lane - distance : lane + distance;
        sources[lane] = (uint32_t)((up ? source >= limit : source <= limit) ? source : lane);
    }
}

static bool all_take_part(const Warp *warp, const Instruction *probe, LaneMask lanes) {
    const LaneMask *masks = warp_register(warp, probe->sources[MASK]);
    return (masks[lanes_first(lanes)] & warp->alive) == ALL_LANES;
}

static LaneMask execute_probe(Warp *warp, const Instruction *probe, LaneMask lanes) {
    const ShuffleFlow *flow = probe->detail;
    if (tainted_warps > 0 || (flow->kind == FLOW_SHUFFLE && !all_take_part(warp, probe, lanes)))
        NOTIFY(probed, warp, probe, lanes);
    return 0;
}

static void on_decoding(Listener *self, Decoder *decoder) {
    ShuffleCheck *check = (ShuffleCheck *)self;
    if (check->decoded != decoder->function) {
        g_clear_pointer(&check->flows, g_hash_table_unref);
        check->decoded = decoder->function;
        check->flows = shuffle_flows_find(decoder->function);
    }
    const ShuffleFlow *flow = check->flows ? g_hash_table_lookup(check->flows, decoder->ptx) : NULL;
    if (!flow)
        return;
    Instruction probe = {execute_probe, .detail = g_memdup2(flow, sizeof *flow)};
    const PtxOperand *operands = decoder->ptx->operands;
    for (int i = LANE; i <= MASK && flow->kind == FLOW_SHUFFLE; i++)
        probe.sources[i] = decoder_source(decoder, &operands[2 + i], PTX_B32);
    if (flow->kind == FLOW_SELECT)
        probe.sources[PREDICATE] = decoder_source(decoder, &operands[3], PTX_PRED);
    for (int i = 0; i < 2 && flow->kind == FLOW_PRODUCT; i++) {
        if (operands[1 + i].kind != PTX_OPERAND_REGISTER)
            continue;
        const PtxType type = decoder->function->ptx->registers->data[operands[1 + i].index];
        probe.sources[i] = decoder_source(decoder, &operands[1 + i], type);
        probe.wide = type_is_wide(type);
    }
    const PtxOperand *base =
        flow->address && flow->address->item_count ? flow->address->items : NULL;
    if (base && base->kind == PTX_OPERAND_REGISTER &&
        type_is_wide(decoder->function->ptx->registers->data[base->index]))
        probe.sources[ADDRESS] =
            decoder_source(decoder, &(PtxOperand){base->kind, .index = base->index}, PTX_U64);
    decoder_emit(decoder, probe);
}

static Taint taint_of(const ShuffleCheck *check, const Warp *warp, FlowNode node, LaneMask lanes) {
    GHashTable *taints = g_hash_table_lookup(check->warps, warp);
    const Taint *known = taints && node ? g_hash_table_lookup(taints, node) : NULL;
    Taint taint = known ? *known : (Taint){0};
    taint.lanes &= lanes;
    return taint;
}

static Taint join(Taint first, Taint second) {
    Taint both = first.lanes ? first : second;
    both.lanes = first.lanes | second.lanes;
    return both;
}

static void assign(ShuffleCheck *check, const Warp *warp, FlowNode node, LaneMask lanes,
                   Taint taint) {
    GHashTable *taints = g_hash_table_lookup(check->warps, warp);
    if (!taints && taint.lanes == 0)
        return;
    if (!taints) {
        worker_require_main(); // an abandoned block would leave its taints behind
        taints = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(check->warps, (void *)warp, taints);
        tainted_warps++;
    }
    taint = join(taint, taint_of(check, warp, node, ~lanes));
    g_hash_table_insert(taints, (void *)node, g_memdup2(&taint, sizeof taint));
}

static Taint shuffled(const ShuffleCheck *check, const Warp *warp, const Instruction *probe,
                      LaneMask lanes) {
    const LaneMask *masks = warp_register(warp, probe->sources[MASK]);
    uint32_t sources[WARP_SIZE];
    find_sources(warp, probe, sources);
    Taint inherited =
        taint_of(check, warp, ((const ShuffleFlow *)probe->detail)->sources[0], lanes);
    const LaneMask tainted_sources = inherited.lanes;
    Taint fresh = {.by_index = has_mode(probe, ".idx")};
    inherited.lanes = 0;
    FOR_ACTIVE_LANES(lane, lanes) {
        if (lanes_have(tainted_sources, sources[lane])) {
            inherited.lanes |= LANE_BITS[lane];
        } else if (lanes_have(masks[lane], lane) &&
                   !lanes_have(masks[lane] & warp->alive, sources[lane])) {
            fresh.missing_lane = fresh.lanes ? fresh.missing_lane : sources[lane];
            fresh.lanes |= LANE_BITS[lane];
        }
    }
    if (fresh.lanes)
        fresh.shuffled = warp_place(warp);
    return join(inherited, fresh);
}

// A store to local memory is not a use, since it may never be read. Nor is a store to shared memory
// by several lanes.
static bool is_use(const Warp *warp, const Instruction *probe, LaneMask lanes) {
    const uint64_t address =
        probe->sources[ADDRESS] == NO_SLOT
            ? 0
            : warp_read(warp, probe->sources[ADDRESS], true, lanes_first(lanes));
    if (has_mode(probe, ".local") || address - LOCAL_WINDOW < WINDOW_SIZE)
        return false;
    return lanes_count(lanes) == 1 ||
           !(has_mode(probe, ".shared") || address - SHARED_WINDOW < WINDOW_SIZE);
}

// A lane that takes no part tends to give 0, which many sums rely on, so that is a warning. A
// broadcast from such a lane is never useful, and is an error.
static void report(Findings *findings, const Warp *warp, Taint taint) {
    const CheckFinding finding = {FINDING_WARP_MASK,
                                  taint.by_index ? SEVERITY_ERROR : SEVERITY_WARNING,
                                  .place = taint.shuffled,
                                  .warp = warp,
                                  .lane = lanes_first(taint.lanes),
                                  .count = lanes_count(taint.lanes),
                                  .related = {warp_place(warp), "the result is used here"}};
    if (!taint.shuffled.file || findings_repeat(findings, &finding))
        return;
    g_autofree char *thread = describe_thread(warp, lanes_first(taint.lanes));
    findings_report(findings, &finding,
                    "this shuffle reads lanes that take no part in it, such as lane %u; what they "
                    "give is undefined, and %s stores a value that depends on it",
                    taint.missing_lane, thread);
}

// The lanes in which the result depends on one source.
static LaneMask readers_of(const ShuffleCheck *check, const Warp *warp, const Instruction *probe,
                           uint32_t source, LaneMask lanes) {
    const ShuffleFlow *flow = probe->detail;
    if (flow->kind == FLOW_SELECT) {
        const LaneMask chosen = lanes_where(warp_register(warp, probe->sources[PREDICATE]));
        return lanes & (source == 0 ? chosen : ~chosen);
    }
    const uint32_t other = source == 0;
    if (flow->kind != FLOW_PRODUCT || probe->sources[other] == NO_SLOT)
        return lanes;
    LaneMask readers = taint_of(check, warp, flow->sources[other], lanes).lanes;
    FOR_ACTIVE_LANES(lane, lanes)
        readers |= warp_read(warp, probe->sources[other], probe->wide, lane) ? LANE_BITS[lane] : 0;
    return readers;
}

static void on_probed(Listener *self, const Warp *warp, const Instruction *probe, LaneMask lanes) {
    if (probe->execute != execute_probe)
        return;
    ShuffleCheck *check = (ShuffleCheck *)self;
    const ShuffleFlow *flow = probe->detail;
    Taint taint = {0};
    for (uint32_t i = 0; i < MAX_FLOW_SOURCES; i++) {
        const LaneMask readers = readers_of(check, warp, probe, i, lanes);
        const Taint source = taint_of(check, warp, flow->sources[i], readers);
        if (flow->kind == FLOW_PASS && i < flow->callee->parameters->len)
            assign(check, warp, flow->callee->parameters->pdata[i], lanes, source);
        taint = join(taint, source);
    }
    if (flow->kind == FLOW_STORE && taint.lanes && is_use(warp, probe, lanes))
        report(findings_of(self), warp, taint);
    else if (flow->target)
        assign(check, warp, flow->target, lanes,
               flow->kind == FLOW_SHUFFLE ? shuffled(check, warp, probe, lanes) : taint);
}

static void forget_block(Listener *self, Block *block) {
    GHashTable *warps = ((ShuffleCheck *)self)->warps;
    for (uint32_t i = 0; i < block->warp_count && g_hash_table_size(warps) > 0; i++)
        tainted_warps -= g_hash_table_remove(warps, &block->warps[i]);
}

DEFINE_CHECK(shuffle) {
    ShuffleCheck *check = g_new0(ShuffleCheck, 1);
    check->check.listener = (Listener){.decoding = on_decoding,
                                       .probed = on_probed,
                                       .block_started = forget_block,
                                       .block_ending = forget_block};
    check->warps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    return &check->check;
}
