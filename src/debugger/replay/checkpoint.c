#include "debugger/replay/checkpoint.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wire/event.h"

// The spares have this share of the cap.
enum { SPARE_SHARE = 8 };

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

static void cut_off(int kept) {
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
        cut_off(kept);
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
static Fork await_jobs(Checkpoint *checkpoint) {
    for (;;) {
        TEMP_FAILURE_RETRY(sem_wait(&checkpoint->wanted));
        const pid_t worker = _Fork();
        if (worker == 0)
            return FORK_WORKER;
        board->worker = MAX(worker, 0);
        if (worker > 0)
            waitpid(worker, NULL, 0);
        board->worker = 0;
        sem_post(&board->job_done);
    }
}

static bool has_room_for(uint64_t bytes) {
    return board->process_count < MOST_PROCESSES && board->deed_count < MOST_DEEDS &&
           board->bytes + bytes <= board->memory_cap - board->memory_cap / SPARE_SHARE;
}

Fork checkpoint_record(Checkpoint like) {
    if (board->checkpoint_count == MOST_CHECKPOINTS)
        return FORK_REFUSED;
    Checkpoint *checkpoint = &board->checkpoints[board->checkpoint_count];
    *checkpoint = like;
    if (!like.twin) {
        checkpoint->bytes = cost_of_fork();
        sem_init(&checkpoint->wanted, true, 0);
        if (has_room_for(checkpoint->bytes) && fork_orphan(&checkpoint->pid, -1))
            return await_jobs(checkpoint);
        if (!checkpoint->pid)
            return FORK_REFUSED;
        board->process_count++;
        board->bytes += checkpoint->bytes;
    }
    board->checkpoint_count++;
    return FORK_ORIGINAL;
}

static uint64_t bytes_of_spares(void) {
    uint64_t bytes = 0;
    for (const Checkpoint *spare = board->spares; spare < board->spares + MOST_SPARES; spare++)
        bytes += spare->pid ? spare->bytes : 0;
    return bytes;
}

// The one that this worker has come from is waiting for it, and has to stay.
static bool drop_a_spare(void) {
    Checkpoint *oldest = NULL;
    for (Checkpoint *spare = board->spares; spare < board->spares + MOST_SPARES; spare++)
        if (spare->pid && spare->pid != getppid() && (!oldest || spare->used < oldest->used))
            oldest = spare;
    if (oldest) {
        kill(oldest->pid, SIGKILL);
        waitpid(oldest->pid, NULL, 0);
        oldest->pid = 0;
    }
    return oldest;
}

static Checkpoint *free_spare(uint64_t bytes) {
    const uint64_t cap = board->memory_cap / SPARE_SHARE;
    do {
        for (Checkpoint *spare = board->spares; spare < board->spares + MOST_SPARES; spare++)
            if (!spare->pid && bytes_of_spares() + bytes <= cap)
                return spare;
    } while (bytes <= cap && drop_a_spare());
    return NULL;
}

Fork checkpoint_spare(Instant instant) {
    const uint64_t bytes = cost_of_fork();
    Checkpoint *spare = free_spare(bytes);
    if (!spare)
        return FORK_REFUSED;
    *spare = (Checkpoint){instant, .bytes = bytes, .used = ++board->uses};
    sem_init(&spare->wanted, true, 0);
    const pid_t pid = _Fork();
    if (pid == 0)
        return await_jobs(spare);
    spare->pid = MAX(pid, 0);
    return spare->pid ? FORK_ORIGINAL : FORK_REFUSED;
}

Checkpoint *checkpoint_before(Instant instant) {
    Checkpoint *last = board->checkpoints;
    while (last + 1 < board->checkpoints + board->checkpoint_count && last[1].instant <= instant)
        last++;
    for (Checkpoint *spare = board->spares; spare < board->spares + MOST_SPARES; spare++)
        if (spare->pid && spare->instant <= instant && spare->instant > last->instant)
            last = spare;
    return last;
}
