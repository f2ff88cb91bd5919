#include "sim/launch/access_log.h"

#include "sim/base/byte_set.h"
#include "sim/core/block.h"
#include "sim/core/worker_context.h"

// A block that reads what it has written itself is invalid too, since its store was only logged.
static bool validate(const AccessLog *log, GHashTable *written) {
    for (const LogEntry *entry = log->entries; entry; entry = entry->next) {
        if (entry->kind != LOG_ACCESS)
            continue;
        ByteSet *bytes = g_hash_table_lookup(written, entry->region);
        if (!bytes && !entry->stored)
            continue;
        if (!bytes && (bytes = byte_set_new(entry->region->size)))
            g_hash_table_insert(written, entry->region, bytes);
        if (!bytes ||
            (!entry->stored && byte_set_find_in_pattern(bytes, entry->pattern, entry->start, true)))
            return false;
        if (entry->stored)
            byte_set_add_pattern(bytes, entry->pattern, entry->start);
    }
    return true;
}

static void apply(const LogEntry *entry, Block *block) {
    Warp *warp = &block->warps[entry->warp];
    warp->alive = entry->alive;
    warp->frame = entry->frame;
    warp->instruction = entry->instruction;
    if (entry->kind == LOG_BARRIER) {
        NOTIFY(barrier, block, entry->number);
    } else if (entry->kind == LOG_WARP_SYNC) {
        NOTIFY(warp_synced, warp, entry->lanes);
    } else {
        const Access access = access_at(warp, entry->stored ? ACCESS_WRITE : ACCESS_READ,
                                        entry->pattern, entry->region, entry->start, entry->stored);
        notify_access(&access);
        if (entry->stored)
            pattern_scatter(entry->pattern, entry->region->data + entry->start, entry->stored);
    }
}

bool access_log_commit(const AccessLog *log, Block *commit_block, GHashTable *written) {
    if (!log->complete || !validate(log, written))
        return false;
    block_set_rank(commit_block, log->rank);
    NOTIFY(block_started, commit_block);
    NOTIFY(block_running, commit_block);
    for (const LogEntry *entry = log->entries; entry; entry = entry->next)
        apply(entry, commit_block);
    NOTIFY(block_ending, commit_block);
    commit_block->grid->instructions += log->instructions;
    commit_block->grid->blocks_done++;
    return true;
}
