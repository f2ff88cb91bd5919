// cudalab assign, and a student's way through its pack as far as cudalab submit.
#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>

#include "support/check.h"
#include "support/scratch.h"

#define assign(course, ...)                                                         \
    invoke((Launch){.folder = (course)->path, .environment = WORDS("COLUMNS=500")}, \
           WORDS("assign", "week.yaml", "--out", "out", __VA_ARGS__))

static Scratch *new_week(void) {
    Scratch *course = scratch_new_course();
    scratch_write(course, "week.yaml",
                  "format: 1\ntitle: Week 1\nlessons:\n"
                  "  - {id: squares, points: 8, hints: true, hidden: [{args: [7]}]}\n"
                  "  - {id: greeting, points: 2}\n");
    return course;
}

// The student pack in the folder "work", on a machine that has nothing else of the course.
static Scratch *new_student(void) {
    g_autoptr(Scratch) course = new_week();
    g_autoptr(Invocation) run = assign(course, "--json");
    assert_status(run, 0);
    Scratch *home = scratch_new();
    scratch_copy(home, "work", scratch_path(course, "out/student"));
    return home;
}

// Each entry of a zip file on a line, with its mode. The caller frees it.
static char *zip_listing(const char *path) {
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip(zip);
    assert_int_equal(archive_read_open_filename(zip, path, 4096), ARCHIVE_OK);
    GString *listing = g_string_new(NULL);
    for (struct archive_entry *entry = NULL; archive_read_next_header(zip, &entry) == ARCHIVE_OK;)
        g_string_append_printf(listing, "%o %s\n", archive_entry_perm(entry),
                               archive_entry_pathname(entry));
    archive_read_free(zip);
    return g_string_free(listing, false);
}

static void assert_says(Invocation *run, int status, const char *words) {
    assert_status(run, status);
    assert_contains(status == 2 ? run->err : run->out, words);
    invocation_free(run);
}

static void repair(Scratch *home, const char *id) {
    g_autofree char *name = g_strdup_printf("work/%s.cu", id);
    g_autofree char *fixed = g_strdup_printf(SOURCE_DIR "/tests/support/course/fixed/%s.cu", id);
    scratch_copy(home, name, fixed);
}

TEST(a_student_works_from_stored_results) {
    g_autoptr(Scratch) home = new_student();
    assert_says(cudalab_in(home, "list"), 0, "Week 1");
    g_autoptr(Invocation) broken = cudalab_in(home, "check", "squares", "--json");
    assert_status(broken, 1);
    assert_json_int(broken->json, "step", 1);
    assert_int_equal(json_size_at(broken->json, "cases"), 3);
    assert_json_text(broken->json, "fixed.stdout", "0\n1\n4\n9\n");
    assert_int_equal(json_size_at(broken->json, "fixed.calls"), 0);

    assert_says(cudalab_in(home, "hint", "squares"), 0, "Hint 1 of 1: Look at the size.");
    assert_says(cudalab_in(home, "hint", "greeting"), 0, "This assignment has no hints here.");
    scratch_replace(home, "work/squares.cu", "sizeof host", "n * sizeof(int)");
    assert_says(cudalab_in(home, "check", "squares"), 1, "A detour: A repair that fails");
    repair(home, "squares");
    repair(home, "greeting");
    assert_says(cudalab_in(home, "check", "squares"), 0, "Passed");
    assert_says(cudalab_in(home, "check", "greeting"), 0, "cudalab submit");

    // The perturbed run was stored too.
    scratch_replace(home, "work/squares.cu", "host[i]);", "i * i);");
    assert_says(cudalab_in(home, "check", "squares"), 1, "does not come from the GPU");
    assert_says(cudalab_in(home, "reset", "squares"), 0, "old/squares.1.cu");
    g_unlink(scratch_path(home, "work/greeting.h"));
    assert_says(cudalab_in(home, "init"), 0, "Added: greeting.h");
    assert_says(cudalab_in(home, "compare", "squares"), 0, "cudaErrorInvalidValue");
}

TEST(no_command_shows_the_solution_even_after_a_pass) {
    g_autoptr(Scratch) home = new_student();
    repair(home, "squares");
    assert_says(cudalab_in(home, "check", "squares"), 0, "Passed");
    const char *refusal = "This is an assignment, so it has no solution to squares";
    assert_says(cudalab_in(home, "hint", "squares", "--solution"), 2, refusal);
    assert_says(cudalab_in(home, "compare", "squares", "--source"), 2, refusal);
    assert_says(cudalab_in(home, "compare", "squares", "--step", "2"), 2, refusal);
    assert_says(cudalab_in(home, "verify", "--course", "."), 2, refusal);
    assert_says(cudalab_in(home, "verify"), 2, "cudalab check");
    assert_says(cudalab_in(home, "compare", "dice"), 2, "There is no lesson \"dice\"");
    assert_says(cudalab_in(home, "check", "--seed", "1"), 2, "--seed cannot draw others");
    g_autoptr(Invocation) text = cudalab_in(home, "read", "squares", "--json");
    assert_json_text(text->json, "text",
                     "# Squares\n\nA kernel squares its index.\n\n"
                     "## Step 1: The copy is too large\n\nThe copy fails.\n");

    scratch_replace(home, "work/.cudalab/course/lessons/squares/results.json", "\"2\"", "\"3\"");
    assert_says(cudalab_in(home, "check", "squares"), 2, "results.json is damaged");
}

TEST(submit_packs_the_attempts_and_says_how_they_stand) {
    g_autoptr(Scratch) home = new_student();
    repair(home, "squares");
    assert_says(cudalab_in(home, "submit"), 0, "squares.cu has changed since");
    assert_says(cudalab_in(home, "check", "squares"), 0, "Passed");
    g_autoptr(Invocation) run = cudalab_in(home, "submit", "--json");
    assert_json_text(run->json, "lessons.0.state", "passes");
    assert_json_text(run->json, "lessons.1.state", "unedited");
    g_autofree char *plain = zip_listing(json_text_at(run->json, "file"));
    assert_string_equal(plain, "644 greeting.cu\n644 squares.cu\n");

    scratch_write(home, "work/greeting.h", "#include \"mine.h\"\n");
    scratch_write(home, "work/mine.h", "");
    g_unlink(scratch_path(home, "work/squares.cu"));
    assert_says(cudalab_in(home, "submit", "--out", "../me.zip"), 0, "squares.cu is missing");
    g_autofree char *headers = zip_listing(scratch_path(home, "me.zip"));
    assert_string_equal(headers, "644 greeting.cu\n644 greeting.h\n644 mine.h\n");
    assert_says(cudalab_in(home, "submit", "--out", "greeting.cu"), 2, "must end in .zip");
}

TEST(assigning_again_keeps_the_seed_and_loses_nothing) {
    g_autoptr(Scratch) course = new_week();
    assert_says(assign(course, "--gradescope"), 0, "greeting: There is no hidden case");
    g_autofree char *seed = read_file(scratch_path(course, "out/grader/pack.yaml"));
    scratch_write(course, "out/student/squares.cu", "solved");
    scratch_replace(course, "week.yaml", "  - {id: greeting, points: 2}\n", "");

    g_autoptr(Invocation) again = assign(course, "--json");
    assert_status(again, 0);
    assert_int_equal(json_size_at(again->json, "moved"), 1);
    g_autofree char *kept = read_file(scratch_path(course, "out/old/1-student/squares.cu"));
    g_autofree char *fresh = read_file(scratch_path(course, "out/student/squares.cu"));
    g_autofree char *same = read_file(scratch_path(course, "out/grader/pack.yaml"));
    assert_string_equal(kept, "solved");
    assert_contains(fresh, "sizeof host");
    assert_string_equal(same, seed);
    assert_false(g_file_test(scratch_path(course, "out/student/greeting.cu"), G_FILE_TEST_EXISTS));

    g_autofree char *autograder = zip_listing(scratch_path(course, "out/autograder.zip"));
    assert_contains(autograder, "\n755 run_autograder\n755 setup.sh\n");
    assert_contains(autograder, "644 cudalab.tar.gz\n");
    assert_contains(autograder, "644 grader/course/fixed/squares.cu\n");
    assert_lacks(autograder, "greeting");
    g_autofree char *handout = zip_listing(scratch_path(course, "out/student.zip"));
    assert_contains(handout, "644 week/squares.cu\n");
}

// Running setup.sh takes root, the network and minutes. These are the things that it relies on.
TEST(the_autograder_has_all_that_building_cudalab_takes) {
    static const char script[] =
        "set -e; tar xf \"$0\"; source scripts/setup.sh; ((${#build_packages[@]}));"
        "declare -F install_packages provide_toolkit build quietly; test -x scripts/toolkit;"
        "cmake -B build";
    static const char source[] = BUILD_DIR "/share/cudalab-kit/cudalab.tar.gz";
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Invocation) run =
        invoke((Launch){.program = "bash", .folder = folder->path}, WORDS("-c", script, source));
    assert_status(run, 0);
}

TEST(nothing_is_written_over_a_stranger_or_for_a_lesson_that_fails) {
    g_autoptr(Scratch) course = new_week();
    const char *notes = scratch_write(course, "out/student/notes", "mine");
    assert_says(assign(course, "--json"), 2, "out/student is in the way");
    assert_true(g_file_test(notes, G_FILE_TEST_EXISTS));

    scratch_replace(course, "week.yaml", "[7]", "[12]");
    g_autoptr(Invocation) run = assign(course, "--out", "other");
    assert_status(run, 1);
    assert_contains(run->err, "Case 4 is run with: 12");
    assert_false(g_file_test(scratch_path(course, "other"), G_FILE_TEST_EXISTS));
}

TEST(the_smallest_assignment_warns_that_its_solution_is_public) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "week.yaml",
                  "{format: 1, title: Week 1, lessons: [{id: pointer-matrix, points: 10}]}");
    assert_says(assign(folder, "--jobs", "2"), 0,
                "pointer-matrix: The solutions of cudalab's own lessons are public");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_student_works_from_stored_results),
        cmocka_unit_test(no_command_shows_the_solution_even_after_a_pass),
        cmocka_unit_test(submit_packs_the_attempts_and_says_how_they_stand),
        cmocka_unit_test(assigning_again_keeps_the_seed_and_loses_nothing),
        cmocka_unit_test(the_autograder_has_all_that_building_cudalab_takes),
        cmocka_unit_test(nothing_is_written_over_a_stranger_or_for_a_lesson_that_fails),
        cmocka_unit_test(the_smallest_assignment_warns_that_its_solution_is_public),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
