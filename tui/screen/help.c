// Every key, from the table that binds them.

#include "tui/screen/keys.h"

enum { LABEL_WIDTH = 9, TWO_COLUMNS_WIDTH = 76 };

static void show_group(Page *page, const KeyGroup *group) {
    page_gap(page);
    page_say(page, FG_HEADING, group->title);
    for (const KeyBinding *binding = group->bindings; binding->act != NULL; binding++) {
        if (binding->help.text == NULL)
            continue;
        g_autoptr(Line) label = line_of(FG_STRONG, binding->help.keys);
        line_pad(label, LABEL_WIDTH);
        page_say_under(page, label, FG_PLAIN, binding->help.text);
    }
}

static void fill(const App *app, Page *page) {
    enum { GROUPS_ON_THE_LEFT = 3 };
    g_autoptr(Page) left = page_new(page_columns_room(page) / 2);
    g_autoptr(Page) right = page_new(left->width);
    size_t shown = 0;
    for (const KeyGroup *group = key_groups(app); group->bindings != NULL; group++) {
        if (group->title == NULL)
            continue;
        Page *column = shown++ < GROUPS_ON_THE_LEFT ? left : right;
        show_group(page->width >= TWO_COLUMNS_WIDTH ? column : page, group);
    }
    page_beside(page, left, right);
}

const ViewOps help_view = {.name = "Keys", .fill = fill};
