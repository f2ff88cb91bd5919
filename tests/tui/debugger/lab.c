// The way from the lab into the debugger, and back.

#include <signal.h>
#include <stdlib.h>

#include "support/screen.h"

#define ATTEMPT "course-workspace/sums.cu"

static Screen *open_lab(void **state, const char *keys) {
    Screen *screen = *state;
    screen_open(screen, (Setting){.arguments = WORDS("--time-limit", "600")});
    press(screen, keys);
    return screen;
}

static void leave(const Screen *screen, const char *for_tab) {
    press(screen, "q");
    see(screen, for_tab);
}

static void one_key_opens_what_is_selected(void **state) {
    Screen *screen = open_lab(state, "Enter");
    see(screen, "on sim");
    press(screen, "D");
    see(screen, "does not build, so there is nothing to step through. Step 3 has");

    press(screen, "n 5");
    see(screen, "▌✗ .* in twice");
    press(screen, "D");
    see(screen, "sums, step 2, case 1 › twice.cuh(.*\n)+▌✗ 4▶ +values(.*\n)+ ✗ ");
    leave(screen, "\\[5 Findings(.*\n)+▌✗ .* in twice");

    press(screen, "3 k D");
    see(screen, "twice  block 0 of 1  thread 0 of 3");
    leave(screen, "▌ +11 twice<<<");
    press(screen, "k D");
    see(screen, "host  after cudaMemcpy\\(device#1, host(.*\n)+▌ 10▶");
    leave(screen, "\\[3 Statuses");
    press(screen, "G D");
    see(screen, "sums, fixed, case 1.*\n host  after cudaFree");
    leave(screen, "\\[3 Statuses");

    press(screen, "c");
    see(screen, "on sim(.*\n)+.*case 2/2");
    press(screen, "2 g j j j j j j j j j D");
    see(screen, "case 2.*\n host  after cudaMemcpy");
    press(screen, "4");
    see(screen, "\\[1w\\] +2w +3w +50w");
    quit(screen);
}

static void an_attempt_gets_the_guide_of_its_own_step(void **state) {
    Screen *screen = open_lab(state, "w Enter");
    see(screen, "Step 1 of 3.*\n ✗ Not yet");
    scratch_replace(screen->scratch, ATTEMPT, "devise", "nullptr");
    see(screen, "A detour");
    see_no(screen, "guided stop");
    press(screen, "D");
    see(screen, "sums, yours(.*\n)+▌✗ 4▶");
    see_no(screen, "fourth number");

    scratch_replace(screen->scratch, ATTEMPT, "(nullptr);", "(device);\n");
    see(screen, "from before this save");
    leave(screen, "Step 3 of 3(.*\n)+.*D guided stop");
    press(screen, "D");
    see(screen, "▌ 13▶ +cudaMemcpy(.*\n)+ ◆ The fourth number is as it came(.*\n)+.*6r +4r");
    press(screen, "A 1");
    see_no(screen, "fourth number");
    press(screen, "!");
    see(screen, "13▶(.*\n)+ ◆ The fourth number.*\n.*\\[4 Array\\]");
    quit(screen);
}

static bool any_is_alive(const char *ids) {
    g_auto(GStrv) lines = g_strsplit(ids, "\n", 0);
    for (GStrv line = lines; *line != NULL && **line != '\0'; line++)
        if (kill((pid_t)strtol(*line, NULL, 10), 0) == 0)
            return true;
    return false;
}

static void an_opening_that_never_ends_is_cancelled(void **state) {
    Screen *screen = open_lab(state, "j Enter c D");
    see(screen, "No CUDA call of the program's returned");
    leave(screen, "\\[1 Lesson\\]");

    press(screen, "c c x D");
    see(screen, "debug › unruly, broken, case 1 .* running");
    for (int round = 0;; round++) {
        g_autofree char *ids = read_file(screen->hanging_ids);
        if (any_is_alive(ids))
            break;
        assert_true(keep_waiting(round));
    }
    press(screen, "Escape");
    see(screen, "\\[1 Lesson\\]");
    for (int round = 0;; round++) {
        g_autofree char *ids = read_file(screen->hanging_ids);
        if (!any_is_alive(ids))
            break;
        assert_true(keep_waiting(round));
    }
    quit(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        screen_test(one_key_opens_what_is_selected),
        screen_test(an_attempt_gets_the_guide_of_its_own_step),
        screen_test(an_opening_that_never_ends_is_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
