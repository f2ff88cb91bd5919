#include "lab/run/keeper/family.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Appends the children of each of a process's threads. A process may end at any moment, and then
// has none.
static void append_children(GArray *pids, pid_t parent) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", parent);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *path = g_build_filename(folder, thread, "children", NULL);
        g_autofree char *list = NULL;
        if (!g_file_get_contents(path, &list, NULL, NULL))
            continue;
        char *rest = list;
        for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;)
            g_array_append_val(pids, child);
    }
}

static GArray *own_children(void) {
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    append_children(pids, getpid());
    return pids;
}

static uint64_t kilobytes(const char *status, const char *field) {
    const char *line = strstr(status, field);
    return line ? g_ascii_strtoull(line + strlen(field), NULL, 10) : 0;
}

// Address space says nothing: CUDA and the simulator both reserve terabytes that they never touch.
static uint64_t memory_of(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    g_autofree char *status = NULL;
    if (!g_file_get_contents(path, &status, NULL, NULL))
        return 0;
    const uint64_t held = kilobytes(status, "\nVmRSS:") + kilobytes(status, "\nVmSwap:");
    return (held - MIN(held, kilobytes(status, "\nRssFile:"))) * 1024;
}

Census family_census(uint32_t enough) {
    g_autoptr(GArray) pids = own_children();
    uint64_t memory_bytes = 0;
    for (guint i = 0; i < pids->len && pids->len <= enough; i++) {
        const pid_t pid = g_array_index(pids, pid_t, i);
        memory_bytes += memory_of(pid);
        append_children(pids, pid);
    }
    return (Census){pids->len, memory_bytes};
}

// Each generation's death makes the next one ours. Only our own children are signalled, because
// their numbers cannot pass to another process until we reap them.
void family_end(void) {
    do {
        g_autoptr(GArray) pids = own_children();
        for (guint i = 0; i < pids->len; i++) {
            const pid_t pid = g_array_index(pids, pid_t, i);
            kill(-pid, SIGKILL); // its whole group at a stroke, if it leads one
            kill(pid, SIGKILL);
        }
        for (guint i = 0; i < pids->len; i++)
            waitpid(g_array_index(pids, pid_t, i), NULL, 0);
    } while (waitpid(-1, NULL, WNOHANG) >= 0 || errno != ECHILD);
}
