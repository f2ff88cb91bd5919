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

// A JSON object with a `format`, which holds one of cudalab's own records.
typedef struct {
    const char *name;
    int format;
    bool (*is_sound)(json_t *object);
    const char *consolation; // what to do once a damaged one has been set aside
} Ledger;

// Returns an empty object if there is no such file, or if it is damaged; that is then set aside,
// with a notice. `lock` is NULL unless the caller already holds it.
json_t *ledger_read(const Ledger *ledger, const Store *store, const StoreLock *lock,
                    GError **error);

// Takes over `object`, and gives it its format.
bool ledger_write(const Ledger *ledger, const StoreLock *lock, json_t *object, GError **error);
