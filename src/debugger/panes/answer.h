// Reads the answers of docs/debug-protocol.md, in which whatever does not apply is left out. Every
// function takes NULL for an answer, and what it returns stays the answer's.
#pragma once

#include <jansson.h>

#include "run/result/result.h"
#include "text/layout/page.h"

enum { LANE_COUNT = 32 };

// "", 0 or false where the field is missing.
const char *answer_text(const json_t *reply, const char *key);
int64_t answer_number(const json_t *reply, const char *key);
bool answer_flag(const json_t *reply, const char *key);

static inline bool answer_has(const json_t *reply, const char *key) {
    return json_object_get(reply, key) != NULL;
}

static inline bool answer_is(const json_t *reply, const char *key, const char *text) {
    return g_str_equal(answer_text(reply, key), text);
}

// The entries of a list. Past the last there is NULL.
size_t answer_count(const json_t *reply, const char *list);
const json_t *answer_item(const json_t *reply, const char *list, size_t index);

Place answer_place(const json_t *reply);

// Shows the reason if the answer is a failure, and returns whether it is.
bool show_refusal(Page *page, const json_t *reply);

// Adds a value as a crowded table has it: a pointer without its "(of 25 ints)", and at most
// `widest` columns.
void add_brief_value(Line *line, Foreground foreground, const char *text, int widest);

// Adds the numbers of a mask's bits as "0–3, 7".
void add_ranges(Line *line, Foreground foreground, uint32_t mask);

// Adds lines of one width, as many to a row as fit.
void show_in_columns(Page *page, int indent, const Page *items);

// Adds the `expression` of a cell, or "name[index]" if that starts with a cast.
void add_cell_name(Line *line, Foreground foreground, const char *expression, const char *name,
                   int64_t index);
