#include "debugger/replay/inspect_job.h"

#include <unistd.h>

#include "debugger/frames/eval_context.h"
#include "debugger/frames/source_line.h"
#include "debugger/queries/inspect.h"
#include "debugger/replay/checkpoint.h"
#include "debugger/replay/lockstep.h"
#include "debugger/replay/look_ahead.h"
#include "debugger/replay/message.h"
#include "wire/report.h"

// A block that has been stopped.
typedef struct {
    BlockTrack *track;
    LaneMask running[WARP_SIZE]; // for each warp that was about to run an instruction, the lanes
} StoppedBlock;

static json_t *reply_to(const StopState *stop, const json_t *query) {
    if (g_strcmp0(string_in(query, "ask"), "syntax") != 0)
        return inspect_query(stop, query);
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = expression_parse(string_in(query, "expression"), &error);
    return json_pack("{ss*}", "error", expression ? NULL : error->message);
}

static json_t *reply_to_all(StopState stop, const json_t *queries) {
    json_auto_t *allocations = mailbox_read(&shared_state->allocations);
    stop.allocations = allocations;
    json_t *replies = json_array();
    for (size_t i = 0; i < json_array_size(queries); i++)
        json_array_append_new(replies, reply_to(&stop, json_array_get(queries, i)));
    return replies;
}

static json_t *inspect_on_host(ReplayTime time, const json_t *queries) {
    const Checkpoint *checkpoint = checkpoint_before(time);
    g_autofree MemoryRange *ranges = g_new(MemoryRange, checkpoint->transfer_count);
    for (uint32_t i = 0; i < checkpoint->transfer_count; i++)
        ranges[i] = shared_state->transfers[checkpoint->first_transfer + i].range;
    return json_pack(
        "{so}", "answers",
        reply_to_all((StopState){.ranges = ranges, .range_count = checkpoint->transfer_count},
                     queries));
}

static LaneMask lanes_next(const StoppedBlock *stopped, const Warp *warp) {
    const Path *path = warp_next_path(warp);
    return stopped->running[warp->index] ? stopped->running[warp->index] : path ? path->lanes : 0;
}

static bool begins_another_line(const ReplayStep *step, const void *steps) {
    return step->entering && step->track->steps > *(const uint64_t *)steps + 1;
}

static const LineAccesses *predict_line_accesses(Warp *warp, const WarpTrack *track) {
    LineAccesses *accesses = shared_memory_new(sizeof *accesses);
    *accesses = track->line_accesses[track->current];
    if (fork_look_ahead()) {
        const uint64_t steps = track->steps;
        const bool has_gone_on = run_warp_until(warp, begins_another_line, &steps) != 0;
        *accesses = track->line_accesses[track->current ^ has_gone_on];
        _exit(0);
    }
    return accesses;
}

static json_t *reply_in_kernel(const StoppedBlock *stopped, uint32_t thread,
                               const json_t *queries) {
    if (json_array_size(queries) == 0)
        return json_array();
    Block *block = stopped->track->block;
    g_autofree StoppedWarp *warps = g_new(StoppedWarp, block->warp_count);
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const WarpTrack *track = &stopped->track->warps[i];
        warps[i] = (StoppedWarp){track->steps > 0, lanes_next(stopped, &block->warps[i]),
                                 track->line_accesses[track->current ^ 1],
                                 track->line_accesses[track->current]};
    }
    const uint32_t own = thread / WARP_SIZE;
    return reply_to_all(
        (StopState){block, thread, warps,
                    .line = predict_line_accesses(&block->warps[own], &stopped->track->warps[own])},
        queries);
}

// The path as it is in the innermost function of the student's own.
static Path in_own_code(Path path) {
    while (path.frame->caller && !function_place(path.frame->function, path.next->ptx).file) {
        path.next = path.frame->call;
        path.frame = path.frame->caller;
    }
    return path;
}

// NULL for a lane that has not begun, or has finished.
static json_t *location_of(const StoppedBlock *stopped, const Warp *warp, uint32_t lane) {
    const WarpTrack *track = &stopped->track->warps[warp->index];
    const Path *path = warp_path_of(warp, lane);
    if (!path || track->steps == 0)
        return NULL;
    const Path own = in_own_code(*path);
    const SourcePlace place = frame_place(own.frame, own.next);
    g_autofree char *function = source_function_of(own.frame, own.next);
    return json_pack("{so so* si ss si s[II] sb}", "thread", thread_to_json(thread_of(warp, lane)),
                     "path", place.file ? path_to_json(place.file) : NULL, "line", (int)place.line,
                     "function", function, "level", (int)source_level_of(own.frame, own.next),
                     "pace", (json_int_t)track->progress.barriers,
                     (json_int_t)track->progress.lines, "is_poised",
                     path->state != PATH_AT_BARRIER && tracker_would_enter(track, path, lane));
}

static json_t *grid_to_json(const Grid *grid) {
    g_autofree char *name = wire_demangle(grid->kernel->function->ptx->name);
    return json_pack("{ss so so sb}", "kernel", name, "grid_size", dim3_to_json(grid->shape.grid),
                     "block_size", dim3_to_json(grid->shape.block), "is_child",
                     grid->launched.file != NULL);
}

static json_t *inspect_in_kernel(StoppedBlock *stopped, const Warp *runner, const json_t *job) {
    const ReplayThread focus = thread_from_json(json_object_get(job, "focus"));
    json_t *outcome = grid_to_json(runner->block->grid);
    json_object_set_new(outcome, "interval", json_integer((json_int_t)stopped->track->interval));
    json_object_set_new(outcome, "runner",
                        location_of(stopped, runner, lanes_first(stopped->running[runner->index])));

    BlockTrack *focused =
        focus.grid == runner->block->grid->serial ? tracker_block(focus.grid, focus.block) : NULL;
    if (!focused || focus.thread >= dim3_volume(focused->block->grid->shape.block))
        return outcome;
    if (focused != stopped->track)
        *stopped = (StoppedBlock){focused, {0}};
    const Warp *warp = &focused->block->warps[focus.thread / WARP_SIZE];
    const LaneMask lanes = lanes_next(stopped, warp);
    json_object_set_new(outcome, "focus", location_of(stopped, warp, focus.thread % WARP_SIZE));
    if (lanes)
        json_object_set_new(outcome, "warp", location_of(stopped, warp, lanes_first(lanes)));
    json_object_set_new(outcome, "answers",
                        reply_in_kernel(stopped, focus.thread, json_object_get(job, "questions")));
    return outcome;
}

static json_t *inspect_in_lockstep(const ReplayStep *round, const json_t *job) {
    StoppedBlock stopped = {round->block, {0}};
    const Leader *leader = lockstep_find_leader(number_in(job, "instant"));
    if (!leader)
        return NULL;
    if (!lockstep_align(stopped.track, leader, stopped.running))
        return json_pack("{sb}", "is_out_of_step", true);
    return inspect_in_kernel(&stopped, &stopped.track->block->warps[leader->warp], job);
}

json_t *inspect_job_run(const ReplayStep *step, const json_t *job) {
    if (!step->block)
        return inspect_on_host(number_in(job, "instant"), json_object_get(job, "questions"));
    if (!step->warp)
        return inspect_in_lockstep(step, job);
    StoppedBlock stopped = {step->block, {0}};
    stopped.running[step->warp->index] = step->path->lanes;
    restore_step_path(step);
    return inspect_in_kernel(&stopped, step->warp, job);
}
