// cudalab list: the course's lessons.
#include <stdio.h>

#include "cli/command.h"
#include "cli/console.h"
#include "lab/course/course.h"

static json_t *lesson_to_json(const CourseEntry *entry) {
    const Lesson *lesson = entry->lesson;
    json_t *steps = json_array();
    for (unsigned i = 0; i < lesson->step_count; i++)
        json_array_append_new(steps, json_pack("{s:i, s:o, s:b}", "step", i + 1, "title",
                                               json_text(lesson->steps[i].title), "detour",
                                               lesson->steps[i].detour));
    json_t *cases = json_array();
    for (unsigned i = 0; i < lesson->case_count; i++) {
        GStrv args = lesson->cases[i].args;
        json_array_append_new(cases, json_pack("{s:i, s:o}", "case", i + 1, "args",
                                               json_texts(args, g_strv_length(args))));
    }

    json_t *object = json_object();
    json_object_set_new(object, "id", json_text(entry->id));
    json_object_set_new(object, "title", json_text(lesson->title));
    json_object_set_new(object, "summary", json_text(lesson->summary));
    json_object_set_new(object, "chapter", json_text(entry->chapter));
    json_object_set_new(object, "steps", steps);
    json_object_set_new(object, "cases", cases);
    return object;
}

static void print_json(const Course *course) {
    json_t *lessons = json_array();
    json_t *malformed = json_array();
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = course->entries->pdata[i];
        if (entry->lesson)
            json_array_append_new(lessons, lesson_to_json(entry));
        else
            json_array_append_new(malformed, json_pack("{s:s, s:o}", "id", entry->id, "problem",
                                                       json_text(entry->problem->message)));
    }
    console_print_json(
        json_pack("{s:i, s:o, s:o}", "format", 1, "lessons", lessons, "malformed", malformed));
}

static void show_entry(Page *page, const CourseEntry *entry, int column) {
    g_autoptr(Line) id = line_of(INK_PLAIN, "  ");
    line_add(id, INK_ACCENT, entry->id);
    line_pad(id, column);
    const Lesson *lesson = entry->lesson;
    if (!lesson) {
        page_say_under(page, id, INK_BAD, "This lesson is malformed.");
        return;
    }

    g_autoptr(Line) title = line_of(INK_STRONG, lesson->title);
    line_addf(title, INK_FAINT, " (%u step%s)", lesson->step_count, plural(lesson->step_count));
    page_wrap(page, id, title);

    g_autoptr(Line) indent = line_new();
    line_pad(indent, column);
    if (*lesson->summary)
        page_say_under(page, indent, INK_PLAIN, lesson->summary);
}

static void print_chapters(const Course *course) {
    int longest_id = 0;
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = course->entries->pdata[i];
        g_autoptr(Line) id = line_of(INK_PLAIN, entry->id);
        longest_id = MAX(longest_id, id->width);
    }

    g_autoptr(Page) page = console_page();
    const char *chapter = NULL;
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = course->entries->pdata[i];
        if (g_strcmp0(entry->chapter, chapter) != 0) {
            chapter = entry->chapter;
            page_gap(page);
            page_say(page, INK_HEADING, chapter);
        }
        show_entry(page, entry, longest_id + 4);
    }
    page_gap(page);
    page_say(page, INK_FAINT, "Open a lesson with: `cudalab LESSON`");
    console_print(page);
}

static void print_ids(const Course *course) {
    g_auto(GStrv) ids = course_ids(course);
    for (GStrv id = ids; *id; id++)
        puts(*id);
}

static ExitStatus perform_list(const Arguments *arguments, GError **error) {
    g_autoptr(Course) course = course_load(arguments->course, error);
    if (!course)
        return EXIT_TROUBLE;

    if (option_in(arguments->given, OPTION_JSON))
        print_json(course);
    else if (option_in(arguments->given, OPTION_IDS))
        print_ids(course);
    else
        print_chapters(course);

    ExitStatus status = EXIT_WELL;
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = course->entries->pdata[i];
        if (entry->problem) {
            console_complain(entry->problem->message);
            status = EXIT_TROUBLE;
        }
    }
    return status;
}

const Command LIST_COMMAND = {
    .name = "list",
    .operands = "",
    .summary = "List the lessons",
    .description = "Lists the course's lessons by chapter. A malformed lesson is reported, makes "
                   "the exit status 2, and hides no other.",
    .options = WITH(IDS) | WITH(COURSE) | WITH(JSON),
    .perform = perform_list,
};
