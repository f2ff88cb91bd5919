#include "run/supervisor/filter.h"

#include <errno.h>
#include <glib.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

// Classic BPF has one register. A test skips so many statements if it holds, and so many if not.
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define TEST(how, value, if_so, if_not) BPF_JUMP(BPF_JMP | (how) | BPF_K, value, if_so, if_not)
#define FAIL(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

#define REFUSE(call, error) TEST(BPF_JEQ, SYS_##call, 0, 1), FAIL(error)
#define BY_FIRST_ARGUMENT(call, how, value, if_so, if_not) \
    TEST(BPF_JEQ, SYS_##call, 0, 4), LOAD(args[0]), TEST(how, value, 0, 1), if_so, if_not

static const struct sock_filter rules[] = {
    // The 32-bit interfaces have other numbers for everything below.
    LOAD(arch),
    TEST(BPF_JEQ, AUDIT_ARCH_X86_64, 1, 0),
    FAIL(ENOSYS),
    LOAD(nr),
    TEST(BPF_JGE, __X32_SYSCALL_BIT, 0, 1),
    FAIL(ENOSYS),

    // The network. NVIDIA's driver needs local sockets, and a ring can do what any call does.
    BY_FIRST_ARGUMENT(socket, BPF_JEQ, AF_UNIX, ALLOW, FAIL(EACCES)),
    REFUSE(io_uring_setup, ENOSYS),

    // A namespace in which it could mount what it likes. The C library falls back from clone3,
    // whose flags a filter cannot see.
    BY_FIRST_ARGUMENT(clone, BPF_JSET, CLONE_NEWUSER, FAIL(EPERM), ALLOW),
    REFUSE(clone3, ENOSYS),
    REFUSE(unshare, EPERM),

    // Ways to hobble the keeper, which may be the same user.
    BY_FIRST_ARGUMENT(prlimit64, BPF_JEQ, 0, ALLOW, FAIL(EPERM)),
    REFUSE(ptrace, EPERM),
    REFUSE(setpriority, EPERM),
    REFUSE(sched_setscheduler, EPERM),
    REFUSE(sched_setattr, EPERM),

    // Memory that belongs to no process, and so would not be counted.
    REFUSE(memfd_create, ENOSYS),
    REFUSE(shmget, ENOSYS),
    REFUSE(msgget, ENOSYS),
    REFUSE(semget, ENOSYS),

    // The user's keys, and parts of the kernel that no exercise needs.
    REFUSE(keyctl, ENOSYS),
    REFUSE(add_key, ENOSYS),
    REFUSE(request_key, ENOSYS),
    REFUSE(bpf, ENOSYS),
    REFUSE(perf_event_open, ENOSYS),
    REFUSE(userfaultfd, ENOSYS),
    ALLOW,
};

bool filter_install(void) {
    const struct sock_fprog program = {G_N_ELEMENTS(rules), (struct sock_filter *)rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
