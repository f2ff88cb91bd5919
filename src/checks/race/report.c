#include "checks/race/report.h"

#include <inttypes.h>

#include "checks/report/describe.h"

static const char *const WHAT_IS_MISSING[] = {
    [CONCURRENT_IN_WARP] =
        "with no __syncwarp between them; the lanes of a warp need not run in step",
    [CONCURRENT_IN_BLOCK] = "with no __syncthreads between them",
    [CONCURRENT_IN_GRID] = "and blocks run in no set order",
    [CONCURRENT_WITH_PARENT] =
        "in the parent grid, after the launch; a child may start at any time",
    [CONCURRENT_IN_STREAMS] = "in another stream, and neither stream waits for the other",
    [CONCURRENT_WITHOUT_FENCE] =
        "and atomics order the two only if there is a __threadfence before the release",
};

#define LOST_UPDATE "so one update can undo the other; use an atomic, such as atomicAdd"

static char *describe_side(const RaceAccess *side) {
    if (!side->block)
        return g_strdup(side->api);
    return describe_position(dim3_position(side->block->size, side->thread), side->block->index);
}

static bool same_address(const PtxOperand *a, const PtxOperand *b) {
    return a->kind == PTX_OPERAND_ADDRESS && b->kind == PTX_OPERAND_ADDRESS &&
           a->items->kind == b->items->kind && a->items->bits == b->items->bits &&
           a->items->offset == b->items->offset;
}

// Whether the instruction is the load or the store of an update in place, such as `n[i]++`.
static bool is_half_of_update(const Warp *warp) {
    enum { LONGEST_UPDATE = 32 };
    const GArray *all = warp->frame->function->ptx->instructions;
    const PtxInstruction *own = warp->instruction->ptx;
    const int loads = g_str_has_prefix(own->opcode, "ld.");
    const ptrdiff_t index = own - (const PtxInstruction *)all->data;
    for (ptrdiff_t distance = 1; distance < LONGEST_UPDATE; distance++) {
        const ptrdiff_t at = loads ? index + distance : index - distance;
        const PtxInstruction *other =
            at >= 0 && at < all->len ? &g_array_index(all, PtxInstruction, at) : NULL;
        if (other && g_str_has_prefix(other->opcode, loads ? "st." : "ld.") &&
            same_address(&own->operands[loads], &other->operands[!loads]))
            return true;
    }
    return false;
}

static bool is_lost_update(const Race *race) {
    return race->relation <= CONCURRENT_IN_GRID && race->earlier.kind == ACCESS_WRITE &&
           is_half_of_update(race->warp) &&
           place_equal(race->earlier.place, warp_place(race->warp));
}

// One line often races within a warp, within a block and across blocks. The widest race outranks
// the others, since only its repair mends them all.
static uint32_t rank_of(const Race *race) {
    return race->relation <= CONCURRENT_IN_GRID ? race->relation : CONCURRENT_IN_GRID;
}

// The first race that is seen is usually within a warp, even where other warps race later, so the
// message names both kinds of barrier.
static const char *what_is_missing(const Race *race, bool loses_update) {
    if (loses_update)
        return race->relation == CONCURRENT_IN_GRID ? "and blocks run in no set order, " LOST_UPDATE
                                                    : LOST_UPDATE;
    if (race->relation == CONCURRENT_IN_WARP && race->warp->block->warp_count > 1)
        return "with no __syncthreads and no __syncwarp between them; even the lanes of one warp "
               "need not run in step";
    return WHAT_IS_MISSING[race->relation];
}

static ConcurrentAccess concurrent_access_of(const Race *race) {
    const RaceAccess *side = &race->earlier;
    return (ConcurrentAccess){side->block ? side->block->grid_serial : 0,
                              side->block ? side->block->index : (Dim3){0}, side->thread,
                              side->kind, race->region->address + race->offset};
}

void race_report(Findings *findings, const Race *race) {
    const bool loses_update = is_lost_update(race);
    const ConcurrentAccess concurrent = concurrent_access_of(race);
    const CheckFinding finding = {FINDING_RACE,
                                  race->severity,
                                  .warp = race->warp,
                                  .lane = race->later.thread % WARP_SIZE,
                                  .concurrent = &concurrent,
                                  .place = race->later.place,
                                  .region = race->region,
                                  .rank = rank_of(race) + (loses_update ? CONCURRENT_IN_GRID : 0),
                                  .related = {race->earlier.place, "the other access"}};
    if (findings_repeat(findings, &finding))
        return;
    g_autofree char *later = describe_side(&race->later);
    g_autofree char *earlier = describe_side(&race->earlier);
    g_autofree char *region = describe_region(race->region);
    findings_report(findings, &finding, "%s %s offset %" PRIu64 " of %s, which %s %s%s, %s", later,
                    describe_verb(race->later.kind), race->offset, region, earlier,
                    race->earlier.kind == race->later.kind ? "also " : "",
                    describe_verb(race->earlier.kind), what_is_missing(race, loses_update));
}
