// What text is for, by role, and the one table that says how each role looks. A cell has a
// foreground role and a background role, so that a keyword keeps its colour inside a changed line.
#pragma once

#include <stdint.h>

typedef enum {
    FG_PLAIN,
    FG_STRONG,
    FG_EMPHASIS,
    FG_FAINT,
    FG_RULE,
    FG_HEADING,
    FG_ACCENT,
    FG_KEY,
    FG_CODE,
    FG_LINK,
    FG_GOOD,
    FG_GOOD_STRONG,
    FG_BAD,
    FG_BAD_STRONG,
    FG_WARNING,
    FG_WARNING_STRONG,
    FG_ESCAPED, // replaces a byte that a terminal must not receive
    FG_KEYWORD,
    FG_TYPE,
    FG_CUDA,
    FG_NUMBER,
    FG_STRING,
    FG_COMMENT,
    FG_DIRECTIVE,
    FG_COUNT
} Foreground;

typedef enum {
    BG_NONE,
    BG_BAR,
    BG_BLOCK,
    BG_REMOVED,
    BG_ADDED,
    BG_CURSOR,
    // From here on a background marks a word, and shows through the cursor.
    BG_REMOVED_WORD,
    BG_ADDED_WORD,
    BG_WRONG_VALUE,
    BG_RIGHT_VALUE,
    BG_MATCH,
    BG_COUNT
} Background;

typedef enum {
    PALETTE_MONO,  // no colour at all
    PALETTE_BASIC, // the terminal's own eight colours, which suit any background
    PALETTE_DARK,  // 256 colours on a dark background
    PALETTE_LIGHT, // 256 colours on a light one
    PALETTE_COUNT
} Palette;

enum {
    ATTRIBUTE_BOLD = 1,
    ATTRIBUTE_DIM = 2,
    ATTRIBUTE_ITALIC = 4,
    ATTRIBUTE_UNDERLINE = 8,
    ATTRIBUTE_REVERSE = 16
};
enum { COLOUR_DEFAULT = -1 };

typedef struct {
    int16_t foreground; // a terminal's colour number, or COLOUR_DEFAULT
    int16_t background;
    uint8_t attributes; // ATTRIBUTE_ flags
} TextStyle;

TextStyle style_for(Palette palette, Foreground foreground, Background background);
