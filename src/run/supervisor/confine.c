#include "run/supervisor/confine.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>

#include "run/process/descriptor.h"
#include "run/supervisor/filter.h"

enum { MOST_DESCRIPTORS = 1024, STACK_BYTES = 8 << 20 };

// The original lies in the cache, where a program could change it for its next run.
static bool copy_program(void) {
    if (fcntl(CHILD_PROGRAM_FD, F_GETFD) < 0)
        return true; // a file is run by its name
    g_auto(Descriptor) copy = memfd_create("program", 0);
    off_t offset = 0;
    ssize_t sent = 0;
    do
        sent = sendfile(copy, CHILD_PROGRAM_FD, &offset, G_MAXINT);
    while (sent > 0);
    return sent == 0 && dup2(copy, CHILD_PROGRAM_FD) >= 0;
}

// From a folder that was opened outside, ".." would lead to all the machine's files.
static bool reopen_runtime(const char *folder) {
    g_auto(Descriptor) inside = open(folder, O_RDONLY | O_DIRECTORY);
    return inside >= 0 && dup2(inside, CHILD_RUNTIME_FD) >= 0;
}

bool confine_prepare(const char *runtime_folder) {
    return prctl(PR_SET_DUMPABLE, 0) == 0 && reopen_runtime(runtime_folder) && copy_program();
}

static void set_limit(int resource, rlim_t most) {
    setrlimit(resource, &(struct rlimit){most, most}); // it fails if ours is lower still
}

bool confine_self(const SupervisorConfig *config) {
    set_limit(RLIMIT_NOFILE, MOST_DESCRIPTORS);
    // With the same stack and addresses in every run, a wild pointer reads the same values.
    set_limit(RLIMIT_STACK, STACK_BYTES);
    personality(ADDR_NO_RANDOMIZE);

    if (config->user != 0 &&
        (setgroups(0, NULL) < 0 || setgid(config->group) < 0 || setuid(config->user) < 0))
        return false;
    return filter_install();
}

// An empty file takes no block, but is not free.
uint64_t confine_disk_bytes(void) {
    struct statvfs disk;
    if (getpid() != 1 || statvfs(".", &disk) < 0)
        return 0;
    return (disk.f_blocks - disk.f_bfree + disk.f_files - disk.f_ffree) * disk.f_frsize;
}
