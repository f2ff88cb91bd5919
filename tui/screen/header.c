// The top of the screen: the title bar and, in a lesson, the step and the tabs.

#include "text/reports/verdict.h"
#include "tui/screen/actions.h"
#include "tui/screen/layout.h"
#include "tui/views/progress.h"
#include "tui/views/step_text.h"

enum { SYMPTOM_ROWS = 2, LONGEST_TRACK = 12, HEIGHT_WITH_VERDICT = 16 };

static int right_edge(const ScreenFrame *frame) {
    return frame->screen->width - frame->margin;
}

static void lay_out_title(ScreenFrame *frame, const App *app) {
    Line *bar = frame_add_row(frame);
    g_autoptr(Line) tail = line_new();
    line_add(bar, FG_GOOD_STRONG, "cudalab");
    if (app->lesson_state == NULL) {
        line_add(bar, FG_PLAIN, "  Learn CUDA through its failures");
        const guint count = app->course->entries->len;
        if (app_workspace(app) != NULL)
            add_score(tail, score_of(app_workspace(app), app->course, NULL));
        else
            line_addf(tail, FG_FAINT, "%u lesson%s", count, plural(count));
    } else {
        line_add(bar, FG_FAINT, " › ");
        line_addf(bar, FG_STRONG, "%s  ", app->lesson_state->lesson->id);
        line_add_prose(bar, FG_PLAIN, app->lesson_state->lesson->title);
        add_progress(tail, lesson_state_run(app->lesson_state));
    }
    line_justify(bar, tail, right_edge(frame));
    line_pad(bar, frame->screen->width);
    line_fill_background(bar, BG_BAR);
}

static void go_to_step(App *app, int step) {
    if (app->view == VIEW_SPEED)
        app_show(app, app->beneath);
    if (!lesson_state_is_covered(app->lesson_state))
        app_go(app, (unsigned)step, app->lesson_state->case_number);
}

// ●─[●]─◇─○─✓─▶
static Line *track_of(const App *app, int *columns) {
    const LessonState *state = app->lesson_state;
    const bool last = app->view == VIEW_SPEED;
    const unsigned current = lesson_state_text_step(state);
    const Verdict *verdict = lesson_state_verdict(state);
    const bool placed = !last && (verdict == NULL || verdict->step > 0);
    Line *track = line_new();
    for (unsigned step = 1; step <= lesson_fixed_step(state->lesson); step++) {
        if (step > 1)
            line_add(track, step <= current ? FG_ACCENT : FG_RULE, "─");
        line_add(track, FG_KEY, placed && step == current ? "[" : "");
        columns[step] = track->width;
        add_step_sign(track, state->lesson, step, current);
        line_add(track, FG_KEY, placed && step == current ? "]" : "");
    }
    if (speed_problem(app) != NULL) {
        line_add(track, FG_RULE, "─");
        line_add(track, last ? FG_KEY : FG_FAINT, last ? "[▶]" : "▶");
    }
    return track;
}

static void lay_out_step(ScreenFrame *frame, const App *app) {
    const LessonState *state = app->lesson_state;
    const Lesson *lesson = state->lesson;
    Line *row = frame_add_row(frame);
    if (app->view == VIEW_SPEED) {
        line_add(row, FG_HEADING, "Last step ");
        line_add(row, FG_STRONG, "How fast it can be");
    } else if (lesson_state_is_attempt(state)) {
        line_add(row, FG_HEADING, "Your attempt  ");
        if (lesson_state_verdict(state) != NULL)
            add_matched_step(row, lesson, lesson_state_verdict(state));
    } else {
        if (!lesson_state_is_fixed(state))
            line_addf(row, FG_HEADING, "Step %u/%u ", state->step, lesson->step_count);
        add_step_title(row, FG_STRONG, lesson, state->step);
    }
    if (lesson->step_count > LONGEST_TRACK) {
        line_clip(row, right_edge(frame));
        return;
    }
    int columns[LONGEST_TRACK + 2] = {0};
    g_autoptr(Line) track = track_of(app, columns);
    line_justify(row, track, right_edge(frame));
    for (unsigned step = 1; step <= lesson_fixed_step(lesson); step++) {
        const int column = right_edge(frame) - track->width + columns[step];
        frame_add_hotspot(frame, column, column + 2, go_to_step, (int)step);
    }
    if (speed_problem(app) != NULL)
        frame_add_hotspot(frame, right_edge(frame) - 1, right_edge(frame), open_speed, 0);
}

// The symptom, or an attempt's verdict, always has the same rows, so that the tabs stay where they
// are from step to step.
static void lay_out_symptom(ScreenFrame *frame, const LessonState *state) {
    g_autoptr(Page) symptom = page_new(frame_width(frame));
    if (lesson_state_is_attempt(state))
        show_attempt_verdict(symptom, state);
    else
        show_symptom(symptom, state);
    for (size_t i = 0; i < SYMPTOM_ROWS; i++) {
        Line *row = frame_add_row(frame);
        if (i < page_length(symptom))
            line_append(row, page_line(symptom, i));
        if (i == SYMPTOM_ROWS - 1 && page_length(symptom) > SYMPTOM_ROWS)
            line_add(row, FG_FAINT, " …");
        line_clip(row, right_edge(frame));
    }
    if (frame->tall)
        frame_add_row(frame);
}

// "case 2/3: 64 16", in as many words as there is room for.
static void add_case(ScreenFrame *frame, Line *row, const LessonState *state) {
    g_autofree char *args = g_strjoinv(" ", state->lesson->cases[state->case_number - 1].args);
    g_autoptr(Line) label = line_new();
    if (state->lesson->case_count > 1)
        line_addf(label, FG_FAINT, "case %u/%u ", state->case_number, state->lesson->case_count);
    else if (*args != '\0')
        line_add(label, FG_FAINT, "args ");
    line_add(label, FG_NUMBER, args);
    line_clip(label, MAX(right_edge(frame) - row->width - 1, 0));
    line_pad(row, right_edge(frame) - label->width);
    if (state->lesson->case_count > 1)
        frame_add_hotspot(frame, row->width, right_edge(frame), toggle_view, VIEW_CASES);
    line_append(row, label);
}

static Line *tab_of(const App *app, ViewId tab, bool badged) {
    const bool open = tab == app->view;
    const ViewOps *view = app->views[tab];
    Line *line = line_of(FG_KEY, open ? "[" : " ");
    line_addf(line, open ? FG_KEY : FG_FAINT, "%d ", (int)tab + 1);
    line_add(line, open ? FG_STRONG : FG_PLAIN, view->name);
    if (badged && view->badge != NULL && app_comparison(app) != NULL)
        view->badge(app, line);
    line_add(line, FG_KEY, open ? "]" : " ");
    line_fill_background(line, open ? BG_CURSOR : BG_NONE);
    return line;
}

static void lay_out_tabs(ScreenFrame *frame, const App *app) {
    enum { WIDTH_WITH_BADGES = 66 };
    Line *row = frame_add_row(frame);
    for (ViewId tab = 0; tab < TAB_COUNT; tab++) {
        g_autoptr(Line) name = tab_of(app, tab, frame_width(frame) >= WIDTH_WITH_BADGES);
        frame_add_hotspot(frame, row->width, row->width + name->width, show_view, (int)tab);
        line_append(row, name);
        line_pad(row, row->width + frame->margin - 1);
    }
    add_case(frame, row, app->lesson_state);
}

void lay_out_header(ScreenFrame *frame, const App *app) {
    lay_out_title(frame, app);
    if (app->lesson_state == NULL || app->view == VIEW_HELP)
        return;
    if (frame->tall)
        frame_add_row(frame);
    lay_out_step(frame, app);
    if (frame->tall ||
        (lesson_state_is_attempt(app->lesson_state) && frame->height >= HEIGHT_WITH_VERDICT))
        lay_out_symptom(frame, app->lesson_state);
    lay_out_tabs(frame, app);
}
