// The bottom row: the keys that would do something now, or the text that is being typed.

#include "tui/screen/keys.h"
#include "tui/screen/layout.h"

static const char GAP[] = "  ";

static void add_prompt(Line *line, const KeyBinding *binding) {
    line_add(line, FG_KEY, binding->prompt.key);
    line_addf(line, FG_FAINT, " %s", binding->prompt.text);
}

static int prompt_width(const KeyBinding *binding) {
    g_autoptr(Line) prompt = line_of(FG_PLAIN, GAP);
    add_prompt(prompt, binding);
    return prompt->width;
}

static void place_prompt(ScreenFrame *frame, Line *row, const KeyBinding *binding) {
    const int start = row->width;
    add_prompt(row, binding);
    frame_add_hotspot(frame, start, row->width, binding->act, binding->argument);
    line_add(row, FG_PLAIN, GAP);
}

static void lay_out_prompts(ScreenFrame *frame, Line *row, const App *app) {
    g_autoptr(GPtrArray) bindings = bindings_to_prompt(app);
    const KeyBinding *const *prompts = (const KeyBinding *const *)bindings->pdata;
    size_t fixed = 0;
    int edge = frame->screen->width - frame->margin + (int)sizeof GAP - 1;
    while (fixed < bindings->len && prompts[fixed]->prompt.rank == RANK_ALWAYS)
        edge -= prompt_width(prompts[fixed++]);

    for (size_t i = fixed; i < bindings->len; i++) {
        if (row->width + prompt_width(prompts[i]) <= edge)
            place_prompt(frame, row, prompts[i]);
    }
    line_clip(row, edge);
    line_pad(row, edge);
    for (size_t i = 0; i < fixed; i++)
        place_prompt(frame, row, prompts[i]);
}

static void add_search(Line *row, const App *app) {
    const PageSearch *search = &app->search;
    line_add(row, FG_KEY, "/");
    line_add(row, FG_STRONG, search->pattern->str);
    line_add(row, FG_KEY, search->typing ? "_  " : "  ");
    if (search->pattern->len > 0 && !app->views[app->view]->filters && app_pager(app)->page != NULL)
        search_add_count(row, search, app_pager(app));
    line_add(row, FG_PLAIN, GAP);
}

void lay_out_footer(ScreenFrame *frame, const App *app) {
    Line *row = frame_add_row(frame);
    if (app->prompt.label == NULL && (app->search.typing || app->search.pattern->len > 0))
        add_search(row, app);
    if (app->prompt.label != NULL) {
        add_prompt_row(row, &app->prompt, frame->screen->width - frame->margin);
    } else if (app->search.typing) {
        g_autoptr(Line) advice = line_new();
        line_add_prose(advice, FG_FAINT, "`enter` done  `esc` cancel");
        line_justify(row, advice, frame->screen->width - frame->margin);
    } else {
        lay_out_prompts(frame, row, app);
    }
    line_pad(row, frame->screen->width);
    line_fill_background(row, BG_BAR);
}
