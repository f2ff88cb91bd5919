// Finding nvcc, among pretend toolkits that answer as the real ones do.
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/build/toolkit.h"
#include "support/running.h"

static int start_group(void **state) {
    Scratch *scratch = scratch_new();
    g_setenv("XDG_CACHE_HOME", scratch_path(scratch, "cache"), true);
    g_unsetenv("CUDALAB_NVCC");
    *state = scratch;
    return 0;
}

static int end_group(void **state) {
    scratch_free(*state);
    return 0;
}

// Makes a toolkit in the wheels' layout, whose nvcc notes each time that it is started in
// ROOT/asked.
static const char *pretend_toolkit(Scratch *scratch, const char *root, const char *version) {
    const char *top = scratch_path(scratch, root);
    g_autofree char *script = g_strdup_printf(
        "#!/bin/sh\n"
        "echo \"$1\" >> '%s/asked'\n"
        "[ \"$1\" = --version ] && echo 'Cuda compilation tools, release 0.0, V%s' && exit\n"
        "echo '#$ INCLUDES=\"-I%s/bin/../include\"  ' >&2\n"
        "echo '#$ LIBRARIES=  \"-L%s/lib64/stubs\" \"-L%s/lib64\"' >&2\n",
        top, version, top, top, top);
    g_autofree char *header = g_build_filename(root, "include/cuda.h", NULL);
    g_autofree char *library = g_build_filename(root, "lib/libcudart.so.12", NULL);
    g_autofree char *name = g_build_filename(root, "bin/nvcc", NULL);
    scratch_write(scratch, header, "");
    scratch_write(scratch, library, "");
    const char *nvcc = scratch_write(scratch, name, script);
    chmod(nvcc, S_IRWXU);
    return nvcc;
}

static Toolkit *find_with(const char *variable, const char *value, GError **error) {
    g_autofree char *before = g_strdup(g_getenv(variable));
    g_setenv(variable, value, true);
    Toolkit *toolkit = toolkit_find(error);
    if (before)
        g_setenv(variable, before, true);
    else
        g_unsetenv(variable);
    return toolkit;
}

TEST(the_first_that_is_new_enough_is_found_and_asked_only_once) {
    Scratch *scratch = *state;
    pretend_toolkit(scratch, "old", "11.8.89");
    const char *nvcc = pretend_toolkit(scratch, "new-Layout", "12.4.131");
    assert_int_equal(symlink(nvcc, scratch_path(scratch, "links/nvcc")), 0);
    g_autofree char *path =
        g_strjoin(":", scratch_path(scratch, "old/bin"), scratch_path(scratch, "links"), NULL);

    for (int round = 0; round < 2; round++) {
        g_autoptr(Toolkit) toolkit = find_with("PATH", path, NULL);
        assert_string_equal(toolkit->version, "12.4.131");
        assert_int_equal(toolkit->major * 10 + toolkit->minor, 124);
        assert_true(g_str_has_suffix(toolkit->nvcc, "/new-Layout/bin/nvcc"));
        assert_true(g_str_has_suffix(toolkit->include_folder, "/new-Layout/include"));
        assert_true(g_str_has_suffix(toolkit->library_folder, "/new-Layout/lib"));
        assert_false(toolkit->has_cublas);
    }
    g_autofree char *asked = read_file(scratch_path(scratch, "new-Layout/asked"));
    assert_string_equal(asked, "--version\n--dryrun\n");
}

TEST(an_upgrade_in_place_is_noticed) {
    const char *nvcc = pretend_toolkit(*state, "upgraded", "12.0.76");
    g_autoptr(Toolkit) before = find_with("CUDALAB_NVCC", nvcc, NULL);
    pretend_toolkit(*state, "upgraded", "13.10.100");
    g_autoptr(Toolkit) after = find_with("CUDALAB_NVCC", nvcc, NULL);
    assert_int_equal(after->minor, 10);
    assert_string_not_equal(before->fingerprint, after->fingerprint);
}

static void check_refused(const char *nvcc, const char *words) {
    g_autoptr(GError) error = NULL;
    assert_null(find_with("CUDALAB_NVCC", nvcc, &error));
    assert_true(g_error_matches(error, RUN_ERROR, RUN_ERROR_NO_TOOLKIT));
    assert_contains(error->message, words);
}

TEST(a_chosen_nvcc_that_will_not_do_is_refused_with_the_reason) {
    Scratch *scratch = *state;
    check_refused("/no/nvcc", "CUDALAB_NVCC names /no/nvcc, which is not a program.");
    check_refused(pretend_toolkit(scratch, "ancient", "10.1.243"), "bin/nvcc is CUDA 10.1.243.");

    const char *bare = pretend_toolkit(scratch, "bare", "12.9.86");
    unlink(scratch_path(scratch, "bare/lib/libcudart.so.12"));
    check_refused(bare, "lacks the CUDA runtime's");

    const char *lonely = pretend_toolkit(scratch, "lonely", "12.9.86");
    scratch_replace(scratch, "lonely/bin/nvcc", "echo '#$ INC", "echo no g++; exit 1; echo '");
    chmod(lonely, S_IRWXU);
    check_refused(lonely, "does not work (no g++).");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_that_is_new_enough_is_found_and_asked_only_once),
        cmocka_unit_test(an_upgrade_in_place_is_noticed),
        cmocka_unit_test(a_chosen_nvcc_that_will_not_do_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, start_group, end_group);
}
