// Every key, from the table that binds them.

#include "tui/keys.h"

enum { LABEL_WIDTH = 9, TWO_COLUMNS_WIDTH = 76 };

static void show_group(Page *page, const KeyGroup *group) {
    page_gap(page);
    page_say(page, INK_HEADING, group->title);
    for (const Binding *binding = group->bindings; binding->act != NULL; binding++) {
        if (binding->help.text == NULL)
            continue;
        g_autoptr(Line) label = line_of(INK_STRONG, binding->help.keys);
        line_pad(label, LABEL_WIDTH);
        page_say_under(page, label, INK_PLAIN, binding->help.text);
    }
}

static void fill(const App *app G_GNUC_UNUSED, Page *page) {
    g_autoptr(Page) left = page_new(page_columns_room(page) / 2);
    g_autoptr(Page) right = page_new(left->width);
    for (size_t i = 0; i < KEY_GROUP_COUNT; i++) {
        Page *column = i < (KEY_GROUP_COUNT + 1) / 2 ? left : right;
        show_group(page->width >= TWO_COLUMNS_WIDTH ? column : page, &key_groups[i]);
    }
    page_beside(page, left, right);
}

const View help_view = {.name = "Keys", .fill = fill};
