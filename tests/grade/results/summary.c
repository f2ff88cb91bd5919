// What the real `cudalab grade` prints of a class and its gradebook.
#include "support/check.h"
#include "support/scratch.h"

static Invocation *run_in(const Scratch *scratch, const char *const *arguments) {
    const Launch launch = {.folder = scratch->path,
                           .environment =
                               WORDS("COLUMNS=200", "CUDA_VISIBLE_DEVICES=", "LC_ALL=C.UTF-8")};
    Invocation *run = invoke(launch, arguments);
    assert_status(run, 0);
    return run;
}

#define GRADE "grade", "packs/grader", "in", "--gradebook", "book.csv"

static void assert_closed_pipe_leaves_nothing(const Scratch *scratch) {
    g_autoptr(Scratch) temporary = scratch_new();
    g_autofree char *variable = g_strconcat("TMPDIR=", temporary->path, NULL);
    g_autoptr(GSubprocess) process = invocation_start(
        (Launch){.folder = scratch->path, .environment = WORDS(variable, "CUDA_VISIBLE_DEVICES=")},
        WORDS(GRADE, "--json"));
    assert_true(g_input_stream_close(g_subprocess_get_stdout_pipe(process), NULL, NULL));
    assert_true(g_subprocess_wait(process, NULL, NULL));
    g_autoptr(GDir) folder = g_dir_open(temporary->path, 0, NULL);
    assert_null(g_dir_read_name(folder));
}

TEST(the_summary_names_all_who_need_attention) {
    g_autoptr(Scratch) scratch = scratch_new_course();
    const char *fixed = scratch_path(scratch, "fixed/squares.cu");
    scratch_write(scratch, "week.yaml",
                  "{format: 1, title: W1, lessons: [{id: squares, points: 4}]}");
    scratch_copy(scratch, "in/zoë_LATE_1_1_Squares-1.cu", fixed);
    scratch_copy(scratch, "in/bob_2_2_squares.cu", scratch_path(scratch, "broken/squares.cu"));
    scratch_write(scratch, "in/cy\x1B[2J_3_3_`a`.zip", "No zip");
    scratch_write(scratch, "in/di_4_4_squares.cu", "");
    scratch_write(scratch, "book.csv",
                  "Student,ID,W1 (9)\nPoints Possible,,10\nZoë,1,\nBob,2,\nCy,3,\nEd,5,\n");
    invocation_free(
        run_in(scratch, WORDS("assign", "week.yaml", "--course", ".", "--out", "packs")));

    g_autoptr(Invocation) text = run_in(scratch, WORDS(GRADE));
    assert_contains(text->out,
                    "W1: 4 students, out of 4; mean 1.33, median 0; 1 late; 1 for review");
    assert_contains(text->out, "zoë (1)      4 (late)\n");
    assert_contains(text->out, "  1 of 2  squares, step 1: ");
    assert_contains(text->out, "Notes\n  di (4): squares.cu is empty.\n");
    assert_contains(text->out, "not final\n  cy^[[2J (3): `a`.zip is damaged");
    assert_contains(text->out,
                    "2 grades in the column \"W1 (9)\", scaled from 4 points to its 10.\n"
                    "  Left as it was, for review: Cy\n"
                    "  Left as it was, with no submission: Ed\n"
                    "  Graded, but not in the gradebook: di (4)\n");
    g_autofree char *filled = read_file(scratch_path(scratch, "results/book-filled.csv"));
    assert_contains(filled, "Zoë,1,10.00\nBob,2,0.00\nCy,3,\nEd,5,\n");

    g_autoptr(Invocation) json = run_in(scratch, WORDS(GRADE, "--json"));
    assert_json_text(json->json, "students.0.name", "zoë");
    assert_json_text(json->json, "gradebook.review.0", "Cy");

    scratch_write(scratch, "results/feedback/bob_2.txt", "See me.");
    g_autoptr(Invocation) edited = run_in(scratch, WORDS(GRADE, "--json"));
    assert_json_text(edited->json, "moved.0", "results/old/1-bob_2.txt");
    scratch_write(scratch, "results/feedback/bob_2.txt", "See me again.");

    g_autofree char *solution = read_file(fixed);
    for (int id = 10; id < 50; id++) {
        g_autofree char *name = g_strdup_printf("in/more_%d_1_squares.cu", id);
        scratch_write(scratch, name, solution);
    }
    g_autoptr(Invocation) large = run_in(scratch, WORDS(GRADE));
    assert_contains(large->out, "100%     41  ━");
    assert_contains(large->out, "from   0%      2  ━━\n");
    assert_contains(large->out, "kept as\n  results/old/2-bob_2.txt\n");
    assert_closed_pipe_leaves_nothing(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_names_all_who_need_attention),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
