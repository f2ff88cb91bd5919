// What a program and its build can do in the sandbox, as whoever runs the test and, if that is
// root, as an ordinary user and with `--user` too.
#include "grade/sandbox/sandbox.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grade/error.h"
#include "run/exec/run.h"
#include "run/process/scratch.h"
#include "support/check.h"
#include "support/scratch.h"

enum { NOBODY = 65534 };

typedef struct {
    Scratch *scratch; // which only its owner can enter
    const char *solution;
    Sandbox *sandbox;
    bool in_bubblewrap; // by bubblewrap
} Fixture;

static const Confinement *confinement_of(void **state) {
    return sandbox_confinement(((const Fixture *)*state)->sandbox);
}

static int set_up(void **state, const char *user) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->scratch = scratch_new();
    fixture->solution = scratch_write(fixture->scratch, "solution.h", "#error seen it\n");
    fixture->in_bubblewrap = !user;
    if (fixture->in_bubblewrap) // so that it is bubblewrap that is tested, and not the modes
        chmod(fixture->scratch->path, ACCESSPERMS);
    g_autoptr(GError) error = NULL;
    const SandboxOptions options = {.user = user, .secrets = WORDS(fixture->scratch->path)};
    fixture->sandbox = sandbox_open(&options, BACKEND_SIM, &error);
    assert_no_error(error);
    return 0;
}

static int set_up_bubblewrap(void **state) {
    return set_up(state, NULL);
}

static int set_up_user(void **state) {
    return set_up(state, "nobody");
}

static int tear_down(void **state) {
    g_autofree Fixture *fixture = *state;
    g_clear_pointer(&fixture->sandbox, sandbox_free);
    scratch_free(fixture->scratch);
    return 0;
}

static RunRequest *request_of(const Confinement *confinement, const char *source) {
    RunRequest *request = run_request_new();
    run_request_add_text(request, "escapes.cu", source);
    request->settings.backend = BACKEND_SIM;
    request->settings.confinement = confinement;
    request->settings.limits.clock_factor = 1000;
    return request;
}

static RunRequest *scenario(const Confinement *confinement, const char *name, const char *target) {
    g_autofree char *source = read_file(SOURCE_DIR "/tests/grade/sandbox/escapes.cu");
    RunRequest *request = request_of(confinement, source);
    run_request_add_extra(request, "given.txt", "data");
    request->settings.args = g_strdupv((GStrv)WORDS(name, target));
    return request;
}

static RunResult *run(const RunRequest *request) {
    g_autoptr(GError) error = NULL;
    RunResult *result = run_sync(request, NULL, NULL, NULL, &error);
    assert_no_error(error);
    return result;
}

static bool succeeds(const Confinement *confinement, const char *name, const char *target) {
    g_autoptr(RunRequest) request = scenario(confinement, name, target);
    g_autoptr(RunResult) result = run(request);
    g_autofree char *output = run_output_text(result->output);
    assert_int_equal(result->outcome, OUTCOME_EXITED);
    assert_true(g_str_equal(output, "did\n") || g_str_equal(output, "could not\n"));
    return g_str_equal(output, "did\n");
}

// Outside it, the same attempt must succeed, or its failure would show nothing.
static void assert_stopped(void **state, const char *name, const char *target) {
    assert_false(succeeds(confinement_of(state), name, target));
    assert_true(succeeds(NULL, name, target));
}

static void the_solution_cannot_be_included(void **state) {
    const Fixture *fixture = *state;
    g_autofree char *source = g_strdup_printf("#include \"%s\"\n", fixture->solution);
    g_autoptr(RunRequest) request = request_of(confinement_of(state), source);
    g_autoptr(RunResult) result = run(request);
    assert_int_equal(result->outcome, OUTCOME_BUILD_FAILED);
    assert_contains(result->build_log,
                    fixture->in_bubblewrap ? "No such file" : "Permission denied");
    assert_lacks(result->build_log, "seen it");
}

static void nothing_of_the_graders_can_be_read(void **state) {
    const Fixture *fixture = *state;
    assert_stopped(state, "read", fixture->solution);
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "cudalab/builds-1", NULL);
    assert_stopped(state, "read", cache);
    assert_stopped(state, "variable", "XDG_CACHE_HOME");
    if (fixture->in_bubblewrap)
        assert_stopped(state, "read", SOURCE_DIR "/fixed/pointer-matrix.cu");
}

static void only_its_own_folder_can_be_written(void **state) {
    const Fixture *fixture = *state;
    const char *marks = scratch_path(fixture->scratch, "marks.json");
    succeeds(confinement_of(state), "write", marks); // in the sandbox, that path may be its own
    assert_false(g_file_test(marks, G_FILE_TEST_EXISTS));
    assert_true(succeeds(NULL, "write", marks));

    assert_true(succeeds(confinement_of(state), "read", "given.txt"));
    assert_true(succeeds(confinement_of(state), "write", "/dev/stdout"));
    assert_true(succeeds(confinement_of(state), "write", "notes"));
    assert_false(succeeds(confinement_of(state), "read", "notes"));
    assert_false(succeeds(confinement_of(state), "write", "/proc/self/fd/201/planted.so"));
}

static void it_cannot_connect(void **state) {
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) address = NULL;
    assert_true(g_socket_listener_add_address(listener, any_port, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &address, NULL));
    g_autofree char *port =
        g_strdup_printf("%u", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
    assert_stopped(state, "connect", port);
}

static bool some_process_is_named(const char *name) {
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *pid; (pid = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", pid, "cmdline", NULL);
        g_autofree char *words = NULL;
        gsize size = 0;
        if (g_file_get_contents(path, &words, &size, NULL) &&
            memmem(words, size, name, strlen(name)))
            return true;
    }
    return false;
}

static void nothing_outlives_the_run(void **state) {
    g_autofree char *name = g_uuid_string_random();
    g_autoptr(RunRequest) request = scenario(confinement_of(state), "daemon", name);
    g_autoptr(RunResult) result = run(request);
    assert_int_equal(result->outcome, OUTCOME_EXITED);
    assert_false(some_process_is_named(name));
}

static void the_limits_cannot_be_evaded(void **state) {
    assert_false(succeeds(confinement_of(state), "supervisor", ""));
    assert_false(succeeds(confinement_of(state), "namespace", ""));
    assert_stopped(state, "memory file", "");
}

static void a_signal_is_told_from_its_exit_status(void **state) {
    g_autoptr(RunRequest) returning = scenario(confinement_of(state), "return", "");
    g_autoptr(RunResult) returned = run(returning);
    assert_int_equal(returned->outcome, OUTCOME_EXITED);
    assert_int_equal(returned->code, 139);

    g_autoptr(RunRequest) crashing = scenario(confinement_of(state), "crash", "");
    g_autoptr(RunResult) crashed = run(crashing);
    assert_int_equal(crashed->outcome, OUTCOME_SIGNALLED);
    assert_int_equal(crashed->code, SIGSEGV);
    assert_string_equal(crashed->stopped_at.file, "escapes.cu");
}

static void each_limit_holds(void **state) {
    static const struct {
        const char *scenario;
        const char *limit;
    } trials[] = {{"spin", "time"},           {"sleep", "time"},        {"memory", "memory"},
                  {"processes", "processes"}, {"threads", "processes"}, {"output", "output"},
                  {"events", "output"},       {"large file", "disk"},   {"many files", "disk"}};
    const bool counts_all_files = ((const Fixture *)*state)->in_bubblewrap;
    for (size_t i = 0; i < G_N_ELEMENTS(trials) - !counts_all_files; i++) {
        g_autoptr(RunRequest) request = scenario(confinement_of(state), trials[i].scenario, "");
        request->settings.limits.seconds = g_str_equal(trials[i].limit, "time") ? 0.1 : 30;
        request->settings.limits.memory_bytes =
            (g_str_equal(trials[i].limit, "memory") ? 100 : 1000) << 20;
        request->settings.limits.processes = 8;
        request->settings.limits.output_bytes = 1000;
        request->settings.limits.disk_bytes = 4 << 20;
        g_autoptr(RunResult) result = run(request);
        assert_string_equal(limit_name(result->limit), trials[i].limit);
    }
}

static void the_clock_is_told_from_the_programs_own_time(void **state) {
    g_autoptr(RunRequest) request = scenario(confinement_of(state), "sleep", "");
    request->settings.limits.build_seconds = 1e6;
    request->settings.limits.seconds = 100;
    request->settings.limits.clock_factor = 0.001;
    g_autoptr(RunResult) result = run(request);
    assert_int_equal(result->outcome, OUTCOME_TIMED_OUT);
    assert_int_equal(result->limit, LIMIT_CLOCK);
}

static void an_endless_kernel_is_stopped_by_count(void **state) {
    g_autoptr(RunRequest) request = scenario(confinement_of(state), "kernel", "");
    request->settings.limits.instructions = 100000;
    g_autoptr(RunResult) result = run(request);
    assert_int_equal(result->outcome, OUTCOME_TIMED_OUT);
    assert_int_equal(result->limit, LIMIT_INSTRUCTIONS);
    assert_string_equal(result->stopped_kernel.kernel, "count_for_ever");
    assert_in_range(result->stopped_kernel.place.line, 19, 20);
}

// A pack may lie anywhere, even among the libraries that the sandbox shows.
static void a_secret_among_the_libraries_is_hidden(void **state) {
    const Fixture *fixture = *state;
    if (!fixture->in_bubblewrap)
        return;
    const char *library = scratch_write(fixture->scratch, "lib/libsome.so", "");
    const char *secret = scratch_write(fixture->scratch, "lib/pack/fixed.cu", "");
    g_auto(GStrv) before = g_get_environ();
    g_setenv("LD_LIBRARY_PATH", scratch_path(fixture->scratch, "lib"), true);
    g_autoptr(Sandbox) sandbox = sandbox_open(
        &(SandboxOptions){.secrets = WORDS(scratch_path(fixture->scratch, "lib/pack"))},
        BACKEND_SIM, NULL);
    const char *old = g_environ_getenv(before, "LD_LIBRARY_PATH");
    g_setenv("LD_LIBRARY_PATH", old ? old : "", true);
    chmod(scratch_path(fixture->scratch, "lib"), ACCESSPERMS);
    chmod(scratch_path(fixture->scratch, "lib/pack"), ACCESSPERMS);
    assert_true(succeeds(sandbox_confinement(sandbox), "read", library));
    assert_false(succeeds(sandbox_confinement(sandbox), "read", secret));
}

TEST(a_user_who_could_read_a_secret_is_refused) {
    g_autoptr(Scratch) open = scratch_new();
    chmod(open->path, ACCESSPERMS);
    g_autoptr(GError) error = NULL;
    const SandboxOptions options = {.user = "nobody", .secrets = WORDS(open->path)};
    assert_null(sandbox_open(&options, BACKEND_SIM, &error));
    assert_true(g_error_matches(error, GRADE_ERROR, GRADE_ERROR_REFUSED));
    assert_contains(error->message, "chmod go-rwx");
}

static bool is_open_to_all(const char *path) {
    g_autoptr(Invocation) test =
        invoke((Launch){.program = "setpriv"},
               WORDS("--reuid=65534", "--regid=65534", "--clear-groups", "test", "-r", path));
    return test->status == 0;
}

TEST(all_that_holds_for_an_ordinary_user) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!is_open_to_all(self) || !is_open_to_all(SOURCE_DIR))
        skip();
    g_autoptr(ScratchFolder) cache = scratch_folder_new(NULL);
    scratch_chown(cache, NOBODY, NOBODY);
    g_autofree char *setting = g_strconcat("XDG_CACHE_HOME=", cache, NULL);
    g_autoptr(Invocation) test =
        invoke((Launch){.program = "setpriv", .environment = WORDS(setting)},
               WORDS("--reuid=65534", "--regid=65534", "--clear-groups", self));
    assert_status(test, 0);
}

int main(void) {
    g_setenv("CUDALAB_RUNTIME_DIR", RUNTIME_FOLDER, true);
    const struct CMUnitTest guards[] = {
        cmocka_unit_test(the_solution_cannot_be_included),
        cmocka_unit_test(nothing_of_the_graders_can_be_read),
        cmocka_unit_test(only_its_own_folder_can_be_written),
        cmocka_unit_test(it_cannot_connect),
        cmocka_unit_test(nothing_outlives_the_run),
        cmocka_unit_test(the_limits_cannot_be_evaded),
        cmocka_unit_test(a_signal_is_told_from_its_exit_status),
        cmocka_unit_test(each_limit_holds),
        cmocka_unit_test(the_clock_is_told_from_the_programs_own_time),
        cmocka_unit_test(an_endless_kernel_is_stopped_by_count),
        cmocka_unit_test(a_secret_among_the_libraries_is_hidden),
    };
    const struct CMUnitTest for_root[] = {
        cmocka_unit_test(a_user_who_could_read_a_secret_is_refused),
        cmocka_unit_test(all_that_holds_for_an_ordinary_user),
    };
    int failures = cmocka_run_group_tests(guards, set_up_bubblewrap, tear_down);
    if (geteuid() == 0) {
        failures += cmocka_run_group_tests(guards, set_up_user, tear_down);
        failures += cmocka_run_group_tests(for_root, NULL, NULL);
    }
    return failures;
}
