#include "sim/core/livelock.h"

#include "sim/base/hash.h"
#include "sim/core/block.h"
#include "sim/core/device.h"

// Most waits are short, and not worth a fingerprint.
enum { FIRST_CHECKPOINT = 4 };

static uint64_t mix_words(uint64_t hash, const void *words, size_t size) {
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        hash = hash_mix(hash, ((const uint64_t *)words)[i]);
    return hash;
}

static uint64_t fingerprint_of(const Block *block) {
    uint64_t hash = 0;
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        hash = mix_words(hash, warp->stack.rows, (size_t)warp->stack.size * WARP_SIZE);
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            hash = hash_mix(hash_mix(hash, path->lanes), (uintptr_t)path->next);
            for (const Frame *frame = path->frame; frame; frame = frame->caller)
                hash = mix_words(hash_mix(hash, (uintptr_t)frame->call), frame->registers,
                                 frame->function->code->registers_size);
        }
    }
    return hash;
}

// Brent's cycle detection: the state is saved after 4, 8, 16... stalls, so a cycle of any length is
// found in the end.
void livelock_observe(LivelockDetector *livelock, const Block *block) {
    if (livelock->changes != device.changes)
        *livelock = (LivelockDetector){.changes = device.changes};
    const uint64_t stalls = ++livelock->stalls;
    if (livelock->proved || stalls < FIRST_CHECKPOINT)
        return;
    const uint64_t fingerprint = fingerprint_of(block);
    livelock->proved = stalls > FIRST_CHECKPOINT && fingerprint == livelock->fingerprint;
    if ((stalls & (stalls - 1)) == 0)
        livelock->fingerprint = fingerprint;
}

bool livelock_is_proved(const LivelockDetector *livelock) {
    return livelock->proved && livelock->changes == device.changes;
}
