#include "sim/launch/access_log.h"

#include "sim/base/byte_set.h"
#include "sim/core/block.h"
#include "sim/core/worker_context.h"

// A block that reads what it has written itself is out of date too, as its store was put off.
static bool is_up_to_date(const Script *script, GHashTable *written) {
    for (const Cue *cue = script->cues; cue; cue = cue->next) {
        if (cue->kind != CUE_ACCESS)
            continue;
        ByteSet *bytes = g_hash_table_lookup(written, cue->region);
        if (!bytes && !cue->stored)
            continue;
        if (!bytes && (bytes = byte_set_new(cue->region->size)))
            g_hash_table_insert(written, cue->region, bytes);
        if (!bytes ||
            (!cue->stored && byte_set_find_in_pattern(bytes, cue->spread, cue->start, true)))
            return false;
        if (cue->stored)
            byte_set_add_pattern(bytes, cue->spread, cue->start);
    }
    return true;
}

static void perform(const Cue *cue, Block *block) {
    Warp *warp = &block->warps[cue->warp];
    warp->alive = cue->alive;
    warp->frame = cue->frame;
    warp->instruction = cue->instruction;
    if (cue->kind == CUE_BARRIER) {
        ANNOUNCE(barrier, block, cue->number);
    } else if (cue->kind == CUE_WARP_SYNC) {
        ANNOUNCE(warp_synced, warp, cue->lanes);
    } else {
        const Access access = access_at(warp, cue->stored ? ACCESS_WRITE : ACCESS_READ, cue->spread,
                                        cue->region, cue->start, cue->stored);
        announce_access(&access);
        if (cue->stored)
            spread_scatter(cue->spread, cue->region->data + cue->start, cue->stored);
    }
}

bool script_perform(const Script *script, Block *understudy, GHashTable *written) {
    if (!script->complete || !is_up_to_date(script, written))
        return false;
    block_place(understudy, script->rank);
    ANNOUNCE(block_started, understudy);
    ANNOUNCE(block_running, understudy);
    for (const Cue *cue = script->cues; cue; cue = cue->next)
        perform(cue, understudy);
    ANNOUNCE(block_ending, understudy);
    understudy->grid->instructions += script->instructions;
    understudy->grid->blocks_done++;
    return true;
}
