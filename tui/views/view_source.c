// The Source tab: the step's program against the fixed one or the next step, or one file alone. An
// attempt is alone for as long as the solution is covered.

#include "tui/views/view_source.h"

#include "text/reports/source.h"
#include "tui/views/step_text.h"
#include "tui/views/views.h"

bool source_has_two_programs(const App *app) {
    return !lesson_state_is_fixed(app->lesson_state) && !lesson_state_is_covered(app->lesson_state);
}

bool source_shows_diff(const App *app) {
    return app->source.showing == SHOW_DIFF && source_has_two_programs(app);
}

bool source_is_side_by_side(const App *app, const Page *page) {
    if (app->source.layout == LAYOUT_AUTOMATIC)
        return diff_layout_for(page) == DIFF_SIDE_BY_SIDE;
    return app->source.layout == LAYOUT_SIDE_BY_SIDE;
}

static void show_program(const App *app, Page *page, unsigned step, GError **error) {
    g_autofree char *text = lesson_state_source(app->lesson_state, step, error);
    if (text != NULL)
        show_source(page, SIDE_LEFT,
                    &(SourceText){lesson_state_step_name(app->lesson_state, step),
                                  app->lesson_state->lesson->file_name, text});
}

static void show_change(const App *app, Page *page, GError **error) {
    const LessonState *state = app->lesson_state;
    const unsigned other = app->source.against_next && !lesson_state_is_attempt(state)
                               ? state->step + 1
                               : lesson_fixed_step(state->lesson);
    g_autofree char *before = lesson_state_source(state, state->step, error);
    g_autofree char *after = before != NULL ? lesson_state_source(state, other, error) : NULL;
    const SourceText sources[SIDE_COUNT] = {
        {lesson_state_step_name(state, state->step), state->lesson->file_name, before},
        {lesson_state_step_name(state, other), state->lesson->file_name, after}};
    const DiffLayout layout = source_is_side_by_side(app, page) ? DIFF_SIDE_BY_SIDE : DIFF_UNIFIED;
    if (after != NULL)
        show_source_diff(page, sources, layout, error);
}

static void fill(const App *app, Page *page) {
    const LessonState *state = app->lesson_state;
    const unsigned showing = app->source.showing;
    g_autoptr(GError) error = NULL;
    if (showing >= SHOW_EXTRA && showing - SHOW_EXTRA < state->extras->len) {
        const ExtraFile *extra = g_ptr_array_index(state->extras, showing - SHOW_EXTRA);
        show_source(page, SIDE_LEFT, &(SourceText){extra->name, extra->name, extra->text});
    } else if (source_shows_diff(app)) {
        show_change(app, page, &error);
    } else {
        show_program(app, page,
                     showing == SHOW_FIXED ? lesson_fixed_step(state->lesson) : state->step,
                     &error);
    }
    if (error != NULL)
        show_problem(page, error);
}

// The first line of the step that its own repair changes; 0 if a file cannot be read.
static uint32_t repaired_line(const LessonState *state) {
    g_autofree char *before = lesson_state_source(state, state->step, NULL);
    g_autofree char *after = lesson_state_source(state, state->step + 1, NULL);
    if (before == NULL || after == NULL)
        return 0;
    uint32_t line = 1;
    for (size_t i = 0; before[i] != '\0' && before[i] == after[i]; i++)
        line += before[i] == '\n';
    return line;
}

// A diff with the fixed program holds every repair, and opens at the one that is told beneath it.
static size_t first_row(const App *app, const Pager *pager) {
    Link target = app->source.target;
    if (target.line == 0 && source_shows_diff(app) && !lesson_state_is_attempt(app->lesson_state))
        target = (Link){g_intern_string(app->lesson_state->lesson->file_name),
                        repaired_line(app->lesson_state)};
    const size_t row = target.line > 0 ? pager_find_link(pager, SIDE_LEFT, target) : NO_ROW;
    return row != NO_ROW ? row : first_landmark(app, pager);
}

static void annotate(const App *app, const Line *selected G_GNUC_UNUSED, Page *notes) {
    if (source_shows_diff(app))
        show_repair(notes, app->lesson_state);
}

const ViewOps source_view = {
    .name = "Source",
    .fill = fill,
    .is_stop = is_linked,
    .first_row = first_row,
    .annotate = annotate,
};
