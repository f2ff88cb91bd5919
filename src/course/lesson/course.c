#include "course/lesson/course.h"

#include <string.h>

#include "base/suggest.h"

enum { COURSE_FORMAT = 1 };

#define UNLISTED_CHAPTER "Other lessons"

// Finding the course

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool is_course(const char *folder) {
    return has_file(folder, "lessons") && has_file(folder, "broken");
}

// No path is compiled in, so a checkout, a build tree and an installation can each be moved.
static char *find_own_course(GError **error) {
    g_autofree char *executable = g_file_read_link("/proc/self/exe", error);
    if (!executable)
        return NULL;
    g_autofree char *beside = g_path_get_dirname(executable);
    g_autofree char *above = g_path_get_dirname(beside);
    g_autofree char *built = g_build_filename(beside, "share", "cudalab", NULL);
    g_autofree char *installed = g_build_filename(above, "share", "cudalab", NULL);

    // The checkout comes first, so that an edit to a lesson needs no rebuild.
    if (has_file(above, "CMakeLists.txt") && has_file(above, "lessons/course.yaml"))
        return g_steal_pointer(&above);
    if (has_file(built, "lessons"))
        return g_steal_pointer(&built);
    if (has_file(installed, "lessons"))
        return g_steal_pointer(&installed);
    g_set_error(error, COURSE_ERROR, COURSE_ERROR_NOT_FOUND,
                "The lessons are in neither %s nor %s. Install cudalab again, or name their "
                "folder with --course.",
                built, installed);
    return NULL;
}

// A pack holds its course in a folder of its own.
static char *find_named_course(const char *folder) {
    for (const char *const *name = NAMES(GRADER_COURSE, STUDENT_COURSE); *name; name++) {
        g_autofree char *within = g_build_filename(folder, *name, NULL);
        if (!has_file(folder, "lessons") && is_course(within))
            return g_steal_pointer(&within);
    }
    return g_strdup(folder);
}

// Entries

static void entry_free(void *data) {
    CourseEntry *entry = data;
    g_free(entry->id);
    g_free(entry->chapter);
    g_clear_pointer(&entry->lesson, lesson_unref);
    g_clear_error(&entry->problem);
    g_free(entry);
}

static const CourseEntry *find_entry(const Course *course, const char *id) {
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = g_ptr_array_index(course->entries, i);
        if (g_str_equal(entry->id, id))
            return entry;
    }
    return NULL;
}

static CourseEntry *add_entry(Course *course, const char *id, const char *chapter) {
    CourseEntry *entry = g_new0(CourseEntry, 1);
    entry->id = g_strdup(id);
    entry->chapter = g_strdup(chapter);
    g_ptr_array_add(course->entries, entry);
    return entry;
}

bool is_lesson_id(const char *text) {
    return g_utf8_validate(text, -1, NULL) && g_regex_match_simple("^\\w[\\w.-]*\\z", text, 0, 0);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// A lesson that lacks its lesson.yaml, or is badly named, should be reported and not skipped.
static bool is_meant_as_lesson(const char *lessons, const char *name) {
    g_autofree char *folder = g_build_filename(lessons, name, NULL);
    return name[0] != '.' && g_utf8_validate(name, -1, NULL) &&
           (has_file(folder, "lesson.yaml") || has_file(folder, "lesson.yml") ||
            has_file(folder, "lesson.md"));
}

static Lesson *load_entry(const Course *course, const char *id, GError **error) {
    g_autofree char *folder = g_build_filename(course->root, "lessons", id, NULL);
    if (!is_lesson_id(id))
        g_set_error(error, COURSE_ERROR, COURSE_ERROR_MALFORMED,
                    "%s: \"%s\" cannot be a lesson's id: use letters, digits and -.", folder, id);
    else if (!has_file(folder, "lesson.yaml"))
        g_set_error(error, COURSE_ERROR, COURSE_ERROR_MALFORMED, "%s has no lesson.yaml.%s", folder,
                    has_file(folder, "lesson.yml") ? " Rename its lesson.yml." : "");
    else
        return lesson_load(course->root, id, error);
    return NULL;
}

// The lessons' folders, in alphabetical order.
static GStrv list_lesson_folders(const char *root, GError **error) {
    g_autofree char *lessons = g_build_filename(root, "lessons", NULL);
    g_autoptr(GDir) folder = g_dir_open(lessons, 0, NULL);
    if (!folder) {
        g_set_error(error, COURSE_ERROR, COURSE_ERROR_NOT_FOUND,
                    "%s is not a course: that is a folder with lessons/, broken/ and fixed/ in it.",
                    root);
        return NULL;
    }

    GPtrArray *ids = g_ptr_array_new();
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
        if (is_meant_as_lesson(lessons, name))
            g_ptr_array_add(ids, g_strdup(name));
    g_ptr_array_sort(ids, compare_names);
    g_ptr_array_add(ids, NULL);
    return (GStrv)g_ptr_array_free(ids, false);
}

// course.yaml

static void read_chapter(Course *course, YamlValue chapter, const char *path,
                         const char *const *folders) {
    value_allow_keys(chapter, NAMES("title", "lessons"));
    const char *title = value_text(value_required(chapter, "title"));
    YamlValue ids = value_required(chapter, "lessons");
    for (unsigned i = 0; i < value_length(ids); i++) {
        YamlValue item = value_item(ids, i);
        const char *id = value_text(item);
        if (!id)
            return;
        if (!is_lesson_id(id))
            value_error(item, "\"%s\" cannot be a lesson's id: use letters, digits and -.", id);
        if (find_entry(course, id))
            value_error(item, "\"%s\" is listed twice.", id);

        CourseEntry *entry = add_entry(course, id, title);
        if (!g_strv_contains(folders, id)) {
            g_autofree char *help = suggestion(id, folders);
            g_set_error(&entry->problem, COURSE_ERROR, COURSE_ERROR_MALFORMED,
                        "%s:%zu: There is no lessons/%s/lesson.yaml.%s", path, item.line, id, help);
        }
    }
}

static bool read_order(Course *course, const char *const *folders, GError **error) {
    g_autofree char *path = g_build_filename(course->root, "lessons", "course.yaml", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    YamlValue top = document_open(path, COURSE_FORMAT);
    value_allow_keys(top, NAMES("format", "chapters"));
    YamlValue chapters = value_required(top, "chapters");
    for (unsigned i = 0; i < value_length(chapters); i++)
        read_chapter(course, value_item(chapters, i), path, folders);
    return document_close(top, error);
}

// The course

Course *course_load(const char *folder, GError **error) {
    g_autoptr(Course) course = g_new0(Course, 1);
    course->entries = g_ptr_array_new_with_free_func(entry_free);
    course->root = folder ? find_named_course(folder) : find_own_course(error);
    g_auto(GStrv) folders = course->root ? list_lesson_folders(course->root, error) : NULL;
    if (!folders || !read_order(course, (const char *const *)folders, error))
        return NULL;

    for (GStrv id = folders; *id; id++)
        if (!find_entry(course, *id))
            add_entry(course, *id, UNLISTED_CHAPTER);
    if (course->entries->len == 0) {
        g_set_error(error, COURSE_ERROR, COURSE_ERROR_NOT_FOUND,
                    "%s has no lessons: each is a folder in lessons/ with a lesson.yaml in it. "
                    "\"cudalab new ID\" makes one.",
                    course->root);
        return NULL;
    }

    for (guint i = 0; i < course->entries->len; i++) {
        CourseEntry *entry = g_ptr_array_index(course->entries, i);
        if (!entry->problem)
            entry->lesson = load_entry(course, entry->id, &entry->problem);
    }
    return g_steal_pointer(&course);
}

void course_free(Course *course) {
    g_free(course->root);
    g_ptr_array_unref(course->entries);
    g_free(course);
}

void course_reseed(Course *course, uint64_t seed) {
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = g_ptr_array_index(course->entries, i);
        if (entry->lesson)
            lesson_reseed(entry->lesson, seed);
    }
}

GStrv course_ids(const Course *course) {
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (guint i = 0; i < course->entries->len; i++)
        g_strv_builder_add(ids, ((const CourseEntry *)g_ptr_array_index(course->entries, i))->id);
    return g_strv_builder_end(ids);
}

const CourseEntry *course_entry(const Course *course, const char *id, GError **error) {
    const CourseEntry *entry = find_entry(course, id);
    g_autofree char *program = g_strconcat("broken/", id, ".cu", NULL);
    if (!entry && has_file(course->root, program)) {
        g_set_error(error, COURSE_ERROR, COURSE_ERROR_NOT_FOUND,
                    "There is a %s, but no lessons/%s/lesson.yaml. \"cudalab new\" writes one, "
                    "with --broken and --fixed.",
                    program, id);
    } else if (!entry) {
        g_auto(GStrv) ids = course_ids(course);
        g_autofree char *help = suggestion(id, (const char *const *)ids);
        g_set_error(error, COURSE_ERROR, COURSE_ERROR_NOT_FOUND, "There is no lesson \"%s\".%s", id,
                    *help ? help : " \"cudalab list\" shows them all.");
    }
    return entry;
}

const Lesson *course_find(const Course *course, const char *id, GError **error) {
    const CourseEntry *entry = course_entry(course, id, error);
    if (entry && entry->problem)
        g_propagate_error(error, g_error_copy(entry->problem));
    return entry ? entry->lesson : NULL;
}
