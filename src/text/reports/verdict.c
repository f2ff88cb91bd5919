#include "text/reports/verdict.h"

enum { BAR_WIDTH = 10 };

void add_standing(Line *line, Standing standing) {
    if (standing == STANDING_PASSED)
        line_add(line, INK_GOOD_STRONG, "✓ Passed");
    else if (standing == STANDING_FAILED)
        line_add(line, INK_BAD_STRONG, "✗ Not yet");
    else
        line_add(line, INK_WARNING_STRONG, "! Not judged");
}

void show_ruling(Page *page, const Line *lead, const Lesson *lesson, const Assessment *assessment,
                 unsigned case_number) {
    const Ruling *ruling = &assessment->cases[case_number - 1];
    g_autofree char *args = g_strjoinv(" ", lesson->cases[case_number - 1].args);
    g_autoptr(Line) body = line_new();
    if (lesson->case_count > 1 && ruling->flaw != FLAW_BUILD)
        line_addf(body, INK_FAINT, "Case %u (%s%s): ", case_number,
                  *args ? "run with " : "no arguments", args);
    line_add(body, INK_PLAIN, ruling->flaw != FLAW_NONE ? ruling->reason : "It is right.");
    line_link(body, SIDE_LEFT, ruling->place.file, ruling->place.line);
    page_wrap_hanging(page, lead, body, 2);
}

void show_standing(Page *page, const Lesson *lesson, const Assessment *assessment) {
    g_autoptr(Line) lead = line_new();
    add_standing(lead, assessment->standing);
    line_add(lead, INK_PLAIN, ". ");
    if (assessment->standing != STANDING_PASSED) {
        show_ruling(page, lead, lesson, assessment, assessment->case_number);
        return;
    }
    g_autoptr(Line) body = line_of(INK_PLAIN, "The output is right");
    if (lesson->case_count > 1)
        line_add(body, INK_PLAIN, " on every case");
    line_add(body, INK_PLAIN, ", no call fails, and the simulator finds no error.");
    page_wrap_hanging(page, lead, body, 2);
}

// For an attempt that shows the symptom of no step.
static const char *whereabouts_of(const Lesson *lesson, const Assessment *assessment) {
    const Flaw flaw = assessment_ruling(assessment)->flaw;
    if (assessment->standing != STANDING_FAILED)
        return assessment->standing == STANDING_PASSED ? "Every fault is repaired" : "";
    if (flaw == FLAW_BUILD)
        return "It has to build first";
    if (flaw == FLAW_IDLE_DEVICE || flaw == FLAW_IGNORED_DEVICE || flaw == FLAW_NO_CHECK)
        return "The right output is not enough";
    if (assessment->case_number > 1)
        return "The first case is right, but not all";
    return lesson->step_count > 1 ? "This is a problem that no step has"
                                  : "This is not the problem that you began with";
}

void add_reach(Line *line, const Lesson *lesson, const Assessment *assessment) {
    const unsigned step = assessment->step;
    if (step == 0 || step > lesson->step_count) {
        line_add(line, INK_PLAIN, whereabouts_of(lesson, assessment));
        return;
    }
    if (lesson_is_detour(lesson, step))
        line_add(line, INK_WARNING_STRONG, "A detour: ");
    else if (lesson->step_count > 1)
        line_addf(line, INK_HEADING, "Step %u of %u: ", step, lesson->step_count);
    line_add_prose(line, INK_STRONG, lesson->steps[step - 1].title);
}

static bool is_started(const Workspace *workspace, const Lesson *lesson) {
    return workspace_record(workspace, lesson)->reached > 1 ||
           workspace_is_edited(workspace, lesson);
}

void add_lesson_sign(Line *line, const Workspace *workspace, const Lesson *lesson, bool next) {
    if (workspace_record(workspace, lesson)->passed)
        line_add(line, INK_GOOD_STRONG, "✓");
    else if (next)
        line_add(line, INK_KEY, "→");
    else if (is_started(workspace, lesson))
        line_add(line, INK_ACCENT, "●");
    else
        line_add(line, INK_FAINT, "○");
}

void add_lesson_progress(Line *line, const Workspace *workspace, const Lesson *lesson) {
    const Record *record = workspace_record(workspace, lesson);
    if (record->passed)
        line_add(line, INK_GOOD, "passed");
    else if (record->reached > 1)
        line_addf(line, INK_ACCENT, "step %u of %u", MIN(record->reached, lesson->step_count),
                  lesson->step_count);
    else if (is_started(workspace, lesson))
        line_add(line, INK_ACCENT, "started");
}

Score score_of(const Workspace *workspace, const Course *course, const char *chapter) {
    Score score = {0};
    for (guint i = 0; i < course->entries->len; i++) {
        const CourseEntry *entry = course_entry_at(course, i);
        if (entry->lesson != NULL && (chapter == NULL || g_str_equal(entry->chapter, chapter))) {
            score.lessons++;
            score.passed += workspace_record(workspace, entry->lesson)->passed;
        }
    }
    return score;
}

void add_score(Line *line, Score score) {
    // One pass shows at once, and the bar is full only with the last.
    const unsigned share = score.passed * BAR_WIDTH / MAX(score.lessons, 1);
    const int filled = (int)MAX(share, score.passed > 0);
    line_repeat(line, INK_GOOD, "━", filled);
    line_repeat(line, INK_RULE, "─", BAR_WIDTH - filled);
    line_addf(line, INK_PLAIN, " %u of %u passed", score.passed, score.lessons);
}
