// Finds a shuffle that reads a lane which takes no part in it, and whose undefined result reaches
// memory. Correct reductions read such lanes all the time, and throw what they get away; so the
// lanes that hold such a value are followed, by probes along where it can flow.
#include <stdatomic.h>
#include <string.h>

#include "checks/report/check.h"
#include "checks/warp/shuffle_flow.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "sim/decode/decoder.h"

// A probe's sources. Those of a product are its factors, if they are registers.
enum { LANE, BOUNDS, MASK, PREDICATE = 0, ADDRESS = 0 };

// The lanes in which a carrier is undefined, and the latest shuffle that is to blame.
typedef struct {
    LaneMask lanes;
    SourcePlace shuffled;
    uint32_t absentee;
    bool by_index;
} Doubt;

typedef struct {
    Check check;
    const Function *decoded; // whose `flows` these are
    GHashTable *flows;
    GHashTable *warps; // for each Warp that has any, a table of Doubt by Carrier
} ShuffleCheck;

// While there are none, a probe has next to nothing to do.
static atomic_uint warps_in_doubt;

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
    if (warps_in_doubt > 0 || (flow->kind == FLOW_SHUFFLE && !all_take_part(warp, probe, lanes)))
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

static Doubt doubt_of(const ShuffleCheck *check, const Warp *warp, FlowNode node, LaneMask lanes) {
    GHashTable *doubts = g_hash_table_lookup(check->warps, warp);
    const Doubt *known = doubts && node ? g_hash_table_lookup(doubts, node) : NULL;
    Doubt doubt = known ? *known : (Doubt){0};
    doubt.lanes &= lanes;
    return doubt;
}

static Doubt join(Doubt first, Doubt second) {
    Doubt both = first.lanes ? first : second;
    both.lanes = first.lanes | second.lanes;
    return both;
}

static void assign(ShuffleCheck *check, const Warp *warp, FlowNode node, LaneMask lanes,
                   Doubt doubt) {
    GHashTable *doubts = g_hash_table_lookup(check->warps, warp);
    if (!doubts && doubt.lanes == 0)
        return;
    if (!doubts) {
        worker_require_main(); // one that is given up would leave its doubts behind
        doubts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(check->warps, (void *)warp, doubts);
        warps_in_doubt++;
    }
    doubt = join(doubt, doubt_of(check, warp, node, ~lanes));
    g_hash_table_insert(doubts, (void *)node, g_memdup2(&doubt, sizeof doubt));
}

static Doubt shuffled(const ShuffleCheck *check, const Warp *warp, const Instruction *probe,
                      LaneMask lanes) {
    const LaneMask *masks = warp_register(warp, probe->sources[MASK]);
    uint32_t sources[WARP_SIZE];
    find_sources(warp, probe, sources);
    Doubt inherited =
        doubt_of(check, warp, ((const ShuffleFlow *)probe->detail)->sources[0], lanes);
    const LaneMask offered = inherited.lanes;
    Doubt fresh = {.by_index = has_mode(probe, ".idx")};
    inherited.lanes = 0;
    FOR_ACTIVE_LANES(lane, lanes) {
        if (lanes_have(offered, sources[lane])) {
            inherited.lanes |= LANE_BITS[lane];
        } else if (lanes_have(masks[lane], lane) &&
                   !lanes_have(masks[lane] & warp->alive, sources[lane])) {
            fresh.absentee = fresh.lanes ? fresh.absentee : sources[lane];
            fresh.lanes |= LANE_BITS[lane];
        }
    }
    if (fresh.lanes)
        fresh.shuffled = warp_place(warp);
    return join(inherited, fresh);
}

// Nothing says that local memory is ever read again, or what a whole warp puts in shared memory.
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

// Such a lane tends to give 0, which many a sum relies on. A broadcast from one is of no use at
// all.
static void report(Findings *findings, const Warp *warp, Doubt doubt) {
    const CheckFinding finding = {FINDING_WARP_MASK,
                                  doubt.by_index ? SEVERITY_ERROR : SEVERITY_WARNING,
                                  .place = doubt.shuffled,
                                  .warp = warp,
                                  .lane = lanes_first(doubt.lanes),
                                  .count = lanes_count(doubt.lanes),
                                  .related = {warp_place(warp), "the result is used here"}};
    if (!doubt.shuffled.file || findings_repeat(findings, &finding))
        return;
    g_autofree char *thread = describe_thread(warp, lanes_first(doubt.lanes));
    findings_report(findings, &finding,
                    "this shuffle reads lanes that take no part in it, such as lane %u; what they "
                    "give is undefined, and %s stores a value that depends on it",
                    doubt.absentee, thread);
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
    LaneMask readers = doubt_of(check, warp, flow->sources[other], lanes).lanes;
    FOR_ACTIVE_LANES(lane, lanes)
        readers |= warp_read(warp, probe->sources[other], probe->wide, lane) ? LANE_BITS[lane] : 0;
    return readers;
}

static void on_probed(Listener *self, const Warp *warp, const Instruction *probe, LaneMask lanes) {
    if (probe->execute != execute_probe)
        return;
    ShuffleCheck *check = (ShuffleCheck *)self;
    const ShuffleFlow *flow = probe->detail;
    Doubt doubt = {0};
    for (uint32_t i = 0; i < MAX_FLOW_SOURCES; i++) {
        const LaneMask readers = readers_of(check, warp, probe, i, lanes);
        const Doubt source = doubt_of(check, warp, flow->sources[i], readers);
        if (flow->kind == FLOW_PASS && i < flow->callee->parameters->len)
            assign(check, warp, flow->callee->parameters->pdata[i], lanes, source);
        doubt = join(doubt, source);
    }
    if (flow->kind == FLOW_STORE && doubt.lanes && is_use(warp, probe, lanes))
        report(findings_of(self), warp, doubt);
    else if (flow->target)
        assign(check, warp, flow->target, lanes,
               flow->kind == FLOW_SHUFFLE ? shuffled(check, warp, probe, lanes) : doubt);
}

static void forget_block(Listener *self, Block *block) {
    GHashTable *warps = ((ShuffleCheck *)self)->warps;
    for (uint32_t i = 0; i < block->warp_count && g_hash_table_size(warps) > 0; i++)
        warps_in_doubt -= g_hash_table_remove(warps, &block->warps[i]);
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
