// Reads a script into statements, of which some hold others up to an `end`.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "debugger/script/script.h"

#define PROMPT "(cudalab) "

enum { DEEPEST_NESTING = 100 };

// One line of a script, with the block that it opens, if any.
typedef struct {
    char *text;
    unsigned line;
    GPtrArray *body;      // of Statement
    GPtrArray *otherwise; // likewise, after an `else`
} Statement;

void statement_free(void *statement);

typedef struct {
    FILE *file;
    const ScriptOutput *output;
    bool prompts;
    unsigned line; // the last that was read
} ScriptReader;

// The caller owns it. NULL at the end, or with an error if this is no text.
Statement *reader_next(ScriptReader *reader, GError **error);

// The command's first word, in lower case, and what follows it. The caller frees the word.
char *command_name(const char *text, const char **rest);
