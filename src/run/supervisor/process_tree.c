#include "run/supervisor/process_tree.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A process may end at any moment, and its files are then empty.
static char *read_proc(pid_t pid, pid_t thread, const char *name) {
    g_autofree char *path = thread ? g_strdup_printf("/proc/%d/task/%d/%s", pid, thread, name)
                                   : g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static void append_children(GArray *pids, pid_t parent, pid_t thread) {
    g_autofree char *list = read_proc(parent, thread, "children");
    char *rest = list;
    for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;)
        g_array_append_val(pids, child);
}

static GArray *own_children(void) {
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    append_children(pids, getpid(), getpid());
    return pids;
}

static uint64_t kilobytes(const char *status, const char *field) {
    const char *line = strstr(status, field);
    return line ? g_ascii_strtoull(line + strlen(field), NULL, 10) : 0;
}

// Address space says nothing: CUDA and the simulator both reserve terabytes that they never touch.
static uint64_t memory_in(const char *status) {
    const uint64_t held = kilobytes(status, "\nVmRSS:") + kilobytes(status, "\nVmSwap:") +
                          kilobytes(status, "\nVmPTE:");
    return (held - MIN(held, kilobytes(status, "\nRssFile:"))) * 1024;
}

// The CPU time of a process and of the children that it has reaped. In /proc/PID/stat, the fields
// follow the process's name, which is in brackets.
static double core_seconds_of(pid_t pid) {
    enum { FIRST_TIME = 12, TIMES = 4 };
    g_autofree char *stat = read_proc(pid, 0, "stat");
    const char *after_name = strrchr(stat, ')');
    g_auto(GStrv) fields = g_strsplit(after_name ? after_name : "", " ", FIRST_TIME + TIMES + 1);
    double ticks = 0;
    for (guint i = FIRST_TIME; i < FIRST_TIME + TIMES && i < g_strv_length(fields); i++)
        ticks += g_ascii_strtod(fields[i], NULL);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

// Any live thread reports the whole process's memory, but the main thread may end before the rest.
static void count_process(ProcessUsage *usage, GArray *pids, pid_t pid) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    uint64_t memory_bytes = 0;
    for (const char *name; threads && (name = g_dir_read_name(threads)); usage->threads++) {
        const pid_t thread = (pid_t)strtol(name, NULL, 10);
        append_children(pids, pid, thread);
        if (memory_bytes > 0 && usage->awake)
            continue;
        g_autofree char *status = read_proc(pid, thread, "status");
        memory_bytes = MAX(memory_bytes, memory_in(status));
        usage->awake |= strstr(status, "\nState:\tR") || strstr(status, "\nState:\tD");
    }
    usage->memory_bytes += memory_bytes;
    usage->core_seconds += core_seconds_of(pid);
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

ProcessUsage process_tree_usage(uint32_t enough) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    ProcessUsage usage = {.core_seconds =
                              seconds_in(reaped.ru_utime) + seconds_in(reaped.ru_stime)};
    g_autoptr(GArray) pids = own_children();
    for (guint i = 0; i < pids->len && pids->len <= enough; i++)
        count_process(&usage, pids, g_array_index(pids, pid_t, i));
    usage.processes = pids->len;
    return usage;
}

ProcessUsage process_usage(pid_t pid) {
    g_autofree char *status = read_proc(pid, 0, "status");
    return (ProcessUsage){.processes = 1, .memory_bytes = memory_in(status), .awake = true};
}

// When a child dies, its children become ours. Only our own children are signalled, because their
// process ids cannot pass to another process until we reap them.
void process_tree_kill(void) {
    if (getpid() == 1)
        kill(-1, SIGKILL); // all the rest of our own namespace
    do {
        g_autoptr(GArray) pids = own_children();
        for (guint i = 0; i < pids->len; i++) {
            const pid_t pid = g_array_index(pids, pid_t, i);
            kill(-pid, SIGKILL); // its whole process group, if it leads one
            kill(pid, SIGKILL);
        }
        for (guint i = 0; i < pids->len; i++)
            waitpid(g_array_index(pids, pid_t, i), NULL, 0);
    } while (waitpid(-1, NULL, WNOHANG) >= 0 || errno != ECHILD);
}
