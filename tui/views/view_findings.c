// The Findings tab: what the simulator saw in the step's program, whatever the backend.

#include "text/reports/findings.h"
#include "text/reports/outcome.h"
#include "tui/state/app.h"
#include "tui/views/views.h"

static void fill(const App *app, Page *page) {
    const RunResult *run = app_comparison(app)->broken.simulated;
    if (run->outcome == OUTCOME_BUILD_FAILED)
        page_say(page, FG_FAINT,
                 "The program did not build, so the simulator has not seen it run. nvcc's message "
                 "is in tab 3.");
    const Lesson *covered =
        lesson_state_is_covered(app->lesson_state) ? app->lesson_state->lesson : NULL;
    show_findings(page, SIDE_LEFT, run, covered, app_source_of, app);
}

// A run that was cut short may have had more to find.
static void annotate(const App *app, const Line *selected G_GNUC_UNUSED, Page *notes) {
    const RunResult *run = app_comparison(app)->broken.simulated;
    if (run->outcome != OUTCOME_EXITED && run->outcome != OUTCOME_BUILD_FAILED)
        show_outcome(notes, SIDE_LEFT, run);
}

static void badge(const App *app, Line *tab) {
    const GArray *findings = app_comparison(app)->broken.simulated->findings;
    Foreground foreground = findings->len > 0 ? FG_WARNING : FG_FAINT;
    for (size_t i = 0; i < findings->len; i++) {
        if (g_array_index(findings, Finding, i).severity == SEVERITY_ERROR)
            foreground = FG_BAD;
    }
    line_addf(tab, foreground, " (%u)", findings->len);
}

const ViewOps findings_view = {
    .name = "Findings",
    .fill = fill,
    .needs_results = true,
    .is_stop = is_linked,
    .annotate = annotate,
    .badge = badge,
};
