#include "course/runner/check_run.h"

#include "course/judge/stored.h"
#include "run/exec/run.h"

enum { ATTEMPT, FIXED, RECORDING_COUNT };

typedef struct Sitting Sitting;

// A transcript in the making.
typedef struct {
    Sitting *sitting;
    Attempt *program;
    CaseResults *results;
    SideStage stage;
    unsigned next_case;
    unsigned running;
    bool probe_due; // the probed case has gone well, and is yet to be perturbed
    bool hung;      // a run has used all its time, as each further case might
} Recording;

// An examination whose runs have not all ended.
struct Sitting {
    GTask *task;
    CheckRun *check_run;
    RunOptions options;
    ComparisonProgress report;
    void *user_data;
    Recording recordings[RECORDING_COUNT];
    GError *error; // the first
};

// A run in flight, and where its result goes.
typedef struct {
    Recording *recording;
    RunResult **result;
} Leg;

static void on_run_done(GObject *source, GAsyncResult *async, void *data);

static void report(Recording *recording, SideStage stage) {
    const Sitting *sitting = recording->sitting;
    recording->stage = stage;
    if (sitting->report)
        sitting->report(sitting->recordings[ATTEMPT].stage, sitting->recordings[FIXED].stage,
                        sitting->user_data);
}

static void on_stage(RunStage stage, G_GNUC_UNUSED const char *activity, void *data) {
    const Leg *leg = data;
    report(leg->recording, stage == RUN_BUILDING ? SIDE_BUILDING : SIDE_RUNNING);
}

static void start_leg(Recording *recording, const RunRequest *request, RunResult **result) {
    Leg *leg = g_new(Leg, 1);
    *leg = (Leg){recording, result};
    recording->running++;
    run_async(request, g_task_get_cancellable(recording->sitting->task), on_stage, on_run_done,
              leg);
}

static RunRequest *request_for(const Recording *recording, unsigned case_number) {
    const Sitting *sitting = recording->sitting;
    return attempt_request(sitting->check_run->lesson, recording->program, case_number,
                           &sitting->options);
}

static void start_case(Recording *recording, unsigned number) {
    CaseRuns *runs = &recording->results->cases[number - 1];
    g_autoptr(RunRequest) request = request_for(recording, number);
    request->sim.counting = true;
    start_leg(recording, request, &runs->run);
    if (request->backend != BACKEND_SIM) {
        request->backend = BACKEND_SIM;
        start_leg(recording, request, &runs->simulated);
    }
}

static CaseRuns *probed_case(const Recording *recording) {
    const unsigned number = lesson_probed_case(recording->sitting->check_run->lesson);
    return &recording->results->cases[number - 1];
}

static void start_probe(Recording *recording) {
    g_autoptr(RunRequest) request =
        request_for(recording, lesson_probed_case(recording->sitting->check_run->lesson));
    request_perturb(request, probed_case(recording)->simulated);
    recording->probe_due = false;
    start_leg(recording, request, &recording->results->perturbed);
}

// A program that does not build fails every case alike.
static void share_failed_build(Recording *recording) {
    CaseResults *results = recording->results;
    const CaseRuns first = results->cases[0];
    for (; recording->next_case <= results->case_count; recording->next_case++)
        results->cases[recording->next_case - 1] =
            (CaseRuns){run_result_ref(first.run), run_result_ref(first.simulated)};
}

// The first case goes alone, since the others would only wait for its build.
static void start_more(Recording *recording) {
    const CaseRuns *first = &recording->results->cases[0];
    if (recording->sitting->error || recording->hung || !first->run || !first->simulated)
        return;
    if (first->run->outcome == OUTCOME_BUILD_FAILED)
        share_failed_build(recording);
    if (recording->probe_due)
        start_probe(recording);
    while (recording->next_case <= recording->results->case_count &&
           recording->running < g_get_num_processors())
        start_case(recording, recording->next_case++);
}

static void conclude(Sitting *sitting) {
    g_autoptr(GTask) task = sitting->task;
    g_autoptr(CheckRun) check_run = sitting->check_run;
    GError *error = sitting->error;
    for (size_t i = 0; i < RECORDING_COUNT; i++)
        g_clear_pointer(&sitting->recordings[i].program, attempt_free);
    g_free(sitting);

    if (error) {
        g_task_return_error(task, error);
        return;
    }
    check_run->verdict = judge_attempt(check_run->lesson, check_run->attempt, check_run->fixed);
    g_task_return_pointer(task, g_steal_pointer(&check_run), (GDestroyNotify)check_run_free);
}

static void take_result(Recording *recording, RunResult **slot, RunResult *result) {
    *slot = result;
    if (slot == &recording->results->perturbed)
        return;
    const bool on_sim = recording->sitting->options.backend == BACKEND_SIM;
    for (unsigned i = 0; on_sim && i < recording->results->case_count; i++)
        if (slot == &recording->results->cases[i].run)
            recording->results->cases[i].simulated = run_result_ref(result);
    recording->hung |= result->limit == LIMIT_TIME || result->limit == LIMIT_BUILD_TIME;
    recording->probe_due |=
        result == probed_case(recording)->simulated && run_result_succeeded(result);
}

static void on_run_done(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    g_autofree Leg *leg = data;
    Recording *recording = leg->recording;
    Sitting *sitting = recording->sitting;
    RunResult *result = run_finish(async, sitting->error ? NULL : &sitting->error);
    recording->running--;
    if (result)
        take_result(recording, leg->result, result);
    start_more(recording);
    if (recording->running == 0)
        report(recording, SIDE_DONE);
    if (sitting->recordings[ATTEMPT].running + sitting->recordings[FIXED].running == 0)
        conclude(sitting);
}

static void begin_recording(Recording *recording, CaseResults **results) {
    *results = case_results_new(recording->sitting->check_run->lesson, recording->program->source);
    recording->results = *results;
    recording->next_case = 2;
    start_case(recording, 1);
}

static void on_prepared(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    Sitting *sitting = data;
    if (!g_task_propagate_boolean(G_TASK(async), &sitting->error)) {
        conclude(sitting);
        return;
    }
    begin_recording(&sitting->recordings[ATTEMPT], &sitting->check_run->attempt);
    if (sitting->check_run->fixed)
        report(&sitting->recordings[FIXED], SIDE_DONE);
    else
        begin_recording(&sitting->recordings[FIXED], &sitting->check_run->fixed);
}

// A student pack has the fixed program's results in place of its source.
static bool prepare_fixed(Sitting *sitting, GError **error) {
    CheckRun *check_run = sitting->check_run;
    const Lesson *lesson = check_run->lesson;
    if (!check_run->fixed && lesson_is_sealed(lesson))
        check_run->fixed = stored_results_load(lesson, error);
    if (check_run->fixed || lesson_is_sealed(lesson))
        return check_run->fixed != NULL;
    g_autofree char *source = lesson_source(lesson, lesson_fixed_step(lesson), error);
    if (source)
        sitting->recordings[FIXED].program = attempt_new(source, lesson->files);
    return source != NULL;
}

// Waking the GPU's driver waits, so it has a thread.
static void prepare_in_thread(GTask *task, G_GNUC_UNUSED void *source, void *data,
                              G_GNUC_UNUSED GCancellable *cancellable) {
    Sitting *sitting = data;
    Backend *backend = &sitting->options.backend;
    GError *error = NULL;
    if (prepare_fixed(sitting, &error) &&
        lesson_backend(sitting->check_run->lesson, *backend, backend, &error))
        g_task_return_boolean(task, true);
    else
        g_task_return_error(task, error);
}

void check_run_async(const CheckRequest *candidate, GCancellable *cancellable,
                     ComparisonProgress progress, GAsyncReadyCallback done, void *user_data) {
    CheckRun *check_run = g_new(CheckRun, 1);
    *check_run = (CheckRun){
        .lesson = lesson_ref(candidate->lesson),
        .fixed = candidate->fixed ? case_results_ref(candidate->fixed) : NULL,
    };

    Sitting *sitting = g_new(Sitting, 1);
    *sitting = (Sitting){
        .task = g_task_new(NULL, cancellable, done, user_data),
        .check_run = check_run,
        .options = *candidate->options,
        .report = progress,
        .user_data = user_data,
        .recordings[ATTEMPT] = {sitting,
                                attempt_new(candidate->attempt->source, candidate->attempt->files)},
        .recordings[FIXED] = {sitting},
    };

    g_autoptr(GTask) preparation = g_task_new(NULL, cancellable, on_prepared, sitting);
    g_task_set_task_data(preparation, sitting, NULL);
    g_task_run_in_thread(preparation, prepare_in_thread);
}

CheckRun *check_run_finish(GAsyncResult *async, GError **error) {
    return g_task_propagate_pointer(G_TASK(async), error);
}

void check_run_free(CheckRun *check_run) {
    g_clear_pointer(&check_run->verdict, verdict_free);
    g_clear_pointer(&check_run->attempt, case_results_unref);
    g_clear_pointer(&check_run->fixed, case_results_unref);
    lesson_unref(check_run->lesson);
    g_free(check_run);
}

static ComparisonSide side_of(const CaseResults *results, unsigned case_number) {
    const CaseRuns *runs = case_results_at(results, case_number);
    return (ComparisonSide){g_strdup(results->source), run_result_ref(runs->run),
                            run_result_ref(runs->simulated)};
}

Comparison *check_run_case(const CheckRun *check_run, unsigned case_number) {
    if (!case_results_at(check_run->attempt, case_number)->run ||
        !case_results_at(check_run->fixed, case_number)->run)
        return NULL;
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.lesson = lesson_ref(check_run->lesson),
                               .case_number = case_number,
                               .broken = side_of(check_run->attempt, case_number),
                               .fixed = side_of(check_run->fixed, case_number)};
    comparison->outputs_match = comparison_outputs_match(comparison);
    return comparison;
}
