#include "run/build/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "run/process/descriptor.h"
#include "run/process/scratch.h"

// The number changes with the layout of an entry, or of the stage that its program was built on.
#define BUILDS "builds-1"

enum {
    RETRY_MICROSECONDS = 5000,
    // An entry counts as at least this much, which bounds the number that a trim looks through.
    SMALLEST_ENTRY_BYTES = 256 << 10,
};

char *cache_folder(const char *name) {
    char *folder = g_build_filename(g_get_user_cache_dir(), "cudalab", name, NULL);
    g_mkdir_with_parents(folder, S_IRWXU);
    return folder;
}

// Returns a descriptor that holds the lock, or -1 with errno EWOULDBLOCK if it is worth retrying.
static Descriptor try_lock(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "lock", NULL);
    if (mkdir(folder, S_IRWXU) < 0 && errno != EEXIST)
        return -1;
    g_auto(Descriptor) lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0 ? errno != ENOENT : flock(lock, LOCK_EX | LOCK_NB) < 0)
        return -1;

    struct stat status;
    if (lock >= 0 && fstat(lock, &status) == 0 && status.st_nlink > 0)
        return g_steal_fd(&lock);
    errno = EWOULDBLOCK; // a trim has removed the entry from under us
    return -1;
}

// A child that another thread has just forked holds a copy of the descriptor for a moment, so
// closing alone would not do.
static void unlock(Descriptor lock) {
    flock(lock, LOCK_UN);
    close(lock);
}

CacheEntry *cache_entry_lock(const char *key, double seconds, GCancellable *cancellable,
                             GError **error) {
    g_autofree char *builds = cache_folder(BUILDS);
    g_autofree char *folder = g_build_filename(builds, key, NULL);
    g_autoptr(GTimer) waited = g_timer_new();
    Descriptor lock = -1;
    while ((lock = try_lock(folder)) < 0) {
        const bool busy = errno == EWOULDBLOCK;
        if (!busy || g_timer_elapsed(waited, NULL) > seconds) {
            g_set_error(error, G_IO_ERROR, busy ? G_IO_ERROR_TIMED_OUT : G_IO_ERROR_FAILED,
                        "Cannot lock %s.", folder);
            return NULL;
        }
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        g_usleep(RETRY_MICROSECONDS);
    }
    utimensat(AT_FDCWD, folder, NULL, 0);

    CacheEntry *entry = g_new(CacheEntry, 1);
    *entry = (CacheEntry){g_steal_pointer(&folder), lock};
    return entry;
}

void cache_entry_unlock(CacheEntry *entry) {
    unlock(entry->lock);
    g_free(entry->folder);
    g_free(entry);
}

typedef struct {
    char *folder;
    gint64 used; // in microseconds
    guint64 bytes;
} CacheUsage;

static void usage_clear(void *data) {
    g_free(((CacheUsage *)data)->folder);
}

static int latest_first(const void *first, const void *second) {
    const gint64 a = ((const CacheUsage *)first)->used;
    const gint64 b = ((const CacheUsage *)second)->used;
    return (a < b) - (a > b);
}

static CacheUsage measure(const char *builds, const char *key) {
    CacheUsage usage = {.folder = g_build_filename(builds, key, NULL)};
    struct stat status;
    if (stat(usage.folder, &status) == 0)
        usage.used = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;

    g_autoptr(GDir) files = g_dir_open(usage.folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(usage.folder, name, NULL);
        if (stat(path, &status) == 0)
            usage.bytes += (guint64)status.st_size;
    }
    usage.bytes = MAX(usage.bytes, SMALLEST_ENTRY_BYTES);
    return usage;
}

static guint64 capacity(void) {
    const char *setting = g_getenv("CUDALAB_CACHE_MB");
    guint64 megabytes = CACHE_DEFAULT_MEGABYTES;
    if (setting)
        g_ascii_string_to_unsigned(setting, 10, 0, G_MAXUINT32, &megabytes, NULL);
    return megabytes << 20;
}

// The entry is renamed first, so that nobody can lock it while it is half gone.
static void evict(const char *folder) {
    const Descriptor lock = try_lock(folder);
    if (lock < 0)
        return;
    g_autofree char *evicted = g_strconcat(folder, ".evicted", NULL);
    g_autofree char *evicted_lock = g_build_filename(evicted, "lock", NULL);
    if (rename(folder, evicted) == 0)
        unlink(evicted_lock);
    unlock(lock);
    scratch_remove(evicted);
}

void cache_trim(void) {
    g_autofree char *builds = cache_folder(BUILDS);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(CacheUsage));
    g_array_set_clear_func(entries, usage_clear);
    g_autoptr(GDir) keys = g_dir_open(builds, 0, NULL);
    for (const char *key; keys && (key = g_dir_read_name(keys));) {
        const CacheUsage usage = measure(builds, key);
        g_array_append_val(entries, usage);
    }
    g_array_sort(entries, latest_first);

    const guint64 room = capacity();
    guint64 total = 0;
    for (guint i = 0; i < entries->len; i++) {
        const CacheUsage *entry = &g_array_index(entries, CacheUsage, i);
        total += entry->bytes;
        if (total > room)
            evict(entry->folder);
    }
}
