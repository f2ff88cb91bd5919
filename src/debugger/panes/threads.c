#include "debugger/panes/threads.h"

#include <string.h>

#include "text/reports/outcome.h"

enum { SHORTEST_ROW = 4, SPACED_ROW = 16, GROUP = 8 };

typedef struct {
    char letter;
    const char *sign;
    Foreground foreground;
    const char *meaning;
} StateSign;

static const StateSign STATES[] = {
    {'r', "●", FG_GOOD, "running"},        {'m', "○", FG_WARNING, "masked off"},
    {'b', "■", FG_ACCENT, "at a barrier"}, {'f', "·", FG_FAINT, "finished"},
    {'n', "◇", FG_FAINT, "not begun"},
};

static const StateSign *state_of(char letter) {
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(STATES) && STATES[i].letter != letter)
        i++;
    return &STATES[i];
}

static uint32_t side(const json_t *reply, size_t axis) {
    return (uint32_t)MAX(json_integer_value(answer_item(reply, "size", axis)), 1);
}

void thread_index(const json_t *reply, size_t rank, uint32_t index[3]) {
    for (size_t axis = 0; axis < 3; rank /= side(reply, axis), axis++)
        index[axis] = (uint32_t)(rank % side(reply, axis));
}

size_t threads_in_a_row(const json_t *reply) {
    const uint32_t across = side(reply, 0);
    const bool has_rows = side(reply, 1) * side(reply, 2) > 1;
    return has_rows && across >= SHORTEST_ROW && across <= LANE_COUNT ? across : LANE_COUNT;
}

void show_thread_counts(Page *page, const json_t *reply) {
    Line *line = page_add(page);
    line_add(line, FG_KEY, "◉ ");
    line_add(line, FG_FAINT, "focus");
    for (const StateSign *state = STATES; state < STATES + G_N_ELEMENTS(STATES); state++) {
        size_t count = 0;
        for (const char *letter = answer_text(reply, "states"); *letter != '\0'; letter++)
            count += *letter == state->letter;
        if (count > 0) {
            line_addf(line, state->foreground, "  %s %zu", state->sign, count);
            line_addf(line, FG_FAINT, " %s", state->meaning);
        }
    }
    line_clip(line, page->width);
}

// The index of a row's first thread, in as many dimensions as the block has.
static Line *label_of(const json_t *reply, size_t rank) {
    uint32_t index[3];
    thread_index(reply, rank, index);
    Line *label = line_new();
    if (side(reply, 2) > 1)
        line_addf(label, FG_FAINT, "(%u,%u,%u)", index[0], index[1], index[2]);
    else if (side(reply, 1) > 1)
        line_addf(label, FG_FAINT, "(%u,%u)", index[0], index[1]);
    else
        line_addf(label, FG_FAINT, "%u", index[0]);
    return label;
}

static int column_of(const json_t *reply, size_t place_in_row) {
    g_autoptr(Line) longest = label_of(reply, strlen(answer_text(reply, "states")) - 1);
    const size_t offset = threads_in_a_row(reply) <= SPACED_ROW
                              ? 2 * place_in_row
                              : place_in_row + place_in_row / GROUP;
    return longest->width + 1 + (int)offset;
}

int64_t thread_at(const json_t *reply, size_t row, int column) {
    const size_t across = threads_in_a_row(reply);
    for (size_t i = 0; i < across && row * across + i < strlen(answer_text(reply, "states")); i++)
        if (column_of(reply, i) == column)
            return (int64_t)(row * across + i);
    return -1;
}

// "warp 2: line 9", or for one that has diverged "warp 2: 9 ×24, 12 ×8".
static void add_warp(Line *line, const json_t *reply, size_t number, const char *main_file) {
    const json_t *warp = answer_item(reply, "warps", number);
    const size_t paths = answer_count(warp, "paths");
    line_addf(line, FG_FAINT, "warp %zu", number);
    for (size_t i = 0; i < paths; i++) {
        const json_t *path = answer_item(warp, "paths", i);
        if (answer_is(path, "state", "not-begun"))
            continue;
        line_add(line, FG_FAINT, i == 0 ? ": " : ", ");
        add_place(line, FG_PLAIN, answer_place(path), main_file);
        if (paths > 1)
            line_addf(line, FG_FAINT, " ×%d",
                      __builtin_popcount((uint32_t)answer_number(path, "lanes")));
    }
}

void show_threads(Page *page, const json_t *reply, int64_t cursor, const char *main_file) {
    if (show_refusal(page, reply))
        return;
    const char *states = answer_text(reply, "states");
    const size_t count = strlen(states);
    const size_t across = threads_in_a_row(reply);
    for (size_t first = 0; first < count; first += across) {
        Line *row = page_add(page);
        g_autoptr(Line) label = label_of(reply, first);
        line_pad(row, column_of(reply, 0) - 1 - label->width);
        line_append(row, label);
        for (size_t rank = first; rank < MIN(first + across, count); rank++) {
            const StateSign *state = state_of(states[rank]);
            const bool focused = (int64_t)rank == answer_number(reply, "focus");
            line_pad(row, column_of(reply, rank - first));
            line_add(row, focused ? FG_KEY : state->foreground, focused ? "◉" : state->sign);
            if ((int64_t)rank == cursor)
                line_mark(row, line_length(row) - 1, line_length(row), BG_MATCH);
        }

        // A warp is named beside the row in which it starts.
        const size_t warp = (first + LANE_COUNT - 1) / LANE_COUNT;
        line_pad(row, column_of(reply, MIN(across, count) - 1) + 3);
        if (warp * LANE_COUNT < MIN(first + across, count))
            add_warp(row, reply, warp, main_file);
        line_clip(row, page->width);
    }
}
