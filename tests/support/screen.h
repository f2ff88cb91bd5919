// The real cudalab in a tmux of its own: a test presses keys and reads the screen. Every check
// waits for the screen to show what it wants, and fails with the screen if that never comes.
#pragma once

#include "support/check.h"
#include "support/scratch.h"

typedef struct {
    Scratch *scratch;
    const char *socket;
    const char *hanging_ids; // the file in which the test course's hanging program signs
} Screen;

// Every field may be left out.
typedef struct {
    int width; // the default is 80 by 24
    int height;
    const char *const *environment; // of "NAME=value"
    const char *background;         // what the terminal says if it is asked, such as "#ffffff"
    const char *course;             // the default is the one beside these tests
    const char *const *arguments;   // after the backend and the course
    const char *folder;             // to start in; the default is the scratch folder
} Setting;

// cmocka's state is the Screen, whose tmux goes away even if the test fails.
#define screen_test(function) cmocka_unit_test_setup_teardown(function, screen_new, screen_free)
int screen_new(void **state);
int screen_free(void **state);

void screen_start(Screen *screen, Setting setting);

// The same, and waits for the lesson list.
void screen_open(Screen *screen, Setting setting);

// Runs a tmux command, and returns what it printed. The caller frees that.
char *screen_tmux(const Screen *screen, const char *const *words);

// The screen's text, with or without the codes for its colours. The caller frees it.
char *screen_text(const Screen *screen, bool codes);

// Keys as tmux names them, parted by spaces: "j j Enter C-z".
void press(const Screen *screen, const char *keys);

// Text, as it is, and then Enter.
void type_line(const Screen *screen, const char *text);

// All the reports arrive at once, as they do from a touchpad or over a network.
enum { LEFT_BUTTON = 0, WHEEL_UP = 64, WHEEL_DOWN = 65 };
void use_mouse(const Screen *screen, int button, int times, const char *on_text);

void resize(const Screen *screen, int width, int height);

// Patterns are regular expressions, in which ^ and $ match at each row. The last form looks at the
// text with its codes.
#define see(screen, pattern) await(screen, pattern, true, false, __FILE__, __LINE__)
#define see_no(screen, pattern) await(screen, pattern, false, false, __FILE__, __LINE__)
#define see_codes(screen, pattern) await(screen, pattern, true, true, __FILE__, __LINE__)
void await(const Screen *screen, const char *pattern, bool wanted, bool codes, const char *file,
           int line);

// Counts the rounds of a wait, with a pause between them, and is false once the wait has timed out.
//     for (int round = 0; !done(); round++)
//         assert_true(keep_waiting(round));
bool keep_waiting(int round);

// cudalab's process.
pid_t screen_process(const Screen *screen);

// Waits for the shell to have its terminal back, whole. A status below 0 is any.
void see_shell(const Screen *screen, int status);

// Quits, which must go well. In a sanitized build, that includes leaking nothing.
void quit(const Screen *screen);
