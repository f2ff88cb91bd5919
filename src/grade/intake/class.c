#include "grade/intake/class.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "grade/error.h"
#include "grade/intake/choice.h"
#include "grade/intake/find_class.h"

enum { MOST_INCLUDES = 64 };

typedef struct {
    Class *class;
    const Starters *starters;
    GRegex *include;
    GCancellable *cancellable;
} ClassReader;

// One lesson's folder in the store, while it is being filled.
typedef struct {
    const Submission *submission;
    const SubmittedFile *source;
    const char *folder;
    GRegex *include;
    GHashTable *tried; // the names that have been looked for
} AttemptFolder;

static bool store_file(const AttemptFolder *attempt, const SubmittedFile *file, const char *name,
                       GError **error);

static bool store_include(const AttemptFolder *attempt, const char *name, GError **error) {
    if (g_hash_table_size(attempt->tried) > MOST_INCLUDES || name_kind(name) == KIND_JUNK ||
        !g_hash_table_add(attempt->tried, g_strdup(name)))
        return true;
    const SubmittedFile *file = submission_find_include(attempt->submission, attempt->source, name);
    return !file || store_file(attempt, file, name, error);
}

// Stores a file under the name that the lesson or an #include has for it, with all that it
// includes.
static bool store_file(const AttemptFolder *attempt, const SubmittedFile *file, const char *name,
                       GError **error) {
    g_autofree char *text = item_text(file->item, NULL);
    if (!text)
        return true;
    g_autofree char *path = g_build_filename(attempt->folder, name, NULL);
    g_autoptr(GBytes) contents = g_bytes_new_static(text, strlen(text));
    if (!scratch_put_file(path, contents, error))
        return false;

    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(attempt->include, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *header = g_match_info_fetch(match, 1);
        if (!store_include(attempt, header, error))
            return false;
    }
    return true;
}

// Returns the new folder.
static char *store_work(const ClassReader *reader, const Submission *submission,
                        const SubmittedFile *source, const Lesson *lesson, GError **error) {
    g_autofree char *folder = g_build_filename(reader->class->store, "XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "Cannot make the folder %s: %s.",
                    folder, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(tried, g_strdup(lesson->file_name));
    const AttemptFolder attempt = {submission, source, folder, reader->include, tried};
    if (!store_file(&attempt, source, lesson->file_name, error))
        return NULL;
    for (GStrv given = lesson->files; *given; given++) {
        g_autofree char *name = g_path_get_basename(*given);
        if (!store_include(&attempt, name, error))
            return NULL;
    }
    return g_steal_pointer(&folder);
}

static bool add_student(const ClassReader *reader, RosterEntry *entry, GError **error) {
    const GPtrArray *lessons = starters_lessons(reader->starters);
    Student *student = g_new(Student, 1);
    *student = (Student){.id = g_steal_pointer(&entry->id),
                         .name = g_steal_pointer(&entry->name),
                         .email = g_steal_pointer(&entry->email),
                         .alias = g_steal_pointer(&entry->alias),
                         .late = entry->late,
                         .work = g_new0(StudentWork, lessons->len),
                         .notes = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(reader->class->students, student);

    g_autoptr(Submission) submission = submission_gather(entry->items, reader->cancellable, error);
    if (!submission)
        return false;
    g_autoptr(GPtrArray) chosen = choose_work(submission, reader->starters, student);
    for (guint i = 0; i < lessons->len; i++) {
        if (!chosen->pdata[i])
            continue;
        student->work[i].folder =
            store_work(reader, submission, chosen->pdata[i], lessons->pdata[i], error);
        if (!student->work[i].folder)
            return false;
    }
    return true;
}

static Class *class_new(unsigned lesson_count, GError **error) {
    ScratchFolder *store = scratch_folder_new(error);
    if (!store)
        return NULL;
    Class *class = g_new(Class, 1);
    *class = (Class){ORIGIN_FOLDER, g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free),
                     lesson_count, store};
    return class;
}

Class *class_read(const Intake *intake, GCancellable *cancellable, GError **error) {
    g_autoptr(Starters) starters = starters_new(intake->lessons, error);
    g_autoptr(ScratchFolder) unpacked = starters ? scratch_folder_new(error) : NULL;
    g_autoptr(Class) class = unpacked ? class_new(intake->lessons->len, error) : NULL;
    g_autoptr(GPtrArray) entries =
        class ? find_class(intake, starters, unpacked, class, cancellable, error) : NULL;
    if (!entries)
        return NULL;

    g_autoptr(GRegex) include =
        g_regex_new("include[ \\t]*\"(?:\\./)?([^\"/\\n]+)\"", G_REGEX_RAW, 0, NULL);
    const ClassReader reader = {class, starters, include, cancellable};
    for (guint i = 0; i < entries->len; i++) {
        if (!add_student(&reader, entries->pdata[i], error))
            return NULL;
        g_main_context_iteration(NULL, false); // which is where Ctrl-C cancels
    }
    return g_steal_pointer(&class);
}

static void student_free(Student *student, unsigned lesson_count) {
    for (unsigned i = 0; i < lesson_count; i++) {
        g_free(student->work[i].cause);
        g_free(student->work[i].folder);
        g_free(student->work[i].file);
    }
    g_free(student->id);
    g_free(student->name);
    g_free(student->email);
    g_free(student->alias);
    g_free(student->work);
    g_ptr_array_unref(student->notes);
    g_free(student);
}

void class_free(Class *class) {
    for (guint i = 0; i < class->students->len; i++)
        student_free(class->students->pdata[i], class->lesson_count);
    g_ptr_array_unref(class->students);
    g_ptr_array_unref(class->notes);
    scratch_folder_free(class->store);
    g_free(class);
}

void class_drop_files(const Class *class) {
    scratch_remove(class->store);
}

char *student_label(const Student *student) {
    return g_str_equal(student->name, student->id)
               ? g_strdup(student->id)
               : g_strdup_printf("%s (%s)", student->name, student->id);
}

const char *origin_name(ClassOrigin origin) {
    static const char *const names[] = {"folder", "canvas", "moodle", "gradescope"};
    return names[origin];
}

const char *absence_name(Absence absence) {
    static const char *const names[] = {"none",      "missing",    "empty",
                                        "ambiguous", "unreadable", "refused"};
    return names[absence];
}
