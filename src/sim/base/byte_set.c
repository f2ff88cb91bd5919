#include "sim/base/byte_set.h"

#include <glib.h>

ByteSet *byte_set_new(uint64_t size) {
    ByteSet *set = g_try_malloc0(sizeof *set + (size / 64 + 1) * sizeof *set->words);
    if (set)
        set->size = set->missing = size;
    return set;
}

// The bits of the word that holds `start` which lie in the range.
static uint64_t bits_from(uint64_t start, uint64_t end) {
    const uint64_t bits = UINT64_MAX << start % 64;
    return end / 64 == start / 64 ? bits & ~(UINT64_MAX << end % 64) : bits;
}

static uint64_t next_word(uint64_t byte) {
    return (byte | 63) + 1;
}

void byte_set_add(ByteSet *set, uint64_t start, uint64_t end) {
    for (; start < end; start = next_word(start)) {
        const uint64_t added = bits_from(start, end) & ~set->words[start / 64];
        set->words[start / 64] |= added;
        set->missing -= (uint64_t)__builtin_popcountll(added);
    }
}

void byte_set_remove(ByteSet *set, uint64_t start, uint64_t end) {
    for (; start < end; start = next_word(start)) {
        const uint64_t removed = bits_from(start, end) & set->words[start / 64];
        set->words[start / 64] &= ~removed;
        set->missing += (uint64_t)__builtin_popcountll(removed);
    }
}

uint64_t byte_set_find(const ByteSet *set, uint64_t start, uint64_t end, bool present) {
    for (; start < end; start = next_word(start)) {
        const uint64_t word = set->words[start / 64];
        const uint64_t found = bits_from(start, end) & (present ? word : ~word);
        if (found != 0)
            return start / 64 * 64 + (uint64_t)__builtin_ctzll(found);
    }
    return end;
}

void byte_set_copy(ByteSet *set, uint64_t to, const ByteSet *source, uint64_t from, uint64_t size) {
    for (uint64_t at = from; at < from + size;) {
        const bool present = byte_set_has(source, at);
        const uint64_t stop = byte_set_find(source, at, from + size, !present);
        (present ? byte_set_add : byte_set_remove)(set, to + (at - from), to + (stop - from));
        at = stop;
    }
}

void byte_set_add_pattern(ByteSet *set, const AccessPattern *pattern, uint64_t lowest) {
    FOR_RUNS(run, pattern, pattern->lanes & ~pattern->duplicate_lanes) {
        const uint64_t start = lowest + pattern->offsets[run.lane];
        byte_set_add(set, start, start + (uint64_t)run.count * pattern->size);
    }
}

bool byte_set_find_in_pattern(const ByteSet *set, const AccessPattern *pattern, uint64_t lowest,
                              bool present) {
    FOR_RUNS(run, pattern, pattern->lanes & ~pattern->duplicate_lanes) {
        const uint64_t start = lowest + pattern->offsets[run.lane];
        const uint64_t end = start + (uint64_t)run.count * pattern->size;
        if (byte_set_find(set, start, end, present) < end)
            return true;
    }
    return false;
}
