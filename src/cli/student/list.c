// cudalab list: the course's lessons, and in a workspace the student's progress.
#include <stdio.h>

#include "cli/core/console.h"
#include "cli/core/context.h"
#include "course/lesson/topic.h"
#include "text/reports/verdict.h"

typedef struct {
    const Course *course;
    const Workspace *workspace; // may be NULL
    const Lesson *next;         // NULL with no workspace, or once all are passed
    GPtrArray *entries;         // of CourseEntry: those that the search finds
    bool searched;
} Listing;

// JSON

static json_t *progress_to_json(const Workspace *workspace, const Lesson *lesson) {
    if (!workspace)
        return json_null();
    const Record *record = workspace_record(workspace, lesson);
    unsigned hints = 0;
    for (unsigned step = 1; step <= lesson->step_count; step++)
        hints += workspace_hints_seen(workspace, lesson, step);
    return json_pack("{s:b, s:b, s:i, s:i, s:b}", "passed", record->passed, "edited",
                     workspace_is_edited(workspace, lesson), "reached",
                     MIN(record->reached, lesson->step_count), "hints", hints, "uncovered",
                     record->uncovered);
}

static json_t *lesson_to_json(const Listing *listing, const CourseEntry *entry) {
    const Lesson *lesson = entry->lesson;
    json_t *steps = json_array();
    for (unsigned i = 0; i < lesson->step_count; i++)
        json_array_append_new(steps, json_pack("{s:i, s:o, s:b}", "step", i + 1, "title",
                                               json_text(lesson->steps[i].title), "detour",
                                               lesson->steps[i].detour));
    json_t *cases = json_array();
    for (unsigned i = 0; i < lesson->case_count; i++) {
        GStrv args = lesson->cases[i].args;
        json_array_append_new(cases, json_pack("{s:i, s:o, s:b}", "case", i + 1, "args",
                                               json_texts(args, g_strv_length(args)), "seeded",
                                               lesson->cases[i].seeded));
    }

    json_t *object = json_object();
    json_object_set_new(object, "id", json_text(entry->id));
    json_object_set_new(object, "title", json_text(lesson->title));
    json_object_set_new(object, "summary", json_text(lesson->summary));
    json_object_set_new(object, "chapter", json_text(entry->chapter));
    json_object_set_new(object, "steps", steps);
    json_object_set_new(object, "cases", cases);
    json_object_set_new(object, "progress", progress_to_json(listing->workspace, lesson));
    return object;
}

static void print_json(const Listing *listing) {
    json_t *lessons = json_array();
    json_t *malformed = json_array();
    for (guint i = 0; i < listing->entries->len; i++) {
        const CourseEntry *entry = listing->entries->pdata[i];
        if (entry->lesson)
            json_array_append_new(lessons, lesson_to_json(listing, entry));
        else
            json_array_append_new(malformed, json_pack("{s:s, s:o}", "id", entry->id, "problem",
                                                       json_text(entry->problem->message)));
    }
    console_print_json(json_pack(
        "{s:i, s:o, s:o, s:o?, s:s?}", "format", 1, "lessons", lessons, "malformed", malformed,
        "workspace", listing->workspace ? json_text(listing->workspace->store.root) : NULL, "next",
        listing->next ? listing->next->id : NULL));
}

// Text

static void add_remark(Line *title, const Listing *listing, const Lesson *lesson) {
    g_autoptr(Line) remark = line_new();
    if (listing->workspace)
        add_lesson_progress(remark, listing->workspace, lesson);
    if (remark->width == 0 && lesson->step_count > 1)
        line_addf(remark, FG_FAINT, "%u steps", lesson->step_count);
    if (remark->width == 0)
        return;
    line_add(title, FG_FAINT, " (");
    line_append(title, remark);
    line_add(title, FG_FAINT, ")");
}

// A student who has a workspace looks for their place, so only the next lesson has its summary.
static void show_entry(Page *page, const Listing *listing, const CourseEntry *entry, int id_width) {
    const Lesson *lesson = entry->lesson;
    g_autoptr(Line) lead = line_new();
    if (listing->workspace && lesson)
        add_lesson_sign(lead, listing->workspace, lesson, lesson == listing->next);
    line_pad(lead, 2);
    line_add(lead, FG_ACCENT, entry->id);
    line_pad(lead, id_width + 4);
    if (!lesson) {
        page_say_under(page, lead, FG_BAD, "This lesson is malformed.");
        return;
    }

    g_autoptr(Line) title = line_new();
    line_add_prose(title, FG_STRONG, lesson->title);
    add_remark(title, listing, lesson);
    page_wrap(page, lead, title);

    g_autoptr(Line) indent = line_new();
    line_pad(indent, lead->width);
    if (*lesson->summary && (!listing->workspace || listing->searched || lesson == listing->next))
        page_say_under(page, indent, FG_PLAIN, lesson->summary);
}

static void show_chapter(Page *page, const Listing *listing, const char *chapter) {
    g_autoptr(Line) line = line_new();
    line_add_prose(line, FG_HEADING, chapter);
    if (listing->workspace) {
        const Score score = score_of(listing->workspace, listing->course, chapter);
        line_addf(line, FG_FAINT, "  %u of %u", score.passed, score.lessons);
    }
    page_gap(page);
    page_wrap(page, NULL, line);
}

static void show_way_on(Page *page, const Listing *listing) {
    page_gap(page);
    if (!listing->workspace) {
        page_say(page, FG_FAINT, "Open a lesson with: `cudalab LESSON`");
        page_say(page, FG_FAINT, "Get your own copies to repair with: `cudalab init DIR`");
        return;
    }
    add_score(page_add(page), score_of(listing->workspace, listing->course, NULL));
    if (listing->next)
        page_sayf(page, FG_PLAIN, "Next: `%s`. Read it with `cudalab read`.",
                  listing->next->file_name);
}

static void print_chapters(const Listing *listing) {
    int id_width = 0;
    for (guint i = 0; i < listing->entries->len; i++) {
        const CourseEntry *entry = listing->entries->pdata[i];
        g_autoptr(Line) id = line_of(FG_PLAIN, entry->id);
        id_width = MAX(id_width, id->width);
    }

    g_autoptr(Page) page = console_page();
    const char *chapter = NULL;
    for (guint i = 0; i < listing->entries->len; i++) {
        const CourseEntry *entry = listing->entries->pdata[i];
        if (g_strcmp0(entry->chapter, chapter) != 0)
            show_chapter(page, listing, entry->chapter);
        chapter = entry->chapter;
        show_entry(page, listing, entry, id_width);
    }
    if (listing->entries->len == 0)
        page_say(page, FG_PLAIN, "No lesson has all of those words. Try fewer, or a status.");
    else if (!listing->searched)
        show_way_on(page, listing);
    console_print(page);
}

static void print_ids(const Listing *listing) {
    for (guint i = 0; i < listing->entries->len; i++)
        puts(((const CourseEntry *)listing->entries->pdata[i])->id);
}

static ExitStatus perform_list(const Arguments *arguments, GError **error) {
    g_autoptr(CommandContext) context = context_open(arguments, WORKSPACE_OPTIONAL, error);
    if (!context)
        return EXIT_TROUBLE;
    g_autofree char *query = arguments_phrase(arguments);
    g_autoptr(GPtrArray) entries = course_search(context->course, query);
    const Listing listing = {
        .course = context->course,
        .workspace = context->workspace,
        .next = context->workspace ? workspace_current(context->workspace, context->course) : NULL,
        .entries = entries,
        .searched = *query != '\0',
    };

    if (option_in(arguments->given, OPTION_JSON))
        print_json(&listing);
    else if (option_in(arguments->given, OPTION_IDS))
        print_ids(&listing);
    else
        print_chapters(&listing);
    if (complain_of_malformed(context->course) != EXIT_WELL)
        return EXIT_TROUBLE;
    return entries->len > 0 ? EXIT_WELL : EXIT_FAILED;
}

const Command LIST_COMMAND = {
    .name = "list",
    .operands = "[WORD...]",
    .summary = "List the lessons and your progress, or search them",
    .description =
        "Lists the course's lessons by chapter and, in a workspace, how far you have come and what "
        "is next. With words, such as a status's name or number or a symptom, it lists the lessons "
        "that have them all; the exit status is 1 if none has.\n"
        "A malformed lesson is reported, makes the exit status 2, and hides no other.",
    .options = WITH(IDS) | WITH_DESK_OPTIONS | WITH(JSON),
    .most_words = ANY_NUMBER,
    .perform = perform_list,
};
