// The debugger on its own, at 80 x 24: every kind of key, against values worked out from sample.cu.

#include "support/screen.h"

static Screen *open_file(void **state, const char *name, Setting setting) {
    Screen *screen = *state;
    setting.arguments = WORDS("debug", name, "--time-limit", "600");
    screen_start(screen, setting);
    see(screen, "N back");
    return screen;
}

// Every test starts in the same folder, so that they share one build.
static Screen *open_sample(void **state, Setting setting) {
    setting.folder = SOURCE_DIR "/tests/tui/debugger";
    return open_file(state, "sample.cu", setting);
}

static void ask(const Screen *screen, const char *key, const char *text) {
    press(screen, key);
    type_line(screen, text);
}

static void steps_go_both_ways_and_mark_what_changed(void **state) {
    Screen *screen = open_sample(state, (Setting){0});
    see(screen, "gather  block 0 of 2  thread 0 of 64  warp 0 lane 0 +by thread");
    ask(screen, "t", "4");
    press(screen, "n n n n");
    see(screen, "19▶ +x = spread.*← warp 0 \\(8 lanes\\)\n.*← warp 0 \\(24 lanes\\)");
    press(screen, "n");
    see(screen, "20▶(.*\n)+ \\* x += 65  was 32 +int");
    press(screen, "Left");
    see(screen, "19▶(.*\n)+ \\* x += 32  was 65");

    press(screen, "s s");
    see(screen, "gather › spread(.*\n)+.*doubled = 64(.*\n)+ ▶ #0 spread at line 10");
    press(screen, "1 Home Down Down Down Enter");
    see(screen, "19▶(.*\n)+.*pair += \\{low = 4, high = 4\\}");
    ask(screen, "p", "/x x + t");
    see(screen, "› x \\+ t = 0x24");
    press(screen, "O");
    see(screen, "^ gather  block(.*\n)+.*19▶");
    press(screen, "u");
    see(screen, "gather › spread(.*\n)+.*10▶");
    ask(screen, "p", "nope");
    see(screen, "! There is no variable nope");
    press(screen, "q");
    see_shell(screen, 0);
}

static void the_warp_and_the_block_are_pictured(void **state) {
    Screen *screen = open_sample(state, (Setting){0});
    press(screen, "n n 5");
    see(screen, "Read of d_in\\[0\\] … d_in\\[248\\], global: 32 sectors, where 4 would do");
    see(screen, "■······· lane 0 +■······· lane 1 ");
    press(screen, "n n 3");
    see(screen, "● 8 running  ○ 24 masked off  ◇ 32 not begun\n"
                ". 0 ◉○○○●○○○ (●○○○●○○○ ){3} warp 0: line 19 ×8, line 20 ×24");
    press(screen, "2 n");
    see(screen, "x +0: +\\[1\\*\\] +8 +16 +24 +65\\* +40 ");
    press(screen, "5");
    see(screen, "a 32-way bank conflict(.*\n)+ +bank  0 ■{32} lanes 0–31");

    press(screen, "m m y n 3 Down Right Right Enter");
    see(screen, "thread 34 of 64  warp 1 lane 2 +by block(.*\n)+.*22▶");
    press(screen, "m } .");
    ask(screen, "P", "pair.high * 2");
    see(screen, "block 1 of 2  thread 35 of 64(.*\n)+.*pair.high \\* 2 = 270");
    press(screen, "Home d");
    see_no(screen, "pair.high \\* 2");
    ask(screen, "t", "64");
    see(screen, "^ ! .*64");

    press(screen, "g");
    ask(screen, "t", "(1, 3)");
    press(screen, "n 3");
    see(screen, "corner .* thread \\(1,3\\) of 6×6(.*\n)+.\\(0,3\\) ● ◉ ● ○ ○ ○");
    press(screen, "8");
    see(screen, "\\[8 PTX\\](.*\n)+▌ +27 ▶ \\w+");
    quit(screen);
}

static void breakpoints_and_watchpoints_stop_in_either_direction(void **state) {
    Screen *screen = open_sample(state, (Setting){0});
    press(screen, "Up Up Up b");
    see(screen, "! Line 12 of sample.cu has no code");
    ask(screen, "/", "pair.high;");
    press(screen, "Escape");
    see_no(screen, "next match");
    ask(screen, "B", "t == 40");
    press(screen, "c c");
    see(screen, "block 1 of 2  thread 40 (.*\n)+▌◐22▶(.*\n)+ ● Breakpoint 1");
    press(screen, "C 9 Enter");
    see(screen, "block 0 of 2  thread 40 (.*\n)+▌○ 1 break at line 22 if t == 40  \\(off\\)");
    press(screen, "d");

    ask(screen, "v", "column");
    see(screen, "column  shared, 1,024 × int, rows of 32 +column\\[8\\]\\[1\\] = 641");
    press(screen, "Left Up W");
    see(screen, "thread 7 of 64(.*\n)+.*20▶(.*\n)+.*writes column\\[7\\]\\[0\\]");
    see(screen, "\\[\\?W\\]");
    ask(screen, "v", "out");
    press(screen, "End Up Right w c");
    see(screen, "block 1 of 2  thread 49 (.*\n)+.*d_out\\[113\\] = 541");
    ask(screen, "@", "spread if value == 64");
    press(screen, "C");
    see(screen, "d_out\\[113\\] = \\?");
    press(screen, "C");
    see(screen, "gather › spread  block 1 of 2  thread 8 ");
    press(screen, "Tab Down R");
    see(screen, "block 0 of 2(.*\n)+.*10▶");
    quit(screen);
}

static void allocations_appear_fill_and_go(void **state) {
    Screen *screen = open_sample(state, (Setting){0});
    press(screen, "6 Home Enter 1");
    see(screen, "host  after cudaMalloc(.*\n)+.*d_in +device +512 × int +········ +0% written");
    press(screen, "a");
    see(screen, "\\* d_in .*■■■■■■■■ 100% written");
    press(screen, "a");
    see(screen, "\\+ d_out +device +128 × int");
    press(screen, "a a a");
    see(screen, "\\* d_in .*freed at line 48");
    press(screen, "2");
    see(screen, "No kernel is running");
    press(screen, "6");
    see(screen, "↳ gather runs, as grid 1, launched at line 46.*\n.*cudaMemcpy.*\n▌▶ +48 cudaFree");
    press(screen, "e");
    see(screen, "exited with status 0");
    ask(screen, "%", "101");
    see(screen, "from 0 to 100");
    quit(screen);
}

static void an_array_is_read_in_any_shape(void **state) {
    Screen *screen = open_sample(state, (Setting){0});
    press(screen, "f 4");
    see(screen, "✗ Access out of bounds(.*\n)+ d_matrix  device, 36 × float, rows of 6");
    see(screen, "^ -1 │ +\\[!W\\]\n  0 │ +\\?W +\\?W +\\?W +\\?W +\\?W +\\? *\n  1 │ +0.5w +\\? ");
    press(screen, "|");
    see(screen,
        "columns of 6.*\n +-1 +0 +1 +2 .*\n 0 │ +\\?W +0.5w +0.5w .*\n 1 │ +\\?W +\\? +1.5w");
    press(screen, "| e");
    ask(screen, "=", "12");
    ask(screen, ":", "unsigned");
    press(screen, "#");
    see(screen, "36 × unsigned int, rows of 12(.*\n)+ 0 │ ?\\[0xbf800000");
    ask(screen, ":", "nothing");
    see(screen, "nothing is no type");
    quit(screen);
}

static void the_mouse_picks_what_it_points_at(void **state) {
    Screen *screen = open_sample(state, (Setting){0});
    use_mouse(screen, LEFT_BUTTON, 1, "18      if");
    see(screen, "▌●18 ");
    use_mouse(screen, LEFT_BUTTON, 1, "continue");
    use_mouse(screen, LEFT_BUTTON, 1, "3 Threads");
    use_mouse(screen, LEFT_BUTTON, 1, "●●●●●●●● ●●●●●●●● ●●●●●●●●  warp 0");
    see(screen, "thread 8 of 64(.*\n)+▌●18▶");
    ask(screen, "v", "in");
    use_mouse(screen, LEFT_BUTTON, 1, "75 ");
    see(screen, "d_in\\[75\\] = 75");
    quit(screen);
}

// The tutorial's keys, and what it says that they show.
static void the_tutorial_finds_its_race(void **state) {
    scratch_copy(((Screen *)*state)->scratch, "total.cu", SOURCE_DIR "/docs/total.cu");
    Screen *screen = open_file(state, "total.cu", (Setting){0});
    press(screen, "f 4");
    see(screen, "thread 32 of 128  warp 1 (.*\n)+▌✗13▶(.*\n)+ ✗ Data race");
    see(screen, "part\\[32\\] = 1\n.*\n +0 │ 96  48 ");
    ask(screen, "p", "half");
    see(screen, "half = 64");
    press(screen, "x");
    see(screen, "thread 0 of 128(.*\n)+ +32 │ \\[1R\\]");
    ask(screen, "p", "half");
    see(screen, "half = 32");
    press(screen, "W");
    see(screen, "thread 32 of 128(.*\n)+▌  9▶");
    quit(screen);

    scratch_replace(screen->scratch, "total.cu", "half];\n", "half];\n    __syncthreads();\n");
    const Launch launch = {.folder = screen->scratch->path,
                           .input = "until 17\nprint part[0]\ninfo findings\n"};
    g_autoptr(Invocation) script = invoke(launch, WORDS("debug", "total.cu"));
    assert_status(script, 0);
    assert_contains(script->out, "$1 = 128");
    assert_contains(script->out, "o findings");
}

static void a_wide_screen_has_more_and_a_plain_one_loses_nothing(void **state) {
    Screen *screen =
        open_sample(state, (Setting){140, 40, .environment = WORDS("NO_COLOR=1", "LC_ALL=C")});
    press(screen, "n n n n 4");
    see(screen, "- Source -+ \\| - Values(.*\n)+.*- Array -(.*\n)+- Threads -(.*\n)+.*@ooo\\*ooo");
    see(screen, "19> +x = spread.*< warp 0 \\(8 lanes\\)");
    press(screen, "z");
    see_no(screen, "Source");
    resize(screen, 80, 24);
    press(screen, "?");
    see(screen, "a capital goes back.*Looking(.*\n)+.*who wrote it");
    quit(screen);
}

static void no_run_of_keys_and_sizes_breaks_it(void **state) {
    g_auto(GStrv) keys = g_strsplit(
        "n n n N s S o O i y Y a A g G c C r R e E f F x u . , > < } { m b w W d v p P t = + - | # "
        ": ] [ z / ? 1 2 3 4 4 5 6 7 8 9 Tab Enter Enter Enter Up Down Down Left Right End NPage é",
        " ", 0);
    Screen *screen = open_sample(state, (Setting){0});
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 20; round++) {
        g_autoptr(GString) burst = g_string_new("Enter");
        for (int i = 0; i < 25; i++)
            g_string_append_printf(burst, " %s",
                                   keys[g_rand_int_range(random, 0, (int)g_strv_length(keys))]);
        press(screen, burst->str);
        resize(screen, g_rand_int_range(random, 20, 180), g_rand_int_range(random, 5, 50));
    }
    resize(screen, 80, 24);
    // The search is typed only once every key before it has had its turn.
    press(screen, "Enter / z z z z");
    see(screen, "/zzzz_");
    quit(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        screen_test(steps_go_both_ways_and_mark_what_changed),
        screen_test(the_warp_and_the_block_are_pictured),
        screen_test(breakpoints_and_watchpoints_stop_in_either_direction),
        screen_test(allocations_appear_fill_and_go),
        screen_test(an_array_is_read_in_any_shape),
        screen_test(the_mouse_picks_what_it_points_at),
        screen_test(the_tutorial_finds_its_race),
        screen_test(a_wide_screen_has_more_and_a_plain_one_loses_nothing),
        screen_test(no_run_of_keys_and_sizes_breaks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
