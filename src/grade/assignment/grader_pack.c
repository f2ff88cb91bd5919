#include "grade/assignment/grader_pack.h"

#include "grade/error.h"

enum { PACK_FORMAT = 1 };

#define PACK_FILE "pack.yaml"
#define ASSIGNMENT_FILE "assignment.yaml"
#define COURSE_FOLDER "course"

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void refuse_folder(const char *folder, GError **error) {
    g_autofree char *within = g_build_filename(folder, "grader", NULL);
    g_autofree char *advice = g_strdup_printf("Did you mean %s?", within);
    const char *help = "\"cudalab assign FILE.yaml --out DIR\" makes one as DIR/grader.";
    if (holds(within, PACK_FILE))
        help = advice;
    else if (holds(folder, ".cudalab"))
        help = "It is the students' folder: name the folder \"grader\" that was made beside it.";
    g_set_error(error, GRADE_ERROR, GRADE_ERROR_INVALID, "%s is not a grader pack. %s", folder,
                help);
}

static bool read_pack_seed(const char *folder, uint64_t *seed, GError **error) {
    g_autofree char *path = g_build_filename(folder, PACK_FILE, NULL);
    Value top = document_open(path, PACK_FORMAT);
    *seed = value_seed(value_required(top, "seed"), 0);
    return document_close(top, error);
}

Assignment *grader_pack_open(const char *folder, GError **error) {
    if (!holds(folder, PACK_FILE)) {
        refuse_folder(folder, error);
        return NULL;
    }
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    g_autofree char *course = g_build_filename(root, COURSE_FOLDER, NULL);
    g_autofree char *path = g_build_filename(folder, ASSIGNMENT_FILE, NULL);
    AssignmentSetting setting = {.course = course, .self_contained = true};
    return read_pack_seed(folder, &setting.seed, error) ? assignment_load(path, &setting, error)
                                                        : NULL;
}
