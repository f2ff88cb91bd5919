// A file is whole or as it was, and a failure is reported under the file's own name.
#include "base/atomic_write.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "support/check.h"
#include "support/scratch.h"

static void assert_holds(const char *path, const char *expected) {
    g_autofree char *text = read_file(path);
    assert_string_equal(text, expected);
}

static void assert_only_file(const char *folder, const char *name) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_string_equal(g_dir_read_name(listing), name);
    assert_null(g_dir_read_name(listing));
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & ACCESSPERMS;
}

TEST(makes_folders_and_replaces_a_file) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *folder = g_build_filename(scratch->path, "a", "b", NULL);
    g_autofree char *path = g_build_filename(folder, "notes", NULL);
    assert_true(atomic_write(path, "first and more", strlen("first"), WRITE_PLAIN, NULL));
    assert_holds(path, "first");
    assert_true(atomic_write(path, NULL, 0, WRITE_DURABLE, NULL));
    assert_holds(path, "");
    assert_only_file(folder, "notes");
}

TEST(a_private_file_is_closed_to_others) {
    g_autoptr(Scratch) scratch = scratch_new();
    const mode_t usual = umask(022);
    assert_true(atomic_write(scratch_path(scratch, "open"), "x", 1, WRITE_PLAIN, NULL));
    assert_true(atomic_write(scratch_path(scratch, "secret"), "x", 1, WRITE_PRIVATE, NULL));
    umask(usual);
    assert_int_equal(mode_of(scratch_path(scratch, "open")), 0644);
    assert_int_equal(mode_of(scratch_path(scratch, "secret")), 0600);
}

// A limit on the size of files stops a write part of the way, as a full disk does.
TEST(a_full_disk_leaves_the_old_file_and_no_other) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(scratch, "notes", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    g_autoptr(GError) error = NULL;
    const bool written = atomic_write(path, "far too long", 12, WRITE_DURABLE, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(written);
    g_autofree char *expected = g_strdup_printf("Cannot write %s: File too large.", path);
    assert_string_equal(error->message, expected);
    assert_holds(path, "old");
    assert_only_file(scratch->path, "notes");
}

TEST(a_file_in_place_of_the_folder_is_reported) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch_write(scratch, "a: b", ""), "notes", NULL);
    g_autoptr(GError) error = NULL;
    assert_false(atomic_write(path, "x", 1, WRITE_PLAIN, &error));
    g_autofree char *expected = g_strdup_printf("Cannot write %s: Not a directory.", path);
    assert_string_equal(error->message, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(makes_folders_and_replaces_a_file),
        cmocka_unit_test(a_private_file_is_closed_to_others),
        cmocka_unit_test(a_full_disk_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_file_in_place_of_the_folder_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
