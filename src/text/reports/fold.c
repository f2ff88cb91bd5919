#include "text/reports/fold.h"

enum { LONGEST_LOOP = 12, HEAD_ROWS = 250, TAIL_ROWS = 100, ROWS_AROUND_FAILURE = 75 };

// Besides those: the failure itself, two gaps, one for what the run omitted, and a stop.
G_STATIC_ASSERT(HEAD_ROWS + TAIL_ROWS + 2 * ROWS_AROUND_FAILURE + 4 <= MAX_CALL_ROWS);

static CallRow *row_at(const GArray *rows, size_t index) {
    return &g_array_index(rows, CallRow, index);
}

static void add_row(GArray *rows, CallRow row) {
    g_array_append_val(rows, row);
}

static bool repeats(const CallRow *first, const CallRow *second) {
    const Call *a = first->call;
    const Call *b = second->call;
    return a->place.line == b->place.line && a->status == b->status &&
           first->kind == second->kind && first->count == second->count &&
           g_strcmp0(a->api, b->api) == 0 && g_strcmp0(a->place.file, b->place.file) == 0 &&
           g_strcmp0(a->kernel, b->kernel) == 0 && g_strcmp0(a->shape, b->shape) == 0;
}

// How many times in a row the `period` rows at `start` occur.
static size_t rounds_at(const GArray *rows, size_t start, size_t period) {
    size_t end = start + period;
    while (end < rows->len && repeats(row_at(rows, end - period), row_at(rows, end)))
        end++;
    return (end - start) / period;
}

static LoopPart loop_part(size_t index, size_t period) {
    if (period == 1)
        return LOOP_NONE;
    return index == 0 ? LOOP_FIRST : index == period - 1 ? LOOP_LAST : LOOP_MIDDLE;
}

// Folds, in place, each loop of at most `longest` rows.
static void fold_loops(GArray *rows, size_t longest) {
    guint kept = 0;
    for (size_t start = 0; start < rows->len;) {
        size_t period = 1;
        while (period <= longest && rounds_at(rows, start, period) == 1)
            period++;
        if (period > longest)
            period = 1;
        const size_t rounds = rounds_at(rows, start, period);
        for (size_t i = 0; i < period; i++) {
            CallRow row = *row_at(rows, start + i);
            for (size_t round = 1; round < rounds; round++) {
                const CallRow *again = row_at(rows, start + i + round * period);
                row.varies |=
                    again->varies || g_strcmp0(again->call->arguments, row.call->arguments) != 0;
            }
            row.count *= rounds;
            row.loop = loop_part(i, period);
            *row_at(rows, kept++) = row;
        }
        start += rounds * period;
    }
    g_array_set_size(rows, kept);
}

// Keeps the start, the end and what surrounds the first failure.
static void abridge(GArray *rows) {
    size_t failure = 0;
    for (size_t i = 0; i < rows->len; i++) {
        if (row_at(rows, i)->kind == ROW_FIRST_FAILURE)
            failure = i;
    }
    guint kept = 0;
    for (size_t i = 0; i < rows->len; i++) {
        const CallRow row = *row_at(rows, i);
        const size_t distance = i > failure ? i - failure : failure - i;
        if (i < HEAD_ROWS || i + TAIL_ROWS >= rows->len || distance < ROWS_AROUND_FAILURE)
            *row_at(rows, kept++) = row;
        else if (row_at(rows, kept - 1)->kind == ROW_GAP)
            row_at(rows, kept - 1)->count += row.count;
        else
            *row_at(rows, kept++) = (CallRow){.kind = ROW_GAP, .count = row.count};
    }
    g_array_set_size(rows, kept);
}

GArray *fold_calls(const RunResult *run) {
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(CallRow), run->calls->len);
    const Call *failure = run_result_first_failure(run);
    for (size_t i = 0; i < run->calls->len; i++) {
        const Call *call = &g_array_index(run->calls, Call, i);
        add_row(rows, (CallRow){call == failure ? ROW_FIRST_FAILURE : ROW_CALL, call, .count = 1});
    }
    fold_loops(rows, 1);
    fold_loops(rows, LONGEST_LOOP);
    abridge(rows);
    if (run->omitted_calls > 0)
        add_row(rows, (CallRow){.kind = ROW_GAP, .count = run->omitted_calls});
    if (run->outcome != OUTCOME_EXITED)
        add_row(rows, (CallRow){.kind = ROW_STOP, .call = run->stopped_in, .count = 1});
    return rows;
}
