// The runner's limits: the same at home as in grading, and the same with any number of jobs.
#include "course/runner/run_cases.h"
#include "support/check.h"
#include "support/scratch.h"

#define STORE "    values[threadIdx.x] ="

// The sample lesson, with two seconds and so an allowance of two million instructions.
static Scratch *new_workspace(void) {
    Scratch *scratch = scratch_new_workspace();
    scratch_replace(scratch, "lessons/squares/lesson.yaml", "seconds: 50", "seconds: 2");
    return scratch;
}

// Makes the attempt the fixed program, with `code` before the line that starts with `line`.
static void write_attempt(Scratch *scratch, const char *line, const char *code) {
    g_autofree char *both = g_strconcat(code, "\n", line, NULL);
    scratch_copy(scratch, "work/squares.cu", scratch_path(scratch, "fixed/squares.cu"));
    scratch_replace(scratch, "work/squares.cu", line, both);
}

// `reason` is NULL for a pass.
static void assert_judged_alike(Scratch *scratch, const char *reason) {
    g_autoptr(Invocation) check = cudalab_in(scratch, "check", "squares");
    assert_status(check, reason ? 1 : 0);
    scratch_copy(scratch, "class/ada/squares.cu", scratch_path(scratch, "work/squares.cu"));
    g_autoptr(Invocation) grade =
        invoke((Launch){.folder = scratch->path}, WORDS("grade", "packs/grader", "class", "--out",
                                                        "results", "--backend", "sim", "--json"));
    json_t *mark = json_at(grade->json, "students.0.lessons.0.mark");
    assert_json_text(mark, "standing", reason ? "failed" : "passed");
    if (reason) {
        assert_contains(check->out, reason);
        assert_contains(json_text_at(mark, "cases.0.reason"), reason);
    }
}

TEST(what_passes_at_home_passes_in_grading) {
    g_autoptr(Scratch) scratch = new_workspace();
    scratch_write(scratch, "week.yaml",
                  "format: 1\ntitle: Week\nlessons: [{id: squares, points: 1}]\n");
    g_autoptr(Invocation) assign =
        invoke((Launch){.folder = scratch->path}, WORDS("assign", "week.yaml", "--out", "packs"));
    assert_status(assign, 0);

    write_attempt(scratch, STORE, "for (volatile int i = 0; i < 1000; i++) {}");
    assert_judged_alike(scratch, NULL);
    // This would end well within its time.
    write_attempt(scratch, STORE, "for (volatile int i = 0; i < 500000; i++) {}");
    assert_judged_alike(scratch, "when its kernels had run their limit of");
    write_attempt(scratch, "    int wrong = 0;",
                  "for (char name[] = \"a\"; *name < 'f'; ++*name) {\n"
                  "    static char block[16 << 20];\n"
                  "    fwrite(block, sizeof block, 1, fopen(name, \"w\"));\n"
                  "}");
    assert_judged_alike(scratch, "64 MB");
    write_attempt(scratch, "    int wrong = 0;",
                  "static char block[70 << 20];\nfwrite(block, sizeof block, 1, tmpfile());");
    assert_judged_alike(scratch, "64 MB");
}

// A letter for each case: it hung, ended or was skipped.
static void assert_cases(Scratch *scratch, unsigned jobs, const char *expected) {
    g_autoptr(Lesson) lesson = lesson_load(scratch->path, "squares", NULL);
    const RunPolicy policy = {lesson, {.backend = BACKEND_SIM}, .judged = true, .jobs = jobs};
    g_autoptr(Attempt) right = attempt_of_step(lesson, lesson_fixed_step(lesson), NULL);
    g_autoptr(LessonProgram) fixed = lesson_program_build(&policy, right, NULL);
    g_autoptr(CaseResults) fixed_results = run_cases(fixed, NULL, NULL, NULL);
    g_autoptr(Attempt) attempt = attempt_read(lesson, scratch_path(scratch, "work"), NULL);
    g_autoptr(LessonProgram) program = lesson_program_build(&policy, attempt, NULL);
    g_autoptr(CaseResults) results = run_cases(program, NULL, fixed_results, NULL);

    g_autoptr(GString) letters = g_string_new(NULL);
    for (unsigned number = 1; number <= lesson->case_count; number++) {
        const RunResult *run = case_results_at(results, number)->run;
        g_string_append_c(letters, !run ? 's' : run->limit == LIMIT_INSTRUCTIONS ? 'h' : 'e');
    }
    assert_string_equal(letters->str, expected);
}

TEST(cases_are_skipped_once_two_more_have_hung_than_have_ended) {
    g_autoptr(Scratch) scratch = new_workspace();
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        write_attempt(scratch, STORE, "for (volatile unsigned i = 0;; i++) {}");
        assert_cases(scratch, jobs, "hhs");
        write_attempt(scratch, STORE, "for (volatile unsigned i = 0; blockDim.x == 4; i++) {}");
        assert_cases(scratch, jobs, "hee");
    }
}

int main(void) {
    g_setenv("CUDALAB_RUNTIME_DIR", RUNTIME_FOLDER, true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_passes_at_home_passes_in_grading),
        cmocka_unit_test(cases_are_skipped_once_two_more_have_hung_than_have_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
