#include "grade/results/results.h"

#include <string.h>

#include "grade/error.h"
#include "grade/results/feedback.h"
#include "grade/results/grades_csv.h"
#include "grade/results/sanitise.h"

enum { RESULTS_FORMAT = 1 };

typedef struct ResultFiles {
    StreamedFile *json;
    StreamedFile *csv;
    GHashTable *feedback; // the names in use, in one case, as some file systems compare them
} ResultFiles;

// ---- grades.json, which is written a value at a time

// Takes ownership of the value.
static void write_json(FILE *stream, const char *before, json_t *value) {
    fputs(before, stream);
    json_dumpf(value, stream, JSON_ENCODE_ANY | RESULTS_JSON_STYLE);
    json_decref(value);
}

static json_t *texts_to_json(const GPtrArray *texts) {
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, json_string(texts->pdata[i]));
    return array;
}

static json_t *lesson_to_json(const StudentResult *result, unsigned lesson) {
    const Exercise *exercise = &result->assignment->exercises[lesson];
    const StudentWork *work = &result->student->work[lesson];
    const Mark *mark = result->marks[lesson];
    return json_pack("{s:s, s:f, s:f, s:s, s:s?, s:s?, s:s?, s:o?}", "id", exercise->lesson->id,
                     "score", result_lesson_score(result, lesson), "points", exercise->points,
                     "status", result_lesson_status(result, lesson), "file", work->file, "absence",
                     mark ? NULL : absence_name(work->absence), "cause",
                     result_lesson_cause(result, lesson), "mark", mark ? mark_to_json(mark) : NULL);
}

static json_t *student_to_json(const StudentResult *result, const char *feedback) {
    const Student *student = result->student;
    json_t *lessons = json_array();
    for (unsigned i = 0; i < result->assignment->exercise_count; i++)
        json_array_append_new(lessons, lesson_to_json(result, i));
    return json_pack("{s:s, s:f, s:s, s:b, s:s, s:s?, s:b, s:s, s:o, s:o}", "id", student->id,
                     "score", result_score(result), "status", result_status(result), "review",
                     result_needs_review(result), "name", student->name, "email", student->email,
                     "late", student->late, "feedback", feedback, "notes",
                     texts_to_json(student->notes), "lessons", lessons);
}

static json_t *fault_counts_to_json(const GArray *faults) {
    json_t *array = json_array();
    for (guint i = 0; i < faults->len; i++) {
        const FaultCount *one = &g_array_index(faults, FaultCount, i);
        json_array_append_new(array,
                              json_pack("{s:s, s:i, s:s, s:i, s:i}", "lesson", one->lesson->id,
                                        "step", one->step, "title", one->title, "students",
                                        one->students, "attempts", one->attempts));
    }
    return array;
}

static void begin_json(const Results *results) {
    FILE *stream = results->files->json->stream;
    write_json(stream, "{\"format\": ", json_integer(RESULTS_FORMAT));
    write_json(stream, ", \"title\": ", json_string(results->assignment->title));
    write_json(stream, ", \"points\": ", json_real(results->assignment->points));
    write_json(stream, ", \"origin\": ", json_string(origin_name(results->class->origin)));
    fputs(",\n \"students\": [", stream);
}

static void end_json(const Results *results) {
    FILE *stream = results->files->json->stream;
    write_json(stream, "],\n \"hardest\": ", fault_counts_to_json(results->faults));
    write_json(stream, ",\n \"notes\": ", texts_to_json(results->class->notes));
    fputs("\n}\n", stream);
}

// ---- Each student

// Returns its path within the results.
static char *name_feedback(GHashTable *taken, const Student *student) {
    g_autofree char *label = g_str_equal(student->name, student->id)
                                 ? g_strdup(student->id)
                                 : g_strconcat(student->name, "_", student->id, NULL);
    g_autofree char *stem = sanitise_file_name(label);
    char *name = g_strdup_printf(RESULTS_FEEDBACK "/%s.txt", stem);
    for (unsigned number = 2; !g_hash_table_add(taken, g_utf8_casefold(name, -1)); number++) {
        g_free(name);
        name = g_strdup_printf(RESULTS_FEEDBACK "/%s (%u).txt", stem, number);
    }
    return name;
}

static void note_clear(void *note) {
    g_free(((StudentNote *)note)->text);
}

static void add_note(Results *results, const Student *student, const char *lesson, const char *text,
                     bool review) {
    StudentNote *last =
        results->student_notes->len > 0
            ? &g_array_index(results->student_notes, StudentNote, results->student_notes->len - 1)
            : NULL;
    if (last && last->student == student && g_str_equal(last->text, text)) {
        last->lesson = NULL;
        return;
    }
    const StudentNote note = {student, lesson, g_strdup(text), review};
    g_array_append_val(results->student_notes, note);
}

static void keep_summary(Results *results, const StudentResult *result) {
    const Student *student = result->student;
    const Grade grade = {student, result_score(result), result_needs_review(result)};
    g_array_append_val(results->grades, grade);
    fault_counts_add(results->faults, result);
    for (unsigned i = 0; i < result->assignment->exercise_count; i++)
        if (result_lesson_cause(result, i))
            add_note(results, student, result->assignment->exercises[i].lesson->id,
                     result_lesson_cause(result, i), result_lesson_needs_review(result, i));
    for (guint i = 0; i < student->notes->len; i++)
        add_note(results, student, NULL, student->notes->pdata[i], false);
}

bool results_add(Results *results, const Student *student, const Mark *const *marks,
                 GError **error) {
    const StudentResult result = {results->assignment, student, marks};
    g_autofree char *name = name_feedback(results->files->feedback, student);
    g_autofree char *feedback = feedback_text(&result);
    write_json(results->files->json->stream, results->grades->len > 0 ? ",\n  " : "\n  ",
               student_to_json(&result, name));
    grades_csv_write_row(results->files->csv->stream, &result);
    keep_summary(results, &result);
    return manifest_write(results->manifest, name, feedback, strlen(feedback), error);
}

// ---- The whole class

Results *results_open(const char *folder, const Assignment *assignment, const Class *class,
                      GError **error) {
    g_autofree char *json_path = g_build_filename(folder, RESULTS_JSON, NULL);
    g_autofree char *csv_path = g_build_filename(folder, RESULTS_CSV, NULL);
    if (grades_csv_is_foreign(csv_path)) {
        g_autofree char *shown = g_filename_display_name(csv_path);
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "The results would replace %s, which cudalab did not write. Move or rename it.",
                    shown);
        return NULL;
    }
    g_autoptr(StreamedFile) json = streamed_file_open(json_path, error);
    StreamedFile *csv = json ? streamed_file_open(csv_path, error) : NULL;
    if (!csv)
        return NULL;

    Results *results = g_new(Results, 1);
    *results = (Results){.folder = g_strdup(folder),
                         .assignment = assignment,
                         .class = class,
                         .grades = g_array_new(false, false, sizeof(Grade)),
                         .student_notes = g_array_new(false, false, sizeof(StudentNote)),
                         .faults = g_array_new(false, false, sizeof(FaultCount)),
                         .manifest = manifest_open(folder),
                         .files = g_new(ResultFiles, 1)};
    *results->files = (ResultFiles){g_steal_pointer(&json), csv,
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(results->student_notes, note_clear);
    begin_json(results);
    grades_csv_write_header(csv->stream, assignment);
    return results;
}

bool results_finish(Results *results, GError **error) {
    fault_counts_rank(results->faults);
    end_json(results);
    Manifest *manifest = results->manifest;
    return manifest_commit(manifest, RESULTS_JSON, results->files->json, error) &&
           manifest_commit(manifest, RESULTS_CSV, results->files->csv, error) &&
           manifest_remove_stale(manifest, RESULTS_FEEDBACK, error) &&
           manifest_save(manifest, error);
}

void results_free(Results *results) {
    streamed_file_free(results->files->json);
    streamed_file_free(results->files->csv);
    g_hash_table_unref(results->files->feedback);
    g_free(results->files);
    manifest_free(results->manifest);
    g_array_unref(results->grades);
    g_array_unref(results->student_notes);
    g_array_unref(results->faults);
    g_free(results->folder);
    g_free(results);
}
