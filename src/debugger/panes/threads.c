#include "debugger/panes/threads.h"

#include "text/reports/outcome.h"

enum { SHORTEST_ROW = 4, SPACED_ROW = 16, GROUP = 8 };

typedef struct {
    LaneStatus status;
    const char *sign;
    Foreground foreground;
    const char *meaning;
} StateSign;

static const StateSign STATES[] = {
    {LANE_RUNNING, "●", FG_GOOD, "running"},           {LANE_MASKED, "○", FG_WARNING, "masked off"},
    {LANE_AT_BARRIER, "■", FG_ACCENT, "at a barrier"}, {LANE_FINISHED, "·", FG_FAINT, "finished"},
    {LANE_NOT_BEGUN, "◇", FG_FAINT, "not begun"},
};

static const StateSign *state_of(LaneStatus status) {
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(STATES) && STATES[i].status != status)
        i++;
    return &STATES[i];
}

size_t threads_in_a_row(const ThreadsReply *reply) {
    const uint32_t across = reply->size[0];
    const bool has_rows = reply->size[1] * reply->size[2] > 1;
    return has_rows && across >= SHORTEST_ROW && across <= LANE_COUNT ? across : LANE_COUNT;
}

void show_thread_counts(Page *page, const ThreadsReply *reply) {
    Line *line = page_add(page);
    line_add(line, FG_KEY, "◉ ");
    line_add(line, FG_FAINT, "focus");
    for (const StateSign *state = STATES; state < STATES + G_N_ELEMENTS(STATES); state++) {
        size_t count = 0;
        for (size_t rank = 0; rank < reply->thread_count; rank++)
            count += (LaneStatus)reply->statuses[rank] == state->status;
        if (count > 0) {
            line_addf(line, state->foreground, "  %s %zu", state->sign, count);
            line_addf(line, FG_FAINT, " %s", state->meaning);
        }
    }
    line_clip(line, page->width);
}

// The index of a row's first thread, in as many dimensions as the block has.
static Line *label_of(const ThreadsReply *reply, size_t rank) {
    uint32_t index[3];
    index_of_rank(rank, reply->size, index);
    Line *label = line_new();
    if (reply->size[2] > 1)
        line_addf(label, FG_FAINT, "(%u,%u,%u)", index[0], index[1], index[2]);
    else if (reply->size[1] > 1)
        line_addf(label, FG_FAINT, "(%u,%u)", index[0], index[1]);
    else
        line_addf(label, FG_FAINT, "%u", index[0]);
    return label;
}

static int column_of(const ThreadsReply *reply, size_t place_in_row) {
    g_autoptr(Line) longest = label_of(reply, reply->thread_count - 1);
    const size_t offset = threads_in_a_row(reply) <= SPACED_ROW
                              ? 2 * place_in_row
                              : place_in_row + place_in_row / GROUP;
    return longest->width + 1 + (int)offset;
}

int64_t thread_at(const ThreadsReply *reply, size_t row, int column) {
    const size_t across = threads_in_a_row(reply);
    for (size_t i = 0; i < across && row * across + i < reply->thread_count; i++)
        if (column_of(reply, i) == column)
            return (int64_t)(row * across + i);
    return -1;
}

// "warp 2: line 9", or for one that has diverged "warp 2: 9 ×24, 12 ×8".
static void add_warp(Line *line, const ThreadsReply *reply, size_t number, const char *main_file) {
    const WarpGroups *warp = &reply->warps[number];

    line_addf(line, FG_FAINT, "warp %zu", number);
    for (size_t i = 0; i < warp->count; i++) {
        const LaneGroup *group = &warp->groups[i];
        if (group->status == LANE_NOT_BEGUN)
            continue;
        line_add(line, FG_FAINT, i == 0 ? ": " : ", ");
        add_place(line, FG_PLAIN, group->place, main_file);
        if (warp->count > 1)
            line_addf(line, FG_FAINT, " ×%d", __builtin_popcount(group->lanes));
    }
}

void show_threads(Page *page, const ThreadsReply *reply, int64_t cursor, const char *main_file) {
    if (show_query_error(page, reply->error))
        return;
    const size_t count = reply->thread_count;
    const size_t across = threads_in_a_row(reply);
    for (size_t first = 0; first < count; first += across) {
        Line *row = page_add(page);
        g_autoptr(Line) label = label_of(reply, first);
        line_pad(row, column_of(reply, 0) - 1 - label->width);
        line_append(row, label);
        for (size_t rank = first; rank < MIN(first + across, count); rank++) {
            const StateSign *state = state_of((LaneStatus)reply->statuses[rank]);
            const bool focused = (int64_t)rank == reply->focus;
            line_pad(row, column_of(reply, rank - first));
            line_add(row, focused ? FG_KEY : state->foreground, focused ? "◉" : state->sign);
            if ((int64_t)rank == cursor)
                line_highlight(row, line_length(row) - 1, line_length(row), BG_MATCH);
        }

        // A warp is named beside the row in which it starts.
        const size_t warp = (first + LANE_COUNT - 1) / LANE_COUNT;
        line_pad(row, column_of(reply, MIN(across, count) - 1) + 3);
        if (warp * LANE_COUNT < MIN(first + across, count))
            add_warp(row, reply, warp, main_file);
        line_clip(row, page->width);
    }
}
