#include "tui/term/prompt.h"

enum { LONGEST_TEXT = 500 };

void prompt_init(Prompt *prompt) {
    *prompt = (Prompt){.text = g_string_new(NULL), .history = g_ptr_array_new()};
}

void prompt_clear(Prompt *prompt) {
    g_string_free(prompt->text, TRUE);
    g_ptr_array_unref(prompt->history);
}

static void set_text(Prompt *prompt, const char *text) {
    g_string_assign(prompt->text, text != NULL ? text : "");
    prompt->caret = prompt->text->len;
}

void prompt_ask(Prompt *prompt, const char *label, const char *example, const char *given,
                PromptReply reply) {
    prompt->label = label;
    prompt->example = example;
    prompt->reply = reply;
    prompt->recalled = prompt->history->len;
    set_text(prompt, given);
}

static void submit(Prompt *prompt, App *app) {
    const char *text = g_intern_string(g_strstrip(prompt->text->str));
    g_ptr_array_remove(prompt->history, (void *)text);
    if (*text != '\0')
        g_ptr_array_add(prompt->history, (void *)text);
    prompt->label = NULL;
    prompt->reply(app, text);
}

static void recall(Prompt *prompt, int direction) {
    const GPtrArray *history = prompt->history;
    if (direction < 0 ? prompt->recalled == 0 : prompt->recalled == history->len)
        return;
    prompt->recalled += (size_t)direction;
    set_text(prompt, prompt->recalled < history->len ? history->pdata[prompt->recalled] : NULL);
}

static size_t beside_caret(const Prompt *prompt, int direction) {
    const char *start = prompt->text->str;
    const char *at = start + prompt->caret;
    if (direction < 0 ? at == start : *at == '\0')
        return prompt->caret;
    return (size_t)(g_utf8_offset_to_pointer(at, direction) - start);
}

static void erase_back_to(Prompt *prompt, size_t start) {
    g_string_erase(prompt->text, (gssize)start, (gssize)(prompt->caret - start));
    prompt->caret = start;
}

void prompt_type(Prompt *prompt, App *app, Key key) {
    if (key == PRESS_ENTER) {
        submit(prompt, app);
    } else if (key == PRESS_ESCAPE) {
        prompt->label = NULL;
    } else if (key == PRESS_UP || key == PRESS_DOWN) {
        recall(prompt, key == PRESS_UP ? -1 : +1);
    } else if (key == PRESS_LEFT || key == PRESS_RIGHT) {
        prompt->caret = beside_caret(prompt, key == PRESS_LEFT ? -1 : +1);
    } else if (key == PRESS_HOME || key == CONTROL('a')) {
        prompt->caret = 0;
    } else if (key == PRESS_END || key == CONTROL('e')) {
        prompt->caret = prompt->text->len;
    } else if (key == PRESS_BACKSPACE || key == CONTROL('u')) {
        erase_back_to(prompt, key == PRESS_BACKSPACE ? beside_caret(prompt, -1) : 0);
    } else if (g_unichar_isprint((gunichar)key) && prompt->text->len < LONGEST_TEXT) {
        g_string_insert_unichar(prompt->text, (gssize)prompt->caret, (gunichar)key);
        prompt->caret = beside_caret(prompt, +1);
    }
}

void add_prompt_row(Line *row, const Prompt *prompt, int edge) {
    line_addf(row, FG_KEY, "%s ", prompt->label);
    g_autoptr(Line) typed = line_new();
    line_add_bytes(typed, FG_STRONG, prompt->text->str, prompt->caret);
    size_t start = 0;
    for (int excess = row->width + typed->width + 2 - edge; excess > 0; start++)
        excess -= line_cell(typed, start)->width;
    line_append_range(row, typed, start, line_length(typed));

    const size_t caret = line_length(row);
    line_addf(row, FG_STRONG, "%s ", prompt->text->str + prompt->caret);
    line_highlight(row, caret, caret + 1, BG_MATCH);
    if (prompt->text->len == 0)
        line_add(row, FG_FAINT, prompt->example);

    g_autoptr(Line) advice = line_new();
    line_add_prose(advice, FG_FAINT, "`enter` done  `esc` cancel");
    if (row->width + advice->width < edge)
        line_justify(row, advice, edge);
    line_clip(row, edge);
}
