// Processes a list of items on a Slurm cluster, as a job array (docs/clusters.md). An item is any
// string, and the items that one task gets are its share. Tasks leave what they make in a folder
// that all nodes see, and `is_done` looks there: so merging, retrying and resuming are all a matter
// of asking what is left to do.
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    unsigned done; // items
    unsigned total;
    unsigned running; // tasks
    unsigned pending;
    const char *reason; // Slurm's word for why those wait, such as "Priority"; or NULL
    unsigned round;     // 1 at first, and one more with each retry
} ClusterProgress;

typedef struct {
    const char *folder;         // for the job's own files and the tasks' logs
    const char *const *command; // what a task runs, with the path of its share as one more word
    const char *const *options; // the user's own, for sbatch; or NULL
    const char *const *items;
    unsigned items_per_task; // 0 to have it chosen
    bool (*is_done)(const char *item, void *user_data);
    void (*progress)(const ClusterProgress *progress, void *user_data); // may be NULL
    void *user_data;
} ClusterPlan;

// Returns when every item is done or has had all its tries, and iterates the default main context
// meanwhile. It waits for any jobs that a killed run has left, and cancels its own if it is
// cancelled. It fails if Slurm refuses the job, or if no task gets anything done.
bool cluster_run(const ClusterPlan *plan, GCancellable *cancellable, GError **error);

// In a task: the items of its share. The caller frees them.
GStrv cluster_share(const char *path, GError **error);

// In a task: how many cores Slurm has given it; 0 if it does not say.
unsigned cluster_cores(void);
