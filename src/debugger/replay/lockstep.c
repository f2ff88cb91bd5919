#include "debugger/replay/lockstep.h"

#include <unistd.h>

#include "debugger/replay/look_ahead.h"
#include "debugger/replay/shared_state.h"
#include "sim/core/access.h"
#include "sim/core/device.h"

static struct {
    Leader *leader;
    uint64_t digests[WARP_SIZE]; // for each warp
} lockstep;

static void digest_reads(const Warp *warp, const RecordedAccess *access) {
    static const uint64_t FNV_PRIME = UINT64_C(0x100000001B3);
    uint64_t *digest = &lockstep.digests[warp->index];
    FOR_ACTIVE_LANES(lane,
                     access->kind == ACCESS_WRITE ? 0 : access->lanes & ~access->out_of_bounds) {
        const Region *region = access_region_near(warp, access->addresses[lane]);
        const uint8_t *bytes = region->data + (access->addresses[lane] - region->address);
        for (uint32_t i = 0; i < access->size; i++)
            *digest = (*digest ^ bytes[i]) * FNV_PRIME;
    }
}

static void report_leader(const ReplayStep *step) {
    if (step->warp)
        *lockstep.leader = (Leader){step->warp->index, step->track->progress, step->track->steps,
                                    lockstep.digests[step->warp->index], true};
    _exit(0);
}

const Leader *lockstep_find_leader(ReplayTime time) {
    lockstep.leader = shared_memory_new(sizeof(Leader));
    tracker.accessed = digest_reads;
    if (!fork_look_ahead())
        return lockstep.leader;
    tracker.stepped = report_leader;
    tracker.notify_from = time;
    return NULL;
}

static bool has_caught_up(const ReplayStep *step, const void *data) {
    const Leader *leader = data;
    return step->warp->index == leader->warp
               ? step->track->steps == leader->steps
               : step->track->progress.lines >= leader->progress.lines;
}

bool lockstep_align(BlockTrack *block, const Leader *leader, LaneMask running[WARP_SIZE]) {
    for (uint32_t i = 0; leader->is_known && i < block->block->warp_count; i++)
        running[i] = run_warp_until(&block->block->warps[i], has_caught_up, leader);
    return leader->is_known && !device.fault && block->warps[leader->warp].steps == leader->steps &&
           lockstep.digests[leader->warp] == leader->digest;
}
