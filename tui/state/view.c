#include "tui/state/view.h"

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
