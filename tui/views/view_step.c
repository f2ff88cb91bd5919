// All about the current step on one page, including whatever the notes had no room for.

#include "text/reports/findings.h"
#include "text/reports/outcome.h"
#include "tui/state/app.h"
#include "tui/views/step_text.h"
#include "tui/views/views.h"

static void show_part(Page *page, const char *title) {
    page_gap(page);
    g_autoptr(Line) head = line_of(FG_HEADING, title);
    show_head(page, head);
}

static void fill(const App *app, Page *page) {
    const LessonState *state = app->lesson_state;
    show_part(page, lesson_state_is_attempt(state) ? "Your attempt" : "This step");
    if (lesson_state_is_attempt(state)) {
        show_attempt_verdict(page, state);
        page_gap(page);
    }
    show_symptom(page, state);
    show_hints(page, state, 0);
    show_repair(page, state);

    const Comparison *comparison = app_comparison(app);
    if (comparison != NULL) {
        show_part(page, "What happened");
        show_outcome(page, SIDE_LEFT, comparison->broken.run);
        show_first_failure(page, SIDE_LEFT, comparison->broken.run);
        show_fault_trail(page, SIDE_LEFT, comparison->broken.run, app_source_of, app);
    }
    show_part(page, "All steps");
    show_steps(page, state->lesson, lesson_state_text_step(state),
               lesson_state_last_visible_step(state));
}

const ViewOps step_view = {.name = "Step", .fill = fill};
