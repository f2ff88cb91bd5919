// A student's commands: init, read, check, hint, reset and list.
#include <unistd.h>

#include "support/check.h"
#include "support/scratch.h"

#define ATTEMPT "work/squares.cu"

static void assert_file(Scratch *scratch, const char *name, const char *expected) {
    g_autofree char *text = read_file(scratch_path(scratch, name));
    assert_string_equal(text, expected);
}

static void copy_fixed(Scratch *scratch, const char *name) {
    g_autofree char *fixed = g_build_filename(scratch->path, "fixed", name, NULL);
    g_autofree char *attempt = g_build_filename("work", name, NULL);
    scratch_copy(scratch, attempt, fixed);
}

// The sample lesson's second step, which is a detour.
static void take_detour(Scratch *scratch) {
    copy_fixed(scratch, "squares.cu");
    scratch_replace(scratch, ATTEMPT, "    cudaFree(device);\n", "");
}

TEST(init_hands_out_the_broken_programs_and_no_solution) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Invocation) init = cudalab("init", scratch->path, "--json");
    g_autoptr(Invocation) list = cudalab("list", "--json", "--workspace", scratch->path);
    assert_status(init, 0);
    assert_json_text(list->json, "next", json_text_at(list->json, "lessons.0.id"));
    for (size_t i = 0; i < json_size_at(list->json, "lessons"); i++) {
        json_t *lesson = json_array_get(json_at(list->json, "lessons"), i);
        g_autofree char *name = g_strconcat(json_text_at(lesson, "id"), ".cu", NULL);
        g_autofree char *path = g_build_filename(SOURCE_DIR, "broken", name, NULL);
        g_autofree char *broken = read_file(path);
        assert_file(scratch, name, broken);
        assert_false(json_bool_at(lesson, "progress.edited"));
    }
    g_autofree char *flags = read_file(scratch_path(scratch, "compile_flags.txt"));
    assert_contains(flags, "-xcuda\n");
    assert_contains(init->out, "device_sgemm.cuh");
}

TEST(init_after_an_upgrade_adds_and_updates_but_overwrites_no_edit) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    scratch_write(scratch, ATTEMPT, "mine");
    scratch_write(scratch, "work/README.md", "my notes");
    scratch_write(scratch, "broken/squares.cu", "new squares\n");
    scratch_write(scratch, "broken/greeting.cu", "new greeting\n");
    scratch_write(scratch, "broken/later.cu", "a new lesson\n");
    scratch_write(scratch, "fixed/later.cu", "");
    scratch_copy(scratch, "lessons/later", scratch_path(scratch, "lessons/greeting"));
    g_autoptr(Invocation) before = cudalab_in(scratch, "check", "later");
    assert_status(before, 2);
    assert_contains(before->err, "\"cudalab init\" adds");

    g_autoptr(Invocation) init = cudalab_in(scratch, "init", "--json");
    assert_json_text(init->json, "added.0", "later.cu");
    assert_json_text(init->json, "updated.0", "greeting.cu");
    assert_json_text(init->json, "outdated.0", "squares.cu");
    assert_json_text(init->json, "unchanged.0", "greeting.h");
    assert_file(scratch, "work/later.cu", "a new lesson\n");
    assert_file(scratch, "work/greeting.cu", "new greeting\n");

    // With its record of what it handed out gone, it takes every difference for an edit.
    scratch_write(scratch, "work/.cudalab/workspace.json", "{");
    scratch_write(scratch, "broken/greeting.cu", "newer greeting\n");
    g_autoptr(Invocation) again = cudalab_in(scratch, "init", "--course", scratch->path);
    assert_contains(again->err, "workspace.json was damaged");
    assert_contains(again->out, "Kept, with your edits: squares.cu, greeting.cu");
    assert_file(scratch, ATTEMPT, "mine");
    assert_file(scratch, "work/README.md", "my notes");
}

TEST(check_follows_a_student_from_broken_to_passed) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Invocation) broken = cudalab_in(scratch, "check");
    assert_status(broken, 1);
    assert_contains(broken->out,
                    "Case 1 (run with 4): cudaMemcpy at line 16 gives cudaErrorInvalidValue.");
    assert_contains(broken->out, "Step 1 of 2: The copy is too large");
    assert_contains(broken->out, "Run it again: cudalab check squares --case 1\n");
    assert_lacks(broken->out, "Copy only n values");

    take_detour(scratch);
    g_autoptr(Invocation) detour = cudalab_in(scratch, "check", "./squares.cu", "--json");
    assert_status(detour, 1);
    assert_json_int(detour->json, "step", 2);
    assert_true(json_bool_at(detour->json, "detour"));
    assert_json_text(detour->json, "failure.flaw", "finding");
    assert_true(json_bool_at(detour->json, "cases.2.passed"));
    g_autoptr(Invocation) during = cudalab_in(scratch, "list", "--json");
    assert_json_int(during->json, "lessons.0.progress.reached", 1);

    copy_fixed(scratch, "squares.cu");
    scratch_save_as_on_windows(scratch, ATTEMPT);
    g_autoptr(Invocation) passed = cudalab_in(scratch, "check");
    assert_status(passed, 0);
    assert_contains(passed->out, "1 of 2 passed");
    assert_contains(passed->out, "Next: greeting.cu");
    g_autoptr(Invocation) after = cudalab_in(scratch, "list");
    assert_contains(after->out, "Memory  1 of 1\n");
    assert_contains(after->out, "Squares (passed)");
    assert_contains(after->out, "Next: greeting.cu");
}

TEST(a_seeded_case_is_named_with_the_way_to_run_it_again) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    scratch_replace(scratch, "lessons/squares/lesson.yaml",
                    "steps:", "  - args: [{from: 5, to: 8}]\nsteps:");
    copy_fixed(scratch, "squares.cu");
    scratch_replace(scratch, ATTEMPT, "n > 8", "n > 4");
    g_autoptr(Invocation) run = cudalab_in(scratch, "check", "--seed", "7", "--json");
    assert_status(run, 1);
    assert_json_int(run->json, "failure.case", 4);
    assert_true(json_is_null(json_at(run->json, "step")));
    assert_json_text(run->json, "command", "cudalab check squares --case 4 --seed 7");

    g_autoptr(Invocation) again =
        cudalab_in(scratch, "check", "squares", "--case", "4", "--seed", "7");
    assert_status(again, 1);
    assert_contains(again->out, json_text_at(run->json, "failure.reason"));
    assert_contains(again->out, "The first case is right, but not all");
}

TEST(an_attempt_is_built_with_the_workspaces_own_headers) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    scratch_write(scratch, "work/greeting.h", "#include \"mine.h\"\n");
    scratch_write(scratch, "work/mine.h", "#define GREETNIG \"a word of mine\"\n");
    g_autoptr(Invocation) run = cudalab_in(scratch, "check", "greeting", "--json");
    assert_status(run, 1);
    assert_json_text(run->json, "attempt.stdout", "a word of mine\n");
}

TEST(a_hanging_attempt_is_given_up_after_two_cases) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    scratch_replace(scratch, "lessons/greeting/lesson.yaml",
                    "steps:", "cases: [{args: a}, {args: b}, {args: c}]\nsteps:");
    scratch_write(scratch, "work/greeting.cu", "#include <unistd.h>\nint main() { pause(); }\n");
    g_autoptr(Invocation) run = cudalab_in(scratch, "check", "--time-limit", "2", "--json");
    assert_status(run, 1);
    assert_json_text(run->json, "attempt.outcome", "timed-out");
    assert_json_text(run->json, "cases.1.flaw", "ending");
    assert_json_text(run->json, "cases.2.flaw", "untried");
}

TEST(check_all_earns_back_what_a_damaged_file_held) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    copy_fixed(scratch, "squares.cu");
    copy_fixed(scratch, "greeting.cu");
    scratch_write(scratch, "work/.cudalab/progress.json", "{\"format\": 1, \"less");
    g_autoptr(Invocation) run = cudalab_in(scratch, "check", "--all");
    assert_status(run, 0);
    assert_contains(run->err, "set aside as .cudalab/progress.json.damaged-1");
    assert_contains(run->out, "2 of 2 passed");
    g_autoptr(Invocation) list = cudalab_in(scratch, "list", "--json");
    assert_string_equal(list->err, "");
    assert_true(json_is_null(json_at(list->json, "next")));
}

TEST(hints_come_in_stages_for_where_the_attempt_is) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Invocation) first = cudalab_in(scratch, "hint");
    assert_contains(first->out, "Hint 1 of 2: Look at the size.");
    assert_lacks(first->out, "It is the host's.");
    for (int round = 0; round < 2; round++) {
        g_autoptr(Invocation) next = cudalab_in(scratch, "hint", "--json");
        assert_int_equal(json_size_at(next->json, "hints"), 2);
        assert_json_int(next->json, "remaining", 0);
    }

    take_detour(scratch);
    g_autoptr(Invocation) moved = cudalab_in(scratch, "hint");
    assert_contains(moved->out, "on a detour: Nothing is freed");
    copy_fixed(scratch, "squares.cu");
    g_autoptr(Invocation) done = cudalab_in(scratch, "hint");
    assert_contains(done->out, "needs no hint");
}

static void assert_reads(Scratch *scratch, const char *shown, const char *covered) {
    g_autoptr(Invocation) run = cudalab_in(scratch, "read", "squares");
    assert_contains(run->out, shown);
    assert_lacks(run->out, covered);
    assert_lacks(run->out, "<!--");
}

TEST(the_answer_is_hidden_until_it_is_reached_or_asked_for) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    assert_reads(scratch, "The copy fails.", "Copy less.");
    assert_reads(scratch, "so it is covered", "It leaks.");
    g_autoptr(Invocation) compare = cudalab_in(scratch, "compare", "squares");
    assert_lacks(compare->out, "Copy only n values");

    take_detour(scratch);
    g_autoptr(Invocation) covered = cudalab_in(scratch, "check");
    assert_contains(covered->out, "1 finding");
    assert_lacks(covered->out, "Usual repair: Free");
    assert_reads(scratch, "Copy less.", "Free it.");
    assert_reads(scratch, "It leaks.", "Count in bytes.");

    g_autoptr(Invocation) solution = cudalab_in(scratch, "hint", "--solution");
    assert_contains(solution->out, "+     cudaFree(device);");
    assert_reads(scratch, "Count in bytes.", "so it is covered");
    g_autoptr(Invocation) solution_shown = cudalab_in(scratch, "check");
    assert_contains(solution_shown->out, "Usual repair: Free");
}

TEST(an_attempt_is_named_by_any_path_to_it) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    assert_int_equal(symlink("work", scratch_path(scratch, "link")), 0);
    g_autoptr(Invocation) inside =
        cudalab_in(scratch, "hint", scratch_path(scratch, "link/greeting.cu"), "--json");
    assert_json_text(inside->json, "lesson", "greeting");
    g_autoptr(Invocation) outside = cudalab("hint", scratch_path(scratch, ATTEMPT), "--json");
    assert_json_text(outside->json, "lesson", "squares");
    g_autoptr(Invocation) namesake = cudalab_in(scratch, "reset", "../broken/squares.cu");
    assert_status(namesake, 2);
}

TEST(reset_keeps_every_attempt_and_can_be_undone) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autofree char *broken = read_file(scratch_path(scratch, ATTEMPT));
    g_autoptr(Invocation) nothing = cudalab_in(scratch, "reset", "--undo");
    assert_status(nothing, 2);

    scratch_write(scratch, ATTEMPT, "first\r\n\xFF");
    g_autoptr(Invocation) reset = cudalab_in(scratch, "reset");
    assert_contains(reset->out, "kept as old/squares.1.cu");
    assert_file(scratch, ATTEMPT, broken);
    g_autoptr(Invocation) twice = cudalab_in(scratch, "reset", "squares", "--json");
    assert_true(json_is_null(json_at(twice->json, "kept")));

    scratch_write(scratch, ATTEMPT, "second");
    g_autoptr(Invocation) undo = cudalab_in(scratch, "reset", "--undo", "--json");
    assert_json_text(undo->json, "restored", "old/squares.1.cu");
    assert_file(scratch, ATTEMPT, "first\r\n\xFF");
    assert_file(scratch, "work/old/squares.2.cu", "second");

    assert_int_equal(unlink(scratch_path(scratch, ATTEMPT)), 0);
    invocation_free(cudalab_in(scratch, "reset", "squares"));
    assert_file(scratch, ATTEMPT, broken);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(init_hands_out_the_broken_programs_and_no_solution),
        cmocka_unit_test(init_after_an_upgrade_adds_and_updates_but_overwrites_no_edit),
        cmocka_unit_test(check_follows_a_student_from_broken_to_passed),
        cmocka_unit_test(a_seeded_case_is_named_with_the_way_to_run_it_again),
        cmocka_unit_test(an_attempt_is_built_with_the_workspaces_own_headers),
        cmocka_unit_test(a_hanging_attempt_is_given_up_after_two_cases),
        cmocka_unit_test(check_all_earns_back_what_a_damaged_file_held),
        cmocka_unit_test(hints_come_in_stages_for_where_the_attempt_is),
        cmocka_unit_test(the_answer_is_hidden_until_it_is_reached_or_asked_for),
        cmocka_unit_test(an_attempt_is_named_by_any_path_to_it),
        cmocka_unit_test(reset_keeps_every_attempt_and_can_be_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
