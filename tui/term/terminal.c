#include "tui/term/terminal.h"

#define NCURSES_NOMACROS
#include <curses.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "text/layout/ascii.h"
#include "text/layout/print.h"
#include "tui/term/crash_handler.h"

enum { ESCAPE_DELAY_MS = 25, KEY_BACKGROUND = KEY_MAX + 1000, LONGEST_REPLY = 32 };

// A terminal that knows this query replies "ESC ] 11 ; rgb:RRRR/GGGG/BBBB", among the keys.
// Nothing waits for that: until it comes, the palette is one that suits any background.
static const char BACKGROUND_QUERY[] = "\033]11;?\033\\";
static const char BACKGROUND_REPLY[] = "\033]11;";
static const char MOUSE_OFF[] = "\033[?1006;1000l";

struct Terminal {
    SCREEN *screen;
    Palette palette;
    bool unicode;
    GArray *mouse_events;     // that have not been read yet, oldest first
    struct sigaction on_stop; // ncurses's own, while the terminal is lent
    GString *reply;           // as much of the reply as has come; NULL outside it
};

static const char *capability(const char *name) {
    const char *codes = tigetstr(name);
    return codes != NULL ? codes : "";
}

static Palette choose_palette(void) {
    if (no_color_is_set() || !has_colors() || start_color() == ERR || use_default_colors() == ERR)
        return PALETTE_MONO;
    // A terminal of direct colours takes their numbers for red, green and blue.
    const char *theme = COLORS == 256 ? g_getenv("CUDALAB_THEME") : "basic";
    if (g_strcmp0(theme, "dark") == 0)
        return PALETTE_DARK;
    if (g_strcmp0(theme, "light") == 0)
        return PALETTE_LIGHT;
    if (g_strcmp0(theme, "basic") != 0) {
        define_key(BACKGROUND_REPLY, KEY_BACKGROUND);
        fputs(BACKGROUND_QUERY, stdout);
        fflush(stdout);
    }
    return PALETTE_BASIC;
}

Terminal *terminal_open(GError **error) {
    SCREEN *screen = newterm(NULL, stdout, stdin);
    if (screen == NULL || *capability("cup") == '\0') {
        if (screen != NULL) {
            endwin();
            delscreen(screen);
        }
        const char *name = g_getenv("TERM");
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    "This terminal (TERM=%s) cannot show a full screen. Try TERM=xterm-256color, "
                    "or use `cudalab list` and `cudalab compare`, which print plain text.",
                    name != NULL ? name : "");
        return NULL;
    }
    g_autofree char *restore_codes = g_strconcat(MOUSE_OFF, capability("sgr0"), capability("rmkx"),
                                                 capability("cnorm"), capability("rmcup"), NULL);
    reset_shell_mode();
    crash_handler_install(restore_codes);
    reset_prog_mode();

    raw();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);

    Terminal *terminal = g_new(Terminal, 1);
    *terminal = (Terminal){.screen = screen,
                           .palette = choose_palette(),
                           .unicode = g_get_charset(NULL),
                           .mouse_events = g_array_new(FALSE, FALSE, sizeof(InputEvent))};
    return terminal;
}

void terminal_close(Terminal *terminal) {
    flushinp();
    endwin();
    crash_handler_remove();
    delscreen(terminal->screen);
    if (terminal->reply != NULL)
        g_string_free(terminal->reply, TRUE);
    g_array_unref(terminal->mouse_events);
    g_free(terminal);
}

Size terminal_size(void) {
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
        terminal_repaint();
    }
    return (Size){COLS, LINES};
}

static void read_reply(Terminal *terminal, wint_t character) {
    if (character != '\a' && character != '\\' && terminal->reply->len < LONGEST_REPLY) {
        g_string_append_c(terminal->reply, (char)character);
        return;
    }
    g_autofree char *reply = g_string_free(g_steal_pointer(&terminal->reply), FALSE);
    g_auto(GStrv) parts = g_strsplit_set(reply, ":/", 0);
    // Green is most of what the eye takes for brightness, and its first digit is most of green.
    if (g_strv_length(parts) >= 4)
        terminal->palette = g_ascii_xdigit_value(*parts[2]) >= 8 ? PALETTE_LIGHT : PALETTE_DARK;
}

// ncurses announces a whole run of mouse reports as one key, and hands them over newest first.
static void collect_mouse_events(Terminal *terminal) {
    for (MEVENT mouse; getmouse(&mouse) == OK;) {
        const Key key = mouse.bstate & BUTTON1_PRESSED   ? PRESS_CLICK
                        : mouse.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP
                        : mouse.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
                                                         : 0;
        const InputEvent event = {key, mouse.y, mouse.x};
        if (key != 0)
            g_array_prepend_val(terminal->mouse_events, event);
    }
}

static InputEvent named_key_event(Terminal *terminal, int code) {
    static const struct {
        int code;
        Key key;
    } names[] = {
        {KEY_UP, PRESS_UP},       {KEY_DOWN, PRESS_DOWN},     {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT}, {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},   {KEY_END, PRESS_END},       {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_F(1), PRESS_F1},     {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    if (code == KEY_MOUSE)
        collect_mouse_events(terminal);
    if (code == KEY_BACKGROUND && terminal->reply == NULL)
        terminal->reply = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i].code == code)
            return (InputEvent){.key = names[i].key};
    }
    return (InputEvent){0};
}

static Key character_key(wint_t character) {
    return character == '\n' ? PRESS_ENTER : character == '\b' ? PRESS_BACKSPACE : (Key)character;
}

// A key that the terminal's description lacks, such as Ctrl-Up, comes as "ESC [ 1 ; 5 A". Taken
// one by one, those would be Escape and five other commands.
static bool skip_unknown_key(void) {
    wint_t input = 0;
    const int kind = wget_wch(stdscr, &input);
    if (kind == OK && (input == '[' || input == 'O')) {
        while (wget_wch(stdscr, &input) == OK && input < '@') {
        }
        return true;
    }
    if (kind == OK)
        unget_wch((wchar_t)input);
    else if (kind == KEY_CODE_YES)
        ungetch((int)input);
    return false;
}

bool terminal_read(Terminal *terminal, InputEvent *event) {
    *event = (InputEvent){0};
    while (event->key == 0) {
        if (terminal->mouse_events->len > 0) {
            *event = g_array_index(terminal->mouse_events, InputEvent, 0);
            g_array_remove_index(terminal->mouse_events, 0);
            break;
        }
        wint_t input = 0;
        const int kind = wget_wch(stdscr, &input);
        if (kind == ERR)
            return false;
        if (kind == KEY_CODE_YES)
            *event = named_key_event(terminal, (int)input);
        else if (terminal->reply != NULL)
            read_reply(terminal, input);
        else if (input != PRESS_ESCAPE || !skip_unknown_key())
            event->key = character_key(input);
    }
    return true;
}

static void apply_look(TextStyle look) {
    attr_t attributes = (look.attributes & ATTRIBUTE_BOLD ? A_BOLD : 0) |
                        (look.attributes & ATTRIBUTE_DIM ? A_DIM : 0) |
                        (look.attributes & ATTRIBUTE_ITALIC ? A_ITALIC : 0) |
                        (look.attributes & ATTRIBUTE_UNDERLINE ? A_UNDERLINE : 0) |
                        (look.attributes & ATTRIBUTE_REVERSE ? A_REVERSE : 0);
    const bool coloured = look.foreground != COLOUR_DEFAULT || look.background != COLOUR_DEFAULT;
    const int pair = coloured ? alloc_pair(look.foreground, look.background) : 0;
    wattr_set(stdscr, attributes, (short)MAX(pair, 0), NULL);
}

// Each character is put at the column that the layout counted on, whatever the C library makes of
// its width, so that a disagreement cannot shift the rest of the row.
static void draw_line(const Terminal *terminal, int row, const Line *line) {
    int column = 0;
    for (size_t i = 0; i < line_length(line); i++) {
        const Cell *cell = line_cell(line, i);
        if (column + cell->width > COLS)
            return;
        apply_look(style_for(terminal->palette, cell->foreground, cell->background));
        if (cell->width > 0)
            wmove(stdscr, row, column);
        if (terminal->unicode) {
            waddnwstr(stdscr, (const wchar_t[]){(wchar_t)cell->character}, 1);
        } else {
            for (int part = 0; part < cell->width; part++)
                waddch(stdscr, (chtype)ascii_fallback(cell->character));
        }
        column += cell->width;
    }
}

void terminal_show(const Terminal *terminal, const Page *screen) {
    werase(stdscr);
    for (int row = 0; row < MIN((int)page_length(screen), LINES); row++)
        draw_line(terminal, row, page_line(screen, (size_t)row));
    wrefresh(stdscr);
}

void terminal_repaint(void) {
    clearok(curscr, TRUE);
}

void terminal_suspend(void) {
    // The handler that ncurses has for this signal leaves the screen, and comes back to it.
    kill(0, SIGTSTP);
}

// An editor's Ctrl-Z stops us too, and ncurses would draw over the editor when both are resumed.
void terminal_lend(Terminal *terminal) {
    endwin();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &terminal->on_stop);
}

void terminal_reclaim(Terminal *terminal) {
    sigaction(SIGTSTP, &terminal->on_stop, NULL);
    terminal_repaint();
    doupdate();
}
