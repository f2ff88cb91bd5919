// Finds a __syncthreads that only part of a block reaches. Hardware lets threads through once all
// that are alive wait at any barrier, so the program runs on, but the barrier orders less than it
// seems to.
#include "checks/report/check.h"
#include "sim/core/block.h"

typedef struct {
    Warp *warp;
    const Path *path;
} Waiter;

static SourcePlace place_of(Waiter waiter) {
    return frame_place(waiter.path->frame, waiter.path->next);
}

// The optimiser may copy a barrier, so only the source's lines can tell two apart.
static bool wait_at_different_barriers(Waiter a, Waiter b) {
    return place_of(a).line != place_of(b).line &&
           g_str_has_prefix(a.path->next->ptx->opcode, "bar.");
}

static const Warp *warp_at(Waiter waiter) {
    waiter.warp->frame = waiter.path->frame;
    waiter.warp->instruction = waiter.path->next;
    return waiter.warp;
}

static void report_different_barriers(Findings *findings, Waiter first, Waiter other) {
    const CheckFinding finding = {FINDING_BARRIER, .warp = warp_at(first),
                                  .lane = lanes_first(first.path->lanes),
                                  .related = {place_of(other), "the other barrier"}};
    if (findings_repeat(findings, &finding))
        return;
    g_autofree char *here = describe_thread(first.warp, lanes_first(first.path->lanes));
    g_autofree char *there = describe_thread(other.warp, lanes_first(other.path->lanes));
    findings_report(findings, &finding, "%s waits at this barrier while %s waits at another", here,
                    there);
}

static void report_exited(Findings *findings, Waiter first, uint32_t threads) {
    const Block *block = first.warp->block;
    const Frame *kernel = first.path->frame;
    while (kernel->caller)
        kernel = kernel->caller;
    const SourcePlace last_exit =
        block->last_exit ? frame_place(kernel, block->last_exit) : (SourcePlace){0};
    const CheckFinding finding = {FINDING_BARRIER, SEVERITY_WARNING, .warp = warp_at(first),
                                  .lane = lanes_first(first.path->lanes),
                                  .related = {last_exit, "they leave here"}};
    findings_report(findings, &finding,
                    "%u of the %u threads of block (%u,%u,%u) have exited without reaching this "
                    "barrier, which hardware forgives",
                    threads - block->live_threads, threads, block->index.x, block->index.y,
                    block->index.z);
}

static void on_barrier(Listener *self, Block *block, uint32_t number) {
    if (block->barriers[number].expected != 0)
        return;
    Waiter first = {0};
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            const Waiter waiter = {warp, path};
            if (!first.warp) {
                first = waiter;
            } else if (path->next != first.path->next &&
                       wait_at_different_barriers(first, waiter)) {
                report_different_barriers(findings_of(self), first, waiter);
                return;
            }
        }
    }
    const uint32_t threads = (uint32_t)dim3_volume(block->grid->shape.block);
    if (first.warp && block->live_threads < threads && place_of(first).file)
        report_exited(findings_of(self), first, threads);
}

DEFINE_CHECK(barrier) {
    return check_new((Listener){.barrier = on_barrier});
}
