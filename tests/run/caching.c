// The cache of builds, starting from an empty one. The sources are C, which builds fastest.
#include <string.h>
#include <unistd.h>

#include "run/build/cache.h"
#include "run/build/inputs.h"
#include "support/running.h"

#define PRINTS(value) "#include <stdio.h>\nint main(void) { printf(\"%d\", " value "); }\n"

static int start_empty(void **state) {
    Scratch *cache = scratch_new();
    g_setenv("XDG_CACHE_HOME", cache->path, true);
    *state = cache;
    return use_built_runtime(state);
}

static int remove_cache(void **state) {
    scratch_free(*state);
    return 0;
}

#define assert_run(request, printed, cached)                \
    do {                                                    \
        g_autoptr(RunResult) result = run_request(request); \
        assert_prints(result, printed);                     \
        assert_int_equal(result->build_cached, cached);     \
    } while (0)

// Returns the folders of the cache's entries.
static GPtrArray *entries(void) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *builds = cache_folder("builds-1");
    g_autoptr(GDir) keys = g_dir_open(builds, 0, NULL);
    for (const char *key; (key = g_dir_read_name(keys));)
        g_ptr_array_add(folders, g_build_filename(builds, key, NULL));
    return folders;
}

TEST(a_build_lasts_until_its_flags_or_the_contents_of_a_header_change) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "outer.h", "#include \"deep/inner #$.h\"\n");
    scratch_write(scratch, "deep/inner #$.h", "#define VALUE 1\n");
    const char *path = scratch_write(scratch, "a.c", "#include \"outer.h\"\n" PRINTS("VALUE"));
    g_autoptr(RunRequest) request = request_source(path, NULL);
    assert_run(request, "1", false);

    scratch_write(scratch, "deep/inner #$.h", "#define VALUE 1\n");
    assert_run(request, "1", true);
    scratch_write(scratch, "deep/inner #$.h", "#define VALUE 2\n");
    assert_run(request, "2", false);
    request->flags = g_strdupv((char **)WORDS("-DOTHER"));
    assert_run(request, "2", false);
}

static void make_library(Scratch *scratch, const char *source) {
    const Launch compiler = {"gcc", scratch->path, .input = source};
    g_autoptr(Invocation) compiled = invoke(compiler, WORDS("-xc", "-", "-c", "-olibvalue.a"));
    assert_status(compiled, 0);
}

TEST(a_library_of_the_users_counts_too) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(RunRequest) request = request_source("a.c", "extern int value;\n" PRINTS("value"));
    request->flags = g_strdupv((char **)WORDS("-L", scratch->path, "-Xlinker=-lvalue"));
    make_library(scratch, "int value = 1;");
    assert_run(request, "1", false);
    assert_run(request, "1", true);
    make_library(scratch, "int value = 2;");
    assert_run(request, "2", false);
}

TEST(a_failure_is_cached_for_text_but_not_for_a_file_on_disk) {
    g_autoptr(RunRequest) text =
        request_source("typo.cu", "int main() {\n    return missing;\n}\n");
    for (int round = 0; round < 2; round++) {
        g_autoptr(RunResult) result = run_request(text);
        assert_int_equal(result->outcome, OUTCOME_BUILD_FAILED);
        assert_int_equal(result->build_cached, round == 1);
        g_autofree char *errors = run_output_text(result->errors);
        assert_true(g_str_has_prefix(errors, "typo.cu(2): error"));
        assert_lacks(errors, "cudalab-");
    }

    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(scratch, "a.c", "#include \"late.h\"\n" PRINTS("3"));
    g_autoptr(RunRequest) file = request_source(path, NULL);
    g_autoptr(RunResult) failed = run_request(file);
    assert_int_equal(failed->outcome, OUTCOME_BUILD_FAILED);
    scratch_write(scratch, "late.h", "\n");
    assert_run(file, "3", false);
}

typedef struct {
    GString *stages; // a letter for each, and a full stop for the end
    RunResult *result;
} AsyncRun;

static void note_stage(RunStage stage, const char *activity G_GNUC_UNUSED, void *data) {
    const AsyncRun *run = data;
    assert_true(g_main_context_is_owner(g_main_context_default()));
    g_string_append_c(run->stages, stage == RUN_BUILDING ? 'b' : 'r');
}

static void note_end(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    AsyncRun *run = data;
    g_string_append_c(run->stages, '.');
    run->result = run_finish(async, NULL);
}

TEST(runs_in_flight_together_share_one_build) {
    AsyncRun runs[6];
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(RunRequest) request = request_source("shared.c", PRINTS("4"));
        runs[i] = (AsyncRun){.stages = g_string_new(NULL)};
        run_async(request, NULL, note_stage, note_end, &runs[i]);
    }
    unsigned builds = 0;
    for (AsyncRun *run = runs; run < runs + G_N_ELEMENTS(runs); run++) {
        while (!g_str_has_suffix(run->stages->str, "."))
            g_main_context_iteration(NULL, true);
        g_autoptr(RunResult) result = run->result;
        g_autoptr(GString) stages = run->stages;
        assert_prints(result, "4");
        assert_true(g_str_has_suffix(stages->str, result->build_cached ? "r." : "br."));
        builds += !result->build_cached;
    }
    assert_int_equal(builds, 1);
}

TEST(a_damaged_entry_is_built_again) {
    g_autoptr(RunRequest) request = request_source("damaged.c", PRINTS("5"));
    assert_run(request, "5", false);
    for (const char *const *name = WORDS("program", "record"); *name; name++) {
        g_autoptr(GPtrArray) folders = entries();
        for (guint i = 0; i < folders->len; i++) {
            g_autofree char *path = g_build_filename(folders->pdata[i], *name, NULL);
            G_GNUC_UNUSED const int absent = truncate(path, 21);
        }
        assert_run(request, "5", false);
    }
}

TEST(trimming_keeps_what_is_in_use_and_what_was_used_last) {
    g_autoptr(CacheEntry) held = cache_entry_lock("held", 0, NULL, NULL);
    for (int i = 0; i < 10; i++) {
        g_autofree char *key = g_strdup_printf("old-%d", i);
        cache_entry_unlock(cache_entry_lock(key, 0, NULL, NULL));
    }
    g_autoptr(RunRequest) request = request_source("last.c", PRINTS("6"));
    g_setenv("CUDALAB_CACHE_MB", "1", true);
    assert_run(request, "6", false);
    g_unsetenv("CUDALAB_CACHE_MB");

    g_autoptr(GPtrArray) folders = entries();
    assert_in_range(folders->len, 2, 5);
    assert_true(g_file_test(held->folder, G_FILE_TEST_IS_DIR));
    assert_run(request, "6", true);
}

TEST(a_run_needs_no_cache) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(scratch, "a.c", PRINTS("7"));
    g_autofree char *blocked = g_strconcat("XDG_CACHE_HOME=", path, NULL);
    g_autoptr(Invocation) run = invoke((Launch){.environment = WORDS(blocked)},
                                       WORDS("run", path, "--backend", "sim", "--json"));
    assert_json_text(run->json, "stdout", "7");
}

TEST(any_path_survives_makes_escapes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) path = g_string_new("/");
        for (int length = g_rand_int_range(random, 0, 12); length > 0; length--)
            g_string_append_c(path, "a/ #$:'\t"[g_rand_int_range(random, 0, 8)]);
        g_string_append(path, ".h");
        g_autoptr(GString) rule = g_string_new(path->str);
        g_string_replace(rule, " ", "\\ ", 0);
        g_string_replace(rule, "\t", "\\\t", 0);
        g_string_replace(rule, "#", "\\#", 0);
        g_string_replace(rule, "$", "$$", 0);
        g_string_prepend(rule, "a.o: first.h \\\n ");
        g_string_append(rule, round % 2 ? "\nb.o:\n" : "");

        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        inputs_parse_rules(rule->str, paths);
        assert_int_equal(paths->len, 2);
        assert_string_equal(paths->pdata[1], path->str);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_lasts_until_its_flags_or_the_contents_of_a_header_change),
        cmocka_unit_test(a_library_of_the_users_counts_too),
        cmocka_unit_test(a_failure_is_cached_for_text_but_not_for_a_file_on_disk),
        cmocka_unit_test(runs_in_flight_together_share_one_build),
        cmocka_unit_test(a_damaged_entry_is_built_again),
        cmocka_unit_test(trimming_keeps_what_is_in_use_and_what_was_used_last),
        cmocka_unit_test(a_run_needs_no_cache),
        cmocka_unit_test(any_path_survives_makes_escapes),
    };
    return cmocka_run_group_tests(tests, start_empty, remove_cache);
}
