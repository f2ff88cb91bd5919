// A line of text that is being typed in the footer, for whatever asked for it.
#pragma once

#include "tui/term/terminal.h"

typedef struct App App;

// It is given the text without the blanks at its ends, interned.
typedef void (*PromptReply)(App *app, const char *text);

typedef struct {
    const char *label; // NULL while nothing is asked
    const char *example;
    PromptReply reply;
    GString *text;
    size_t caret;       // in bytes
    GPtrArray *history; // of interned strings, oldest first
    size_t recalled;    // the index of the one on show, or their number
} Prompt;

void prompt_init(Prompt *prompt);
void prompt_clear(Prompt *prompt);

// `label` and `example` are static. The text starts as `given`, which may be NULL.
void prompt_ask(Prompt *prompt, const char *label, const char *example, const char *given,
                PromptReply reply);
void prompt_type(Prompt *prompt, App *app, Key key);

// Fills a row up to `edge`, keeping the caret visible.
void add_prompt_row(Line *row, const Prompt *prompt, int edge);
