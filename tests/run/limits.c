// A program that misbehaves gets a clear outcome, and nothing outlives its run.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "run/process/descriptor.h"
#include "run/result/explain.h"
#include "support/running.h"

#define TROUBLES "troubles.cu"

enum { TIMEOUT_SECONDS = 60 };

// Waits for what another process is sure to do.
#define assert_eventually(condition)                \
    for (int waits = 0; !(condition); waits++) {    \
        assert_true(waits < TIMEOUT_SECONDS * 100); \
        g_usleep(G_USEC_PER_SEC / 100);             \
    }

// How many of the processes that a text lists are still there.
static unsigned survivors(char *pids) {
    unsigned listed = 0;
    unsigned alive = 0;
    for (pid_t pid; (pid = (pid_t)strtol(pids, &pids, 10)) > 0; listed++)
        alive += kill(pid, 0) == 0;
    assert_true(listed > 0);
    return alive;
}

static RunResult *run_to_limit(const RunRequest *request, Outcome outcome, Limit limit) {
    RunResult *result = run_request(request);
    assert_string_equal(outcome_name(result->outcome), outcome_name(outcome));
    assert_string_equal(limit_name(result->limit), limit_name(limit));
    return result;
}

// On a busy machine, a short limit may come before the program has got going.
static RunResult *time_out_once_ready(const char *scene, bool in_kernel) {
    g_autoptr(RunRequest) request = request_scene(TROUBLES, scene);
    request->settings.sim.threads = 2;
    for (int tenths = 3;; tenths *= 2) {
        assert_true(tenths < TIMEOUT_SECONDS * 10);
        request->settings.limits.seconds = tenths / 10.0;
        g_autoptr(RunResult) result = run_to_limit(request, OUTCOME_TIMED_OUT, LIMIT_TIME);
        if (g_bytes_get_size(result->output) > 0 && (result->stopped_kernel.kernel || !in_kernel))
            return g_steal_pointer(&result);
    }
}

TEST(a_program_that_loops_is_stopped_with_its_line) {
    g_autoptr(RunResult) result = time_out_once_ready("loop", false);
    assert_marked(result->stopped_at, TROUBLES, "loop");
    assert_null(result->stopped_in);
}

TEST(a_program_that_waits_for_an_endless_kernel_names_the_call_and_the_kernels_line) {
    g_autoptr(RunResult) result = time_out_once_ready("endless kernel", true);
    assert_marked(result->stopped_at, TROUBLES, "endless kernel");
    g_autofree char *summary = explain_outcome(result);
    assert_contains(
        summary,
        "waiting in cudaDeviceSynchronize. The kernel spin was still running, with thread (");
    assert_marked(result->stopped_kernel.place, TROUBLES, "spin");
}

TEST(a_grid_that_is_only_too_large_says_how_far_it_came) {
    g_autoptr(RunResult) result = time_out_once_ready("vast grid", true);
    g_autofree char *summary = explain_outcome(result);
    assert_contains(summary, "The kernel count was still running");
    assert_contains(summary, " of its 1073741824 blocks");
}

TEST(a_program_that_ignores_the_request_to_stop_is_killed) {
    g_autoptr(RunRequest) request = request_scene(TROUBLES, "deaf");
    request->settings.limits.seconds = 0.3;
    run_result_unref(run_to_limit(request, OUTCOME_TIMED_OUT, LIMIT_TIME));
}

TEST(a_flood_is_cut_at_the_limit_for_both_outputs_together) {
    g_autoptr(RunRequest) request = request_scene(TROUBLES, "flood");
    request->settings.limits.output_bytes = 100 << 10;
    g_autoptr(RunResult) result = run_to_limit(request, OUTCOME_OVER_LIMIT, LIMIT_OUTPUT);
    assert_int_equal(g_bytes_get_size(result->output) + g_bytes_get_size(result->errors),
                     100 << 10);
    assert_marked(result->stopped_at, TROUBLES, "flood");
    g_autofree char *summary = explain_outcome(result);
    assert_contains(summary, "printing more than 100 KB");
}

TEST(input_comes_back_byte_for_byte_up_to_exactly_the_limit) {
    static const char bytes[] = "a\0b\xff\033[2J";
    g_autoptr(RunRequest) request = request_scene(TROUBLES, "echo");
    g_autoptr(RunResult) without = run_request(request);
    assert_prints(without, "");

    g_autoptr(GBytes) sent = g_bytes_new_static(bytes, sizeof bytes - 1);
    g_auto(Descriptor) input = memfd_create("input", MFD_CLOEXEC);
    assert_int_equal(pwrite(input, bytes, sizeof bytes - 1, 0), sizeof bytes - 1);
    request->settings.input_fd = input;
    request->settings.limits.output_bytes = sizeof bytes - 1;
    g_autoptr(RunResult) with = run_request(request);
    assert_true(g_bytes_equal(with->output, sent));
    assert_prints(with, "a\uFFFDb\uFFFD\033[2J");

    request->settings.limits.output_bytes--;
    lseek(input, 0, SEEK_SET);
    run_result_unref(run_to_limit(request, OUTCOME_OVER_LIMIT, LIMIT_OUTPUT));
}

TEST(memory_counts_when_it_is_used_and_not_when_it_is_reserved) {
    g_autoptr(RunRequest) user = request_scene(TROUBLES, "memory");
    user->settings.limits.memory_bytes = 150 << 20;
    g_autoptr(RunResult) used = run_to_limit(user, OUTCOME_OVER_LIMIT, LIMIT_MEMORY);
    assert_true(used->peak_memory_bytes > user->settings.limits.memory_bytes);

    g_autoptr(RunRequest) reserver = request_scene(TROUBLES, "reserve");
    reserver->settings.limits = user->settings.limits;
    g_autoptr(RunResult) reserved = run_request(reserver);
    assert_prints(reserved, "");
}

TEST(daemons_count_as_processes_and_are_all_ended) {
    g_autoptr(RunRequest) request = request_scene(TROUBLES, "forks");
    request->settings.limits.processes = 10;
    g_autoptr(RunResult) result = run_to_limit(request, OUTCOME_OVER_LIMIT, LIMIT_PROCESSES);
    g_autofree char *pids = run_output_text(result->output);
    assert_int_equal(survivors(pids), 0);
}

TEST(a_daemon_does_not_outlive_a_program_that_exits) {
    g_autoptr(RunResult) result = run_scene(TROUBLES, "daemon");
    assert_true(run_result_succeeded(result));
    g_autofree char *pids = run_output_text(result->output);
    assert_int_equal(survivors(pids), 0);
    assert_contains(result->notes->pdata[0], "left other processes running");
}

// `yes` would complain of a broken pipe if SIGPIPE were still ignored.
TEST(a_programs_own_children_inherit_nothing_of_ours) {
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(RunResult) result = run_scene(TROUBLES, "shell");
    signal(SIGPIPE, SIG_DFL);
    assert_prints(result, "[]\ny\n");
}

static void keep_result(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *kept) {
    *(GAsyncResult **)kept = g_object_ref(async);
}

TEST(cancelling_ends_every_process_before_the_callback) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "pids");
    g_autoptr(RunRequest) request = request_scene(TROUBLES, "tell");
    g_strfreev(request->settings.args);
    request->settings.args = g_strdupv((char **)WORDS("tell", path));

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GAsyncResult) async = NULL;
    run_async(request, cancellable, NULL, keep_result, &async);
    assert_eventually(g_file_test(path, G_FILE_TEST_EXISTS));
    g_autofree char *pids = read_file(path);
    assert_int_equal(survivors(pids), 2);

    g_cancellable_cancel(cancellable);
    while (!async)
        g_main_context_iteration(NULL, true);
    g_autoptr(GError) error = NULL;
    assert_null(run_finish(async, &error));
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    assert_int_equal(survivors(pids), 0);
}

TEST(killing_the_tool_ends_everything_too) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_path(scratch, "pids");
    GSubprocess *tool =
        invocation_start((Launch){.folder = SOURCE_DIR "/tests/run/programs"},
                         WORDS("run", TROUBLES, "--backend", "sim", "--", "tell", path));
    assert_eventually(g_file_test(path, G_FILE_TEST_EXISTS));
    g_autofree char *pids = read_file(path);
    assert_int_equal(survivors(pids), 2);

    g_subprocess_force_exit(tool);
    g_autoptr(Invocation) killed = invocation_finish(tool, NULL);
    assert_status(killed, 128 + SIGKILL);
    assert_eventually(survivors(pids) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_that_loops_is_stopped_with_its_line),
        cmocka_unit_test(
            a_program_that_waits_for_an_endless_kernel_names_the_call_and_the_kernels_line),
        cmocka_unit_test(a_grid_that_is_only_too_large_says_how_far_it_came),
        cmocka_unit_test(a_program_that_ignores_the_request_to_stop_is_killed),
        cmocka_unit_test(a_flood_is_cut_at_the_limit_for_both_outputs_together),
        cmocka_unit_test(input_comes_back_byte_for_byte_up_to_exactly_the_limit),
        cmocka_unit_test(memory_counts_when_it_is_used_and_not_when_it_is_reserved),
        cmocka_unit_test(daemons_count_as_processes_and_are_all_ended),
        cmocka_unit_test(a_daemon_does_not_outlive_a_program_that_exits),
        cmocka_unit_test(a_programs_own_children_inherit_nothing_of_ours),
        cmocka_unit_test(cancelling_ends_every_process_before_the_callback),
        cmocka_unit_test(killing_the_tool_ends_everything_too),
    };
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
