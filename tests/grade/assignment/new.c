// cudalab new: the example lesson, and lessons from an instructor's own two programs.
#include "support/check.h"
#include "support/scratch.h"

#define cudalab_at(scratch, ...)                                                     \
    invoke((Launch){.folder = (scratch)->path, .environment = WORDS("COLUMNS=500")}, \
           WORDS(__VA_ARGS__))

#define SAMPLE SOURCE_DIR "/tests/support/course"

static const char BROKEN[] = SAMPLE "/broken/squares.cu";
static const char FIXED[] = SAMPLE "/fixed/squares.cu";

static void assert_verifies(Scratch *scratch, const char *course) {
    g_autoptr(Invocation) run =
        cudalab_at(scratch, "verify", "--course", course, "--backend", "sim", "--json");
    assert_status(run, 0);
    assert_int_equal(json_size_at(run->json, "lessons.0.warnings"), 0);
}

static void assert_file_has(Scratch *scratch, const char *name, const char *words) {
    g_autofree char *text = read_file(scratch_path(scratch, name));
    assert_contains(text, words);
}

TEST(the_example_verifies_and_can_be_assigned_at_once) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Invocation) made =
        cudalab_at(scratch, "new", "my-sum", "--course", "cs 101", "--json");
    assert_status(made, 0);
    assert_int_equal(json_size_at(made->json, "files"), 5);
    assert_verifies(scratch, "cs 101");
    g_autoptr(Invocation) set =
        cudalab_at(scratch, "assign", "cs 101/assignment.yaml", "--out", "out", "--json");
    assert_status(set, 0);
    assert_json_int(set->json, "lessons.0.hidden_cases", 2);
    assert_int_equal(json_size_at(set->json, "warnings"), 0);
}

TEST(nothing_is_overwritten_and_a_bad_id_is_refused) {
    g_autoptr(Scratch) scratch = scratch_new_course();
    scratch_write(scratch, "fixed/half.cu", "mine");
    scratch_write(scratch, "assignment.yaml", "mine");
    for (const char *const *id = WORDS("squares", "half", "../up", "a.cu", "two words", ""); *id;
         id++) {
        g_autoptr(Invocation) run = cudalab_at(scratch, "new", *id);
        assert_status(run, 2);
    }
    assert_false(g_file_test(scratch_path(scratch, "broken/half.cu"), G_FILE_TEST_EXISTS));
    g_autoptr(Invocation) another = cudalab_at(scratch, "new", "another");
    assert_status(another, 0);
    assert_file_has(scratch, "fixed/half.cu", "mine");
    assert_file_has(scratch, "assignment.yaml", "mine");
}

TEST(the_symptom_of_two_programs_is_written_down) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_copy(scratch, "broken/squares.cu", BROKEN);
    scratch_save_as_on_windows(scratch, "broken/squares.cu");
    g_autoptr(Invocation) run = cudalab_at(scratch, "new", "squares", "--broken",
                                           "broken/squares.cu", "--fixed", FIXED, "--", "4");
    assert_status(run, 0);
    assert_contains(run->out, "cudaMemcpy gives cudaErrorInvalidValue.");
    assert_file_has(scratch, "lessons/squares/lesson.yaml",
                    "- {outcome: exited, code: 1, first_failure: {api: cudaMemcpy, status: "
                    "cudaErrorInvalidValue}, findings: [bad-copy], output: wrong}");
    assert_file_has(scratch, "broken/squares.cu", "\r\n");
    assert_verifies(scratch, ".");
}

TEST(their_headers_come_along_and_a_telltale_comment_is_named) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_copy(scratch, "old/bad.cu", SAMPLE "/broken/greeting.cu");
    scratch_replace(scratch, "old/bad.cu", "NIG);", "NIG); // BUG: misspelt");
    scratch_copy(scratch, "old/good.cu", SAMPLE "/fixed/greeting.cu");
    scratch_copy(scratch, "old/greeting.h", SAMPLE "/include/greeting.h");
    g_autoptr(Invocation) run =
        cudalab_at(scratch, "new", "greeting", "--broken", "old/bad.cu", "--fixed", "old/good.cu");
    assert_status(run, 0);
    assert_contains(run->out, "the comment at line 6 of broken/greeting.cu");
    assert_file_has(scratch, "lessons/greeting/lesson.yaml", "- {outcome: build-failed}");
    assert_file_has(scratch, "lessons/greeting/include/greeting.h", "GREETING");
}

TEST(a_program_that_is_only_slow_gets_a_budget) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_copy(scratch, "slow.cu", FIXED);
    scratch_replace(scratch, "slow.cu", "    values[", "    for (int i = 0; i < 4; i++) values[");
    g_autoptr(Invocation) run =
        cudalab_at(scratch, "new", "squares", "--broken", "slow.cu", "--fixed", FIXED, "--", "4");
    assert_status(run, 0);
    assert_file_has(scratch, "lessons/squares/lesson.yaml",
                    "over_budget: [sectors], output: right");
}

TEST(decimals_get_a_tolerance_unless_it_would_hide_the_fault) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_copy(scratch, "good.cu", FIXED);
    scratch_replace(scratch, "good.cu", "printf(\"%d\\n\", host[i])",
                    "printf(\"%f\\n\", host[i] + 0.5)");
    scratch_copy(scratch, "close.cu", scratch_path(scratch, "good.cu"));
    scratch_replace(scratch, "close.cu", "+ 0.5", "+ 0.500001");
    static const char *const trials[][3] = {
        {"far", BROKEN, "\ntolerance: {relative: 0.00001}"},
        {"close", "close.cu", "\n# tolerance:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        g_autoptr(Invocation) run = cudalab_at(scratch, "new", trials[i][0], "--broken",
                                               trials[i][1], "--fixed", "good.cu", "--", "4");
        assert_status(run, 0);
        g_autofree char *name = g_strdup_printf("lessons/%s/lesson.yaml", trials[i][0]);
        assert_file_has(scratch, name, trials[i][2]);
    }
}

TEST(programs_that_make_no_lesson_leave_nothing) {
    static const char *const pairs[][3] = {
        {FIXED, BROKEN, "the wrong way round?"},
        {FIXED, FIXED, "there is nothing to repair"},
        {BROKEN, BROKEN, "The fixed program is not right"},
        {BROKEN, "missing.cu", "missing.cu"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Invocation) run = cudalab_at(scratch, "new", "squares", "--broken", pairs[i][0],
                                               "--fixed", pairs[i][1], "--", "4");
        assert_int_not_equal(run->status, 0);
        assert_contains(run->err, pairs[i][2]);
    }
    g_autoptr(GDir) folder = g_dir_open(scratch->path, 0, NULL);
    assert_null(g_dir_read_name(folder));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_verifies_and_can_be_assigned_at_once),
        cmocka_unit_test(nothing_is_overwritten_and_a_bad_id_is_refused),
        cmocka_unit_test(the_symptom_of_two_programs_is_written_down),
        cmocka_unit_test(their_headers_come_along_and_a_telltale_comment_is_named),
        cmocka_unit_test(a_program_that_is_only_slow_gets_a_budget),
        cmocka_unit_test(decimals_get_a_tolerance_unless_it_would_hide_the_fault),
        cmocka_unit_test(programs_that_make_no_lesson_leave_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
