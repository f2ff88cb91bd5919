// --sanitize: an H100's logs are read again, and a script replaces the tool itself.

#include <sys/stat.h>

#include "run/exec/sanitizer_log.h"
#include "support/running.h"

#define RECORDS SOURCE_DIR "/tests/run/sanitizer/"
#define LOG_START "========= COMPUTE-SANITIZER\n"

static char *staged_source_is(const char *path, const void *source) {
    return strstr(path, "/source-0/") ? g_strdup(source) : NULL;
}

// The simulator, with its own checks off, makes the same calls as the GPU's plain run did.
static RunResult *replay(const char *name) {
    const char *scene = g_str_has_prefix(name, "kinds-") ? name + strlen("kinds-") : NULL;
    g_autofree char *source =
        scene ? g_strdup(RECORDS "kinds.cu")
              : g_strdup_printf(SOURCE_DIR "/tests/sim/corpus/faults/%s.cu", name);
    g_autoptr(RunRequest) request = request_source(source, NULL);
    request->settings.args = g_strdupv((char **)WORDS(scene));
    request->settings.sim.unchecked = true;
    RunResult *result = run_request(request);

    g_autofree char *path = g_strconcat(RECORDS, name, ".log", NULL);
    g_autofree char *record = read_file(path);
    g_auto(GStrv) logs = g_strsplit(record + strlen(LOG_START), LOG_START, -1);
    for (char **log = logs; *log; log++)
        assert_null(sanitizer_log_read(*log, result, staged_source_is, source));
    return result;
}

// "error race 18 x5 in kernel: message; 15 the other access", with "fatal" for the severity of the
// fault that stopped the device.
static char *summarise(const RunResult *result) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = &g_array_index(result->findings, Finding, i);
        g_string_append_printf(text, "%s %s %u x%" G_GUINT64_FORMAT "%s%s: %s",
                               finding->fatal ? "fatal" : severity_name(finding->severity),
                               finding_kind_name(finding->kind), finding->place.line,
                               finding->count, finding->kernel ? " in " : "",
                               finding->kernel ? finding->kernel : "", finding->message);
        for (size_t j = 0; j < finding->related_count; j++)
            g_string_append_printf(text, "; %u %s", finding->related[j].place.line,
                                   finding->related[j].note);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

TEST(each_recorded_report_becomes_its_finding) {
    static const char *const cases[][2] = {
        {"async-shuffle", ""},
        {"device-deref", ""},
        {"divergent-sync", ""},
        {"non-atomic", ""},
        {"global-oob",
         "error out-of-bounds 15 x16 in fall: thread (60,0,0) of block (5,0,0) reads 4 bytes, 0 "
         "past the end of an allocation of 2800 bytes; 33 launched here\n"},
        {"host-ptr",
         "fatal host-pointer 7 x16 in to_fahrenheit: * of the host's memory*; 24 launched here\n"},
        {"launch-config", "error failed-call 26 x1: the launch fails with cudaErrorInvalidValue\n"},
        {"lifetime", "error bad-free 10 x1: cudaFree fails with cudaErrorInvalidValue\n"},
        {"memcpy-args",
         "error uninitialised 9 x16 in *: thread (96,0,0) * reads 8 bytes *; 27 launched here\n"},
        {"misaligned",
         "fatal misaligned 16 x16 in read_serials: * not a multiple of 4; 36 launched here\n"},
        {"missing-sync",
         "error race 18 x*; 15 the other access\nwarning race 18 x*; 14 the other access\n"},
        {"pitch",
         "error uninitialised 12 x16 in negative: * reads 1 byte of global *; 31 launched here\n"},
        {"shared-oob", "fatal out-of-bounds 12 x16 in mirrorRows: * writes 4 bytes outside its "
                       "shared memory; 31 launched here\n"},
        {"symbol", "error bad-copy 26 x1: cudaMemcpyToSymbol fails with cudaErrorInvalidSymbol\n"},
        {"uninit", "error uninitialised 11 x16 in count_votes: *; 22 launched here\n"},
        {"kinds-overrun",
         "error out-of-bounds 7 x8 in fill: *; 68 launched here; 63 allocated here\n"},
        {"kinds-freed", "error out-of-bounds 7 x16 in fill: * has been freed; 68 launched here\n"},
        {"kinds-null",
         "fatal bad-address 7 x1 in fill: * through a null pointer; 70 launched here\n"},
        {"kinds-assert",
         "fatal assertion 80 x2 in insist: * fails an assertion; 80 launched here\n"},
        {"kinds-trap", "fatal assertion 35 x1 in stop: * traps*; 82 launched here\n"},
        {"kinds-recurse", "fatal stack-overflow 52 x1 in recurse: *; 88 launched here\n"},
        {"kinds-free", "* bad-free 42 x2 in heap: * double free; 84 launched here\n"},
        {"kinds-leak", "warning leak 0 x2: * 16 bytes made in a kernel *\nwarning leak 63 x1: * "
                       "128 bytes made here *\n"},
        {"kinds-mask", "error warp-mask 20 x16 in skip: *; 76 launched here\n"},
        {"kinds-unwritten", "error uninitialised 11 x1 in twice: *; 72 launched here\nwarning "
                            "uninitialised 73 x4: cudaMemcpy copies 128 bytes*\n"},
        {"kinds-warp",
         "warning race 27 x128 in pass_on: thread (0,0,0) of block (0,0,0) reads shared memory "
         "that thread (1,0,0) writes*; 26 the other access; 78 launched here\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RunResult) result = replay(cases[i][0]);
        g_autofree char *found = summarise(result);
        guint expected = 0;
        for (const char *at = cases[i][1]; *at; at++)
            expected += *at == '\n';
        if (!g_pattern_match_simple(cases[i][1], found) || result->findings->len != expected)
            fail_msg("%s gives\n%s", cases[i][0], found);
    }
}

TEST(a_log_that_is_cut_short_anywhere_is_an_error) {
    g_autofree char *log = read_file(RECORDS "kinds-overrun.log");
    for (size_t length = (size_t)(strstr(log, " SUMMARY") - log); length > 40; length -= 37) {
        log[length] = '\0';
        g_autoptr(RunResult) result = run_result_new(BACKEND_GPU);
        g_autofree char *problem = sanitizer_log_read(log, result, staged_source_is, "kinds.cu");
        assert_contains(problem, "without a summary");
    }
}

// Runs a program that echoes its input on a pretend GPU, with `script` as compute-sanitizer.
static Invocation *sanitize_with(const char *script, const char *backend) {
    g_autoptr(Scratch) folder = scratch_new();
    const char *tool =
        script ? scratch_write(folder, "tool", script) : scratch_path(folder, "tool");
    chmod(tool, S_IRWXU);
    g_autofree char *choice = g_strconcat("CUDALAB_SANITIZER=", tool, NULL);
    const Launch launch = {"/bin/sh",
                           .environment = WORDS("LD_LIBRARY_PATH=" BUILD_DIR "/pretend-driver",
                                                "PRETEND_GPU=0 99000 90", choice)};
    return invoke(launch,
                  WORDS("-c", "exec \"$@\" < \"$0\"", scratch_write(folder, "input", "the input\n"),
                        cudalab_path(), "run", "tests/run/programs/echo.cu", "--backend", backend,
                        "--sanitize", "--json", "--nvcc=-arch=sm_90", "--", "word"));
}

TEST(each_tool_runs_the_program_and_leaves_its_output_alone) {
    g_autoptr(Invocation) run =
        sanitize_with("#!/bin/bash\n"
                      "[[ $1 == --help ]] && exit\n"
                      "echo noise; echo noise >&2\n"
                      "[[ $2 == memcheck ]] && echo \"========= Malloc/Free Error encountered : "
                      "$(\"${@: -2}\")\" > \"$4\"\n"
                      "echo '========= ERROR SUMMARY: 1 error' >> \"$4\"\n",
                      "gpu");
    assert_status(run, 1);
    assert_json_text(run->json, "stdout", "word: the input\n");
    assert_json_text(run->json, "stderr", "");
    assert_true(json_is_true(json_at(run->json, "sanitized")));
    assert_contains(json_text_at(run->json, "findings.0.message"), "word: the input");
}

TEST(what_keeps_the_tool_from_working_is_said) {
    static const char *const cases[][3] = {
        {NULL, "gpu", "which is not a program"},
        {"", "sim", "--sanitize needs a GPU"},
        {"#!/bin/sh\necho no driver >&2\n", "gpu", "memcheck could not do its job: no driver"},
        {"#!/bin/sh\necho '========= Error: Device not supported' > \"${4:-/dev/null}\"\n", "gpu",
         "could not do its job: Device not supported"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Invocation) run = sanitize_with(cases[i][0], cases[i][1]);
        assert_status(run, 2);
        assert_contains(run->err, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_recorded_report_becomes_its_finding),
        cmocka_unit_test(a_log_that_is_cut_short_anywhere_is_an_error),
        cmocka_unit_test(each_tool_runs_the_program_and_leaves_its_output_alone),
        cmocka_unit_test(what_keeps_the_tool_from_working_is_said),
    };
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
