#include "debugger/replay/checkpoint.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wire/event.h"

// Temporary checkpoints may use one eighth of the memory cap.
enum { TEMPORARY_SHARE = 8 };

// The kernel's structures for a process, and the pages that it writes in order to wait.
enum { PROCESS_BYTES = 128 << 10 };

static uint64_t bytes_in(const char *path, const char *field) {
    g_autofree char *text = NULL;
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, field) : NULL;
    return line ? g_ascii_strtoull(line + strlen(field), NULL, 10) * 1024 : 0;
}

// A fork shares with the last one every page that has not been written since.
static uint64_t cost_of_fork(void) {
    return bytes_in("/proc/self/smaps_rollup", "\nPrivate_Dirty:") +
           bytes_in("/proc/self/status", "\nVmPTE:") + PROCESS_BYTES;
}

static void isolate_process(int kept) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    (void)signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_NAME, "cudalab-history");
    wire_connect(-1);
    for (int descriptor = 0; descriptor < kept; descriptor++)
        close(descriptor);
    closefrom(kept + 1);
}

// Only the first fork runs the handlers that make the locks of other threads safe.
bool fork_orphan(pid_t *pid, int kept) {
    *pid = 0;
    const pid_t parent = fork();
    if (parent == 0) {
        isolate_process(kept);
        const pid_t orphan = _Fork();
        if (orphan == 0)
            return true;
        *pid = MAX(orphan, 0);
        _exit(0);
    }
    if (parent > 0)
        TEMP_FAILURE_RETRY(waitpid(parent, NULL, 0));
    return false;
}

// Returns only in a worker.
static ForkResult await_jobs(Checkpoint *checkpoint) {
    for (;;) {
        TEMP_FAILURE_RETRY(sem_wait(&checkpoint->wanted));
        const pid_t worker = _Fork();
        if (worker == 0)
            return FORK_WORKER;
        shared_state->worker = MAX(worker, 0);
        if (worker > 0)
            waitpid(worker, NULL, 0);
        shared_state->worker = 0;
        sem_post(&shared_state->job_done);
    }
}

static bool has_room_for(uint64_t bytes) {
    return shared_state->process_count < MOST_PROCESSES &&
           shared_state->transfer_count < MOST_TRANSFERS &&
           shared_state->bytes + bytes <=
               shared_state->memory_cap - shared_state->memory_cap / TEMPORARY_SHARE;
}

ForkResult checkpoint_record(Checkpoint like) {
    if (shared_state->checkpoint_count == MOST_CHECKPOINTS)
        return FORK_REFUSED;
    Checkpoint *checkpoint = &shared_state->checkpoints[shared_state->checkpoint_count];
    *checkpoint = like;
    if (!like.equivalent) {
        checkpoint->bytes = cost_of_fork();
        sem_init(&checkpoint->wanted, true, 0);
        if (has_room_for(checkpoint->bytes) && fork_orphan(&checkpoint->pid, -1))
            return await_jobs(checkpoint);
        if (!checkpoint->pid)
            return FORK_REFUSED;
        shared_state->process_count++;
        shared_state->bytes += checkpoint->bytes;
    }
    shared_state->checkpoint_count++;
    return FORK_ORIGINAL;
}

static uint64_t bytes_of_temporaries(void) {
    uint64_t bytes = 0;
    for (const Checkpoint *temporary = shared_state->temporaries;
         temporary < shared_state->temporaries + MOST_TEMPORARIES; temporary++)
        bytes += temporary->pid ? temporary->bytes : 0;
    return bytes;
}

// The checkpoint that this worker was forked from is waiting for it, and must not be evicted.
static bool evict_temporary(void) {
    Checkpoint *oldest = NULL;
    for (Checkpoint *temporary = shared_state->temporaries;
         temporary < shared_state->temporaries + MOST_TEMPORARIES; temporary++)
        if (temporary->pid && temporary->pid != getppid() &&
            (!oldest || temporary->used < oldest->used))
            oldest = temporary;
    if (oldest) {
        kill(oldest->pid, SIGKILL);
        waitpid(oldest->pid, NULL, 0);
        oldest->pid = 0;
    }
    return oldest;
}

static Checkpoint *find_free_slot(uint64_t bytes) {
    const uint64_t cap = shared_state->memory_cap / TEMPORARY_SHARE;
    do {
        for (Checkpoint *temporary = shared_state->temporaries;
             temporary < shared_state->temporaries + MOST_TEMPORARIES; temporary++)
            if (!temporary->pid && bytes_of_temporaries() + bytes <= cap)
                return temporary;
    } while (bytes <= cap && evict_temporary());
    return NULL;
}

ForkResult checkpoint_add_temporary(ReplayTime time) {
    const uint64_t bytes = cost_of_fork();
    Checkpoint *temporary = find_free_slot(bytes);
    if (!temporary)
        return FORK_REFUSED;
    *temporary = (Checkpoint){time, .bytes = bytes, .used = ++shared_state->uses};
    sem_init(&temporary->wanted, true, 0);
    const pid_t pid = _Fork();
    if (pid == 0)
        return await_jobs(temporary);
    temporary->pid = MAX(pid, 0);
    return temporary->pid ? FORK_ORIGINAL : FORK_REFUSED;
}

Checkpoint *checkpoint_before(ReplayTime time) {
    Checkpoint *last = shared_state->checkpoints;
    while (last + 1 < shared_state->checkpoints + shared_state->checkpoint_count &&
           last[1].time <= time)
        last++;
    for (Checkpoint *temporary = shared_state->temporaries;
         temporary < shared_state->temporaries + MOST_TEMPORARIES; temporary++)
        if (temporary->pid && temporary->time <= time && temporary->time > last->time)
            last = temporary;
    return last;
}
