#include "course/verify/verification.h"

#include "course/judge/device_use.h"
#include "course/lesson/attempt.h"
#include "course/verify/lint.h"
#include "course/verify/symptom.h"
#include "run/exec/run.h"

typedef struct {
    Verification *verification;
    RunOptions options;
    GCancellable *cancellable;
    const VerificationListener *listener;
    GQueue waiting; // of Job
    unsigned running;
    unsigned done;
    unsigned total;
    unsigned proofs_reported;
    GError *error; // the first
} Schedule;

typedef struct {
    Schedule *schedule;
    const Lesson *lesson;
    TestResult *check;
    RunResult **result; // in the check
    RunRequest *request;
} Job;

static void job_free(void *data) {
    Job *job = data;
    run_request_free(job->request);
    g_free(job);
}

static void check_free(void *data) {
    TestResult *check = data;
    g_clear_pointer(&check->run, run_result_unref);
    g_clear_pointer(&check->repeated, run_result_unref);
    g_clear_pointer(&check->perturbed, run_result_unref);
    g_clear_pointer(&check->mismatches, mismatches_free);
    g_free(check);
}

static void proof_free(void *data) {
    LessonReport *report = data;
    g_ptr_array_unref(report->checks);
    g_ptr_array_unref(report->warnings);
    g_free(report);
}

void verification_free(Verification *verification) {
    g_ptr_array_unref(verification->proofs);
    g_free(verification);
}

// Planning

static void add_check(LessonReport *report, unsigned step, const Expectation *expectation) {
    TestResult *check = g_new(TestResult, 1);
    *check = (TestResult){
        .step = step, .case_number = expectation->case_number, .expectation = expectation};
    g_ptr_array_add(report->checks, check);
}

static void add_checks(LessonReport *report, const Lesson *lesson) {
    for (unsigned number = 1; number <= lesson->step_count; number++) {
        const Step *step = &lesson->steps[number - 1];
        for (unsigned i = 0; i < step->expectation_count; i++)
            add_check(report, number, &step->expectations[i]);
    }
    for (unsigned i = 0; i < lesson->case_count; i++)
        add_check(report, lesson_fixed_step(lesson), &lesson->cases[i].fixed);
}

static void queue_check(Schedule *schedule, GQueue *queue, const Lesson *lesson,
                        TestResult *check) {
    g_autoptr(GError) error = NULL;
    g_autofree char *source = lesson_source(lesson, check->step, &error);
    if (!error) {
        Job *job = g_new(Job, 1);
        *job = (Job){schedule, lesson, check, &check->run,
                     lesson_request(lesson, source, check->case_number, &schedule->options)};
        g_queue_push_tail(queue, job);
        check->probing = check->step == lesson_fixed_step(lesson) &&
                         check->case_number == lesson_probed_case(lesson);
    } else if (g_error_matches(error, COURSE_ERROR, COURSE_ERROR_MALFORMED)) {
        check->mismatches = mismatches_new();
        g_ptr_array_add(check->mismatches->failures, g_strdup(error->message));
    } else if (!schedule->error) {
        schedule->error = g_steal_pointer(&error);
    }
}

// A program's other cases would only wait for its build, so each program's first case goes ahead.
static void queue_checks(Schedule *schedule, const LessonReport *report) {
    GQueue other_cases = G_QUEUE_INIT;
    unsigned last_step = 0;
    for (guint i = 0; i < report->checks->len; i++) {
        TestResult *check = g_ptr_array_index(report->checks, i);
        GQueue *queue = check->step == last_step ? &other_cases : &schedule->waiting;
        queue_check(schedule, queue, report->entry->lesson, check);
        last_step = check->step;
    }
    while (!g_queue_is_empty(&other_cases))
        g_queue_push_tail(&schedule->waiting, g_queue_pop_head(&other_cases));
}

static void plan(Schedule *schedule, const CourseEntry *entry) {
    LessonReport *report = g_new(LessonReport, 1);
    *report = (LessonReport){entry, g_ptr_array_new_with_free_func(check_free),
                             g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(schedule->verification->proofs, report);
    if (entry->lesson &&
        lesson_has_solution(entry->lesson, schedule->error ? NULL : &schedule->error)) {
        add_checks(report, entry->lesson);
        queue_checks(schedule, report);
    }
}

// Judging

static bool has_all_runs(const LessonReport *report) {
    for (guint i = 0; i < report->checks->len; i++) {
        const TestResult *check = g_ptr_array_index(report->checks, i);
        if ((!check->run && !check->mismatches) || check->probing)
            return false;
    }
    return true;
}

static const TestResult *fixed_check(const LessonReport *report, unsigned case_number) {
    guint first = report->checks->len - report->entry->lesson->case_count;
    return g_ptr_array_index(report->checks, first + case_number - 1);
}

static void judge_proof(const LessonReport *report) {
    for (guint i = 0; i < report->checks->len; i++) {
        TestResult *check = g_ptr_array_index(report->checks, i);
        if (check->run)
            check->mismatches = expectation_match(check->run, check->expectation,
                                                  fixed_check(report, check->case_number)->run,
                                                  report->entry->lesson->tolerance);
    }
    lint_lesson(report);
}

static void judge_finished_lessons(Schedule *schedule) {
    const GPtrArray *proofs = schedule->verification->proofs;
    for (; schedule->proofs_reported < proofs->len; schedule->proofs_reported++) {
        const LessonReport *report = g_ptr_array_index(proofs, schedule->proofs_reported);
        if (!has_all_runs(report))
            return;
        if (report->entry->lesson)
            judge_proof(report);
        schedule->listener->proved(report, schedule->listener->user_data);
    }
}

// Running

// Turns the job of a probed case into its next run, if it has one.
static bool probe_further(Job *job) {
    TestResult *check = job->check;
    const RunResult *run = check->run;
    if (!*job->result || run->backend != BACKEND_SIM || !run_result_succeeded(run))
        return false;
    if (!check->repeated) {
        job->result = &check->repeated;
        return true;
    }
    if (check->perturbed || !job->lesson->perturb || !run_used_device(run))
        return false;
    request_perturb(job->request, run);
    job->result = &check->perturbed;
    return true;
}

static void on_run_done(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    Job *job = data;
    Schedule *schedule = job->schedule;
    TestResult *check = job->check;
    *job->result = run_finish(async, schedule->error ? NULL : &schedule->error);
    schedule->running--;

    check->probing = check->probing && probe_further(job);
    if (check->probing) {
        g_queue_push_head(&schedule->waiting, job);
    } else {
        job_free(job);
        schedule->done++;
    }
}

static void run_all(Schedule *schedule, unsigned jobs) {
    const VerificationListener *listener = schedule->listener;
    schedule->total = schedule->waiting.length;
    while (true) {
        while (!schedule->error && schedule->running < jobs && schedule->waiting.length > 0) {
            Job *job = g_queue_pop_head(&schedule->waiting);
            schedule->running++;
            run_async(job->request, schedule->cancellable, NULL, on_run_done, job);
        }
        judge_finished_lessons(schedule);
        if (schedule->running == 0)
            return;
        listener->ran(schedule->done, schedule->total, listener->user_data);
        g_main_context_iteration(g_main_context_get_thread_default(), true);
    }
}

Verification *verify_lessons(const GPtrArray *entries, const RunOptions *options, unsigned jobs,
                             GCancellable *cancellable, const VerificationListener *listener,
                             GError **error) {
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(Verification) verification = g_new0(Verification, 1);
    verification->proofs = g_ptr_array_new_with_free_func(proof_free);
    if (!backend_resolve(options->backend, &verification->backend, error))
        return NULL;

    Schedule schedule = {.verification = verification,
                         .options = {verification->backend, options->limits},
                         .cancellable = cancellable,
                         .listener = listener};
    for (guint i = 0; i < entries->len; i++)
        plan(&schedule, g_ptr_array_index(entries, i));
    if (!schedule.error)
        run_all(&schedule, jobs);
    g_queue_clear_full(&schedule.waiting, job_free);

    if (schedule.error) {
        g_propagate_error(error, schedule.error);
        return NULL;
    }
    verification->seconds = g_timer_elapsed(timer, NULL);
    return g_steal_pointer(&verification);
}

// Summaries

char *test_observed(const LessonReport *report, const TestResult *check) {
    const TestResult *fixed = fixed_check(report, check->case_number);
    if (!test_passed(fixed) || check == fixed || !check->run ||
        check->run->backend != BACKEND_SIM || check->run->outcome == OUTCOME_UNSUPPORTED)
        return NULL;
    return symptom_expectation(
        &(Symptom){report->entry->lesson, check->case_number, check->run, fixed->run});
}

char *test_name(const LessonReport *report, const TestResult *check) {
    const Lesson *lesson = report->entry->lesson;
    GString *name = g_string_new("fixed");
    if (check->step != lesson_fixed_step(lesson))
        g_string_printf(name, "step %u", check->step);
    if (lesson->case_count > 1)
        g_string_append_printf(name, ", case %u", check->case_number);
    return g_string_free(name, false);
}

static void add_to_tally(TestCounts *counts, const LessonReport *report) {
    counts->malformed += report->entry->problem != NULL;
    for (guint i = 0; i < report->checks->len; i++) {
        const TestResult *check = g_ptr_array_index(report->checks, i);
        counts->checks++;
        counts->failed += !test_passed(check);
        counts->skipped += check->mismatches->skipped->len;
        counts->seconds += test_seconds(check);
    }
}

TestCounts lesson_report_counts(const LessonReport *report) {
    TestCounts counts = {0};
    add_to_tally(&counts, report);
    return counts;
}

TestCounts verification_counts(const Verification *verification) {
    TestCounts counts = {0};
    for (guint i = 0; i < verification->proofs->len; i++)
        add_to_tally(&counts, g_ptr_array_index(verification->proofs, i));
    return counts;
}
