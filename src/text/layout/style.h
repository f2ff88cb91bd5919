// What text is for, by role, and the one table that says how each role looks. A style is an ink
// (the letters) on a wash (what lies behind them), so that a keyword stays a keyword inside a
// changed line.
#pragma once

#include <stdint.h>

typedef enum {
    INK_PLAIN,
    INK_STRONG,
    INK_EMPHASIS,
    INK_FAINT,
    INK_RULE,
    INK_HEADING,
    INK_ACCENT,
    INK_KEY,
    INK_CODE,
    INK_LINK,
    INK_GOOD,
    INK_GOOD_STRONG,
    INK_BAD,
    INK_BAD_STRONG,
    INK_WARNING,
    INK_WARNING_STRONG,
    INK_ESCAPED, // stands in for a byte that a terminal must not receive
    INK_KEYWORD,
    INK_TYPE,
    INK_CUDA,
    INK_NUMBER,
    INK_STRING,
    INK_COMMENT,
    INK_DIRECTIVE,
    INK_COUNT
} Ink;

typedef enum {
    WASH_NONE,
    WASH_BAR,
    WASH_BLOCK,
    WASH_REMOVED,
    WASH_ADDED,
    WASH_CURSOR,
    // From here on a wash marks a word, and shows through the cursor.
    WASH_REMOVED_WORD,
    WASH_ADDED_WORD,
    WASH_WRONG_VALUE,
    WASH_RIGHT_VALUE,
    WASH_MATCH,
    WASH_COUNT
} Wash;

typedef enum {
    PALETTE_MONO,  // no colour at all
    PALETTE_BASIC, // the terminal's own eight colours, which suit any background
    PALETTE_DARK,  // 256 colours on a dark background
    PALETTE_LIGHT, // 256 colours on a light one
    PALETTE_COUNT
} Palette;

enum { LOOK_BOLD = 1, LOOK_DIM = 2, LOOK_ITALIC = 4, LOOK_UNDERLINE = 8, LOOK_REVERSE = 16 };
enum { COLOUR_DEFAULT = -1 };

typedef struct {
    int16_t foreground; // a terminal's colour number, or COLOUR_DEFAULT
    int16_t background;
    uint8_t attributes; // LOOK_ flags
} Look;

Look style_look(Palette palette, Ink ink, Wash wash);
