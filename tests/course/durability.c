// Nothing is lost: not to kill -9, to another instance, to a full disk or to a damaged file.
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "course/workspace/reset.h"
#include "support/check.h"
#include "support/scratch.h"

#define PROGRESS "work/.cudalab/progress.json"
#define ATTEMPT "work/squares.cu"
#define EDIT "// an evening's work\n"

static Workspace *open_workspace(Scratch *scratch) {
    g_autoptr(GError) error = NULL;
    Workspace *workspace = workspace_open(scratch_path(scratch, "work"), &error);
    assert_no_error(error);
    return workspace;
}

static Lesson *load_squares(const Scratch *scratch) {
    return lesson_load(scratch->path, "squares", NULL);
}

static void assert_no_notice(Workspace *workspace) {
    g_autofree char *notice = workspace_take_notice(workspace);
    assert_string_equal(notice ? notice : "", "");
}

static bool pass(Workspace *workspace, const char *prefix, unsigned number) {
    g_autofree char *id = g_strdup_printf("%s-%u", prefix, number);
    progress_record(workspace->progress, id)->passed = true;
    return progress_save(workspace->progress, &workspace->store, NULL);
}

static void assert_passed(Workspace *workspace, const char *prefix, unsigned count) {
    for (unsigned number = 0; number < count; number++) {
        g_autofree char *id = g_strdup_printf("%s-%u", prefix, number);
        assert_true(progress_record(workspace->progress, id)->passed);
    }
}

// Saves, resets and undoes for ever, and writes a byte to `reports` for each save that is done.
_Noreturn static void work_until_killed(Workspace *workspace, const Lesson *lesson,
                                        const char *prefix, int reports) {
    for (unsigned number = 0;; number++) {
        g_auto(ResetFiles) away = {0};
        g_auto(ResetFiles) back = {0};
        if (!pass(workspace, prefix, number) || write(reports, "", 1) != 1 ||
            !workspace_reset(workspace, lesson, &away, NULL) ||
            !workspace_undo_reset(workspace, lesson, &back, NULL))
            _exit(1);
    }
}

// Returns the number of saves that the child had reported.
static unsigned kill_at_work(Scratch *scratch, const Lesson *lesson, const char *prefix,
                             gulong microseconds) {
    g_autoptr(Workspace) workspace = open_workspace(scratch);
    int reports[2];
    assert_int_equal(pipe(reports), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        work_until_killed(workspace, lesson, prefix, reports[1]);
    close(reports[1]);

    char byte = 0;
    unsigned saves = (unsigned)read(reports[0], &byte, 1);
    g_usleep(microseconds);
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    while (read(reports[0], &byte, 1) == 1)
        saves++;
    close(reports[0]);
    return saves;
}

TEST(kill_9_at_any_moment) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Lesson) lesson = load_squares(scratch);
    g_autofree char *broken = read_file(scratch_path(scratch, ATTEMPT));
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    scratch_write(scratch, ATTEMPT, EDIT);
    for (int round = 0; round < 60; round++) {
        g_autofree char *prefix = g_strdup_printf("round%d", round);
        const unsigned saves =
            kill_at_work(scratch, lesson, prefix, (gulong)g_rand_int_range(random, 0, 20000));
        g_autoptr(Workspace) workspace = open_workspace(scratch);
        assert_no_notice(workspace);
        assert_passed(workspace, prefix, saves);

        // The edit is in its place, or one undo away.
        g_auto(ResetFiles) swap = {0};
        g_autofree char *left = read_file(scratch_path(scratch, ATTEMPT));
        if (g_str_equal(left, broken))
            assert_true(workspace_undo_reset(workspace, lesson, &swap, NULL));
        g_autofree char *attempt = read_file(scratch_path(scratch, ATTEMPT));
        assert_string_equal(attempt, EDIT);
    }
}

TEST(instances_at_once) {
    enum { SAVES = 25 };
    const char *const *prefixes = WORDS("one", "two", "three");
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Workspace) stale = open_workspace(scratch);
    for (const char *const *prefix = prefixes; *prefix; prefix++) {
        if (fork() != 0)
            continue;
        for (unsigned number = 0; number < SAVES; number++)
            if (!pass(stale, *prefix, number))
                _exit(1);
        _exit(0);
    }
    for (int status = 0; wait(&status) > 0;)
        assert_int_equal(status, 0);

    assert_true(pass(stale, "last", 0));
    g_autoptr(Workspace) workspace = open_workspace(scratch);
    assert_passed(workspace, "last", 1);
    for (const char *const *prefix = prefixes; *prefix; prefix++)
        assert_passed(workspace, *prefix, SAVES);
}

// A limit on the size of files stops a write part of the way, as a full disk does.
static void leave_room_for(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TEST(a_full_disk) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Lesson) lesson = load_squares(scratch);
    g_autoptr(Workspace) workspace = open_workspace(scratch);
    workspace_take_hint(workspace, lesson, 1);
    g_autofree char *before = read_file(scratch_path(scratch, PROGRESS));
    scratch_write(scratch, ATTEMPT, EDIT);

    // First there is no room to keep the attempt, and then none for the broken program.
    for (rlim_t room = 5; room < 100; room += 50) {
        g_auto(ResetFiles) swap = {0};
        g_autoptr(GError) error = NULL;
        leave_room_for(room);
        workspace_show_solution(workspace, lesson);
        workspace_reset(workspace, lesson, &swap, &error);
        leave_room_for(RLIM_INFINITY);

        g_autofree char *notice = workspace_take_notice(workspace);
        g_autofree char *progress = read_file(scratch_path(scratch, PROGRESS));
        g_autofree char *attempt = read_file(scratch_path(scratch, ATTEMPT));
        assert_contains(notice, "Your progress could not be saved. Cannot write");
        assert_contains(error ? error->message : NULL, "Cannot write");
        assert_string_equal(progress, before);
        assert_string_equal(attempt, EDIT);
    }

    workspace_take_hint(workspace, lesson, 1);
    g_autoptr(Workspace) later = open_workspace(scratch);
    assert_true(workspace_record(later, lesson)->solution_shown);
    assert_int_equal(workspace_hints_seen(later, lesson, 1), 2);
}

static void assert_set_aside(Scratch *scratch, const char *damaged, unsigned number) {
    scratch_write(scratch, PROGRESS, damaged);
    g_autoptr(Workspace) workspace = open_workspace(scratch);
    g_autofree char *notice = workspace_take_notice(workspace);
    g_autofree char *name = g_strdup_printf(PROGRESS ".damaged-%u", number);
    assert_contains(notice, name + strlen("work/"));
    g_autofree char *kept = read_file(scratch_path(scratch, name));
    assert_string_equal(kept, damaged);
    assert_true(pass(workspace, "afterwards", 0));
    assert_no_notice(workspace);
}

TEST(a_damaged_file_is_set_aside) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Workspace) workspace = open_workspace(scratch);
    assert_true(pass(workspace, "first", 0));
    g_autofree char *sound = read_file(scratch_path(scratch, PROGRESS));
    unsigned number = 0;
    for (size_t length = 0; length < strlen(sound) - 1; length += 7) {
        g_autofree char *cut = g_strndup(sound, length);
        assert_set_aside(scratch, cut, ++number);
    }
    static const char *const slips[][2] = {
        {"true", "1"},          {"\"reached\": 0", "\"reached\": -1"},
        {"[]", "[\"a\"]"},      {"\"format\": 1,", ""},
        {"lessons", "lesions"}, {"passed", "past"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autoptr(GString) damaged = g_string_new(sound);
        assert_int_equal(g_string_replace(damaged, slips[i][0], slips[i][1], 1), 1);
        assert_set_aside(scratch, damaged->str, ++number);
    }
}

TEST(a_file_saved_on_windows_is_not_damaged) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Workspace) workspace = open_workspace(scratch);
    assert_true(pass(workspace, "first", 0));
    scratch_save_as_on_windows(scratch, PROGRESS);
    g_autoptr(Workspace) again = open_workspace(scratch);
    assert_no_notice(again);
    assert_passed(again, "first", 1);
}

TEST(a_file_from_a_later_version_is_left_alone) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Workspace) open_before = open_workspace(scratch);
    scratch_write(scratch, PROGRESS, "{\"format\": 2}");
    assert_false(pass(open_before, "first", 0));
    g_autoptr(GError) error = NULL;
    assert_null(workspace_open(scratch_path(scratch, "work"), &error));
    assert_contains(error->message, "Upgrade cudalab");
    g_autofree char *after = read_file(scratch_path(scratch, PROGRESS));
    assert_string_equal(after, "{\"format\": 2}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kill_9_at_any_moment),
        cmocka_unit_test(instances_at_once),
        cmocka_unit_test(a_full_disk),
        cmocka_unit_test(a_damaged_file_is_set_aside),
        cmocka_unit_test(a_file_saved_on_windows_is_not_damaged),
        cmocka_unit_test(a_file_from_a_later_version_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
