#include "tui/study.h"

#include <string.h>

// A comparison in flight. Once cancelled it belongs to no study, and only waits to be counted out.
struct Job {
    Workshop *workshop;
    Study *study;
    GCancellable *cancellable;
};

static size_t trial_count(const Lesson *lesson) {
    return (size_t)lesson_fixed_step(lesson) * lesson->case_count;
}

static Trial *trial_of(const Study *study, unsigned case_number) {
    return &study->trials[(study->step - 1) * study->lesson->case_count + case_number - 1];
}

static Trial *current_trial(const Study *study) {
    return trial_of(study, study->case_number);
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
static void read_extras(Study *study) {
    g_ptr_array_set_size(study->extras, 0);
    for (char **path = study->lesson->files; *path != NULL; path++) {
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
    read_extras(study);
    return study;
}

static void forget_trials(Study *study) {
    study_cancel(study);
    for (size_t i = 0; i < trial_count(study->lesson); i++)
        trial_clear(&study->trials[i]);
}

void study_free(Study *study) {
    forget_trials(study);
    g_free(study->trials);
    g_ptr_array_unref(study->extras);
    g_free(study->hints_seen);
    g_free(study);
}

static void on_progress(SideStage broken, SideStage fixed, void *user_data) {
    const Job *job = user_data;
    if (job->study == NULL)
        return;
    current_trial(job->study)->stages[SIDE_LEFT] = broken;
    current_trial(job->study)->stages[SIDE_RIGHT] = fixed;
}

static void on_done(GObject *source G_GNUC_UNUSED, GAsyncResult *async, void *user_data) {
    g_autofree Job *job = user_data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Comparison) comparison = comparison_finish(async, &error);
    g_object_unref(job->cancellable);
    job->workshop->jobs--;
    if (job->study == NULL)
        return;
    job->study->job = NULL;
    Trial *trial = current_trial(job->study);
    trial->state = comparison != NULL ? TRIAL_DONE : TRIAL_FAILED;
    trial->comparison = g_steal_pointer(&comparison);
    trial->error = g_steal_pointer(&error);
    job->workshop->finished(job->workshop->user_data);
}

void study_cancel(Study *study) {
    Job *job = g_steal_pointer(&study->job);
    if (job == NULL)
        return;
    job->study = NULL;
    g_cancellable_cancel(job->cancellable);
    current_trial(study)->state = TRIAL_CANCELLED;
}

static void start(Study *study) {
    Trial *trial = current_trial(study);
    trial_clear(trial);
    trial->state = TRIAL_RUNNING;
    trial->started = g_get_monotonic_time();

    study->job = g_new(Job, 1);
    *study->job = (Job){study->workshop, study, g_cancellable_new()};
    study->workshop->jobs++;
    comparison_async(study->lesson, study->step, study->case_number, study->workshop->options,
                     study->job->cancellable, on_progress, on_done, study->job);
}

void study_go(Study *study, unsigned step, unsigned case_number) {
    study_cancel(study);
    study->step = step;
    study->case_number = case_number;
    if (current_trial(study)->state != TRIAL_DONE)
        start(study);
}

// Every step is made from the same files, so an edit outdates all their results.
void study_rerun(Study *study) {
    forget_trials(study);
    read_extras(study);
    start(study);
}

const Trial *study_trial(const Study *study) {
    return current_trial(study);
}

const Trial *study_trial_of(const Study *study, unsigned case_number) {
    return trial_of(study, case_number);
}

const Step *study_step(const Study *study) {
    return study->step <= study->lesson->step_count ? &study->lesson->steps[study->step - 1] : NULL;
}

const char *study_step_name(const Study *study, unsigned step) {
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
    return lesson_source(study->lesson, step, error);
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
