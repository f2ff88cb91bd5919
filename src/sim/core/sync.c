#include "sim/core/sync.h"

#include "sim/core/definedness.h"
#include "sim/core/worker_context.h"

LaneMask execute_barrier(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const uint32_t first = lanes_first(lanes);
    const uint32_t number =
        warp_read(warp, instruction->sources[BARRIER_NUMBER], false, first) % H100_BARRIERS;
    Barrier *barrier = &warp->block->barriers[number];
    barrier->expected =
        (uint32_t)warp_read(warp, instruction->sources[BARRIER_THREADS], false, first);
    if (instruction->number == BARRIER_ARRIVE) {
        barrier->arrived_warps += lanes_have(lanes, lanes_first(warp->alive));
        NOTIFY(barrier_arrived, warp, lanes, number);
        return 0;
    }

    barrier->waiting += lanes_count(lanes);
    if (instruction->number != BARRIER_SYNC)
        barrier->votes += lanes_count(
            lanes & lanes_where(warp_register(warp, instruction->sources[BARRIER_VOTE])));
    warp->at_barrier[number] |= lanes;
    warp_add_path(warp, (Path){lanes, PATH_AT_BARRIER, warp->frame, .next = instruction});
    return lanes;
}

// Threads that have exited are not waited for. Where a count is given, hardware counts whole warps.
static bool is_complete(const Block *block, uint32_t number) {
    const Barrier *barrier = &block->barriers[number];
    if (barrier->waiting == 0)
        return false;
    if (barrier->waiting == block->live_threads && barrier->expected == 0)
        return true;
    uint32_t warps = barrier->arrived_warps;
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        warps += warp->alive != 0 && warp->at_barrier[number] == warp->alive;
    return barrier->expected > 0 && warps * WARP_SIZE >= barrier->expected;
}

static uint32_t reduce_votes(const Barrier *barrier, BarrierOperation operation) {
    if (operation == BARRIER_POPC)
        return barrier->votes;
    return (operation == BARRIER_AND ? barrier->votes == barrier->waiting : barrier->votes > 0)
               ? UINT32_MAX
               : 0;
}

static void release_warp(Warp *warp, const Barrier *barrier, LaneMask waiting) {
    for (uint32_t i = warp->path_count; i-- > 0;) {
        if (warp->paths[i].state != PATH_AT_BARRIER || !(warp->paths[i].lanes & waiting))
            continue;
        Path *path = &warp->paths[i];
        warp->frame = path->frame;
        if (path->next->number != BARRIER_SYNC)
            warp_broadcast(warp, path->next, path->lanes,
                           reduce_votes(barrier, (BarrierOperation)path->next->number));
        *path = (Path){path->lanes, PATH_READY, path->frame, .next = path->next + 1};
        if (warp->path_count > 1) // it may join another
            warp_add_path(warp, warp_take_path(warp, i));
    }
}

bool barrier_release(Block *block) {
    bool released = false;
    for (uint32_t number = 0; number < H100_BARRIERS; number++) {
        if (!is_complete(block, number))
            continue;
        NOTIFY(barrier, block, number);
        for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
            release_warp(warp, &block->barriers[number], warp->at_barrier[number]);
            warp->at_barrier[number] = 0;
        }
        block->barriers[number] = (Barrier){0};
        released = true;
    }
    return released;
}

// A shuffle's flag says only whether its lane was in range.
G_GNUC_NO_INLINE static void mark_result(Participant participant, CollectiveResult result) {
    const Collective *collective = participant.instruction->detail;
    Frame *frame = participant.warp->frame;
    register_mark_lane(frame, participant.instruction->result, participant.lane,
                       worker->tracker && collective->unset_for
                           ? collective->unset_for(participant, result)
                           : (Unset){0});
    register_mark_set(frame, collective->flag, LANE_BITS[participant.lane]);
}

static void complete_collective(Warp *warp, const Instruction *instruction, LaneMask lanes,
                                LaneMask arrived) {
    const Collective *collective = instruction->detail;
    if (!collective->result_for) {
        // Groups with masks of their own may pass the same instruction together.
        for (LaneMask rest = lanes; rest != 0;) {
            const uint32_t lane = lanes_first(rest);
            const LaneMask group = (warp->member_masks[lane] & arrived) | LANE_BITS[lane];
            NOTIFY(warp_synced, warp, group);
            rest &= ~group;
        }
        return;
    }
    FOR_ACTIVE_LANES(lane, lanes) {
        const Participant participant = {warp, instruction, lane,
                                         warp->member_masks[lane] & arrived};
        const CollectiveResult result = collective->result_for(participant);
        if (G_UNLIKELY(warp->shadow || result.is_absent))
            mark_result(participant, result);
        warp_write(warp, instruction->result, false, lane, result.value);
        warp_write(warp, collective->flag, false, lane, result.flag ? UINT32_MAX : 0);
    }
}

LaneMask execute_collective(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    LaneMask expected = 0;
    FOR_ACTIVE_LANES(lane, lanes) {
        warp->contributions[lane] =
            warp_read(warp, instruction->sources[COLLECTIVE_VALUE], instruction->wide, lane);
        warp->member_masks[lane] =
            (LaneMask)warp_read(warp, instruction->sources[COLLECTIVE_MASK], false, lane);
        expected |= warp->member_masks[lane];
    }
    FOR_ACTIVE_LANES(lane, warp_shadow(warp) ? lanes : 0)
        warp->shadow->contributions[lane] =
            register_unset(warp->frame, instruction->sources[COLLECTIVE_VALUE], lane);
    if (expected & warp->alive & ~lanes) {
        warp->at_collective |= lanes;
        warp_add_path(warp, (Path){lanes, PATH_AT_COLLECTIVE, warp->frame, .next = instruction});
        return lanes;
    }
    complete_collective(warp, instruction, lanes, lanes);
    return 0;
}

// The waiting lanes that are at this kind of collective, with this mask.
static LaneMask arrived_lanes(const Warp *warp, const Instruction *instruction,
                              LaneMask member_masks) {
    const Collective *wanted = instruction->detail;
    LaneMask arrived = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_AT_COLLECTIVE &&
            ((const Collective *)path->next->detail)->result_for == wanted->result_for)
            FOR_ACTIVE_LANES(lane, path->lanes)
                arrived |= warp->member_masks[lane] == member_masks ? LANE_BITS[lane] : 0;
    return arrived;
}

static void release_lanes(Warp *warp, LaneMask arrived) {
    warp->at_collective &= ~arrived;
    for (uint32_t i = warp->path_count; i-- > 0;) {
        const LaneMask lanes = warp->paths[i].lanes & arrived;
        if (lanes == 0 || warp->paths[i].state != PATH_AT_COLLECTIVE)
            continue;
        const Path path = warp_take_path(warp, i);
        warp->frame = path.frame;
        complete_collective(warp, path.next, lanes, arrived);
        warp_add_path(
            warp, (Path){path.lanes & ~lanes, PATH_AT_COLLECTIVE, path.frame, .next = path.next});
        warp_add_path(warp, (Path){lanes, PATH_READY, path.frame, .next = path.next + 1});
    }
}

static LaneMask find_complete_collective(const Warp *warp) {
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        for (LaneMask rest = path->state == PATH_AT_COLLECTIVE ? path->lanes : 0; rest != 0;) {
            const LaneMask member_masks = warp->member_masks[lanes_first(rest)];
            const LaneMask arrived = arrived_lanes(warp, path->next, member_masks);
            if ((member_masks & warp->alive & ~arrived) == 0)
                return arrived;
            rest &= ~arrived;
        }
    }
    return 0;
}

void collective_release(Warp *warp) {
    for (LaneMask arrived = 0; (arrived = find_complete_collective(warp)) != 0;)
        release_lanes(warp, arrived);
}

LaneMask collective_missing_lanes(const Warp *warp, const Path *path) {
    const LaneMask member_masks = warp->member_masks[lanes_first(path->lanes)];
    return member_masks & warp->alive & ~arrived_lanes(warp, path->next, member_masks);
}
