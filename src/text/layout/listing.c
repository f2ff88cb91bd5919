#include "text/layout/listing.h"

enum { SIGN_WIDTH = 2, HANG = 4 };

typedef struct {
    const char *sign;
    Foreground sign_foreground;
    Foreground number_foreground;
    Background background;
} ChangeStyle;

static const ChangeStyle UNCHANGED = {" ", FG_PLAIN, FG_FAINT, BG_NONE};
static const ChangeStyle CHANGES[SIDE_COUNT] = {
    [SIDE_LEFT] = {"-", FG_BAD_STRONG, FG_BAD, BG_REMOVED},
    [SIDE_RIGHT] = {"+", FG_GOOD_STRONG, FG_GOOD, BG_ADDED},
};

int listing_margin(size_t last_number) {
    int digits = 2;
    for (size_t rest = last_number / 100; rest > 0; rest /= 10)
        digits++;
    return digits + SIGN_WIDTH;
}

static void show_change(Page *page, int margin, ListingLine entry, const ChangeStyle *change) {
    if (entry.text == NULL)
        return;
    g_autoptr(Line) first = line_new();
    if (entry.number > 0)
        line_addf(first, change->number_foreground, "%*zu", margin - SIGN_WIDTH, entry.number);
    line_pad(first, margin - SIGN_WIDTH);
    line_addf(first, change->sign_foreground, "%s ", change->sign);

    g_autoptr(Line) rest = line_new();
    line_pad(rest, margin - SIGN_WIDTH - 1);
    line_add(rest, FG_RULE, "↳");
    line_addf(rest, change->sign_foreground, "%s ", change->sign);

    g_autoptr(Page) text = page_new(page->width - margin);
    const int hang = MIN((int)line_indentation(entry.text) + HANG, text->width / 3);
    page_wrap_hanging(text, NULL, entry.text, hang);

    const size_t start = page_length(page);
    page_nest(page, first, rest, text);
    for (size_t i = start; i < page_length(page) && change->background != BG_NONE; i++) {
        line_pad(page_line(page, i), page->width);
        line_fill_background(page_line(page, i), change->background);
    }
}

void show_entry(Page *page, int margin, ListingLine entry) {
    show_change(page, margin, entry, &UNCHANGED);
}

static const DiffRow *row_at(const GArray *rows, size_t index) {
    return &g_array_index(rows, DiffRow, index);
}

void show_rows_side_by_side(Page *page, int margin, int left_width, const GArray *rows) {
    for (size_t i = 0; i < rows->len; i++) {
        const DiffRow *row = row_at(rows, i);
        g_autoptr(Page) left = page_new(left_width);
        g_autoptr(Page) right = page_new(page_columns_room(page) - left_width);
        Page *columns[SIDE_COUNT] = {left, right};
        for (Side side = 0; side < SIDE_COUNT; side++)
            show_change(columns[side], margin, row->entries[side],
                        row->changed ? &CHANGES[side] : &UNCHANGED);
        const size_t start = page_length(page);
        page_beside(page, left, right);
        page_line(page, start)->landmark =
            row->changed && (i == 0 || !row_at(rows, i - 1)->changed);
    }
}

// A line that both sides have is shown once, with the left's number and both links.
static void show_shared(Page *page, int margin, const DiffRow *row) {
    const ListingLine left = row->entries[SIDE_LEFT];
    const ListingLine right = row->entries[SIDE_RIGHT];
    const size_t start = page_length(page);
    show_entry(page, margin, left.text != NULL ? left : right);
    for (size_t i = start; i < page_length(page) && right.text != NULL; i++)
        page_line(page, i)->links[SIDE_RIGHT] = right.text->links[SIDE_RIGHT];
}

void show_rows_unified(Page *page, int margin, const GArray *rows) {
    for (size_t first = 0; first < rows->len;) {
        if (!row_at(rows, first)->changed) {
            show_shared(page, margin, row_at(rows, first++));
            continue;
        }
        size_t end = first;
        while (end < rows->len && row_at(rows, end)->changed)
            end++;
        const size_t start = page_length(page);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            for (size_t i = first; i < end; i++)
                show_change(page, margin, row_at(rows, i)->entries[side], &CHANGES[side]);
        }
        page_line(page, start)->landmark = true;
        first = end;
    }
}

void diff_rows_add(GArray *rows, DiffRow row) {
    size_t vacancy = rows->len;
    while (row.changed && row.entries[SIDE_LEFT].text == NULL && vacancy > 0 &&
           row_at(rows, vacancy - 1)->changed &&
           row_at(rows, vacancy - 1)->entries[SIDE_RIGHT].text == NULL)
        vacancy--;
    if (vacancy < rows->len)
        g_array_index(rows, DiffRow, vacancy).entries[SIDE_RIGHT] = row.entries[SIDE_RIGHT];
    else
        g_array_append_val(rows, row);
}
