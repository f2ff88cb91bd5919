// All about the current step on one page, including whatever the notes had no room for.

#include "text/reports/findings.h"
#include "text/reports/outcome.h"
#include "tui/state/app.h"
#include "tui/views/step_text.h"

static void show_part(Page *page, const char *title) {
    page_gap(page);
    g_autoptr(Line) head = line_of(FG_HEADING, title);
    show_head(page, head);
}

static void fill(const App *app, Page *page) {
    const Study *study = app->study;
    show_part(page, study_is_attempt(study) ? "Your attempt" : "This step");
    if (study_is_attempt(study)) {
        show_attempt_verdict(page, study);
        page_gap(page);
    }
    show_symptom(page, study);
    show_hints(page, study, 0);
    show_repair(page, study);

    const Comparison *comparison = app_comparison(app);
    if (comparison != NULL) {
        show_part(page, "What happened");
        show_outcome(page, SIDE_LEFT, comparison->broken.run);
        show_first_failure(page, SIDE_LEFT, comparison->broken.run);
        show_fault_trail(page, SIDE_LEFT, comparison->broken.run, app_source_of, app);
    }
    show_part(page, "All steps");
    show_steps(page, study->lesson, study_story_step(study), study_horizon(study));
}

const View step_view = {.name = "Step", .fill = fill};
