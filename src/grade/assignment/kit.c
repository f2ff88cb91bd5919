#include "grade/assignment/kit.h"

#include "grade/error.h"

// The kit is beside the executable in a build tree, and beside its folder once installed.
static char *kit_path(const char *file, GError **error) {
    g_autofree char *executable = g_file_read_link("/proc/self/exe", error);
    if (!executable)
        return NULL;
    g_autofree char *beside = g_path_get_dirname(executable);
    g_autofree char *built = g_build_filename(beside, KIT_FOLDER, file, NULL);
    g_autofree char *installed = g_build_filename(beside, "..", KIT_FOLDER, file, NULL);
    if (g_file_test(built, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&built);
    if (g_file_test(installed, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&installed);
    g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "%s is missing. Install cudalab again.",
                installed);
    return NULL;
}

char *kit_text(const char *file, GError **error) {
    g_autofree char *path = kit_path(file, error);
    char *text = NULL;
    return path && g_file_get_contents(path, &text, NULL, error) ? text : NULL;
}

bool kit_copy(const char *file, FileSet *files, GError **error) {
    g_autofree char *path = kit_path(file, error);
    g_autofree char *name = g_path_get_basename(file);
    return path && file_set_copy(files, name, path, error);
}
