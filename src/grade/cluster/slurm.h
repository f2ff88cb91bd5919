// Slurm's own commands. The user's jobs for one folder of results all have one name, so a later
// run finds them with no record of its own.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Refuses those of the user's options for sbatch that would undo ours.
bool slurm_check_options(const char *const *options, GError **error);

// How many tasks one array may have; 0 on failure.
unsigned slurm_largest_array(GError **error);

typedef struct {
    const char *name;
    const char *folder; // where each task leaves its NUMBER.log
    unsigned tasks;     // numbered from 0
    const char *const *options;
    const char *const *command; // a script, and its arguments
} SlurmArray;

bool slurm_submit(const SlurmArray *array, GError **error);

typedef struct {
    unsigned running;
    unsigned pending;
    const char *reason; // Slurm's word for why the first of those waits, interned; or NULL
} SlurmQueue;

bool slurm_read_queue(const char *name, SlurmQueue *queue, GError **error);
bool slurm_cancel(const char *name, GError **error);
