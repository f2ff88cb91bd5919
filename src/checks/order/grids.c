#include "checks/order/grids.h"

GridOrder *grid_order_new(GridOrder *parent) {
    GridOrder *grid = g_new0(GridOrder, 1);
    grid->references = 1;
    if (parent) {
        grid->parent = grid_order_ref(parent);
        grid->depth = parent->depth + 1;
        knowledge_join(&grid->from_parent, parent->from_parent);
    }
    return grid;
}

// Tail launches can make a chain of parents that is too long to free by recursion.
void grid_order_unref(GridOrder *grid) {
    while (grid && --grid->references == 0) {
        g_autofree GridOrder *dead = grid;
        knowledge_clear(&dead->from_parent);
        grid = dead->parent;
    }
}

// The kind goes in the low bits, so that no two kinds' numbers meet.
uint64_t child_stream(const ChildLaunch *launch, const BlockOrder *block, Tick now) {
    const uint64_t thread = launch->warp->index * WARP_SIZE + launch->lane;
    const uint64_t numbers[] = {
        [CHILD_STREAM_OF_BLOCK] = block->serial,
        [CHILD_STREAM_OF_THREAD] = block->serial * WARP_SIZE * WARP_SIZE + thread,
        [CHILD_STREAM_NAMED] = launch->handle,
        [CHILD_FIRE_AND_FORGET] = now,
        [CHILD_TAIL_LAUNCH] = 0,
    };
    return numbers[launch->stream] * G_N_ELEMENTS(numbers) + launch->stream;
}

// The child of `ancestor` that `grid` is, or descends from; or NULL.
static const GridOrder *branch_to(const GridOrder *grid, const GridOrder *ancestor) {
    while (grid->depth > ancestor->depth + 1)
        grid = grid->parent;
    return grid->parent == ancestor ? grid : NULL;
}

bool grid_descends_from(const GridOrder *grid, const GridOrder *ancestor) {
    return branch_to(grid, ancestor) != NULL;
}

// A grid is complete only once its descendants are, so it is the nearest common ancestor that
// decides. The host's launches in one task follow each other.
bool grid_precedes(const GridOrder *earlier, const GridOrder *later) {
    if (grid_descends_from(earlier, later))
        return false;
    for (const GridOrder *ours = later; ours->parent; ours = ours->parent) {
        const GridOrder *theirs = branch_to(earlier, ours->parent);
        if (earlier == ours->parent)
            return ours->is_tail_launch;
        if (theirs)
            return ours->is_tail_launch || ours->stream == theirs->stream ||
                   ours->parent->orders_children;
    }
    return earlier != later;
}
