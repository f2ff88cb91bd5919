#include "debugger/panes/threads.h"

#include <string.h>

#include "text/reports/outcome.h"

enum { SHORTEST_ROW = 4, SPACED_ROW = 16, GROUP = 8 };

typedef struct {
    char letter;
    const char *sign;
    Foreground foreground;
    const char *meaning;
} State;

static const State STATES[] = {
    {'r', "●", FG_GOOD, "running"},        {'m', "○", FG_WARNING, "masked off"},
    {'b', "■", FG_ACCENT, "at a barrier"}, {'f', "·", FG_FAINT, "finished"},
    {'n', "◇", FG_FAINT, "not begun"},
};

static const State *state_of(char letter) {
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(STATES) && STATES[i].letter != letter)
        i++;
    return &STATES[i];
}

static uint32_t side(const json_t *answer, size_t axis) {
    return (uint32_t)MAX(json_integer_value(answer_item(answer, "size", axis)), 1);
}

void thread_index(const json_t *answer, size_t rank, uint32_t index[3]) {
    for (size_t axis = 0; axis < 3; rank /= side(answer, axis), axis++)
        index[axis] = (uint32_t)(rank % side(answer, axis));
}

size_t threads_in_a_row(const json_t *answer) {
    const uint32_t across = side(answer, 0);
    const bool has_rows = side(answer, 1) * side(answer, 2) > 1;
    return has_rows && across >= SHORTEST_ROW && across <= LANE_COUNT ? across : LANE_COUNT;
}

void show_thread_tally(Page *page, const json_t *answer) {
    Line *line = page_add(page);
    line_add(line, FG_KEY, "◉ ");
    line_add(line, FG_FAINT, "focus");
    for (const State *state = STATES; state < STATES + G_N_ELEMENTS(STATES); state++) {
        size_t count = 0;
        for (const char *letter = answer_text(answer, "states"); *letter != '\0'; letter++)
            count += *letter == state->letter;
        if (count > 0) {
            line_addf(line, state->foreground, "  %s %zu", state->sign, count);
            line_addf(line, FG_FAINT, " %s", state->meaning);
        }
    }
    line_clip(line, page->width);
}

// The index of a row's first thread, in as many dimensions as the block has.
static Line *label_of(const json_t *answer, size_t rank) {
    uint32_t index[3];
    thread_index(answer, rank, index);
    Line *label = line_new();
    if (side(answer, 2) > 1)
        line_addf(label, FG_FAINT, "(%u,%u,%u)", index[0], index[1], index[2]);
    else if (side(answer, 1) > 1)
        line_addf(label, FG_FAINT, "(%u,%u)", index[0], index[1]);
    else
        line_addf(label, FG_FAINT, "%u", index[0]);
    return label;
}

static int column_of(const json_t *answer, size_t place_in_row) {
    g_autoptr(Line) longest = label_of(answer, strlen(answer_text(answer, "states")) - 1);
    const size_t offset = threads_in_a_row(answer) <= SPACED_ROW
                              ? 2 * place_in_row
                              : place_in_row + place_in_row / GROUP;
    return longest->width + 1 + (int)offset;
}

int64_t thread_at(const json_t *answer, size_t row, int column) {
    const size_t across = threads_in_a_row(answer);
    for (size_t i = 0; i < across && row * across + i < strlen(answer_text(answer, "states")); i++)
        if (column_of(answer, i) == column)
            return (int64_t)(row * across + i);
    return -1;
}

// "warp 2: line 9", or for one that has diverged "warp 2: 9 ×24, 12 ×8".
static void add_warp(Line *line, const json_t *answer, size_t number, const char *main_file) {
    const json_t *warp = answer_item(answer, "warps", number);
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

void show_threads(Page *page, const json_t *answer, int64_t cursor, const char *main_file) {
    if (show_refusal(page, answer))
        return;
    const char *states = answer_text(answer, "states");
    const size_t count = strlen(states);
    const size_t across = threads_in_a_row(answer);
    for (size_t first = 0; first < count; first += across) {
        Line *row = page_add(page);
        g_autoptr(Line) label = label_of(answer, first);
        line_pad(row, column_of(answer, 0) - 1 - label->width);
        line_append(row, label);
        for (size_t rank = first; rank < MIN(first + across, count); rank++) {
            const State *state = state_of(states[rank]);
            const bool focused = (int64_t)rank == answer_number(answer, "focus");
            line_pad(row, column_of(answer, rank - first));
            line_add(row, focused ? FG_KEY : state->foreground, focused ? "◉" : state->sign);
            if ((int64_t)rank == cursor)
                line_mark(row, line_length(row) - 1, line_length(row), BG_MATCH);
        }

        // A warp is named beside the row in which it starts.
        const size_t warp = (first + LANE_COUNT - 1) / LANE_COUNT;
        line_pad(row, column_of(answer, MIN(across, count) - 1) + 3);
        if (warp * LANE_COUNT < MIN(first + across, count))
            add_warp(row, answer, warp, main_file);
        line_clip(row, page->width);
    }
}
