#include "course/lesson/attempt.h"

#include <string.h>

#include "run/build/source.h"

// A loop that waits for the device's results to settle never ends once they are perturbed.
enum { PERTURBED_SLOWDOWN = 10, PERTURBED_GRACE_SECONDS = 5 };

Attempt *attempt_new(const char *source, GStrv files) {
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){g_strdup(source), g_strdupv(files)};
    return attempt;
}

void attempt_free(Attempt *attempt) {
    g_free(attempt->source);
    g_strfreev(attempt->files);
    g_free(attempt);
}

static char *read_source(const char *path, GError **error) {
    g_autoptr(RunRequest) request = run_request_new();
    run_request_add_path(request, path);
    g_autoptr(GPtrArray) sources = sources_read(request->sources, error);
    if (!sources)
        return NULL;
    gsize size = 0;
    const char *text = g_bytes_get_data(((const SourceFile *)sources->pdata[0])->contents, &size);
    return g_strndup(size > 0 ? text : "", size);
}

static gboolean has_name(const void *path, const void *name) {
    g_autofree char *last = g_path_get_basename(path);
    return g_str_equal(last, name);
}

// NULL if the folder has no such file.
static char *path_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static void add_included(GPtrArray *files, const char *text, const char *folder, const char *own) {
    g_autoptr(GRegex) include = g_regex_new("^[ \\t]*#[ \\t]*include[ \\t]*\"(?:\\./)?([^\"/]+)\"",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(include, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *path = g_str_equal(name, own) ? NULL : path_in(folder, name);
        if (path && !g_ptr_array_find_with_equal_func(files, name, has_name, NULL))
            g_ptr_array_add(files, g_steal_pointer(&path));
    }
}

static Attempt *read_program(const char *path, GStrv given, GError **error) {
    g_autofree char *source = read_source(path, error);
    if (!source)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *own = g_path_get_basename(path);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; given && *given; given++) {
        g_autofree char *name = g_path_get_basename(*given);
        char *copy = path_in(folder, name);
        g_ptr_array_add(files, copy ? copy : g_strdup(*given));
    }
    add_included(files, source, folder, own);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *header = read_source(files->pdata[i], NULL);
        if (header)
            add_included(files, header, folder, own);
    }
    g_ptr_array_add(files, NULL);
    return attempt_new(source, (GStrv)files->pdata);
}

Attempt *attempt_of_step(const Lesson *lesson, unsigned step, GError **error) {
    g_autofree char *source = lesson_source(lesson, step, error);
    return source ? attempt_new(source, lesson->files) : NULL;
}

Attempt *attempt_read(const Lesson *lesson, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, lesson->file_name, NULL);
    return read_program(path, lesson->files, error);
}

Attempt *attempt_read_file(const char *path, GError **error) {
    return read_program(path, NULL, error);
}

bool attempt_uses(const Attempt *attempt, const char *name) {
    for (GStrv path = attempt->files; *path; path++)
        if (has_name(*path, name))
            return true;
    return false;
}

RunRequest *attempt_request(const Lesson *lesson, const Attempt *attempt, unsigned case_number,
                            const RunOptions *options) {
    RunRequest *request = run_request_new();
    run_request_add_text(request, lesson->file_name, attempt->source);
    for (GStrv path = attempt->files; *path; path++)
        run_request_add_extra(request, *path, NULL);
    request->settings.args = g_strdupv(lesson->cases[case_number - 1].args);
    request->optimize = lesson->optimize;
    request->settings.sim.seed = lesson->cases[case_number - 1].schedule;
    request->settings.sim.counting = budget_is_set(&lesson->budget);
    request->settings.limits = lesson->limits;
    run_options_apply(options, request);
    return request;
}

void request_perturb(RunRequest *request, const RunResult *plain) {
    request->settings.backend = BACKEND_SIM;
    request->settings.sim = (WireSettings){.unchecked = true, .perturbed = true};
    request->settings.limits.seconds =
        MIN(request->settings.limits.seconds,
            PERTURBED_GRACE_SECONDS + PERTURBED_SLOWDOWN * plain->run_seconds);
}
