#include "course/workspace/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/byte_order_mark.h"
#include "base/json_fields.h"

#define LOCK_FILE STORE_FOLDER "/lock"

enum { LARGEST_FILE_MB = 64 };

struct StoreLock {
    const Store *store;
    int descriptor;
};

static bool fail(GError **error, const char *verb, const char *path, const char *reason) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, WORKSPACE_ERROR, WORKSPACE_ERROR_FAILED, "Cannot %s %s: %s.", verb, name,
                reason);
    return false;
}

char *store_path(const Store *store, const char *name) {
    return g_build_filename(store->root, name, NULL);
}

bool store_has(const Store *store, const char *name) {
    g_autofree char *path = store_path(store, name);
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

StoreLock *store_lock(const Store *store, GError **error) {
    g_autofree char *path = store_path(store, LOCK_FILE);
    g_autoptr(StoreLock) lock = g_new(StoreLock, 1);
    *lock = (StoreLock){store, open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
    if (lock->descriptor >= 0 && TEMP_FAILURE_RETRY(flock(lock->descriptor, LOCK_EX)) == 0)
        return g_steal_pointer(&lock);
    fail(error, "write in", store->root, g_strerror(errno));
    return NULL;
}

// Closing is not enough: a child that another thread has just forked shares the descriptor.
void store_unlock(StoreLock *lock) {
    if (lock->descriptor >= 0) {
        flock(lock->descriptor, LOCK_UN);
        close(lock->descriptor);
    }
    g_free(lock);
}

GBytes *store_read(const Store *store, const char *name, GError **error) {
    g_autofree char *path = store_path(store, name);
    GStatBuf status;
    char *contents = NULL;
    gsize size = 0;
    if (g_stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || status.st_size >> 20 >= LARGEST_FILE_MB))
        fail(error, "read", path, "it is not an ordinary file of less than 64 MB");
    else if (g_file_get_contents(path, &contents, &size, NULL))
        return g_bytes_new_take(contents, size);
    else
        fail(error, "read", path, g_strerror(errno));
    return NULL;
}

bool store_write(const StoreLock *lock, const char *name, GBytes *contents, GError **error) {
    g_autofree char *path = store_path(lock->store, name);
    return atomic_write(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents),
                        WRITE_DURABLE, error);
}

// Versioned files

// Returns NULL, with no error, for a file that is damaged.
static json_t *parse_versioned_file(const VersionedFile *file, const Store *store, GError **error) {
    if (!store_has(store, file->name))
        return json_object();
    g_autoptr(GBytes) bytes = store_read(store, file->name, error);
    if (!bytes)
        return NULL;

    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    const size_t mark = byte_order_mark_size(text, size);
    json_auto_t *object = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, NULL);
    const json_int_t format = integer_in(object, "format");
    if (format > file->format)
        g_set_error(error, WORKSPACE_ERROR, WORKSPACE_ERROR_TOO_NEW,
                    "%s/%s has format %" JSON_INTEGER_FORMAT ", and this cudalab reads up to "
                    "format %d. Upgrade cudalab.",
                    store->root, file->name, format, file->format);
    else if (format >= 1 && file->is_valid(object))
        return json_incref(object);
    return NULL;
}

static bool set_aside(const VersionedFile *file, const Store *store, GError **error) {
    g_autoptr(GString) name = g_string_new(NULL);
    unsigned number = 0;
    do
        g_string_printf(name, "%s.damaged-%u", file->name, ++number);
    while (store_has(store, name->str));

    g_autofree char *path = store_path(store, file->name);
    g_autofree char *aside = store_path(store, name->str);
    if (g_rename(path, aside) < 0)
        return fail(error, "set aside the damaged", path, g_strerror(errno));
    g_ptr_array_add(store->notices,
                    g_strdup_printf("%s was damaged, and has been set aside as %s. Your programs "
                                    "are untouched. %s",
                                    file->name, name->str, file->recovery_advice));
    return true;
}

json_t *versioned_file_read(const VersionedFile *file, const Store *store, const StoreLock *lock,
                            GError **error) {
    GError *problem = NULL;
    json_t *object = parse_versioned_file(file, store, &problem);
    if (problem)
        g_propagate_error(error, problem);
    if (object || problem)
        return object;
    if (lock)
        return set_aside(file, store, error) ? json_object() : NULL;

    // Another instance may have put a valid file in its place by the time that we have the lock.
    g_autoptr(StoreLock) own = store_lock(store, error);
    return own ? versioned_file_read(file, store, own, error) : NULL;
}

bool versioned_file_write(const VersionedFile *file, const StoreLock *lock, json_t *object,
                          GError **error) {
    json_auto_t *owned = object;
    json_object_set_new(owned, "format", json_integer(file->format));
    g_autofree char *json = json_dumps(owned, JSON_INDENT(1) | JSON_SORT_KEYS);
    char *text = g_strconcat(json, "\n", NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return store_write(lock, file->name, bytes, error);
}
