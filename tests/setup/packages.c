// Every way to get cudalab must stand on its own. This copies, installs and packs the build, shows
// that no result can find its way back to the checkout or the build tree, and runs `verify` from
// it.

#include "support/check.h"
#include "support/scratch.h"

#define must_run(folder, program, ...) g_free(output_of(folder, program, WORDS(__VA_ARGS__)))

static char *output_of(const char *folder, const char *program, const char *const *arguments) {
    g_autoptr(Invocation) run = invoke((Launch){.program = program, .folder = folder}, arguments);
    assert_status(run, 0);
    return g_steal_pointer(&run->out);
}

static int copy_install_and_pack(void **state) {
    Scratch *scratch = *state = scratch_new();
    must_run(scratch->path, "mkdir", "moved build");
    must_run(BUILD_DIR, "cp", "--archive", "cudalab", "lib", "share",
             scratch_path(scratch, "moved build"));
    must_run(scratch->path, "cmake", "--install", BUILD_DIR, "--prefix",
             scratch_path(scratch, "installed"));
    const char *settings = BUILD_DIR "/CPackConfig.cmake";
    must_run(scratch->path, "cpack", "--config", settings, "-B", "packed", "-D",
             "CPACK_PACKAGE_FILE_NAME=cudalab", "-D", "CPACK_DEBIAN_FILE_NAME=cudalab.deb", "-D",
             "CPACK_CMAKE_GENERATOR=Ninja"); // with Makefiles, CPack would first build again
    must_run(scratch->path, "rm", "-r", "packed/_CPack_Packages");
    return 0;
}

static int remove_scratch(void **state) {
    g_clear_pointer((Scratch **)state, scratch_free);
    return 0;
}

// A way back would be a link, or a path in a program, where only the debugger's part may have one.
static void assert_stands_alone(Scratch *scratch, const char *prefix, const char *executable) {
    const char *folder = scratch_path(scratch, prefix);
    g_autofree char *links = output_of(folder, "find", WORDS(".", "-type", "l"));
    assert_string_equal(links, "");
    must_run(folder, "find", executable, "lib", "-type", "f", "-exec", "strip", "--strip-debug",
             "{}", "+");
    g_autoptr(Invocation) search =
        invoke((Launch){.program = "grep", .folder = folder},
               WORDS("--recursive", "--files-with-matches", "--fixed-strings", "--word-regexp",
                     "-e", SOURCE_DIR, "-e", BUILD_DIR, executable, "lib"));
    assert_string_equal(search->out, "");
    assert_status(search, 1);
}

// The test `verify` proves the whole course. Here it is enough that every file of it has come
// along, and that lessons run which between them need each shim and the kernels' folder.
static void assert_verifies(Scratch *scratch, const char *prefix, const char *executable) {
    assert_stands_alone(scratch, prefix, executable);
    for (const char *const *part = WORDS("lessons", "broken", "fixed"); *part; part++) {
        g_autofree char *ours = g_build_filename(SOURCE_DIR, *part, NULL);
        g_autofree char *copy = g_build_filename(prefix, "share/cudalab", *part, NULL);
        must_run(scratch->path, "diff", "--recursive", "--exclude=.*", ours, copy);
    }
    g_autofree char *program = g_build_filename(scratch->path, prefix, executable, NULL);
    g_autoptr(Invocation) run = invoke(
        (Launch){.program = program, .folder = "/"},
        WORDS("verify", "--backend", "sim", "batched-sgemm", "kernel-arguments", "dynamic-cublas"));
    assert_status(run, 0);
    assert_contains(run->out, "passed in 3 lessons");
}

static void assert_complete(Scratch *scratch, const char *prefix) {
    const char *const files[] = {"bin/cudalab-toolkit", "share/man/man1/cudalab.1",
                                 "share/bash-completion/completions/cudalab",
                                 "share/doc/cudalab/copyright", "share/cudalab-kit/cudalab.tar.gz"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(scratch->path, prefix, files[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            fail_msg("%s is missing", path);
    }
    assert_verifies(scratch, prefix, "bin/cudalab");
}

static void the_build_tree_verifies(void **state) {
    assert_verifies(*state, "moved build", "cudalab");
}

static void an_installed_copy_verifies(void **state) {
    assert_complete(*state, "installed");
}

static void the_tarball_verifies(void **state) {
    Scratch *scratch = *state;
    must_run(scratch->path, "tar", "--extract", "--file", "packed/cudalab.tar.gz");
    assert_complete(scratch, "cudalab");
}

static void the_debs_contents_verify(void **state) {
    Scratch *scratch = *state;
    must_run(scratch->path, "dpkg-deb", "--extract", "packed/cudalab.deb", "deb");
    assert_complete(scratch, "deb/usr");
}

static void the_deb_names_what_it_needs(void **state) {
    const Scratch *scratch = *state;
    g_autofree char *depends =
        output_of(scratch->path, "dpkg-deb", WORDS("--field", "packed/cudalab.deb", "Depends"));
    const char *const needs[] = {"g++",    "patch",      "libglib2.0",  "libjansson",  "libyaml",
                                 "libdw",  "libmd4c",    "libncursesw", "libopenblas", "libarchive",
                                 "libcsv", "libseccomp", "bubblewrap"};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        assert_contains(depends, needs[i]);
    assert_lacks(depends, "cmocka");
    assert_lacks(depends, "cuda");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_build_tree_verifies),     cmocka_unit_test(an_installed_copy_verifies),
        cmocka_unit_test(the_tarball_verifies),        cmocka_unit_test(the_debs_contents_verify),
        cmocka_unit_test(the_deb_names_what_it_needs),
    };
    return cmocka_run_group_tests(tests, copy_install_and_pack, remove_scratch);
}
