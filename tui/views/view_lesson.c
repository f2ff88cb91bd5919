// The Lesson tab: the lesson's text, which follows the steps.

#include <string.h>

#include "course/lesson/hide_spoilers.h"
#include "text/layout/markdown.h"
#include "tui/state/app.h"
#include "tui/views/step_text.h"
#include "tui/views/views.h"

static void fill(const App *app, Page *page) {
    g_autoptr(GError) error = NULL;
    g_autofree char *markdown = lesson_text_up_to(app->lesson_state->lesson,
                                                  lesson_state_last_visible_step(app->lesson_state),
                                                  "`h` gives a hint, and `S` uncovers it.", &error);
    g_autoptr(Page) text = page_new(MIN(page->width, READING_WIDTH));
    if (markdown != NULL)
        show_markdown(text, markdown);
    else
        show_problem(text, error);
    page_indent(page, (page->width - text->width) / 2, text);
}

// The N of a heading that starts "Step N", or 0.
static unsigned step_of(const Line *heading) {
    g_autofree char *text = g_strchug(line_text(heading));
    if (!g_str_has_prefix(text, "Step "))
        return 0;
    return (unsigned)g_ascii_strtoull(text + strlen("Step "), NULL, 10);
}

// The fixed program's part is the one after the last step's. An attempt that passes stays at the
// last step's, whose repair it has just uncovered.
static size_t first_row(const App *app, const Pager *pager) {
    const unsigned step =
        MIN(lesson_state_text_step(app->lesson_state), app->lesson_state->lesson->step_count);
    size_t row = app->stepped ? first_landmark(app, pager) : NO_ROW;
    while (row != NO_ROW && step_of(page_line(pager->page, row)) != step)
        row = pager_find(pager, row, +1, is_landmark);
    if (row == NO_ROW || !lesson_state_is_fixed(app->lesson_state))
        return row;
    const size_t next = pager_find(pager, row, +1, is_landmark);
    return next != NO_ROW ? next : row;
}

const ViewOps lesson_view = {.name = "Lesson", .fill = fill, .first_row = first_row};
