#include "checks/order/clock.h"

#include <glib.h>
#include <string.h>

struct VectorClock {
    uint64_t key; // a leaf's; in a branch, the bits above `bit` that all its keys share
    uint64_t bit; // the highest in which a branch's keys differ; 0 in a leaf
    size_t references;
    uint64_t serial;
    // The serials of the last trees that were found to hold nothing later than this one. After a
    // barrier for the whole grid, every block joins nearly the same two clocks.
    uint64_t includes[2];
    VectorClock *children[2]; // a branch's: the keys without that bit, and those with it
    Tick times[];             // a leaf's
};

// Only the main worker has clocks.
static uint64_t next_serial(void) {
    static uint64_t serial;
    return ++serial;
}

static VectorClock *acquire(VectorClock *clock) {
    clock->references++;
    return clock;
}

static void release(VectorClock *clock) {
    if (--clock->references > 0)
        return;
    if (clock->bit != 0) {
        release(clock->children[0]);
        release(clock->children[1]);
    }
    g_free(clock);
}

static VectorClock *leaf_new(uint64_t key, const Tick *times) {
    VectorClock *leaf = g_malloc(sizeof *leaf + WARP_SIZE * sizeof(Tick));
    *leaf = (VectorClock){.key = key, .references = 1, .serial = next_serial()};
    memcpy(leaf->times, times, WARP_SIZE * sizeof(Tick));
    return leaf;
}

static uint64_t bits_above(uint64_t key, uint64_t bit) {
    return key & ~(bit | (bit - 1));
}

// Takes ownership of the children.
static VectorClock *branch_new(uint64_t bit, VectorClock *low, VectorClock *high) {
    VectorClock *branch = g_new(VectorClock, 1);
    *branch = (VectorClock){bits_above(low->key, bit), bit, .references = 1,
                            .serial = next_serial(), .children = {low, high}};
    return branch;
}

static VectorClock *join_leaves(VectorClock *a, VectorClock *b) {
    Tick times[WARP_SIZE];
    Tick beyond_a = 0;
    Tick beyond_b = 0;
    FOR_LANES(index) {
        times[index] = MAX(a->times[index], b->times[index]);
        beyond_a |= times[index] ^ a->times[index];
        beyond_b |= times[index] ^ b->times[index];
    }
    return !beyond_b ? acquire(b) : !beyond_a ? acquire(a) : leaf_new(a->key, times);
}

static bool has_children(const VectorClock *branch, VectorClock *const *children) {
    return branch->children[0] == children[0] && branch->children[1] == children[1];
}

static bool lies_under(const VectorClock *inner, const VectorClock *branch) {
    return branch->bit > inner->bit && bits_above(inner->key, branch->bit) == branch->key;
}

static VectorClock *join(VectorClock *a, VectorClock *b);

static VectorClock *join_afresh(VectorClock *a, VectorClock *b) {
    const bool alike = a->bit == b->bit && a->key == b->key;
    if (alike && a->bit == 0)
        return join_leaves(a, b);
    if (lies_under(b, a))
        return join_afresh(b, a);
    if (!alike && !lies_under(a, b)) {
        const uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(a->key ^ b->key));
        return a->key & bit ? branch_new(bit, acquire(b), acquire(a))
                            : branch_new(bit, acquire(a), acquire(b));
    }

    VectorClock *children[2];
    for (uint32_t side = 0; side < 2; side++) {
        VectorClock *ours = alike ? a->children[side] : ((a->key & b->bit) != 0) == side ? a : NULL;
        children[side] = ours ? join(ours, b->children[side]) : acquire(b->children[side]);
    }
    VectorClock *same = has_children(b, children)            ? b
                        : alike && has_children(a, children) ? a
                                                             : NULL;
    if (!same)
        return branch_new(b->bit, children[0], children[1]);
    release(children[0]);
    release(children[1]);
    return acquire(same);
}

static bool is_known_to_include(const VectorClock *clock, const VectorClock *other) {
    return clock == other || clock->includes[0] == other->serial ||
           clock->includes[1] == other->serial;
}

static void note_inclusion(VectorClock *clock, const VectorClock *other) {
    if (clock != other) {
        clock->includes[1] = clock->includes[0];
        clock->includes[0] = other->serial;
    }
}

// Returns a new reference. Where either argument holds the answer, that is shared and not copied.
static VectorClock *join(VectorClock *a, VectorClock *b) {
    if (is_known_to_include(b, a))
        return acquire(b);
    if (is_known_to_include(a, b))
        return acquire(a);
    VectorClock *joined = join_afresh(a, b);
    note_inclusion(joined, a);
    note_inclusion(joined, b);
    return joined;
}

void clock_clear(VectorClock **clock) {
    if (*clock)
        release(g_steal_pointer(clock));
}

void clock_join(VectorClock **clock, VectorClock *other) {
    if (!other)
        return;
    VectorClock *joined = *clock ? join(*clock, other) : acquire(other);
    clock_clear(clock);
    *clock = joined;
}

static const VectorClock *find_leaf(const VectorClock *clock, uint64_t key) {
    while (clock && clock->bit != 0)
        clock = clock->children[(key & clock->bit) != 0];
    return clock && clock->key == key ? clock : NULL;
}

void clock_join_times(VectorClock **clock, uint64_t key, const Tick times[WARP_SIZE]) {
    const VectorClock *known = find_leaf(*clock, key);
    bool is_news = false;
    FOR_LANES(index)
        is_news |= times[index] > (known ? known->times[index] : 0);
    if (!is_news)
        return;
    VectorClock *leaf = leaf_new(key, times);
    clock_join(clock, leaf);
    release(leaf);
}

Tick clock_time(const VectorClock *clock, uint64_t key, uint32_t index) {
    const VectorClock *leaf = find_leaf(clock, key);
    return leaf ? leaf->times[index] : 0;
}
