// cudalab grade, on the class that class/README.md describes.
#include <signal.h>
#include <sys/stat.h>

#include "run/process/scratch.h"
#include "support/check.h"
#include "support/scratch.h"

#define CLASS SOURCE_DIR "/tests/grade/marking/class"

static Scratch *scratch;
static json_t *kinds;

static json_t *kind_named(const char *name) {
    size_t index = 0;
    json_t *kind = NULL;
    json_array_foreach(kinds, index, kind)
        if (g_str_equal(json_text_at(kind, "name"), name))
            break;
    return kind;
}

static void hand_in(const char *folder, const char *student, const char *kind_name) {
    json_t *kind = kind_named(kind_name);
    g_autofree char *path = g_strdup_printf(CLASS "/%s/ramp.cu", json_text_at(kind, "from"));
    g_autofree char *start = read_file(path);
    g_autoptr(GString) source = g_string_new(start);
    size_t index = 0;
    json_t *edit = NULL;
    json_array_foreach(json_at(kind, "edits"), index, edit)
        assert_int_equal(
            g_string_replace(source, json_text_at(edit, "0"), json_text_at(edit, "1"), 1), 1);
    g_string_replace(source, "{PACK}", scratch_path(scratch, "packs/grader"), 0);
    g_string_replace(source, "{RESULTS}", scratch_path(scratch, "results"), 0);
    g_autofree char *name = g_strdup_printf("%s/%s/ramp.cu", folder, student);
    scratch_write(scratch, name, source->str);
}

#define GRADE(pack, folder, out) "grade", pack, folder, "--out", out, "--backend", "sim", "--json"

static Invocation *grade(const char *pack, const char *folder, const char *out) {
    Invocation *run = invoke((Launch){.folder = scratch->path}, WORDS(GRADE(pack, folder, out)));
    assert_status(run, 0);
    return run;
}

static json_t *student_in(const Invocation *run, const char *id) {
    size_t index = 0;
    json_t *student = NULL;
    json_array_foreach(json_at(run->json, "students"), index, student)
        if (g_str_equal(json_text_at(student, "id"), id))
            return student;
    fail_msg("%s was not graded", id);
    return NULL;
}

static void assert_mark(const Invocation *run, const char *id, double score, const char *review) {
    json_t *student = student_in(run, id);
    const char *flag = json_string_value(json_at(student, "lessons.0.mark.review"));
    g_autofree char *got = g_strdup_printf(
        "%s: %g, %s", id, json_number_value(json_at(student, "score")), flag ? flag : "final");
    g_autofree char *right = g_strdup_printf("%s: %g, %s", id, score, review ? review : "final");
    assert_string_equal(got, right);
}

static char *feedback_for(const char *student) {
    g_autofree char *name = g_strdup_printf("results/feedback/%s.txt", student);
    g_autofree char *text = read_file(scratch_path(scratch, name));
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
    return g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL);
}

static void assert_told(const char *student, const char *text) {
    g_autofree char *feedback = feedback_for(student);
    assert_contains(feedback, text);
}

// Each mark's name and inode. One that is made again is a new file.
static GPtrArray *marks_in(const char *results) {
    GPtrArray *marks = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *store = g_build_filename(scratch->path, results, "marks", NULL);
    g_autoptr(GDir) files = g_dir_open(store, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(store, name, NULL);
        struct stat status;
        if (g_str_has_suffix(name, ".json") && stat(path, &status) == 0)
            g_ptr_array_add(marks, g_strdup_printf("%s %ju %ld", name, (uintmax_t)status.st_ino,
                                                   status.st_mtim.tv_nsec));
    }
    return marks;
}

static void assert_kept(const GPtrArray *before, const char *results, guint total) {
    g_autoptr(GPtrArray) now = marks_in(results);
    assert_int_equal(now->len, total);
    for (guint i = 0; i < before->len; i++)
        assert_true(g_ptr_array_find_with_equal_func(now, before->pdata[i], g_str_equal, NULL));
}

TEST(each_kind_of_submission_gets_its_score) {
    size_t index = 0;
    json_t *kind = NULL;
    json_array_foreach(kinds, index, kind)
        if (!json_is_false(json_at(kind, "tested")))
            hand_in("class", json_text_at(kind, "name"), json_text_at(kind, "name"));
    hand_in("class", "windows", "unchanged");
    scratch_save_as_on_windows(scratch, "class/windows/ramp.cu");

    g_autoptr(Invocation) run = grade("packs/grader", "class", "results");
    assert_json_int(run->json, "format", 1);
    json_array_foreach(kinds, index, kind)
        if (!json_is_false(json_at(kind, "tested")))
            assert_mark(run, json_text_at(kind, "name"), json_number_value(json_at(kind, "score")),
                        json_string_value(json_at(kind, "review")));
    assert_mark(run, "windows", 0, NULL);
    assert_false(
        g_file_test(scratch_path(scratch, "results/marks/forged.json"), G_FILE_TEST_EXISTS));

    assert_told("windows", "the program that was handed out");
    assert_told("renamed", "still shows the symptom");
    assert_told("first-repair", "reached step 2, with 1 of the 2 repairs");
    assert_told("no-guard", "ramp.cu:9");
    assert_told("includes-solution", "No such file");
    assert_told("on-the-host", "has to be done on the GPU");
    assert_told("unlisted-flag", "-ccbin");
    assert_told("ignores-kernel", "does not come from the GPU");
}

TEST(a_refused_value_is_named_with_its_flag) {
    scratch_write(scratch, "pedant/pat/ramp.cu", "// nvcc: -Xcompiler -pedantic\nint main() {}\n");
    g_autoptr(Invocation) run = grade("packs/grader", "pedant", "pedant-results");
    assert_mark(run, "pat", 0, "flags");
    assert_contains(json_text_at(run->json, "students.0.lessons.0.cause"),
                    "gives nvcc `-Xcompiler -pedantic`, which is not");
}

TEST(only_what_is_new_is_marked) {
    hand_in("twins", "ada", "repaired");
    hand_in("twins", "bob", "repaired");
    hand_in("twins", "cy", "first-repair");
    g_autoptr(Invocation) first = grade("packs/grader", "twins", "twins-results");
    g_autoptr(GPtrArray) marks = marks_in("twins-results");
    assert_int_equal(marks->len, 2);

    hand_in("twins", "bob", "no-guard");
    scratch_copy(scratch, "dearer", scratch_path(scratch, "packs/grader"));
    scratch_replace(scratch, "dearer/assignment.yaml", "points: 10", "points: 20");
    g_autoptr(Invocation) second = grade("dearer", "twins", "twins-results");
    assert_kept(marks, "twins-results", 3);
    assert_mark(second, "ada", 20, NULL);
    assert_mark(second, "bob", 8, NULL);
    assert_mark(second, "cy", 14, NULL);

    scratch_replace(scratch, "dearer/assignment.yaml", "\"200\"", "\"192\"");
    g_autoptr(Invocation) third = grade("dearer", "twins", "twins-results");
    assert_mark(third, "cy", 16, NULL);
}

TEST(a_killed_run_resumes) {
    for (const char *const *kind = WORDS("repaired", "detour", "no-guard"); *kind; kind++)
        hand_in("few", *kind, *kind);
    g_autoptr(ScratchFolder) litter = scratch_folder_new(NULL);
    g_autofree char *temporary = g_strconcat("TMPDIR=", litter, NULL);
    GSubprocess *process =
        invocation_start((Launch){.folder = scratch->path, .environment = WORDS(temporary)},
                         WORDS(GRADE("packs/grader", "few", "cut"), "--jobs", "1"));
    for (guint count = 0; count == 0 && g_subprocess_get_identifier(process); g_usleep(1000)) {
        g_autoptr(GPtrArray) marks = marks_in("cut");
        count = marks->len;
    }
    g_subprocess_send_signal(process, SIGKILL);
    invocation_free(invocation_finish(process, NULL));

    g_autoptr(GPtrArray) before = marks_in("cut");
    assert_true(before->len > 0);
    g_autoptr(Invocation) run = grade("packs/grader", "few", "cut");
    assert_kept(before, "cut", 3);
    assert_mark(run, "repaired", 10, NULL);
    assert_mark(run, "detour", 6.67, NULL);
    assert_mark(run, "no-guard", 4, NULL);
}

TEST(a_failure_of_ours_is_flagged_and_tried_again) {
    hand_in("one", "ada", "repaired");
    const Launch spoilt = {.folder = scratch->path,
                           .environment = WORDS("NVCC_APPEND_FLAGS=--no-such-flag")};
    g_autoptr(Invocation) failing = invoke(spoilt, WORDS(GRADE("packs/grader", "one", "retried")));
    assert_status(failing, 0);
    assert_mark(failing, "ada", 0, "failure");
    assert_contains(failing->out, "no-such-flag");

    g_autoptr(Invocation) mended = grade("packs/grader", "one", "retried");
    assert_mark(mended, "ada", 10, NULL);
}

TEST(without_a_sandbox_it_refuses_unless_told_not_to) {
    hand_in("one", "ada", "repaired");
    const char *blocked = scratch_write(
        scratch, "blocked/bwrap",
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n");
    chmod(blocked, S_IRWXU);
    g_autofree char *path =
        g_strconcat("PATH=", scratch_path(scratch, "blocked"), ":", g_getenv("PATH"), NULL);
    const Launch launch = {.folder = scratch->path, .environment = WORDS(path)};

    g_autoptr(Invocation) refused = invoke(launch, WORDS(GRADE("packs/grader", "one", "bare")));
    assert_status(refused, 2);
    for (const char *const *part = WORDS("uid map", "sysctl", "--user", "--no-sandbox"); *part;
         part++)
        assert_contains(refused->err, *part);
    assert_kept(&(GPtrArray){0}, "bare", 0);

    g_autoptr(Invocation) bare =
        invoke(launch, WORDS(GRADE("packs/grader", "one", "bare"), "--no-sandbox"));
    assert_status(bare, 0);
    assert_mark(bare, "ada", 10, NULL);

    // What was marked with no sandbox does not pass for a mark from one.
    g_autoptr(Invocation) again = invoke(launch, WORDS(GRADE("packs/grader", "one", "bare")));
    assert_status(again, 2);
}

static int set_up(G_GNUC_UNUSED void **state) {
    scratch = scratch_new();
    const char *assignment = CLASS "/assignment.yaml";
    kinds = json_load_file(CLASS "/kinds.json", 0, NULL);
    g_autoptr(Invocation) run =
        cudalab("assign", assignment, "--out", scratch_path(scratch, "packs"));
    assert_status(run, 0);
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state) {
    json_decref(kinds);
    scratch_free(scratch);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_submission_gets_its_score),
        cmocka_unit_test(a_refused_value_is_named_with_its_flag),
        cmocka_unit_test(only_what_is_new_is_marked),
        cmocka_unit_test(a_killed_run_resumes),
        cmocka_unit_test(a_failure_of_ours_is_flagged_and_tried_again),
        cmocka_unit_test(without_a_sandbox_it_refuses_unless_told_not_to),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
