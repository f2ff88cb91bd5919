// Ctrl-C, SIGTERM, SIGHUP and a closed pipe each end a command, and leave nothing running.
#include <signal.h>
#include <string.h>

#include "support/check.h"
#include "support/scratch.h"

static const char MISBEHAVE[] = SOURCE_DIR "/tests/cli/misbehave.cu";

enum { PROCESSES = 8, TIMEOUT_SECONDS = 120 }; // "fork" makes that many, and each writes its id

static GStrv wait_for_processes(const char *path, unsigned count) {
    for (int tick = 0; tick < TIMEOUT_SECONDS * 100; tick++) {
        g_autofree char *text = read_file(path);
        g_auto(GStrv) ids = g_strsplit(g_strchomp(text), "\n", -1);
        if (g_strv_length(ids) >= count)
            return g_steal_pointer(&ids);
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
    fail_msg("the programs did not start");
    return NULL;
}

// A process that is dead, but that nobody has waited for yet, has the state Z.
static void assert_ended(const char *id) {
    g_autofree char *path = g_build_filename("/proc", id, "status", NULL);
    g_autofree char *status = NULL;
    if (g_file_get_contents(path, &status, NULL, NULL))
        assert_contains(status, "State:\tZ");
}

static void assert_interrupted(const char *const *arguments, const char *ids_path,
                               unsigned programs, int interrupt) {
    assert_true(g_file_set_contents(ids_path, "", 0, NULL));
    g_autoptr(GSubprocess) process = invocation_start((Launch){0}, arguments);
    g_auto(GStrv) ids = wait_for_processes(ids_path, programs * PROCESSES);
    if (interrupt == SIGPIPE)
        g_input_stream_close(g_subprocess_get_stdout_pipe(process), NULL, NULL);
    else
        g_subprocess_send_signal(process, interrupt);

    assert_true(g_subprocess_wait(process, NULL, NULL));
    assert_true(g_subprocess_get_if_signaled(process));
    assert_int_equal(g_subprocess_get_term_sig(process), interrupt);
    for (GStrv id = ids; *id; id++)
        assert_ended(*id);
}

TEST(run) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *ids = scratch_path(scratch, "ids");
    const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        signal(interrupts[i], SIG_DFL); // whoever started the tests may have ignored it
        assert_interrupted(WORDS("run", MISBEHAVE, "--backend", "sim", "--", "fork", ids), ids, 1,
                           interrupts[i]);
    }
}

TEST(compare_and_verify) {
    g_autoptr(Scratch) course = scratch_new_course();
    const char *ids = scratch_path(course, "ids");
    g_autofree char *cases = g_strdup_printf("cases: [{args: [fork, '%s']}]\nsteps:", ids);
    scratch_replace(course, "lessons/greeting/lesson.yaml", "steps:", cases);
    scratch_copy(course, "broken/greeting.cu", MISBEHAVE);
    scratch_copy(course, "fixed/greeting.cu", MISBEHAVE);

    assert_interrupted(WORDS("compare", "greeting", "--backend=sim", "--course", course->path), ids,
                       2, SIGTERM);
    assert_interrupted(WORDS("verify", "greeting", "squares", "--jobs=2", "--backend=sim",
                             "--course", course->path),
                       ids, 2, SIGTERM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run),
        cmocka_unit_test(compare_and_verify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
