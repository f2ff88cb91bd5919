#include "run/process/threads.h"

typedef struct {
    IndexedWork work;
    void *data;
    GError *error; // the first; set atomically
} ParallelLoop;

// A pool's items must not be NULL, so each is its index plus one.
static void do_index(void *item, void *data) {
    ParallelLoop *loop = data;
    GError *error = NULL;
    if (!g_atomic_pointer_get(&loop->error) &&
        !loop->work(GPOINTER_TO_UINT(item) - 1, loop->data, &error) &&
        !g_atomic_pointer_compare_and_exchange(&loop->error, NULL, error))
        g_error_free(error);
}

bool parallel_for(unsigned count, unsigned threads, IndexedWork work, void *data, GError **error) {
    ParallelLoop loop = {work, data, NULL};
    GThreadPool *pool = g_thread_pool_new(do_index, &loop, (int)threads, false, NULL);
    for (unsigned index = 0; index < count; index++)
        g_thread_pool_push(pool, GUINT_TO_POINTER(index + 1), NULL);
    g_thread_pool_free(pool, false, true);
    if (loop.error)
        g_propagate_error(error, loop.error);
    return !loop.error;
}

static void run_in_background(GTask *task, G_GNUC_UNUSED void *source, void *data,
                              GCancellable *cancellable) {
    const BackgroundWork *work = data;
    GError *error = NULL;
    void *result = work->run(work->data, cancellable, &error);
    if (result)
        g_task_return_pointer(task, result, work->free_result);
    else
        g_task_return_error(task, error);
}

void background_start(BackgroundWork work, GCancellable *cancellable, GAsyncReadyCallback done,
                      void *user_data) {
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, done, user_data);
    g_task_set_task_data(task, g_memdup2(&work, sizeof work), g_free);
    g_task_run_in_thread(task, run_in_background);
}

// Sources of one priority run in the order in which they were added, and a GTask has the default.
void background_notify(GSourceFunc function, void *data) {
    g_idle_add_full(G_PRIORITY_DEFAULT, function, data, NULL);
}
