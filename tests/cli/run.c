// cudalab run: what reaches the program, what reaches the terminal, and the exit status.
#include "support/check.h"
#include "support/scratch.h"

static const char MISBEHAVE[] = SOURCE_DIR "/tests/cli/misbehave.cu";

#define RUN "run", MISBEHAVE, "--backend", "sim"

TEST(arguments_and_input_reach_the_program_as_they_are) {
    g_autoptr(Invocation) run =
        invoke((Launch){.input = "piped\n"},
               WORDS(RUN, "--json", "--", "echo", "two words", "--json", "$HOME", "", "é"));
    assert_status(run, 0);
    assert_json_int(run->json, "format", 1);
    assert_json_text(run->json, "backend", "sim");
    assert_json_text(run->json, "stdout", "[two words][--json][$HOME][][é]piped\n");
}

TEST(the_exit_status_says_whether_the_program_is_right) {
    const struct {
        const char *const *arguments;
        int status;
        const char *words;
    } runs[] = {
        {WORDS(RUN, "--", "exit", "0"), 0, "sim (simulated H100)"},
        {WORDS(RUN, "--", "exit", "7"), 1, "status 7"},
        {WORDS(RUN, "--", "leak"), 0, "Memory leak"},
        {WORDS(RUN, "--", "fail"), 1, "cudaErrorInvalidDevice (101)"},
        {WORDS(RUN, "--", "overrun"), 1, "values[index] = 1;"},
        {WORDS(RUN), 1, "SIGSEGV"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Invocation) run = invoke((Launch){0}, runs[i].arguments);
        assert_status(run, runs[i].status);
        assert_contains(run->out, runs[i].words);
    }
}

TEST(each_limit_can_be_set_and_names_its_option) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *const *const runs[] = {
        WORDS(RUN, "--time-limit", "0.2", "--", "wait"),
        WORDS(RUN, "--output-limit", "1k", "--", "flood"),
        WORDS(RUN, "--memory-limit", "200MB", "--", "hoard"),
        WORDS(RUN, "--process-limit", "4", "--", "fork", scratch_path(scratch, "pids")),
        WORDS(RUN, "--build-limit", "0.001s", "--nvcc", "-DNEVER_CACHED"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Invocation) run = invoke((Launch){0}, runs[i]);
        assert_status(run, 1);
        assert_contains(run->out, runs[i][4]);
    }
}

TEST(escape_codes_and_invalid_bytes_are_shown_and_not_sent) {
    const Launch launch = {.environment = WORDS("LC_ALL=C.UTF-8")};
    g_autoptr(Invocation) text = invoke(launch, WORDS(RUN, "--", "garble"));
    assert_contains(text->out, "^[[2J^[]0;title^G");
    assert_contains(text->out, "^[[31m");
    assert_lacks(text->out, "\033");
    assert_lacks(text->out, "\xC2\x9B");
    assert_true(g_utf8_validate(text->out, -1, NULL));

    g_autoptr(Invocation) json = invoke(launch, WORDS(RUN, "--json", "--", "garble"));
    assert_json_text(json->json, "stdout", "\033[2J\033]0;title\a \uFFFD\xC2\x9B end\n");
    assert_true(g_str_is_ascii(json->out));
    assert_lacks(json->out, "\033");
}

TEST(several_files_with_flags_from_a_folder_with_an_accent) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *first = scratch_write(scratch, "thé main.cu",
                                      "\xEF\xBB\xBF// nvcc: -DA=1\r\n"
                                      "#include <cstdio>\r\n"
                                      "const char *other();\r\n"
                                      "int main() { printf(\"%d %s %d\", A, other(), C); }\r\n");
    const char *second = scratch_write(scratch, "other.cu", "const char *other() { return B; }\n");
    g_autoptr(Invocation) run = cudalab("run", first, "--nvcc", "'-DB=\"b b\"'", second,
                                        "--nvcc=-DC=3", "--optimize", "--json", "--backend=SIM");
    assert_status(run, 0);
    assert_json_text(run->json, "stdout", "1 b b 3");
}

TEST(a_failed_build_shows_what_nvcc_said) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "typo.cu", "int main() {\n    return missing;\n}\n");
    g_autoptr(Invocation) run = invoke((Launch){.folder = scratch->path}, WORDS("run", "typo.cu"));
    assert_status(run, 1);
    assert_contains(run->out, "typo.cu(2): error: identifier \"missing\" is undefined");
}

TEST(a_data_file_after_the_source_is_not_compiled) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Invocation) run = cudalab(RUN, scratch_write(scratch, "input.txt", "5\n"));
    assert_status(run, 2);
    assert_contains(run->err, "arguments go after \"--\"");
}

TEST(a_forgotten_library_is_named_with_its_flag) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *source = scratch_write(scratch, "blas.cu",
                                       "extern \"C\" int cublasShutdown();\n"
                                       "int main() { return cublasShutdown(); }\n");
    g_autoptr(Invocation) run = cudalab("run", source, "--json");
    assert_status(run, 1);
    assert_int_equal(json_size_at(run->json, "notes"), 1);
    assert_contains(json_text_at(run->json, "notes.0"), "// nvcc: -lcublas");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_and_input_reach_the_program_as_they_are),
        cmocka_unit_test(the_exit_status_says_whether_the_program_is_right),
        cmocka_unit_test(each_limit_can_be_set_and_names_its_option),
        cmocka_unit_test(escape_codes_and_invalid_bytes_are_shown_and_not_sent),
        cmocka_unit_test(several_files_with_flags_from_a_folder_with_an_accent),
        cmocka_unit_test(a_failed_build_shows_what_nvcc_said),
        cmocka_unit_test(a_data_file_after_the_source_is_not_compiled),
        cmocka_unit_test(a_forgotten_library_is_named_with_its_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
