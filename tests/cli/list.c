// cudalab list, and how the executable finds its course.
#include <unistd.h>

#include "support/check.h"
#include "support/scratch.h"

TEST(lists_lessons_by_chapter) {
    g_autoptr(Scratch) course = scratch_new_course();
    g_autoptr(Invocation) text = cudalab("--course", course->path, "list");
    assert_status(text, 0);
    assert_contains(text->out, "Memory\n"
                               "  squares   Squares (2 steps)\n"
                               "            A copy asks for more than there is.\n"
                               "\n"
                               "Building\n"
                               "  greeting  A greeting\n");

    g_autoptr(Invocation) run = cudalab("list", "--json", "--course", course->path);
    assert_status(run, 0);
    assert_json_int(run->json, "format", 1);
    assert_int_equal(json_size_at(run->json, "lessons"), 2);
    assert_json_text(run->json, "lessons.0.id", "squares");
    assert_json_text(run->json, "lessons.0.title", "Squares");
    assert_json_text(run->json, "lessons.0.summary", "A copy asks for more than there is.");
    assert_json_text(run->json, "lessons.0.steps.1.title", "Nothing is freed");
    assert_true(json_bool_at(run->json, "lessons.0.steps.1.detour"));
    assert_json_text(run->json, "lessons.0.cases.2.args.0", "9");
    assert_json_text(run->json, "lessons.1.chapter", "Building");
    assert_int_equal(json_size_at(run->json, "lessons.1.cases.0.args"), 0);
}

TEST(a_malformed_lesson_hides_no_other) {
    g_autoptr(Scratch) course = scratch_new_course();
    scratch_replace(course, "lessons/squares/lesson.yaml", "title:", "titel:");
    g_autoptr(Invocation) run = cudalab("list", "--json", "--course", course->path);
    assert_status(run, 2);
    assert_contains(run->err, "squares/lesson.yaml:2: ");
    assert_json_text(run->json, "lessons.0.id", "greeting");
    assert_json_text(run->json, "malformed.0.id", "squares");
}

TEST(a_lesson_that_the_order_leaves_out_comes_last) {
    g_autoptr(Scratch) course = scratch_new_course();
    scratch_replace(course, "lessons/course.yaml", "[squares]", "[]");
    g_autoptr(Invocation) run = cudalab("list", "--json", "--course", course->path);
    assert_json_text(run->json, "lessons.1.id", "squares");
    assert_json_text(run->json, "lessons.1.chapter", "Other lessons");

    assert_int_equal(unlink(scratch_path(course, "lessons/course.yaml")), 0);
    g_autoptr(Invocation) ids = cudalab("list", "--ids", "--course", course->path);
    assert_string_equal(ids->out, "greeting\nsquares\n");
}

TEST(a_lesson_cannot_drive_the_terminal) {
    g_autoptr(Scratch) course = scratch_new_course();
    scratch_replace(course, "lessons/squares/lesson.yaml", "Squares", "\"\\e[2J\\x9b2J\"");
    g_autoptr(Invocation) text = cudalab("list", "--course", course->path);
    g_autoptr(Invocation) json = cudalab("list", "--course", course->path, "--json");
    assert_contains(text->out, "^[[2J");
    assert_lacks(text->out, "\xC2\x9B");
    assert_contains(json->out, "\\u001B[2J\\u009B2J");
}

// Puts the sample course in `folder`, with a chapter named after that folder.
static void copy_course_to(Scratch *scratch, const char *folder) {
    g_autofree char *order = g_build_filename(folder, "lessons", "course.yaml", NULL);
    scratch_copy(scratch, folder, SOURCE_DIR "/tests/support/course");
    scratch_replace(scratch, order, "Memory", folder);
}

static void assert_uses_course(const char *program, const char *folder) {
    g_autoptr(Invocation) run = invoke((Launch){.program = program}, WORDS("list", "--json"));
    assert_status(run, 0);
    assert_json_text(run->json, "lessons.0.chapter", folder);
}

TEST(the_course_is_found_from_the_executable) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *program = scratch_copy(scratch, "top/build/cudalab", cudalab_path());
    g_autoptr(Invocation) alone = invoke((Launch){.program = program}, WORDS("list"));
    assert_status(alone, 2);
    assert_contains(alone->err, "--course");

    copy_course_to(scratch, "top/share/cudalab");
    assert_uses_course(program, "top/share/cudalab");
    copy_course_to(scratch, "top/build/share/cudalab");
    assert_uses_course(program, "top/build/share/cudalab");
    copy_course_to(scratch, "top");
    assert_uses_course(program, "top/build/share/cudalab"); // `top` is not a checkout yet
    scratch_write(scratch, "top/CMakeLists.txt", "");
    assert_uses_course(program, "top");

    const char *link = scratch_path(scratch, "elsewhere/cudalab");
    assert_int_equal(symlink(program, link), 0);
    assert_uses_course(link, "top");
}

TEST(the_build_tree_has_the_whole_course) {
    g_autoptr(Invocation) checkout = cudalab("list", "--json", "--course", SOURCE_DIR);
    const char *folder = BUILD_DIR "/share/cudalab";
    g_autoptr(Invocation) copy = cudalab("list", "--json", "--course", folder);
    assert_status(copy, 0);
    assert_string_equal(copy->out, checkout->out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_lessons_by_chapter),
        cmocka_unit_test(a_malformed_lesson_hides_no_other),
        cmocka_unit_test(a_lesson_that_the_order_leaves_out_comes_last),
        cmocka_unit_test(a_lesson_cannot_drive_the_terminal),
        cmocka_unit_test(the_course_is_found_from_the_executable),
        cmocka_unit_test(the_build_tree_has_the_whole_course),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
