// cudalab compare, on the sample course.
#include "support/check.h"
#include "support/scratch.h"

#define compare(course, ...) \
    cudalab("compare", __VA_ARGS__, "--backend", "sim", "--course", (course)->path)

TEST(prints_both_runs_as_json) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run = compare(course, "squares", "--json");
    assert_status(run, 0);
    assert_json_int(run->json, "format", 1);
    assert_json_text(run->json, "backend", "sim");
    assert_json_text(run->json, "lesson", "squares");
    assert_false(json_bool_at(run->json, "outputs_match"));
    assert_json_int(run->json, "broken.code", 1);
    assert_json_text(run->json, "broken.calls.2.status", "cudaErrorInvalidValue");
    assert_json_text(run->json, "broken.calls.2.file", "squares.cu");
    assert_json_int(run->json, "broken.calls.2.line", 16);
    assert_json_text(run->json, "fixed.calls.2.status", "cudaSuccess");
    assert_json_text(run->json, "fixed.stdout", "0\n1\n4\n9\n");
}

TEST(picks_a_step_and_a_case) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run = compare(course, "squares", "--json", "--step", "2", "--case", "2");
    assert_status(run, 0);
    assert_json_int(run->json, "step", 2);
    assert_json_int(run->json, "case", 2);
    assert_json_text(run->json, "args.0", "2");
    assert_json_text(run->json, "broken.stdout", "0\n1\n");
    assert_true(json_bool_at(run->json, "outputs_match"));
    assert_json_text(run->json, "broken.findings.0.kind", "leak");
    assert_json_text(run->json, "broken.findings_backend", "sim");

    // The fixed program is meant to refuse this case.
    g_autoptr(Invocation) refusal = compare(course, "squares", "--json", "--case", "3");
    assert_status(refusal, 0);
    assert_json_int(refusal->json, "fixed.code", 2);
}

TEST(needs_no_writable_working_directory) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run =
        invoke((Launch){.folder = "/proc"}, WORDS("compare", "squares", "--step", "2", "--backend",
                                                  "sim", "--course", course->path));
    assert_status(run, 0);
}

TEST(describes_a_step) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run = compare(course, "squares");
    assert_status(run, 0);
    assert_contains(run->out, "Step 1 of 2: The copy is too large");
    assert_contains(run->out, "cudaErrorInvalidValue (1) from cudaMemcpy at line 16");
    assert_contains(run->out, "The outputs differ, from line 2.");
    assert_contains(run->out, "Next: Copy only n values.");
    assert_contains(run->out, "cudalab compare squares --step 2");
    assert_lacks(run->out, "cudaFree(device);");

    g_autoptr(Invocation) with_source = compare(course, "squares", "--source");
    assert_contains(with_source->out, "cudaFree(device);");
}

TEST(shows_a_failed_build_and_brings_the_lessons_files) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run = compare(course, "greeting");
    assert_status(run, 0);
    assert_contains(run->out, "greeting.cu(6): error: identifier \"GREETNIG\" is undefined");
    assert_contains(run->out, "hello");
}

TEST(fails_when_the_fixed_program_does) {
    g_autoptr(Scratch) course = scratch_new_course();
    scratch_copy(course, "fixed/squares.cu", scratch_path(course, "broken/squares.cu"));
    g_autoptr(Invocation) run = compare(course, "squares");
    assert_status(run, 1);
    assert_contains(run->out, "The fixed program is not right");
}

TEST(an_option_overrides_the_lessons_limit) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run = compare(course, "squares", "--json", "--output-limit", "4B");
    assert_status(run, 1);
    assert_json_text(run->json, "fixed.outcome", "over-limit");
}

TEST(the_way_to_the_next_step_keeps_the_case) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) run = compare(course, "squares", "--case", "2");
    assert_contains(run->out, "cudalab compare squares --step 2 --case 2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_both_runs_as_json),
        cmocka_unit_test(picks_a_step_and_a_case),
        cmocka_unit_test(needs_no_writable_working_directory),
        cmocka_unit_test(describes_a_step),
        cmocka_unit_test(shows_a_failed_build_and_brings_the_lessons_files),
        cmocka_unit_test(fails_when_the_fixed_program_does),
        cmocka_unit_test(an_option_overrides_the_lessons_limit),
        cmocka_unit_test(the_way_to_the_next_step_keeps_the_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
