// scripts/start and scripts/test, on a pretend machine.

#include "machine.h"

static Invocation *start(Scratch *machine) {
    return machine_run(machine, "start", NULL, WORDS("run", "my file.cu"));
}

TEST(passes_on_its_arguments_its_folder_and_the_toolkit) {
    g_autoptr(Scratch) machine = machine_new();
    g_autoptr(Invocation) run = start(machine);
    g_autofree char *expected =
        g_strdup_printf("[%s][%s/bin/nvcc][run][my file.cu]", machine->path, machine->path);
    assert_status(run, 0);
    assert_string_equal(run->out, expected);
}

TEST(says_what_it_installs_and_installs_only_that) {
    g_autoptr(Scratch) machine = machine_new();
    scratch_write(machine, "missing", "cmake\nlibmd4c-dev\ntmux\n");
    g_autoptr(Invocation) run = start(machine);
    assert_status(run, 0);
    assert_contains(run->err, ": cmake libmd4c-dev\n");
    const char *log = machine_log(machine);
    assert_contains(log, "sudo apt-get update");
    assert_contains(log, "sudo env DEBIAN_FRONTEND=noninteractive apt-get install");
    assert_contains(log, "=300 cmake libmd4c-dev\n");
}

TEST(root_needs_no_sudo) {
    g_autoptr(Scratch) machine = machine_new();
    machine_program(machine, "bin/id", "echo 0");
    scratch_write(machine, "missing", "cmake\n");
    g_autoptr(Invocation) run = start(machine);
    const char *log = machine_log(machine);
    assert_status(run, 0);
    assert_contains(log, "apt-get install");
    assert_lacks(log, "sudo");
}

TEST(is_silent_and_only_rebuilds_when_all_is_there) {
    g_autoptr(Scratch) machine = machine_new();
    g_autoptr(Invocation) first = start(machine);
    assert_contains(first->err, "Building");
    assert_contains(machine_log(machine), "probe.cu");

    g_autoptr(Invocation) second = start(machine);
    const char *log = machine_log(machine);
    assert_status(second, 0);
    assert_string_equal(second->err, "");
    assert_contains(log, "cmake --build");
    assert_lacks(log, "cmake -S");
    assert_lacks(log, "apt-get");
    assert_lacks(log, "probe.cu");
}

TEST(configures_again_when_the_checkout_has_moved) {
    g_autoptr(Scratch) machine = machine_new();
    scratch_write(machine, "checkout/build/build.ninja", "");
    scratch_write(machine, "checkout/build/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=/old\n");
    g_autoptr(Invocation) run = start(machine);
    assert_status(run, 0);
    assert_contains(machine_log(machine), "cmake -S");
}

TEST(fetches_a_toolkit_only_once) {
    g_autoptr(Scratch) machine = machine_new();
    machine_nvcc(machine, "bin/nvcc", "11.8", "");
    g_autoptr(Invocation) first = start(machine);
    assert_status(first, 0);
    assert_contains(first->err, "Fetching CUDA 13.0");
    assert_contains(first->out, "/.local/share/cudalab/cuda/bin/nvcc]");
    assert_contains(machine_log(machine), "probe.cu");

    g_autoptr(Invocation) second = start(machine);
    assert_string_equal(second->err, "");
    assert_string_equal(second->out, first->out);
    assert_lacks(machine_log(machine), "probe.cu");
}

TEST(stops_and_shows_why_when_a_step_fails) {
    const char *const steps[] = {"bin/apt-get", "bin/cmake", "after-download"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Scratch) machine = machine_new();
        scratch_write(machine, "missing", "cmake\n");
        machine_nvcc(machine, "bin/nvcc", "11.8", "");
        machine_program(machine, steps[i], "echo 'the disk is full'; exit 1");
        g_autoptr(Invocation) run = start(machine);
        assert_status(run, 2);
        assert_contains(run->err, "the disk is full");
        assert_string_equal(run->out, "");
    }
}

TEST(test_installs_its_own_packages_and_fails_as_ctest_does) {
    g_autoptr(Scratch) machine = machine_new();
    scratch_write(machine, "missing", "tmux\n");
    machine_program(machine, "bin/ctest", "exit 8");
    g_autoptr(Invocation) run = machine_run(machine, "test", NULL, WORDS("-R", "tui"));
    assert_status(run, 8);
    assert_contains(run->err, ": tmux\n");
    assert_contains(machine_log(machine), " -R tui\n");
}

TEST(a_new_daemon_is_masked_before_it_is_installed_and_an_old_one_is_left_alone) {
    g_autoptr(Scratch) machine = machine_new();
    scratch_write(machine, "missing", "slurmd\ntmux\n");
    g_autoptr(Invocation) run = machine_run(machine, "test", NULL, WORDS("-N"));
    const char *log = machine_log(machine);
    assert_status(run, 0);
    assert_contains(run->err, "Masking slurmd.service");
    assert_contains(log, "systemctl mask slurmd.service\nsudo apt-get update");
    assert_lacks(log, "munge.service");
    assert_lacks(log, "tmux.service");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_on_its_arguments_its_folder_and_the_toolkit),
        cmocka_unit_test(says_what_it_installs_and_installs_only_that),
        cmocka_unit_test(root_needs_no_sudo),
        cmocka_unit_test(is_silent_and_only_rebuilds_when_all_is_there),
        cmocka_unit_test(configures_again_when_the_checkout_has_moved),
        cmocka_unit_test(fetches_a_toolkit_only_once),
        cmocka_unit_test(stops_and_shows_why_when_a_step_fails),
        cmocka_unit_test(test_installs_its_own_packages_and_fails_as_ctest_does),
        cmocka_unit_test(
            a_new_daemon_is_masked_before_it_is_installed_and_an_old_one_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
