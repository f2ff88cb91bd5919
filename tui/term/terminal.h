// The terminal, through ncurses: pages go out and events come in. Nothing else calls ncurses.
#pragma once

#include "text/layout/page.h"

// A character, or one of the keys below.
typedef int32_t Key;

#define CONTROL(letter) ((letter)&0x1F)

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1B,
    PRESS_BACKSPACE = 0x7F,
    PRESS_UP = 0x110000, // past the end of Unicode
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_F1,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_CLICK,
};

typedef struct {
    Key key;
    int row; // of a click
    int column;
} InputEvent;

typedef struct {
    int width;
    int height;
} Size;

typedef struct Terminal Terminal;

// Takes over the screen until terminal_close, or until a crash.
Terminal *terminal_open(GError **error);
void terminal_close(Terminal *terminal);

// Asks the terminal, so it sees a resize.
Size terminal_size(void);

// Returns false when no more input is waiting.
bool terminal_read(Terminal *terminal, InputEvent *event);

void terminal_show(const Terminal *terminal, const Page *screen);

// Makes the next terminal_show paint every cell afresh.
void terminal_repaint(void);

// Gives the shell its terminal back, and returns when the user resumes the program.
void terminal_suspend(void);

// Hands the terminal to another program, such as an editor, and takes it back.
void terminal_lend(Terminal *terminal);
void terminal_reclaim(Terminal *terminal);
