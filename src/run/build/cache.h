// The cache of builds: a folder for each key, which whoever holds its lock may read and change. The
// lock keeps out other threads and other instances alike, so a second run that needs a build in
// progress waits for it. The cache only saves time: a run goes on without it if it cannot be
// written.
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

enum { CACHE_DEFAULT_MEGABYTES = 256 };

// Returns $XDG_CACHE_HOME/cudalab/NAME, having tried to make it. The caller frees it.
char *cache_folder(const char *name);

typedef struct {
    char *folder;
    int lock;
} CacheEntry;

// Waits for the lock, and marks the entry as used. Fails with G_IO_ERROR_TIMED_OUT after `seconds`.
CacheEntry *cache_entry_lock(const char *key, double seconds, GCancellable *cancellable,
                             GError **error);
void cache_entry_unlock(CacheEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheEntry, cache_entry_unlock)

// Removes the entries that were used longest ago, but none that is locked, until the rest fit in
// $CUDALAB_CACHE_MB.
void cache_trim(void);
