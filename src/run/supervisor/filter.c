#include "run/supervisor/filter.h"

#include <errno.h>
#include <glib.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>

typedef struct {
    int number;
    int error;                     // that it fails with
    struct scmp_arg_cmp condition; // on one argument; with none, every such call fails
} RefusedCall;

static const RefusedCall REFUSED[] = {
    // The network. NVIDIA's driver needs local sockets, and io_uring can do what any call does.
    {SCMP_SYS(socket), EACCES, {0, SCMP_CMP_NE, AF_UNIX, 0}},
    {SCMP_SYS(io_uring_setup), ENOSYS, {0}},

    // A user namespace, in which the program could mount what it likes. The C library falls back
    // from clone3, whose flags a filter cannot see.
    {SCMP_SYS(clone), EPERM, {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER}},
    {SCMP_SYS(clone3), ENOSYS, {0}},
    {SCMP_SYS(unshare), EPERM, {0}},

    // Ways to hinder the supervisor, which may be the same user.
    {SCMP_SYS(prlimit64), EPERM, {0, SCMP_CMP_NE, 0, 0}},
    {SCMP_SYS(ptrace), EPERM, {0}},
    {SCMP_SYS(setpriority), EPERM, {0}},
    {SCMP_SYS(sched_setscheduler), EPERM, {0}},
    {SCMP_SYS(sched_setattr), EPERM, {0}},

    // Memory that belongs to no process, and so would not be counted.
    {SCMP_SYS(memfd_create), ENOSYS, {0}},
    {SCMP_SYS(shmget), ENOSYS, {0}},
    {SCMP_SYS(msgget), ENOSYS, {0}},
    {SCMP_SYS(semget), ENOSYS, {0}},

    // The user's keys, and parts of the kernel that no exercise needs.
    {SCMP_SYS(keyctl), ENOSYS, {0}},
    {SCMP_SYS(add_key), ENOSYS, {0}},
    {SCMP_SYS(request_key), ENOSYS, {0}},
    {SCMP_SYS(bpf), ENOSYS, {0}},
    {SCMP_SYS(perf_event_open), ENOSYS, {0}},
    {SCMP_SYS(userfaultfd), ENOSYS, {0}},
};

// Returns 0 or a negated errno, as libseccomp does.
static int load_rules(scmp_filter_ctx filter) {
    // The 32-bit ABIs (i386 and x32) number their calls differently, so all their calls fail.
    int status = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS));
    if (status == 0) // to get the kernel's own errno, should it refuse the filter
        status = seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
    for (size_t i = 0; status == 0 && i < G_N_ELEMENTS(REFUSED); i++) {
        const RefusedCall *call = &REFUSED[i];
        status = seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(call->error), call->number,
                                        call->condition.op != 0, &call->condition);
    }
    return status == 0 ? seccomp_load(filter) : status;
}

bool filter_install(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    const int status = filter ? load_rules(filter) : -ENOMEM;
    seccomp_release(filter);
    errno = -status;
    return status == 0;
}
