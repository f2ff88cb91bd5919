#include "grade/results/grades_csv.h"

#include <csv.h>
#include <string.h>

#include "base/byte_order_mark.h"
#include "grade/intake/name.h"
#include "grade/results/sanitise.h"

// Without it, Excel does not take the file for UTF-8.
#define FIRST_COLUMNS "id,name,email,score,points,status,late"

static void write_text(FILE *stream, const char *text, char end) {
    g_autofree char *cell = sanitise_cell(text ? text : "");
    if (cell[strcspn(cell, ",;\"\t ")] != '\0')
        csv_fwrite(stream, cell, strlen(cell));
    else
        fputs(cell, stream);
    fputc(end, stream);
}

static void write_score(FILE *stream, double score, bool review) {
    if (!review)
        fprintf(stream, "%.10g", score);
    fputc(',', stream);
}

void grades_csv_write_header(FILE *stream, const Assignment *assignment) {
    fputs(BYTE_ORDER_MARK FIRST_COLUMNS ",", stream);
    for (unsigned i = 0; i < assignment->exercise_count; i++)
        write_text(stream, assignment->exercises[i].lesson->id, ',');
    fputs("notes\n", stream);
}

void grades_csv_write_row(FILE *stream, const StudentResult *result) {
    const Student *student = result->student;
    write_text(stream, student->id, ',');
    write_text(stream, student->name, ',');
    write_text(stream, student->email, ',');
    write_score(stream, result_score(result), result_needs_review(result));
    write_score(stream, result->assignment->points, false);
    fprintf(stream, "%s,%s,", result_status(result), student->late ? "yes" : "no");

    g_autoptr(GString) notes = g_string_new(NULL);
    for (unsigned i = 0; i < result->assignment->exercise_count; i++) {
        write_score(stream, result_lesson_score(result, i), result_lesson_needs_review(result, i));
        if (result_lesson_cause(result, i))
            g_string_append_printf(notes, "%s: %s ", result->assignment->exercises[i].lesson->id,
                                   result_lesson_cause(result, i));
    }
    for (guint i = 0; i < student->notes->len; i++)
        g_string_append_printf(notes, "%s ", (const char *)student->notes->pdata[i]);
    write_text(stream, g_strchomp(notes->str), '\n');
}

bool grades_csv_is_foreign(const char *path) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    char start[2 * sizeof FIRST_COLUMNS] = "";
    const bool empty = !fgets(start, sizeof start, stream);
    fclose(stream);
    g_autofree char *valid = g_utf8_make_valid(start, -1);
    g_autofree char *key = name_key(valid);
    g_autofree char *own = name_key(FIRST_COLUMNS);
    return !empty && !g_str_has_prefix(key, own);
}
