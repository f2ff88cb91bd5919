#include "tui/state/lesson_state.h"

#include <string.h>

// A comparison or an examination in flight. Once cancelled it belongs to no study, and only waits
// to be counted out.
struct Job {
    Workshop *workshop;
    Study *study;
    GCancellable *cancellable;
};

static size_t trial_count(const Lesson *lesson) {
    return (size_t)(lesson_fixed_step(lesson) + 1) * lesson->case_count;
}

static Trial *trial_of(const Study *study, unsigned case_number) {
    return &study->trials[study->step * study->lesson->case_count + case_number - 1];
}

static Trial *current_trial(const Study *study) {
    return trial_of(study, study->case_number);
}

// The trials that the current step's job is for.
static Trial *first_busy_trial(const Study *study) {
    return trial_of(study, study_is_attempt(study) ? 1 : study->case_number);
}

static Trial *last_busy_trial(const Study *study) {
    return trial_of(study,
                    study_is_attempt(study) ? study->lesson->case_count : study->case_number);
}

static void trial_clear(Trial *trial) {
    g_clear_error(&trial->error);
    g_clear_pointer(&trial->comparison, comparison_free);
    *trial = (Trial){0};
}

static void extra_free(ExtraFile *extra) {
    g_free(extra->name);
    g_free(extra->text);
    g_free(extra);
}

// A file that cannot be read is left out here, and the run says why.
static void read_extras(Study *study, GStrv paths) {
    g_ptr_array_set_size(study->extras, 0);
    for (char **path = paths; *path != NULL; path++) {
        char *text = NULL;
        if (!g_file_get_contents(*path, &text, NULL, NULL))
            continue;
        ExtraFile *extra = g_new(ExtraFile, 1);
        *extra = (ExtraFile){g_path_get_basename(*path), text};
        g_ptr_array_add(study->extras, extra);
    }
}

Study *study_new(const Lesson *lesson, Workshop *workshop) {
    Study *study = g_new(Study, 1);
    *study = (Study){.lesson = lesson,
                     .workshop = workshop,
                     .step = 1,
                     .case_number = 1,
                     .hints_seen = g_new0(unsigned, lesson_fixed_step(lesson) + 1),
                     .extras = g_ptr_array_new_with_free_func((GDestroyNotify)extra_free),
                     .trials = g_new0(Trial, trial_count(lesson))};
    read_extras(study, lesson->files);
    return study;
}

static void forget_trials(Study *study) {
    study_cancel(study);
    for (size_t i = 0; i < trial_count(study->lesson); i++)
        trial_clear(&study->trials[i]);
    g_clear_pointer(&study->check_run, check_run_free);
    g_clear_pointer(&study->fixed, case_results_unref);
}

void study_free(Study *study) {
    forget_trials(study);
    g_free(study->trials);
    g_ptr_array_unref(study->extras);
    g_free(study->hints_seen);
    g_free(study);
}

static void on_progress(SideStage broken, SideStage fixed, void *user_data) {
    const Study *study = ((const Job *)user_data)->study;
    if (study == NULL)
        return;
    for (Trial *trial = first_busy_trial(study); trial <= last_busy_trial(study); trial++) {
        trial->stages[SIDE_LEFT] = broken;
        trial->stages[SIDE_RIGHT] = fixed;
    }
}

// Returns the job's study, unless it was cancelled.
static Study *end_job(Job *job) {
    Study *study = job->study;
    g_object_unref(job->cancellable);
    job->workshop->jobs--;
    g_free(job);
    if (study != NULL)
        study->job = NULL;
    return study;
}

static void settle(Trial *trial, Comparison *comparison, const GError *error) {
    trial->state = comparison != NULL ? TRIAL_DONE : TRIAL_FAILED;
    trial->comparison = comparison;
    trial->error = comparison != NULL ? NULL : g_error_copy(error);
}

static void on_compared(GObject *source G_GNUC_UNUSED, GAsyncResult *async, void *job) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Comparison) comparison = comparison_finish(async, &error);
    Study *study = end_job(job);
    if (study == NULL)
        return;
    settle(current_trial(study), g_steal_pointer(&comparison), error);
    study->workshop->finished(study->workshop->user_data);
}

static void settle_attempt(Study *study, const GError *error) {
    g_autoptr(GError) left_out = g_error_new_literal(
        G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "This case was not run, as another ran out of time.");
    const CheckRun *check_run = study->check_run;
    for (unsigned number = 1; number <= study->lesson->case_count; number++)
        settle(trial_of(study, number),
               check_run != NULL ? check_run_case(check_run, number) : NULL,
               check_run != NULL ? left_out : error);
}

static void on_examined(GObject *source G_GNUC_UNUSED, GAsyncResult *async, void *job) {
    g_autoptr(GError) error = NULL;
    g_autoptr(CheckRun) check_run = check_run_finish(async, &error);
    Study *study = end_job(job);
    if (study == NULL)
        return;
    if (check_run != NULL) {
        workspace_note_examination(study->workshop->workspace, check_run);
        g_clear_pointer(&study->fixed, case_results_unref);
        study->fixed = case_results_ref(check_run->fixed);
        study->case_number = MAX(check_run->verdict->case_number, 1);
        study->check_run = g_steal_pointer(&check_run);
    }
    settle_attempt(study, error);
    study->workshop->finished(study->workshop->user_data);
}

void study_cancel(Study *study) {
    Job *job = g_steal_pointer(&study->job);
    if (job == NULL)
        return;
    job->study = NULL;
    g_cancellable_cancel(job->cancellable);
    for (Trial *trial = first_busy_trial(study); trial <= last_busy_trial(study); trial++)
        trial->state = TRIAL_CANCELLED;
}

static Job *begin_job(Study *study) {
    study->job = g_new(Job, 1);
    *study->job = (Job){study->workshop, study, g_cancellable_new()};
    study->workshop->jobs++;
    return study->job;
}

static void examine(Study *study) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Attempt) attempt =
        workspace_attempt(study->workshop->workspace, study->lesson, &error);
    if (attempt == NULL) {
        settle_attempt(study, error);
        return;
    }
    read_extras(study, attempt->files);
    Job *job = begin_job(study);
    check_run_async(&(CheckRequest){study->lesson, attempt, study->fixed, study->workshop->options},
                    job->cancellable, on_progress, on_examined, job);
}

static void start(Study *study) {
    for (Trial *trial = first_busy_trial(study); trial <= last_busy_trial(study); trial++) {
        trial_clear(trial);
        trial->state = TRIAL_RUNNING;
        trial->started = g_get_monotonic_time();
    }
    if (study_is_attempt(study)) {
        examine(study);
        return;
    }
    Job *job = begin_job(study);
    comparison_async(study->lesson, study->step, study->case_number, study->workshop->options,
                     job->cancellable, on_progress, on_compared, job);
}

void study_go(Study *study, unsigned step, unsigned case_number) {
    if (step != STEP_ATTEMPT || !study_is_attempt(study))
        study_cancel(study);
    study->step = step;
    study->case_number = case_number;
    const bool known = study_is_attempt(study) ? study->check_run != NULL || study->job != NULL
                                               : current_trial(study)->state == TRIAL_DONE;
    if (!known)
        start(study);
}

// Every step is made from the same files, so an edit outdates all their results.
void study_rerun(Study *study) {
    forget_trials(study);
    read_extras(study, study->lesson->files);
    start(study);
}

void study_outdate_attempt(Study *study) {
    study_cancel(study);
    g_clear_pointer(&study->check_run, check_run_free);
}

const Trial *study_trial(const Study *study) {
    return current_trial(study);
}

const Trial *study_trial_of(const Study *study, unsigned case_number) {
    return trial_of(study, case_number);
}

const Verdict *study_verdict(const Study *study) {
    const bool known = study_is_attempt(study) && study->check_run != NULL;
    return known ? study->check_run->verdict : NULL;
}

unsigned study_story_step(const Study *study) {
    return study_is_attempt(study) ? workspace_step(study->workshop->workspace, study->lesson)
                                   : study->step;
}

const Step *study_step(const Study *study) {
    const unsigned step = study_story_step(study);
    return step <= study->lesson->step_count ? &study->lesson->steps[step - 1] : NULL;
}

unsigned study_horizon(const Study *study) {
    const Workspace *workspace = study->workshop->workspace;
    return workspace != NULL ? workspace_horizon(workspace, study->lesson)
                             : lesson_fixed_step(study->lesson);
}

bool study_is_covered(const Study *study) {
    return study_horizon(study) < lesson_fixed_step(study->lesson);
}

unsigned study_hints_seen(const Study *study) {
    const Workspace *workspace = study->workshop->workspace;
    const unsigned step = study_story_step(study);
    return workspace != NULL ? workspace_hints_seen(workspace, study->lesson, step)
                             : study->hints_seen[step];
}

void study_take_hint(Study *study) {
    if (study->workshop->workspace != NULL)
        workspace_take_hint(study->workshop->workspace, study->lesson, study_story_step(study));
    else
        study->hints_seen[study->step]++;
}

const char *study_step_name(const Study *study, unsigned step) {
    if (step == STEP_ATTEMPT)
        return g_intern_string("yours");
    g_autofree char *numbered = g_strdup_printf("step %u", step);
    const bool fixed = step == lesson_fixed_step(study->lesson);
    return g_intern_string(fixed ? "fixed" : step == 1 ? "broken" : numbered);
}

char *study_source(const Study *study, unsigned step, GError **error) {
    const Comparison *comparison = current_trial(study)->comparison;
    if (comparison != NULL && step == study->step)
        return g_strdup(comparison->broken.source);
    if (comparison != NULL && step == lesson_fixed_step(study->lesson))
        return g_strdup(comparison->fixed.source);
    if (step != STEP_ATTEMPT)
        return lesson_source(study->lesson, step, error);
    g_autoptr(Attempt) attempt =
        workspace_attempt(study->workshop->workspace, study->lesson, error);
    return attempt != NULL ? g_steal_pointer(&attempt->source) : NULL;
}

static bool is_named(const char *file, const char *name) {
    const char *slash = strrchr(file, '/');
    return strcmp(slash != NULL ? slash + 1 : file, name) == 0;
}

bool study_is_program(const Study *study, const char *file) {
    return is_named(file, study->lesson->file_name);
}

const ExtraFile *study_extra(const Study *study, const char *file) {
    for (size_t i = 0; i < study->extras->len; i++) {
        const ExtraFile *extra = g_ptr_array_index(study->extras, i);
        if (is_named(file, extra->name))
            return extra;
    }
    return NULL;
}
