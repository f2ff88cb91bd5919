#include "grade/assignment/hand_in.h"

#include "grade/error.h"

Readiness readiness_of(const Workspace *workspace, const Lesson *lesson) {
    if (!store_has(&workspace->store, lesson->file_name))
        return READINESS_MISSING;
    g_autoptr(Attempt) attempt = workspace_attempt(workspace, lesson, NULL);
    if (attempt && !workspace_is_edited(workspace, lesson))
        return READINESS_UNEDITED;
    if (!attempt || !workspace_has_checked(workspace, lesson, attempt->source))
        return READINESS_UNCHECKED;
    const bool passes = workspace_record(workspace, lesson)->step == lesson_fixed_step(lesson);
    return passes ? READINESS_PASSES : READINESS_FAILS;
}

const char *readiness_name(Readiness readiness) {
    static const char *const names[] = {
        [READINESS_PASSES] = "passes",       [READINESS_FAILS] = "fails",
        [READINESS_UNCHECKED] = "unchecked", [READINESS_UNEDITED] = "unedited",
        [READINESS_MISSING] = "missing",
    };
    return names[readiness];
}

bool hand_in_add(Bundle *files, const Workspace *workspace, const Lesson *lesson, GError **error) {
    g_autoptr(Attempt) attempt = workspace_attempt(workspace, lesson, error);
    if (!attempt)
        return false;
    bundle_put_text(files, lesson->file_name, g_strdup(attempt->source));

    g_autoptr(Bundle) given = bundle_new();
    for (GStrv path = lesson->files; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        if (!bundle_copy(given, name, *path, error))
            return false;
    }
    for (GStrv path = attempt->files; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        const bool as_given = g_tree_lookup(given, name) && bundle_copy(given, name, *path, NULL);
        if (!as_given && !bundle_copy(files, name, *path, error))
            return false;
    }
    return true;
}

bool hand_in_write(Bundle *files, const char *path, GError **error) {
    if (!g_regex_match_simple("\\.zip\\z", path, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "What you hand in is a zip file, so its name must end in .zip, unlike %s.",
                    path);
        return false;
    }
    GBytes *zip = bundle_zip(files, error);
    if (!zip)
        return false;
    g_autoptr(Bundle) alone = bundle_new();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    bundle_put(alone, name, zip);
    return bundle_write(alone, folder, error);
}
