// cudalab doctor, on this machine as it is and with things taken away.
#include "support/check.h"
#include "support/scratch.h"

// NULL if doctor did not make that check.
static json_t *check_named(const Invocation *run, const char *name) {
    size_t index = 0;
    json_t *check = NULL;
    json_array_foreach(json_at(run->json, "checks"), index, check)
        if (g_str_equal(json_text_at(check, "name"), name))
            return check;
    return NULL;
}

TEST(all_is_well_without_a_gpu) {
    const Launch launch = {.environment = WORDS("CUDA_VISIBLE_DEVICES=")};
    g_autoptr(Invocation) run = invoke(launch, WORDS("doctor", "--json"));
    assert_status(run, 0);
    assert_json_text(run->json, "backend", "sim");
    assert_json_text(check_named(run, "gpu"), "status", "absent");
    for (const char *const *name = WORDS("nvcc", "cublas", "compiler", "diff", "patch", "simulator",
                                         "course", "cache", "sandbox", "sim-trial");
         *name; name++)
        assert_json_text(check_named(run, *name), "status", "ok");

    g_autoptr(Invocation) text = invoke(launch, WORDS("doctor"));
    assert_contains(text->out, "Programs will run on the simulator");

    g_autoptr(Invocation) wanting = invoke(launch, WORDS("doctor", "--json", "--backend", "gpu"));
    assert_status(wanting, 1);
    assert_json_text(check_named(wanting, "gpu"), "status", "problem");
}

TEST(names_all_that_is_missing_and_how_to_get_it) {
    g_autoptr(Scratch) course = scratch_new_course();
    scratch_replace(course, "lessons/greeting/lesson.yaml", "steps:", "stesp:");
    const Launch launch = {.environment =
                               WORDS("PATH=/nowhere", "CUDALAB_NVCC=/nowhere/nvcc",
                                     "CUDALAB_RUNTIME_DIR=/nowhere", "XDG_CACHE_HOME=/dev/null")};
    g_autoptr(Invocation) run = invoke(launch, WORDS("doctor", "--json", "--course", course->path));
    assert_status(run, 1);
    assert_false(json_bool_at(run->json, "passed"));
    for (const char *const *name =
             WORDS("nvcc", "compiler", "diff", "patch", "simulator", "course");
         *name; name++)
        assert_json_text(check_named(run, *name), "status", "problem");
    assert_json_text(check_named(run, "cache"), "status", "absent");
    assert_contains(json_text_at(check_named(run, "diff"), "remedy"), "apt install diffutils");
    assert_contains(json_text_at(check_named(run, "course"), "detail"), "lesson.yaml:4: ");
    assert_null(check_named(run, "sim-trial"));
}

TEST(the_trial_finds_a_toolkit_that_is_there_but_cannot_build) {
    g_autoptr(Scratch) cache = scratch_new();
    g_autofree char *cache_setting = g_strconcat("XDG_CACHE_HOME=", cache->path, NULL);
    const Launch launch = {.environment = WORDS(cache_setting, "NVCC_APPEND_FLAGS=--no-such-flag")};
    g_autoptr(Invocation) run = invoke(launch, WORDS("doctor", "--json", "--backend", "sim"));
    assert_status(run, 1);
    assert_contains(run->out, "no-such-flag");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_is_well_without_a_gpu),
        cmocka_unit_test(names_all_that_is_missing_and_how_to_get_it),
        cmocka_unit_test(the_trial_finds_a_toolkit_that_is_there_but_cannot_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
