#include "checks/race/report.h"

#include <inttypes.h>

#include "checks/report/describe.h"

static const char *const WHAT_IS_MISSING[] = {
    [APART_IN_WARP] = "with no __syncwarp between them; the lanes of a warp need not run in step",
    [APART_IN_BLOCK] = "with no __syncthreads between them",
    [APART_IN_GRID] = "and blocks run in no set order",
    [APART_FROM_PARENT] = "in the parent grid, after the launch; a child may start at any time",
    [APART_IN_STREAMS] = "in another stream, and neither stream waits for the other",
    [APART_FOR_WANT_OF_FENCE] =
        "and atomics order the two only if there is a __threadfence before the release",
};

#define LOST_UPDATE "so one update can undo the other; use an atomic, such as atomicAdd"

static char *describe_party(const Party *party) {
    if (!party->block)
        return g_strdup(party->api);
    return describe_position(dim3_position(party->block->size, party->thread), party->block->index);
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
    return race->relation <= APART_IN_GRID && race->earlier.kind == ACCESS_WRITE &&
           is_half_of_update(race->warp) &&
           place_equal(race->earlier.place, warp_place(race->warp));
}

// A line often races near and far, and only what repairs the farthest repairs them all.
static uint32_t rank_of(const Race *race) {
    return race->relation <= APART_IN_GRID ? race->relation : APART_IN_GRID;
}

// The first race that is seen is mostly within a warp, also where other warps come into it later.
static const char *what_is_missing(const Race *race, bool loses_update) {
    if (loses_update)
        return race->relation == APART_IN_GRID ? "and blocks run in no set order, " LOST_UPDATE
                                               : LOST_UPDATE;
    if (race->relation == APART_IN_WARP && race->warp->block->warp_count > 1)
        return "with no __syncthreads and no __syncwarp between them; even the lanes of one warp "
               "need not run in step";
    return WHAT_IS_MISSING[race->relation];
}

static Rival rival_in(const Race *race) {
    const Party *party = &race->earlier;
    return (Rival){party->block ? party->block->grid_serial : 0,
                   party->block ? party->block->index : (Dim3){0}, party->thread, party->kind,
                   race->region->address + race->offset};
}

void race_report(Findings *findings, const Race *race) {
    const bool loses_update = is_lost_update(race);
    const Rival rival = rival_in(race);
    const Finding finding = {FINDING_RACE,
                             race->severity,
                             .warp = race->warp,
                             .lane = race->later.thread % WARP_SIZE,
                             .rival = &rival,
                             .place = race->later.place,
                             .region = race->region,
                             .rank = rank_of(race) + (loses_update ? APART_IN_GRID : 0),
                             .related = {race->earlier.place, "the other access"}};
    if (findings_repeat(findings, &finding))
        return;
    g_autofree char *later = describe_party(&race->later);
    g_autofree char *earlier = describe_party(&race->earlier);
    g_autofree char *region = describe_region(race->region);
    findings_report(findings, &finding, "%s %s offset %" PRIu64 " of %s, which %s %s%s, %s", later,
                    describe_verb(race->later.kind), race->offset, region, earlier,
                    race->earlier.kind == race->later.kind ? "also " : "",
                    describe_verb(race->earlier.kind), what_is_missing(race, loses_update));
}
