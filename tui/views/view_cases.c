// The lesson's cases, to pick one from, with how the current step fared on those that have run.

#include "text/reports/outcome.h"
#include "tui/state/app.h"
#include "tui/views/views.h"

enum { RESULT_COLUMN = 26 };

static void add_result(Line *line, const Comparison *comparison) {
    add_outcome(line, comparison->broken.run);
    const Call *failure = run_result_first_failure(comparison->broken.run);
    if (failure != NULL)
        line_addf(line, FG_BAD, "  %s", failure->status_name);
    else if (comparison->broken.run->outcome == OUTCOME_EXITED && comparison->outputs_match)
        line_add(line, FG_GOOD, "  right output");
    else if (comparison->broken.run->outcome == OUTCOME_EXITED)
        line_add(line, FG_BAD, "  wrong output");
}

static void fill(const App *app, Page *page) {
    const LessonState *state = app->lesson_state;
    g_autoptr(Line) head = line_of(FG_HEADING, "The program's arguments");
    show_head(page, head);
    for (unsigned number = 1; number <= state->lesson->case_count; number++) {
        const Case *one = &state->lesson->cases[number - 1];
        g_autofree char *args = g_strjoinv(" ", one->args);
        Line *line = page_add(page);
        line->subjects[SIDE_LEFT] = one;
        line->landmark = number == state->case_number;
        line_addf(line, FG_FAINT, "case %-3u ", number);
        line_addf(line, FG_NUMBER, "%s  ", *args != '\0' ? args : "(none)");
        line_pad(line, RESULT_COLUMN);
        const Comparison *comparison = lesson_state_run_of(state, number)->comparison;
        const Verdict *verdict = lesson_state_verdict(state);
        if (verdict != NULL && verdict->cases[number - 1].failure == FAILURE_NONE)
            line_add(line, FG_GOOD, "✓ right");
        else if (verdict != NULL)
            line_addf(line, FG_BAD, "✗ %s", verdict->cases[number - 1].reason);
        else if (comparison != NULL)
            add_result(line, comparison);
        line_clip(line, page->width);
    }
}

static void open_case(App *app, const Line *selected) {
    const Case *chosen = selected->subjects[SIDE_LEFT];
    app_show(app, app->beneath);
    app_go(app, app->lesson_state->step, (unsigned)(chosen - app->lesson_state->lesson->cases) + 1);
}

const ViewOps cases_view = {
    .name = "Cases",
    .fill = fill,
    .is_stop = has_subject,
    .first_row = first_landmark,
    .open = open_case,
};
