#include "course/runner/comparison.h"

#include "course/judge/stored.h"
#include "run/exec/run.h"

// Each side has a run of its own, and on a GPU a second one in the simulator.
enum { BROKEN, FIXED, BROKEN_SIMULATED, FIXED_SIMULATED, LEG_COUNT };

typedef struct Underway Underway;

// One of the runs that make up a comparison.
typedef struct {
    Underway *whole;
    RunResult **result;
    SideStage stage;
} Leg;

// A comparison whose runs have not all ended.
struct Underway {
    GTask *task;
    Comparison *comparison;
    RunOptions options;
    ComparisonProgress report;
    void *user_data;
    Leg legs[LEG_COUNT];
    unsigned unfinished;
    GError *error; // the first
};

const char *side_stage_name(SideStage stage) {
    static const char *const names[] = {
        [SIDE_PREPARING] = "preparing",   [SIDE_BUILDING] = "building", [SIDE_RUNNING] = "running",
        [SIDE_SIMULATING] = "simulating", [SIDE_DONE] = "done",
    };
    return names[stage];
}

static SideStage side_stage(const Leg *own, const Leg *simulated) {
    bool waiting = own->stage == SIDE_DONE && simulated->whole && simulated->stage != SIDE_DONE;
    return waiting ? SIDE_SIMULATING : own->stage;
}

static void advance(Leg *leg, SideStage stage) {
    const Underway *whole = leg->whole;
    leg->stage = stage;
    if (whole->report)
        whole->report(side_stage(&whole->legs[BROKEN], &whole->legs[BROKEN_SIMULATED]),
                      side_stage(&whole->legs[FIXED], &whole->legs[FIXED_SIMULATED]),
                      whole->user_data);
}

bool comparison_outputs_match(const Comparison *comparison) {
    const RunResult *broken = comparison->broken.run;
    const RunResult *fixed = comparison->fixed.run;
    g_autofree char *got = run_output_text(broken->output);
    g_autofree char *right = run_output_text(fixed->output);
    return broken->outcome != OUTCOME_BUILD_FAILED && fixed->outcome != OUTCOME_BUILD_FAILED &&
           output_first_difference(got, right, comparison->lesson->tolerance) == 0;
}

static void conclude(Underway *whole) {
    g_autoptr(GTask) task = whole->task;
    g_autoptr(Comparison) comparison = whole->comparison;
    GError *error = whole->error;
    g_free(whole);

    if (error) {
        g_task_return_error(task, error);
        return;
    }
    if (!comparison->broken.simulated)
        comparison->broken.simulated = run_result_ref(comparison->broken.run);
    if (!comparison->fixed.simulated)
        comparison->fixed.simulated = run_result_ref(comparison->fixed.run);
    comparison->outputs_match = comparison_outputs_match(comparison);
    g_task_return_pointer(task, g_steal_pointer(&comparison), (GDestroyNotify)comparison_free);
}

static void on_stage(RunStage stage, const char *activity G_GNUC_UNUSED, void *data) {
    advance(data, stage == RUN_BUILDING ? SIDE_BUILDING : SIDE_RUNNING);
}

static void on_run_done(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    Leg *leg = data;
    Underway *whole = leg->whole;
    *leg->result = run_finish(async, whole->error ? NULL : &whole->error);
    advance(leg, SIDE_DONE);
    if (--whole->unfinished == 0)
        conclude(whole);
}

static void start_leg(Underway *whole, int index, const char *source, RunResult **result) {
    const Comparison *comparison = whole->comparison;
    g_autoptr(RunRequest) request =
        lesson_request(comparison->lesson, source, comparison->case_number, &whole->options);
    if (index >= BROKEN_SIMULATED)
        request->backend = BACKEND_SIM;

    whole->legs[index] = (Leg){.whole = whole, .result = result, .stage = SIDE_PREPARING};
    whole->unfinished++;
    run_async(request, g_task_get_cancellable(whole->task), on_stage, on_run_done,
              &whole->legs[index]);
}

static void on_prepared(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    Underway *whole = data;
    if (!g_task_propagate_boolean(G_TASK(async), &whole->error)) {
        conclude(whole);
        return;
    }

    ComparisonSide *broken = &whole->comparison->broken;
    ComparisonSide *fixed = &whole->comparison->fixed;
    const bool stored = fixed->run != NULL;
    const bool on_gpu = whole->options.backend != BACKEND_SIM;
    start_leg(whole, BROKEN, broken->source, &broken->run);
    if (stored)
        whole->legs[FIXED].stage = SIDE_DONE;
    else
        start_leg(whole, FIXED, fixed->source, &fixed->run);
    if (on_gpu)
        start_leg(whole, BROKEN_SIMULATED, broken->source, &broken->simulated);
    if (on_gpu && !stored)
        start_leg(whole, FIXED_SIMULATED, fixed->source, &fixed->simulated);
}

static bool prepare_fixed(Comparison *comparison, GError **error) {
    const Lesson *lesson = comparison->lesson;
    ComparisonSide *fixed = &comparison->fixed;
    if (!lesson_is_sealed(lesson)) {
        fixed->source = lesson_source(lesson, lesson_fixed_step(lesson), error);
        return fixed->source != NULL;
    }
    g_autoptr(CaseResults) stored = stored_results_load(lesson, error);
    if (!stored)
        return false;
    fixed->source = g_strdup(stored->source);
    fixed->run = run_result_ref(case_results_at(stored, comparison->case_number)->run);
    return true;
}

static bool prepare(Comparison *comparison, Backend *backend, GError **error) {
    const Lesson *lesson = comparison->lesson;
    if (!lesson_has_case(lesson, comparison->case_number, error))
        return false;
    comparison->broken.source = lesson_source(lesson, comparison->step, error);
    return comparison->broken.source && prepare_fixed(comparison, error) &&
           lesson_backend(lesson, *backend, backend, error);
}

// Patching and waking the GPU's driver both wait, so they have a thread.
static void prepare_in_thread(GTask *task, G_GNUC_UNUSED void *source, void *data,
                              G_GNUC_UNUSED GCancellable *cancellable) {
    Underway *whole = data;
    GError *error = NULL;
    if (prepare(whole->comparison, &whole->options.backend, &error))
        g_task_return_boolean(task, true);
    else
        g_task_return_error(task, error);
}

void comparison_async(const Lesson *lesson, unsigned step, unsigned case_number,
                      const RunOptions *options, GCancellable *cancellable,
                      ComparisonProgress progress, GAsyncReadyCallback done, void *user_data) {
    Comparison *comparison = g_new(Comparison, 1);
    *comparison =
        (Comparison){.lesson = lesson_ref(lesson), .step = step, .case_number = case_number};

    Underway *whole = g_new(Underway, 1);
    *whole = (Underway){
        .task = g_task_new(NULL, cancellable, done, user_data),
        .comparison = comparison,
        .options = *options,
        .report = progress,
        .user_data = user_data,
    };

    g_autoptr(GTask) preparation = g_task_new(NULL, cancellable, on_prepared, whole);
    g_task_set_task_data(preparation, whole, NULL);
    g_task_run_in_thread(preparation, prepare_in_thread);
}

Comparison *comparison_finish(GAsyncResult *async, GError **error) {
    return g_task_propagate_pointer(G_TASK(async), error);
}

static void side_clear(ComparisonSide *side) {
    g_free(side->source);
    g_clear_pointer(&side->run, run_result_unref);
    g_clear_pointer(&side->simulated, run_result_unref);
}

void comparison_free(Comparison *comparison) {
    lesson_unref(comparison->lesson);
    side_clear(&comparison->broken);
    side_clear(&comparison->fixed);
    g_free(comparison);
}
