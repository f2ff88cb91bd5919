// Real builds and runs: statuses, output and findings, and the way from each to its source line.

#include "support/screen.h"

static Screen *open_step(void **state, const char *keys) {
    Screen *screen = *state;
    screen_open(screen, (Setting){0});
    press(screen, keys);
    see(screen, "on sim");
    return screen;
}

static void a_compiler_error_leads_to_its_line(void **state) {
    Screen *screen = open_step(state, "Enter 3");
    see(screen, "broken: build failed");
    see(screen, "▌sums.cu\\(11\\): error: identifier \"devise\" is undefined");
    press(screen, "Enter");
    see(screen, "\\[2 Source\\](.*\n)+▌11- +twice");
    press(screen, "Escape");
    see(screen, "\\[3 Statuses ✗\\]");
    quit(screen);
}

static void the_first_failure_is_marked_and_explained(void **state) {
    Screen *screen = open_step(state, "Enter n 3");
    see(screen, "▌✗ 12 cudaMemcpy +cudaErrorIllegalAddress │ +12 cudaMemcpy +cudaSuccess");
    see(screen, "cudaErrorIllegalAddress \\(700\\) from cudaMemcpy at line 12");
    press(screen, "s");
    see(screen, "4 │ values.* ← went wrong here.*\n +12 │ cudaMemcpy.*\n?.*← reported here");
    press(screen, "s");
    press(screen, "Enter");
    see(screen, "▌12 +cudaMemcpy\\(values");
    press(screen, "3 k f");
    see(screen, "─ fixed ─(.*\n)+▌11 +twice<<<1, 4>>>");
    press(screen, "3 G");
    see(screen, "▌ +│ +14 cudaFree");
    press(screen, "Enter");
    see(screen, "▌14 +cudaFree\\(device\\)");
    quit(screen);
}

static void a_finding_leads_into_an_extra_file(void **state) {
    Screen *screen = open_step(state, "Enter n 5");
    see(screen, "from the simulator(.*\n)+▌✗ .* in twice at twice.cuh:4");
    press(screen, "Enter");
    see(screen, "─ twice.cuh ─(.*\n)+▌ 4 +values\\[threadIdx.x\\] \\*= 2;");
    press(screen, "Escape");
    use_mouse(screen, LEFT_BUTTON, 1, "twice<<<");
    see(screen, "▌ +11 │ twice<<<");
    press(screen, "Enter");
    see(screen, "▌11- +twice");
    quit(screen);
}

static void wrong_numbers_are_marked_for_each_case(void **state) {
    Screen *screen = open_step(state, "Enter n n 4");
    see(screen, "3 Statuses ✓ \\[4 Output ✗\\] 5 Findings \\(1\\) +case 1/2 4");
    see(screen, "1- doubled: 2 4 6 4 +│ +1\\+ doubled: 2 4 6 8");
    see_codes(screen, "doubled: 2 4 6 \033\\[7m(\033\\[\\d+m)*4\033");
    press(screen, "c");
    see(screen, "doubled: 2 4 6 50 +│.*doubled: 2 4 6 100");
    press(screen, "C");
    see(screen, " case 1 +4 +exit 0  wrong output\n▌case 2 +50 ");
    press(screen, "k Enter");
    see(screen, "doubled: 2 4 6 4 ");
    press(screen, "n");
    see(screen, "4 Output ✓\\] 5 Findings \\(0\\)");
    quit(screen);
}

// The file changes under it, so the old result can only have come from memory.
static void results_are_kept_until_a_rerun(void **state) {
    Screen *screen = *state;
    const char *course = scratch_copy(screen->scratch, "course", SOURCE_DIR "/tests/tui/course");
    screen_open(screen, (Setting){.course = course});
    press(screen, "Enter n n n 4");
    see(screen, "The fixed program(.*\n)+.*doubled: 2 4 6 8");
    press(screen, "p");
    see(screen, "Step 3/3(.*\n)+.*doubled: 2 4 6 8");
    scratch_replace(screen->scratch, "course/fixed/sums.cu", "doubled", "edited");
    press(screen, "q");
    see(screen, "q quit");
    press(screen, "Enter 4");
    see(screen, "on sim(.*\n)+.*doubled: 2 4 6 8");
    press(screen, "r");
    see(screen, "edited: 2 4 6 8");
    press(screen, "n");
    see(screen, "The fixed program(.*\n)+.*edited: 2 4 6 8");
    quit(screen);
}

static void escape_codes_and_floods_leave_the_screen_whole(void **state) {
    Screen *screen = open_step(state, "j Enter c 4");
    see(screen, "\\^\\[\\[2J\\^\\[\\[\\?1049l\\^\\[\\]0;title\\^G nul\\^@ bad� wide漢 end");
    press(screen, "c");
    see(screen, "over the output limit");
    press(screen, "G PPage");
    see(screen, "\\A cudalab › unruly(.*\n)+.*… [\\d,]+ lines not shown");
    quit(screen);
}

static void a_real_lesson_runs_to_its_fix(void **state) {
    Screen *screen = *state;
    screen_open(screen, (Setting){.course = SOURCE_DIR});
    press(screen, "/ p o i n t e r - m Enter Enter 3");
    see(screen, "✗ cudaErrorIllegalAddress \\(700\\) from");
    press(screen, "2");
    see(screen, "▌30 .*allocate the table");
    press(screen, "3 n n n n n");
    see(screen, "The fixed program(.*\n)+.*3 Statuses ✓\\] 4 Output ✓ +5 Findings \\(0\\)");
    quit(screen);
}

static void no_run_of_keys_and_sizes_breaks_it(void **state) {
    static const char *const keys[] = {
        "n", "p",   "1", "2",     "3", "4", "5", "Enter", "f", "h", "s", "c", "d",     "v",
        "o", "j",   "k", "Space", "b", "g", "G", "]",     "[", ">", "<", "/", "N",     "P",
        "?", "Tab", "r", "x",     "t", "é", "S", "R",     "U", "j", "3", "2", "Enter", "C"};
    Screen *screen = open_step(state, "Enter n");
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) burst = g_string_new("Enter");
        if (round == 15)
            g_string_append(burst, " w");
        for (int i = 0; i < 20; i++)
            g_string_append_printf(burst, " %s",
                                   keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
        press(screen, burst->str);
        resize(screen, g_rand_int_range(random, 20, 180), g_rand_int_range(random, 5, 50));
    }
    resize(screen, 80, 24);
    quit(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        screen_test(a_compiler_error_leads_to_its_line),
        screen_test(the_first_failure_is_marked_and_explained),
        screen_test(a_finding_leads_into_an_extra_file),
        screen_test(wrong_numbers_are_marked_for_each_case),
        screen_test(results_are_kept_until_a_rerun),
        screen_test(escape_codes_and_floods_leave_the_screen_whole),
        screen_test(a_real_lesson_runs_to_its_fix),
        screen_test(no_run_of_keys_and_sizes_breaks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
