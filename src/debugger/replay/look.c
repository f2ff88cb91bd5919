#include "debugger/replay/look.h"

#include <unistd.h>

#include "debugger/frames/eval_context.h"
#include "debugger/frames/source_line.h"
#include "debugger/queries/inspect.h"
#include "debugger/replay/checkpoint.h"
#include "debugger/replay/drive.h"
#include "debugger/replay/lockstep.h"
#include "debugger/replay/message.h"
#include "wire/report.h"

// A block at rest.
typedef struct {
    BlockTrack *track;
    LaneMask running[WARP_SIZE]; // for each warp that was about to run an instruction, the lanes
} Stage;

static json_t *answer(const Scene *scene, const json_t *question) {
    if (g_strcmp0(string_in(question, "ask"), "syntax") != 0)
        return inspect_answer(scene, question);
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = expression_parse(string_in(question, "expression"), &error);
    return json_pack("{ss*}", "error", expression ? NULL : error->message);
}

static json_t *answer_all(Scene scene, const json_t *questions) {
    json_auto_t *allocations = letter_read(&board->allocations);
    scene.allocations = allocations;
    json_t *answers = json_array();
    for (size_t i = 0; i < json_array_size(questions); i++)
        json_array_append_new(answers, answer(&scene, json_array_get(questions, i)));
    return answers;
}

static json_t *look_on_host(Instant instant, const json_t *questions) {
    const Checkpoint *checkpoint = checkpoint_before(instant);
    g_autofree Sweep *sweeps = g_new(Sweep, checkpoint->deed_count);
    for (uint32_t i = 0; i < checkpoint->deed_count; i++)
        sweeps[i] = board->deeds[checkpoint->first_deed + i].sweep;
    return json_pack(
        "{so}", "answers",
        answer_all((Scene){.sweeps = sweeps, .sweep_count = checkpoint->deed_count}, questions));
}

static LaneMask lanes_next(const Stage *stage, const Warp *warp) {
    const Path *path = warp_next_path(warp);
    return stage->running[warp->index] ? stage->running[warp->index] : path ? path->lanes : 0;
}

static bool begins_another_line(const Step *step, const void *steps) {
    return step->entering && step->track->steps > *(const uint64_t *)steps + 1;
}

static const Trail *foresee_line(Warp *warp, const WarpTrack *track) {
    Trail *trail = board_share(sizeof *trail);
    *trail = track->trails[track->present];
    if (drive_scout()) {
        const uint64_t steps = track->steps;
        const bool has_gone_on = drive_warp(warp, begins_another_line, &steps) != 0;
        *trail = track->trails[track->present ^ has_gone_on];
        _exit(0);
    }
    return trail;
}

static json_t *answer_in_kernel(const Stage *stage, uint32_t thread, const json_t *questions) {
    if (json_array_size(questions) == 0)
        return json_array();
    Block *block = stage->track->block;
    g_autofree WarpScene *warps = g_new(WarpScene, block->warp_count);
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const WarpTrack *track = &stage->track->warps[i];
        warps[i] = (WarpScene){track->steps > 0, lanes_next(stage, &block->warps[i]),
                               track->trails[track->present ^ 1], track->trails[track->present]};
    }
    const uint32_t own = thread / WARP_SIZE;
    return answer_all((Scene){block, thread, warps,
                              .line = foresee_line(&block->warps[own], &stage->track->warps[own])},
                      questions);
}

// The path as it stands in the innermost function of the student's own.
static Path in_own_code(Path path) {
    while (path.frame->caller && !function_place(path.frame->function, path.next->ptx).file) {
        path.next = path.frame->call;
        path.frame = path.frame->caller;
    }
    return path;
}

// NULL for a lane that has not begun, or has finished.
static json_t *footing_of(const Stage *stage, const Warp *warp, uint32_t lane) {
    const WarpTrack *track = &stage->track->warps[warp->index];
    const Path *path = warp_path_of(warp, lane);
    if (!path || track->steps == 0)
        return NULL;
    const Path own = in_own_code(*path);
    const SourcePlace place = frame_place(own.frame, own.next);
    g_autofree char *function = source_function_of(own.frame, own.next);
    return json_pack("{so so* si ss si s[II] sb}", "thread", thread_to_json(thread_of(warp, lane)),
                     "path", place.file ? path_to_json(place.file) : NULL, "line", (int)place.line,
                     "function", function, "level", (int)source_level_of(own.frame, own.next),
                     "pace", (json_int_t)track->pace.barriers, (json_int_t)track->pace.lines,
                     "is_poised",
                     path->state != PATH_AT_BARRIER && tracker_would_enter(track, path, lane));
}

static json_t *grid_to_json(const Grid *grid) {
    g_autofree char *name = wire_demangle(grid->kernel->function->ptx->name);
    return json_pack("{ss so so sb}", "kernel", name, "grid_size", dim3_to_json(grid->shape.grid),
                     "block_size", dim3_to_json(grid->shape.block), "is_child",
                     grid->launched.file != NULL);
}

static json_t *look_in_kernel(Stage *stage, const Warp *runner, const json_t *job) {
    const ThreadId focus = thread_from_json(json_object_get(job, "focus"));
    json_t *outcome = grid_to_json(runner->block->grid);
    json_object_set_new(outcome, "interval", json_integer((json_int_t)stage->track->interval));
    json_object_set_new(outcome, "runner",
                        footing_of(stage, runner, lanes_first(stage->running[runner->index])));

    BlockTrack *focused =
        focus.grid == runner->block->grid->serial ? tracker_block(focus.grid, focus.block) : NULL;
    if (!focused || focus.thread >= dim3_volume(focused->block->grid->shape.block))
        return outcome;
    if (focused != stage->track)
        *stage = (Stage){focused, {0}};
    const Warp *warp = &focused->block->warps[focus.thread / WARP_SIZE];
    const LaneMask lanes = lanes_next(stage, warp);
    json_object_set_new(outcome, "focus", footing_of(stage, warp, focus.thread % WARP_SIZE));
    if (lanes)
        json_object_set_new(outcome, "warp", footing_of(stage, warp, lanes_first(lanes)));
    json_object_set_new(outcome, "answers",
                        answer_in_kernel(stage, focus.thread, json_object_get(job, "questions")));
    return outcome;
}

static json_t *look_in_step(const Step *round, const json_t *job) {
    Stage stage = {round->block, {0}};
    const Leader *leader = lockstep_find_leader(number_in(job, "instant"));
    if (!leader)
        return NULL;
    if (!lockstep_level(stage.track, leader, stage.running))
        return json_pack("{sb}", "is_out_of_step", true);
    return look_in_kernel(&stage, &stage.track->block->warps[leader->warp], job);
}

json_t *look_at(const Step *step, const json_t *job) {
    if (!step->block)
        return look_on_host(number_in(job, "instant"), json_object_get(job, "questions"));
    if (!step->warp)
        return look_in_step(step, job);
    Stage stage = {step->block, {0}};
    stage.running[step->warp->index] = step->path->lanes;
    drive_rest(step);
    return look_in_kernel(&stage, step->warp, job);
}
