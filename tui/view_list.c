// The course: its lessons by chapter, with a preview of the selected one.

#include <string.h>

#include "text/markdown.h"
#include "tui/app.h"
#include "tui/story.h"

enum { WIDTH_WITH_STEPS = 72 };

static const char WELCOME[] = "Each lesson is a broken CUDA program. Watch it fail, find out why, "
                              "and repair it one step at a time.";

static const CourseEntry *entry_at(const Course *course, size_t index) {
    return g_ptr_array_index(course->entries, index);
}

static void show_entry(Page *page, const CourseEntry *entry, size_t number, int id_width) {
    Line *line = page_add(page);
    line->subjects[SIDE_LEFT] = entry;
    line_addf(line, INK_FAINT, "%2zu  ", number);
    const int title_column = line->width + id_width + 2;
    line_add(line, INK_ACCENT, entry->id);
    line_pad(line, title_column);

    g_autoptr(Line) steps = line_new();
    if (entry->lesson == NULL) {
        line_add(line, INK_BAD, "✗ cannot be loaded");
    } else {
        const unsigned count = entry->lesson->step_count;
        line_add_prose(line, INK_PLAIN, entry->lesson->title);
        line_addf(steps, INK_FAINT, "%u step%s", count, count == 1 ? " " : "s");
    }
    if (page->width >= WIDTH_WITH_STEPS)
        line_justify(line, steps, page->width);
    line_clip(line, page->width);
}

static void fill(const App *app, Page *page) {
    const Course *course = app->course;
    int id_width = 0;
    for (size_t i = 0; i < course->entries->len; i++)
        id_width = MAX(id_width, (int)strlen(entry_at(course, i)->id));

    page_say(page, INK_FAINT, WELCOME);
    for (size_t i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = entry_at(course, i);
        if (i == 0 || g_strcmp0(entry->chapter, entry_at(course, i - 1)->chapter) != 0) {
            page_gap(page);
            g_autoptr(Line) chapter = line_of(INK_HEADING, entry->chapter);
            chapter->landmark = true;
            page_wrap(page, NULL, chapter);
        }
        show_entry(page, entry, i + 1, id_width);
    }
}

static const Lesson *lesson_of(const Line *line) {
    return ((const CourseEntry *)line->subjects[SIDE_LEFT])->lesson;
}

static bool opens(const Line *line) {
    return lesson_of(line) != NULL;
}

static void open_lesson(App *app, const Line *selected) {
    app_open_lesson(app, lesson_of(selected));
}

static void annotate(const App *app, const Line *selected, Page *notes) {
    if (selected == NULL)
        return;
    const CourseEntry *entry = selected->subjects[SIDE_LEFT];
    if (entry->lesson == NULL) {
        show_problem(notes, entry->problem);
        return;
    }
    const Study *study = g_hash_table_lookup(app->studies, entry->lesson);
    page_say(notes, INK_STRONG, entry->lesson->title);
    page_say(notes, INK_PLAIN, entry->lesson->summary);
    page_gap(notes);
    show_steps(notes, entry->lesson, study != NULL ? study->step : 0);
}

// The lesson's opening: its text from after the title up to the next heading.
static void preview(const Line *selected, Page *notes) {
    g_autofree char *markdown = opens(selected) ? lesson_text(lesson_of(selected), NULL) : NULL;
    if (markdown == NULL)
        return;
    char *next_heading = strstr(markdown, "\n## ");
    if (next_heading != NULL)
        *next_heading = '\0';
    page_gap(notes);
    show_markdown(notes, markdown + (*markdown == '#' ? strcspn(markdown, "\n") : 0));
}

// The program may have started in a lesson.
static size_t first_row(const App *app, const Pager *pager) {
    for (size_t row = 0; row < page_length(pager->page); row++) {
        const CourseEntry *entry = page_line(pager->page, row)->subjects[SIDE_LEFT];
        if (entry != NULL && g_hash_table_contains(app->studies, entry->lesson))
            return row;
    }
    return NO_ROW;
}

const View list_view = {
    .name = "Lessons",
    .fill = fill,
    .is_stop = has_subject,
    .first_row = first_row,
    .annotate = annotate,
    .preview = preview,
    .open = open_lesson,
    .opens = opens,
};
