// One line of styled text. Whatever is added to a line is made safe on the way in, so a line never
// holds anything that a terminal would act on: callers pass untrusted text as it is.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "text/layout/style.h"

// The two programs that are compared: a step on the left, and the fixed one on the right. A lone
// program is on the left.
typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } Side;

// A source line that a line of text speaks of.
typedef struct {
    const char *file; // interned, so it outlives the result that named it
    uint32_t line;    // from 1; 0 is no link
} Link;

typedef struct {
    gunichar character;
    uint8_t width;      // in columns: 0, 1 or 2
    uint8_t foreground; // a Foreground
    uint8_t background; // a Background
} Cell;

typedef struct {
    GArray *cells;
    int width;
    Link links[SIDE_COUNT];
    const void *subjects[SIDE_COUNT]; // what it shows, where the function that made it says so
    bool head;                        // it titles what follows, up to the next head
    bool landmark;  // the user can jump here: a heading, change, failure or finding
    bool continues; // the rest of the line above, which did not fit
} Line;

Line *line_new(void);
void line_free(Line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Line, line_free)

// A new line that starts with `text`.
Line *line_of(Foreground foreground, const char *text);

static inline size_t line_length(const Line *line) {
    return line->cells->len;
}

static inline Cell *line_cell(const Line *line, size_t index) {
    return &g_array_index(line->cells, Cell, index);
}

// Tabs become spaces, control characters read ^[, and what is invalid or invisible reads U+FFFD.
void line_add_bytes(Line *line, Foreground foreground, const char *bytes, size_t size);
void line_add(Line *line, Foreground foreground, const char *text);
void line_addf(Line *line, Foreground foreground, const char *format, ...) G_GNUC_PRINTF(3, 4);
void line_repeat(Line *line, Foreground foreground, const char *text, int times);

// Adds text in which `backquotes` mark code and a line break is a space.
void line_add_prose(Line *line, Foreground foreground, const char *text);

// Adds 1,234,567.
void line_add_count(Line *line, Foreground foreground, uint64_t count);

// Adds the cells of `other`, or those from `start` up to `end`.
void line_append(Line *line, const Line *other);
void line_append_range(Line *line, const Line *other, size_t start, size_t end);

// Adds spaces up to `width`.
void line_pad(Line *line, int width);

// Cuts a line that is wider than `width`, and ends it with an ellipsis.
void line_clip(Line *line, int width);

// Makes the line `width` wide, with `tail` at its right edge. The line gives way to the tail.
void line_justify(Line *line, const Line *tail, int width);

// Sets the background of the cells from `start` up to `end`, or of all that have none yet.
void line_highlight(Line *line, size_t start, size_t end, Background background);
void line_fill_background(Line *line, Background background);

// The number of spaces that the line starts with.
size_t line_indentation(const Line *line);

void line_link(Line *line, Side side, const char *file, uint32_t number);

// The line's characters as UTF-8, which the caller frees.
char *line_text(const Line *line);

// "s", unless `count` is 1.
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
