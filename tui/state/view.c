#include "tui/state/view.h"

const ViewOps *view_of(ViewId id) {
    static const ViewOps *const views[VIEW_PANES] = {
        [VIEW_LESSON] = &lesson_view,     [VIEW_SOURCE] = &source_view,
        [VIEW_STATUSES] = &statuses_view, [VIEW_OUTPUT] = &output_view,
        [VIEW_FINDINGS] = &findings_view, [VIEW_LIST] = &list_view,
        [VIEW_STEP] = &step_view,         [VIEW_CASES] = &cases_view,
        [VIEW_SPEED] = &speed_view,       [VIEW_HELP] = &help_view,
        [VIEW_CODE] = &code_view,
    };
    return id < VIEW_PANES ? views[id] : &pane_views[id - VIEW_PANES];
}

bool is_landmark(const Line *line) {
    return line->landmark;
}

bool is_linked(const Line *line) {
    return line->landmark || line->links[SIDE_LEFT].line > 0 || line->links[SIDE_RIGHT].line > 0;
}

bool has_subject(const Line *line) {
    return line->subjects[SIDE_LEFT] != NULL || line->subjects[SIDE_RIGHT] != NULL;
}

size_t first_landmark(const App *app G_GNUC_UNUSED, const Pager *pager) {
    return pager_find(pager, pager->page->pinned - 1, +1, is_landmark);
}
