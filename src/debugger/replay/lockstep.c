#include "debugger/replay/lockstep.h"

#include <unistd.h>

#include "debugger/replay/drive.h"
#include "debugger/replay/shared_state.h"
#include "sim/core/access.h"
#include "sim/core/device.h"

static struct {
    Leader *leader;
    uint64_t digests[WARP_SIZE]; // for each warp
} lockstep;

static void digest_reads(const Warp *warp, const Touch *touch) {
    static const uint64_t FNV_PRIME = UINT64_C(0x100000001B3);
    uint64_t *digest = &lockstep.digests[warp->index];
    FOR_ACTIVE_LANES(lane, touch->kind == ACCESS_WRITE ? 0 : touch->lanes & ~touch->strays) {
        const Region *region = access_region_near(warp, touch->addresses[lane]);
        const uint8_t *bytes = region->data + (touch->addresses[lane] - region->address);
        for (uint32_t i = 0; i < touch->size; i++)
            *digest = (*digest ^ bytes[i]) * FNV_PRIME;
    }
}

static void report_leader(const Step *step) {
    if (step->warp)
        *lockstep.leader = (Leader){step->warp->index, step->track->pace, step->track->steps,
                                    lockstep.digests[step->warp->index], true};
    _exit(0);
}

const Leader *lockstep_find_leader(Instant instant) {
    lockstep.leader = board_share(sizeof(Leader));
    tracker.touched = digest_reads;
    if (!drive_scout())
        return lockstep.leader;
    tracker.stepped = report_leader;
    tracker.alarm = instant;
    return NULL;
}

static bool is_level(const Step *step, const void *data) {
    const Leader *leader = data;
    return step->warp->index == leader->warp ? step->track->steps == leader->steps
                                             : step->track->pace.lines >= leader->pace.lines;
}

bool lockstep_level(BlockTrack *block, const Leader *leader, LaneMask running[WARP_SIZE]) {
    for (uint32_t i = 0; leader->is_known && i < block->block->warp_count; i++)
        running[i] = drive_warp(&block->block->warps[i], is_level, leader);
    return leader->is_known && !device.fault && block->warps[leader->warp].steps == leader->steps &&
           lockstep.digests[leader->warp] == leader->digest;
}
