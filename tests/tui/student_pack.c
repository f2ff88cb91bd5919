// The full-screen lab inside a student pack.
#include "support/screen.h"

static void open_pack(Screen *screen) {
    g_autoptr(Scratch) course = scratch_new_course();
    scratch_write(course, "week.yaml",
                  "{format: 1, title: Week 1, lessons: [{id: squares, points: 8}]}");
    const char *pack = scratch_path(screen->scratch, "out/student");
    g_autoptr(Invocation) run =
        invoke((Launch){.folder = course->path},
               WORDS("assign", "week.yaml", "--out", scratch_path(screen->scratch, "out")));
    assert_status(run, 0);
    screen_open(screen, (Setting){.course = pack, .folder = pack});
}

static void a_student_passes_and_no_key_shows_the_solution(void **state) {
    Screen *screen = *state;
    open_pack(screen);
    see(screen, "Week 1  0 of 1");
    press(screen, "Enter");
    see(screen, "✗ Not yet");
    press(screen, "h");
    see(screen, "This is an assignment");
    press(screen, "S t n f 2 o d");
    see(screen, "Your attempt  Step 1(.*\n)+ ─ yours ─+$");
    see_no(screen, "Hint|h hint|S solution");
    press(screen, "4");
    see(screen, "yours: exit.*fixed: exit 0");

    scratch_copy(screen->scratch, "out/student/squares.cu",
                 SOURCE_DIR "/tests/support/course/fixed/squares.cu");
    see(screen, "✓ Passed");
    press(screen, "t p 2 d");
    see(screen, "Your attempt(.*\n)+ ─ yours ─+$");
    quit(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        screen_test(a_student_passes_and_no_key_shows_the_solution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
