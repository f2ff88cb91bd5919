// How a workspace's files are written so that nothing is lost: by one instance at a time, and each
// either whole or not at all.
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "course/workspace/error.h"

// The folder within a workspace that holds cudalab's own files, and marks it as one.
#define STORE_FOLDER ".cudalab"

typedef struct {
    char *root;
    GPtrArray *notices; // of char *: sentences that the user has yet to be told
} Store;

// Keeps other instances from writing until it is released, or this process dies.
typedef struct StoreLock StoreLock;
StoreLock *store_lock(const Store *store, GError **error);
void store_unlock(StoreLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreLock, store_unlock)

// Names are relative to the root. The caller frees the path.
char *store_path(const Store *store, const char *name);

// Whether anything has this name, even a link to nothing.
bool store_has(const Store *store, const char *name);

GBytes *store_read(const Store *store, const char *name, GError **error);

// Replaces a file, and returns once it is on the disk.
bool store_write(const StoreLock *lock, const char *name, GBytes *contents, GError **error);

// One of cudalab's own JSON files, such as progress.json. Its `format` field is its version.
typedef struct {
    const char *name;
    int format;
    bool (*is_valid)(json_t *object);
    const char *recovery_advice; // what the user should do if the file was damaged
} VersionedFile;

// Returns an empty object if the file is missing or damaged. A damaged file is renamed, and a
// notice says so. `lock` is NULL unless the caller already holds it.
json_t *versioned_file_read(const VersionedFile *file, const Store *store, const StoreLock *lock,
                            GError **error);

// Takes ownership of `object`, and sets its `format` field.
bool versioned_file_write(const VersionedFile *file, const StoreLock *lock, json_t *object,
                          GError **error);
