// The seccomp filter, installed in this very process: its rules that depend on an argument or an
// ABI.
#include "run/supervisor/filter.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/check.h"

static int error_of(long result) {
    return result < 0 ? errno : 0;
}

TEST(only_local_sockets_can_be_made) {
    assert_int_equal(error_of(socket(AF_UNIX, SOCK_STREAM, 0)), 0);
    assert_int_equal(error_of(socket(AF_INET, SOCK_STREAM, 0)), EACCES);
}

// Linux rejects CLONE_SIGHAND without CLONE_VM, so neither call can make a process.
TEST(clone_is_refused_only_with_a_user_namespace) {
    assert_int_equal(error_of(syscall(SYS_clone, CLONE_SIGHAND, 0, 0, 0, 0)), EINVAL);
    assert_int_equal(error_of(syscall(SYS_clone, CLONE_SIGHAND | CLONE_NEWUSER, 0, 0, 0, 0)),
                     EPERM);
}

TEST(limits_cannot_be_reached_by_process_id) {
    struct rlimit limit;
    assert_int_equal(error_of(prlimit(0, RLIMIT_NOFILE, NULL, &limit)), 0);
    assert_int_equal(error_of(prlimit(getpid(), RLIMIT_NOFILE, NULL, &limit)), EPERM);
}

// By default, libseccomp would kill the thread.
TEST(a_call_of_another_abi_fails_and_the_program_goes_on) {
    assert_int_equal(error_of(syscall(__X32_SYSCALL_BIT | SYS_getpid)), ENOSYS);
}

static int install(G_GNUC_UNUSED void **state) {
    return !filter_install();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_local_sockets_can_be_made),
        cmocka_unit_test(clone_is_refused_only_with_a_user_namespace),
        cmocka_unit_test(limits_cannot_be_reached_by_process_id),
        cmocka_unit_test(a_call_of_another_abi_fails_and_the_program_goes_on),
    };
    // A leak checker would need ptrace at exit, which the filter refuses.
    const int failures = cmocka_run_group_tests(tests, install, NULL);
    fflush(NULL);
    _exit(failures);
}
