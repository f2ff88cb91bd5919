#include "text/reports/calls.h"

#include <string.h>

#include "text/layout/align.h"
#include "text/reports/fold.h"
#include "text/reports/outcome.h"

enum { SIGN_WIDTH = 2, COLUMN_GAP = 2, LEAST_ARGUMENTS = 14 };

// One run's rows, and how wide their parts are.
typedef struct {
    const RunResult *run;
    Side side;
    GArray *rows;
    bool names_files; // since the calls are in several
    int place_width;
    int name_width;
    int status_width;
    int *needed_widths; // for each row to fit on one line
} CallList;

static const CallRow *row_at(const CallList *list, size_t index) {
    return &g_array_index(list->rows, CallRow, index);
}

static Place place_of(const CallList *list, const CallRow *row) {
    if (row->kind == ROW_STOP && list->run->stopped_at.file != NULL)
        return list->run->stopped_at;
    return row->call != NULL ? row->call->place : (Place){0};
}

// "30", or "main.cu:30"
static Line *label_of(const CallList *list, const CallRow *row) {
    const Place place = place_of(list, row);
    Line *label = line_new();
    if (place.file != NULL && list->names_files) {
        g_autofree char *name = g_path_get_basename(place.file);
        line_addf(label, FG_FAINT, "%s:", name);
    }
    if (place.line > 0)
        line_addf(label, FG_FAINT, "%u", place.line);
    return label;
}

static bool is_marked(const CallRow *row) {
    return row->kind == ROW_FIRST_FAILURE || row->kind == ROW_STOP;
}

// "✗ 30 "
static Line *lead_of(const CallList *list, const CallRow *row) {
    static const char *const brackets[] = {
        [LOOP_NONE] = " ", [LOOP_FIRST] = "╭", [LOOP_MIDDLE] = "│", [LOOP_LAST] = "╰"};
    Line *lead = line_of(FG_RULE, is_marked(row) ? "" : brackets[row->loop]);
    if (row->kind == ROW_STOP && list->run->outcome == OUTCOME_UNSUPPORTED)
        line_add(lead, FG_WARNING_STRONG, "!");
    else if (is_marked(row))
        line_add(lead, FG_BAD_STRONG, "✗");
    g_autoptr(Line) label = label_of(list, row);
    line_pad(lead, SIGN_WIDTH + list->place_width - label->width);
    line_append(lead, label);
    line_pad(lead, lead->width + 1);
    return lead;
}

static bool is_chevron_launch(const Call *call) {
    return call->kernel != NULL && call->shape != NULL && strcmp(call->api, "launch") == 0;
}

static void add_name(Line *line, Foreground foreground, const Call *call) {
    if (is_chevron_launch(call)) {
        line_add(line, foreground, call->kernel);
        line_addf(line, FG_CUDA, "<<<%s>>>", call->shape);
    } else {
        line_add(line, foreground, call->api);
    }
}

// "cudaMalloc ×6"
static Line *name_of(const CallList *list, const CallRow *row) {
    Line *name = line_new();
    if (row->kind == ROW_GAP) {
        line_add(name, FG_FAINT, "… ");
        line_add_count(name, FG_FAINT, row->count);
        line_add(name, FG_FAINT, " more calls");
    } else if (row->call == NULL) {
        const bool built = list->run->outcome != OUTCOME_BUILD_FAILED;
        line_add(name, FG_STRONG, built ? "host code" : "nvcc");
    } else {
        add_name(name, is_marked(row) ? FG_STRONG : FG_PLAIN, row->call);
        if (row->count > 1) {
            line_add(name, FG_NUMBER, " ×");
            line_add_count(name, FG_NUMBER, row->count);
        }
    }
    return name;
}

static Line *status_of(const CallList *list, const CallRow *row) {
    Line *status = line_new();
    if (row->kind == ROW_STOP)
        add_outcome(status, list->run);
    else if (row->kind == ROW_FIRST_FAILURE)
        line_add(status, FG_BAD_STRONG, row->call->status_name);
    else if (row->kind == ROW_CALL)
        line_add(status, row->call->failed ? FG_BAD : FG_GOOD, row->call->status_name);
    return status;
}

static CallList call_list(const RunResult *run, Side side) {
    CallList list = {.run = run, .side = side, .rows = fold_calls(run), .place_width = 2};
    list.names_files = run_result_only_file(run) == NULL;
    list.needed_widths = g_new(int, list.rows->len);
    for (size_t i = 0; i < list.rows->len; i++) {
        g_autoptr(Line) label = label_of(&list, row_at(&list, i));
        g_autoptr(Line) name = name_of(&list, row_at(&list, i));
        g_autoptr(Line) status = status_of(&list, row_at(&list, i));
        list.place_width = MAX(list.place_width, label->width);
        list.name_width = MAX(list.name_width, name->width);
        list.status_width = MAX(list.status_width, status->width);
        list.needed_widths[i] = name->width + 1 + status->width;
    }
    for (size_t i = 0; i < list.rows->len; i++)
        list.needed_widths[i] += SIGN_WIDTH + list.place_width + 1;
    return list;
}

static void call_list_clear(CallList *list) {
    g_array_unref(list->rows);
    g_free(list->needed_widths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallList, call_list_clear)

// Three columns: the name, the status and, if some would show, the arguments.
static void show_wide_row(Page *text, const CallList *list, const CallRow *row, const Line *name,
                          const Line *status) {
    Line *line = page_add(text);
    line_append(line, name);
    line_pad(line, list->name_width + COLUMN_GAP);
    line_append(line, status);
    const int arguments_column = list->name_width + list->status_width + 2 * COLUMN_GAP;
    if (row->call != NULL && arguments_column + LEAST_ARGUMENTS <= text->width) {
        line_pad(line, arguments_column);
        line_addf(line, FG_FAINT, "%s%s", row->varies ? "first: " : "", row->call->arguments);
        line_clip(line, text->width);
    }
}

// The status stands at the right edge. Where it would meet the name, a success is only "ok", and
// a failure goes on a line of its own.
static void show_narrow_row(Page *text, const CallRow *row, const Line *name, const Line *status) {
    page_wrap(text, NULL, name);
    Line *last = page_line(text, page_length(text) - 1);
    g_autoptr(Line) ok = line_of(FG_GOOD, "ok");
    if (last->width + status->width >= text->width && row->kind == ROW_CALL &&
        row->call->status == 0)
        status = ok;
    if (last->width + status->width >= text->width) {
        last = page_add(text);
        last->continues = true;
    }
    line_pad(last, text->width - status->width);
    line_append(last, status);
}

static void show_row(Page *page, const CallList *list, const CallRow *row) {
    g_autoptr(Line) lead = lead_of(list, row);
    g_autoptr(Line) name = name_of(list, row);
    g_autoptr(Line) status = status_of(list, row);
    g_autoptr(Page) text = page_new(page->width - lead->width);
    if (list->name_width + COLUMN_GAP + list->status_width <= text->width)
        show_wide_row(text, list, row, name, status);
    else
        show_narrow_row(text, row, name, status);

    link_lines(text, 0, list->side, place_of(list, row));
    page_line(text, 0)->subjects[list->side] = row->call;
    page_line(text, 0)->landmark = is_marked(row);
    g_autoptr(Line) indent = line_new();
    line_pad(indent, lead->width);
    page_nest(page, lead, indent, text);
}

static void show_no_calls(Page *page, const CallList *list) {
    if (list->rows->len == 0)
        line_add(page_add(page), FG_FAINT, "  no CUDA calls");
}

void show_calls(Page *page, const RunResult *run) {
    g_auto(CallList) list = call_list(run, SIDE_LEFT);
    show_no_calls(page, &list);
    for (size_t i = 0; i < list.rows->len; i++)
        show_row(page, &list, row_at(&list, i));
}

void add_call(Line *line, const Call *call) {
    add_name(line, FG_STRONG, call);
    line_addf(line, FG_PLAIN, "(%s)", call->arguments);
}

static uint32_t call_similarity(size_t left, size_t right, const void *user_data) {
    const CallList *const *lists = user_data;
    const CallRow *a = row_at(lists[SIDE_LEFT], left);
    const CallRow *b = row_at(lists[SIDE_RIGHT], right);
    if (a->call == NULL || b->call == NULL)
        return a->call == b->call && a->kind == b->kind;
    if (strcmp(a->call->api, b->call->api) != 0)
        return 0;
    return 4U + (g_strcmp0(a->call->kernel, b->call->kernel) == 0) + (a->count == b->count) +
           (strcmp(a->call->arguments, b->call->arguments) == 0);
}

// How many rows would not fit a width. A failure counts twice.
static int rows_too_wide(const CallList *list, int width) {
    int total = 0;
    for (size_t i = 0; i < list->rows->len; i++) {
        const Call *call = row_at(list, i)->call;
        if (list->needed_widths[i] > width)
            total += call != NULL && call->failed ? 2 : 1;
    }
    return total;
}

// The left column's width at which the most rows fit, and of those the nearest to half.
static int left_width_for(int room, const CallList *left, const CallList *right) {
    int best = room / 2;
    int least = INT_MAX;
    for (int shift = 0; shift <= room / 8; shift++) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            const int width = room / 2 + sign * shift;
            const int cost = rows_too_wide(left, width) + rows_too_wide(right, room - width);
            if (cost < least) {
                least = cost;
                best = width;
            }
        }
    }
    return best;
}

void show_call_diff(Page *page, const RunPair *pair) {
    g_auto(CallList) left = call_list(pair->runs[SIDE_LEFT], SIDE_LEFT);
    g_auto(CallList) right = call_list(pair->runs[SIDE_RIGHT], SIDE_RIGHT);
    const CallList *lists[SIDE_COUNT] = {&left, &right};
    const int room = page_columns_room(page);
    const int left_width = left_width_for(room, &left, &right);
    show_pair_heads(page, left_width, pair);

    g_autoptr(GArray) pairings =
        align(left.rows->len, right.rows->len, call_similarity, (void *)lists);
    for (size_t i = 0; i < MAX(pairings->len, 1); i++) {
        g_autoptr(Page) left_column = page_new(left_width);
        g_autoptr(Page) right_column = page_new(room - left_width);
        const Pairing pairing = i < pairings->len ? g_array_index(pairings, Pairing, i)
                                                  : (Pairing){ALIGN_NONE, ALIGN_NONE};
        if (i == 0) {
            show_no_calls(left_column, &left);
            show_no_calls(right_column, &right);
        }
        if (pairing.left != ALIGN_NONE)
            show_row(left_column, &left, row_at(&left, pairing.left));
        if (pairing.right != ALIGN_NONE)
            show_row(right_column, &right, row_at(&right, pairing.right));
        page_beside(page, left_column, right_column);
    }
}
