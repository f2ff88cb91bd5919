#include "course/workspace/reset.h"

#include <glib/gstdio.h>

#include "course/workspace/handout.h"

#define OLD_FOLDER "old"

void reset_files_clear(ResetFiles *swap) {
    g_free(swap->kept);
    g_free(swap->restored);
}

static char *old_name(const Lesson *lesson, guint64 number) {
    return g_strdup_printf(OLD_FOLDER "/%s.%" G_GUINT64_FORMAT ".cu", lesson->id, number);
}

// The highest N of the lesson's old attempts, or 0.
static guint64 last_old_number(const Store *store, const Lesson *lesson) {
    g_autofree char *path = store_path(store, OLD_FOLDER);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autofree char *id = g_regex_escape_string(lesson->id, -1);
    g_autofree char *pattern = g_strconcat("^", id, "\\.([1-9]\\d{0,17})\\.cu\\z", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    guint64 last = 0;
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, name, 0, &match))
            continue;
        g_autofree char *digits = g_match_info_fetch(match, 1);
        const guint64 number = g_ascii_strtoull(digits, NULL, 10);
        last = MAX(last, number);
    }
    return last;
}

// The attempt is copied before it is replaced, so it is in one place or the other at any moment.
static bool replace_attempt(const Store *store, const StoreLock *lock, const Lesson *lesson,
                            GBytes *broken, GBytes *replacement, ResetFiles *swap, GError **error) {
    if (store_has(store, lesson->file_name)) {
        g_autoptr(GBytes) attempt = store_read(store, lesson->file_name, error);
        if (!attempt)
            return false;
        if (!g_bytes_equal(attempt, broken) && !g_bytes_equal(attempt, replacement)) {
            swap->kept = old_name(lesson, last_old_number(store, lesson) + 1);
            if (!store_write(lock, swap->kept, attempt, error))
                return false;
        }
    }
    return store_write(lock, lesson->file_name, replacement, error);
}

static bool reset(Workspace *workspace, const Lesson *lesson, ResetFiles *swap, GError **error) {
    g_autoptr(GBytes) broken = handout_program(lesson, error);
    g_autoptr(StoreLock) lock = broken ? store_lock(&workspace->store, error) : NULL;
    if (!lock || !workspace_load_manifest(workspace, lock, error) ||
        !replace_attempt(&workspace->store, lock, lesson, broken, broken, swap, error))
        return false;

    // Should this fail, the next upgrade only takes the file for an edit, and leaves it alone.
    handout_note(workspace, lesson->file_name, broken);
    workspace_save_manifest(workspace, lock, NULL);
    return true;
}

static bool undo(Workspace *workspace, const Lesson *lesson, ResetFiles *swap, GError **error) {
    const Store *store = &workspace->store;
    g_autoptr(GBytes) broken = handout_program(lesson, error);
    g_autoptr(StoreLock) lock = broken ? store_lock(store, error) : NULL;
    if (!lock)
        return false;
    const guint64 last = last_old_number(store, lesson);
    if (last == 0) {
        g_set_error(error, WORKSPACE_ERROR, WORKSPACE_ERROR_NOT_FOUND,
                    "There is no reset of %s to undo: " OLD_FOLDER "/ has no attempt at it.",
                    lesson->id);
        return false;
    }

    swap->restored = old_name(lesson, last);
    g_autoptr(GBytes) old = store_read(store, swap->restored, error);
    if (!old || !replace_attempt(store, lock, lesson, broken, old, swap, error))
        return false;
    g_autofree char *path = store_path(store, swap->restored);
    g_unlink(path);
    return true;
}

// Saving progress takes the lock again, so it waits until the files are done with.
bool workspace_reset(Workspace *workspace, const Lesson *lesson, ResetFiles *swap, GError **error) {
    if (!reset(workspace, lesson, swap, error))
        return false;
    workspace_note_reset(workspace, lesson);
    return true;
}

bool workspace_undo_reset(Workspace *workspace, const Lesson *lesson, ResetFiles *swap,
                          GError **error) {
    if (!undo(workspace, lesson, swap, error))
        return false;
    workspace_note_reset(workspace, lesson);
    return true;
}
