#include "trace/objects.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/uio.h>
#include <unistd.h>

#include "trace/machine.h"

enum { REMEMBERED_FREES = 256 };

static const char *const kind_names[OBJECT_KIND_COUNT] = {
    [OBJECT_DEVICE] = "device",   [OBJECT_PINNED] = "pinned", [OBJECT_MANAGED] = "managed",
    [OBJECT_STREAM] = "stream",   [OBJECT_EVENT] = "event",   [OBJECT_HANDLE] = "handle",
    [OBJECT_CONTEXT] = "context", [OBJECT_MODULE] = "module", [OBJECT_GRAPH] = "graph",
};

typedef struct {
    ObjectKind kind;
    uint64_t value;
    uint64_t size;
    uint64_t number;
} TracedObject;

static GMutex lock;
static GTree *live; // of TracedObject
static uint64_t created[OBJECT_KIND_COUNT];
static TracedObject freed[REMEMBERED_FREES]; // a ring of the latest
static uint64_t freed_count;

static bool is_memory(ObjectKind kind) {
    return kind <= OBJECT_MANAGED;
}

// All memory has one space of addresses, and each kind of handle its own. Within a space, objects
// that overlap are equal, so a one-byte key finds the allocation that holds it.
static int compare_objects(const void *first, const void *second, G_GNUC_UNUSED void *unused) {
    const TracedObject *a = first;
    const TracedObject *b = second;
    if (a->kind != b->kind && !(is_memory(a->kind) && is_memory(b->kind)))
        return a->kind < b->kind ? -1 : 1;
    if (a->value < b->value)
        return b->value - a->value < a->size ? 0 : -1;
    return a->value - b->value < b->size ? 0 : 1;
}

static GMutexLocker *lock_objects(void) {
    GMutexLocker *locker = g_mutex_locker_new(&lock);
    if (!live)
        live = g_tree_new_full(compare_objects, NULL, g_free, NULL);
    return locker;
}

static const TracedObject *find(ObjectKind kind, uint64_t value) {
    return g_tree_lookup(live, &(TracedObject){.kind = kind, .value = value, .size = 1});
}

static const TracedObject *find_freed(uint64_t address) {
    for (uint64_t age = 1; age <= MIN(freed_count, REMEMBERED_FREES); age++) {
        const TracedObject *object = &freed[(freed_count - age) % REMEMBERED_FREES];
        if (address - object->value < object->size)
            return object;
    }
    return NULL;
}

static const TracedObject *add(ObjectKind kind, uint64_t value, uint64_t size) {
    TracedObject *object = g_new(TracedObject, 1);
    *object = (TracedObject){kind, value, is_memory(kind) ? MAX(size, 1) : 1, ++created[kind]};
    // Whatever is in the way has gone without a call that says so, as at cudaDeviceReset.
    while (g_tree_remove(live, object)) {
    }
    g_tree_insert(live, object, object);
    return object;
}

void object_created(ObjectKind kind, uint64_t value, uint64_t size) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_objects();
    if (value)
        add(kind, value, size);
}

void object_destroyed(ObjectKind kind, uint64_t value) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_objects();
    const TracedObject *object = find(kind, value);
    if (!object)
        return;
    if (is_memory(kind))
        freed[freed_count++ % REMEMBERED_FREES] = *object;
    g_tree_remove(live, object);
}

uint64_t object_number(ObjectKind kind, uint64_t value) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_objects();
    const TracedObject *object = find(kind, value);
    return (object ? object : add(kind, value, 1))->number;
}

void object_append_handle(GString *text, ObjectKind kind, uint64_t value) {
    if (value)
        g_string_append_printf(text, "%s#%" PRIu64, kind_names[kind], object_number(kind, value));
    else
        g_string_append(text, "NULL");
}

// Returns 0 or an errno. The kernel does the reading, and so reports a bad address as EFAULT.
static int read_memory(uint64_t address, void *into, size_t size) {
    const struct iovec local = {into, size};
    const struct iovec remote = {word_as_pointer(address), size};
    const ssize_t count = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    if (count < 0)
        return errno;
    return (size_t)count == size ? 0 : EFAULT;
}

static void append_inside(GString *text, const TracedObject *object, uint64_t address) {
    g_string_append_printf(text, "%s#%" PRIu64, kind_names[object->kind], object->number);
    if (address != object->value)
        g_string_append_printf(text, "+%" PRIu64, address - object->value);
}

void object_append_pointer(GString *text, uint64_t address) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_objects();
    const TracedObject *allocation = find(OBJECT_DEVICE, address);
    const TracedObject *former = find_freed(address);
    char byte = 0;
    if (address == 0) {
        g_string_append(text, "NULL");
    } else if (allocation) {
        append_inside(text, allocation, address);
    } else if (read_memory(address, &byte, sizeof byte) != EFAULT &&
               !(former && former->value == address)) {
        g_string_append(text, "host");
    } else if (former) {
        append_inside(text, former, address);
        g_string_append(text, " (freed)");
    } else {
        g_string_append(text, "unknown");
    }
}

bool object_read_host(uint64_t address, void *into, size_t size) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_objects();
    return !find(OBJECT_DEVICE, address) && read_memory(address, into, size) == 0;
}
