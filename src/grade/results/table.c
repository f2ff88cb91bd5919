#include "grade/results/table.h"

#include <csv.h>
#include <string.h>

#include "base/byte_order_mark.h"
#include "grade/intake/name.h"
#include "grade/results/inert.h"

// Without it, Excel does not take the file for UTF-8.
#define FIRST_COLUMNS "id,name,email,score,points,status,late"

static void write_text(FILE *stream, const char *text, char end) {
    g_autofree char *cell = inert_cell(text ? text : "");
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

void table_write_head(FILE *stream, const Assignment *assignment) {
    fputs(BYTE_ORDER_MARK FIRST_COLUMNS ",", stream);
    for (unsigned i = 0; i < assignment->exercise_count; i++)
        write_text(stream, assignment->exercises[i].lesson->id, ',');
    fputs("notes\n", stream);
}

void table_write_row(FILE *stream, const Card *card) {
    const Student *student = card->student;
    write_text(stream, student->id, ',');
    write_text(stream, student->name, ',');
    write_text(stream, student->email, ',');
    write_score(stream, card_score(card), card_needs_review(card));
    write_score(stream, card->assignment->points, false);
    fprintf(stream, "%s,%s,", card_status(card), student->late ? "yes" : "no");

    g_autoptr(GString) notes = g_string_new(NULL);
    for (unsigned i = 0; i < card->assignment->exercise_count; i++) {
        write_score(stream, card_lesson_score(card, i), card_lesson_needs_review(card, i));
        if (card_lesson_cause(card, i))
            g_string_append_printf(notes, "%s: %s ", card->assignment->exercises[i].lesson->id,
                                   card_lesson_cause(card, i));
    }
    for (guint i = 0; i < student->notes->len; i++)
        g_string_append_printf(notes, "%s ", (const char *)student->notes->pdata[i]);
    write_text(stream, g_strchomp(notes->str), '\n');
}

bool table_is_foreign(const char *path) {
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
