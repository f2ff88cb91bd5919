#include "run/exec/run.h"

#include <string.h>
#include <unistd.h>

#include "run/build/build.h"
#include "run/build/job.h"
#include "run/exec/execute.h"
#include "run/exec/sanitizer.h"

static void job_clear(Job *job) {
    g_clear_pointer(&job->toolkit, toolkit_free);
    g_clear_pointer(&job->sources, g_ptr_array_unref);
    g_clear_pointer(&job->extras, g_ptr_array_unref);
    g_free(job->runtime_folder);
    g_free(job->sanitizer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

// The quickest checks come first.
static bool job_prepare(Job *job, GError **error) {
    job->sources = sources_read(job->request->sources, error);
    job->extras = job->sources ? extras_read(job->request->extras, error) : NULL;
    job->runtime_folder = job->extras ? backend_runtime_folder(error) : NULL;
    job->toolkit = job->runtime_folder ? toolkit_find(error) : NULL;
    if (!job->toolkit)
        return false;
    for (guint i = 0; i < job->sources->len; i++)
        job->on_disk |= ((const Source *)job->sources->pdata[i])->on_disk;
    if (!backend_resolve(job->request->backend, &job->backend, error))
        return false;
    job->sanitizer = job->request->sanitize ? sanitizer_find(job, error) : NULL;
    return job->sanitizer || !job->request->sanitize;
}

// The linker names the function that it misses, but not the flag that would bring it.
static void note_missing_library(RunResult *result, const char *names, const char *flag) {
    g_autofree char *pattern = g_strconcat("undefined reference to `", names, NULL);
    if (!g_regex_match_simple(pattern, result->build_log, 0, 0))
        return;
    g_autofree char *note = g_strdup_printf(
        "The program needs a library. Name it on the source's first line: `// nvcc: %s`", flag);
    g_ptr_array_add(result->notes, (void *)run_result_keep(result, note));
}

static void describe_failed_build(RunResult *result, const Build *build) {
    result->outcome = build->timed_out ? OUTCOME_TIMED_OUT : OUTCOME_BUILD_FAILED;
    result->limit = build->timed_out;
    result->code = build->timed_out ? 0 : build->code;
    g_bytes_unref(result->errors);
    result->errors = g_bytes_new(build->log, strlen(build->log));
    note_missing_library(result, "cublas[A-Z]", "-lcublas");
    note_missing_library(result, "cu[A-Z]", "-lcuda");
}

RunResult *run_sync(const RunRequest *request, GCancellable *cancellable, RunProgress progress,
                    void *user_data, GError **error) {
    g_return_val_if_fail(request->sources->len > 0, NULL);
    g_auto(Job) job = {request, cancellable, progress, .user_data = user_data};
    if (!job_prepare(&job, error))
        return NULL;

    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(Build) build = build_job(&job, error);
    if (!build)
        return NULL;
    g_autoptr(RunResult) result = run_result_new(job.backend);
    result->limits = request->limits;
    result->build_log = run_result_keep(result, build->log);
    result->build_cached = build->cached;
    result->build_seconds = g_timer_elapsed(timer, NULL);
    if (build->program < 0) {
        describe_failed_build(result, build);
        return g_steal_pointer(&result);
    }

    const off_t input_start = lseek(request->input_fd, 0, SEEK_CUR);
    g_timer_start(timer);
    if (!execute_build(&job, build, result, error))
        return NULL;
    result->run_seconds = g_timer_elapsed(timer, NULL);
    if (job.sanitizer && !sanitizer_run(&job, build, input_start, result, error))
        return NULL;
    run_result_put_fault_first(result);
    return g_steal_pointer(&result);
}

// An asynchronous run is run_sync on a thread of its own. It spends its time waiting, so GIO's
// small pool of threads would only hold the later ones back.
typedef struct {
    RunRequest *request;
    RunProgress progress;
    void *user_data;
} Errand;

typedef struct {
    RunProgress progress;
    RunStage stage;
    char *activity;
    void *user_data;
} Announcement;

static void announcement_free(void *data) {
    Announcement *announcement = data;
    g_free(announcement->activity);
    g_free(announcement);
}

static void errand_free(void *data) {
    Errand *errand = data;
    run_request_free(errand->request);
    g_free(errand);
}

static gboolean deliver(void *data) {
    const Announcement *announcement = data;
    announcement->progress(announcement->stage, announcement->activity, announcement->user_data);
    return G_SOURCE_REMOVE;
}

// Sources of one priority run in the order they were attached, so this comes before the result.
static void announce_in_context(RunStage stage, const char *activity, void *task) {
    const Errand *errand = g_task_get_task_data(task);
    Announcement *announcement = g_new(Announcement, 1);
    *announcement = (Announcement){errand->progress, stage, g_strdup(activity), errand->user_data};

    g_autoptr(GSource) source = g_idle_source_new();
    g_source_set_priority(source, g_task_get_priority(task));
    g_source_set_callback(source, deliver, announcement, announcement_free);
    g_source_attach(source, g_task_get_context(task));
}

static void free_result(void *result) {
    run_result_unref(result);
}

static void *run_errand(void *data) {
    g_autoptr(GTask) task = data;
    const Errand *errand = g_task_get_task_data(task);
    GError *error = NULL;
    RunResult *result = run_sync(errand->request, g_task_get_cancellable(task),
                                 errand->progress ? announce_in_context : NULL, task, &error);
    if (result)
        g_task_return_pointer(task, result, free_result);
    else
        g_task_return_error(task, error);
    return NULL;
}

void run_async(const RunRequest *request, GCancellable *cancellable, RunProgress progress,
               GAsyncReadyCallback done, void *user_data) {
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){run_request_copy(request), progress, user_data};
    GTask *task = g_task_new(NULL, cancellable, done, user_data);
    g_task_set_task_data(task, errand, errand_free);
    g_thread_unref(g_thread_new("run", run_errand, task));
}

RunResult *run_finish(GAsyncResult *async, GError **error) {
    return g_task_propagate_pointer(G_TASK(async), error);
}
