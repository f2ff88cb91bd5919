#include "checks/memory/written.h"

#include "sim/core/worker_context.h"

// The main worker's listener. Those of the other workers have the same shadow slot.
static const Listener *tracker;

static ByteSet *incomplete_set(const Listener *self, const Region *region) {
    ByteSet *written = shadow_get(self, &region->shadows);
    return written && written->missing > 0 ? written : NULL;
}

const ByteSet *written_bytes(const Region *region) {
    return tracker ? incomplete_set(tracker, region) : NULL;
}

void written_bytes_add(const Region *region, uint64_t start, uint64_t end) {
    ByteSet *written = tracker ? incomplete_set(tracker, region) : NULL;
    if (written)
        byte_set_add(written, start, end);
}

static void on_region_created(Listener *self, Region *region) {
    listener_subscribe(self, region, true);
    if (region->kind == REGION_DEVICE || region->kind == REGION_HEAP ||
        region->kind == REGION_SHARED || region->kind == REGION_MANAGED ||
        region->kind == REGION_PINNED)
        shadow_set(self, &region->shadows, byte_set_new(region->size));
}

static void on_region_ending(Listener *self, Region *region) {
    g_free(shadow_get(self, &region->shadows));
    shadow_set(self, &region->shadows, NULL);
}

static void on_access(Listener *self, const Access *access) {
    ByteSet *written = incomplete_set(self, access->region);
    if (!written)
        listener_subscribe(self, access->region, false);
    else if (access->kind != ACCESS_READ)
        byte_set_add_pattern(written, access->pattern, access->start);
}

static void add_extent(const Extent *extent, ByteSet *written) {
    for (uint64_t row = 0; row < extent->height; row++) {
        const uint64_t start = extent->offset + row * extent->pitch;
        byte_set_add(written, start, start + extent->width);
    }
}

// What was unwritten stays so in its copy. The two extents have the same shape.
static void copy_extent(const Extent *to, ByteSet *copy, const Extent *from,
                        const ByteSet *original) {
    for (uint64_t row = 0; row < from->height; row++)
        byte_set_copy(copy, to->offset + row * to->pitch, original,
                      from->offset + row * from->pitch, from->width);
}

static void on_transfer(Listener *self, const Transfer *transfer) {
    const Extent *from = &transfer->read;
    const Extent *to = &transfer->written;
    ByteSet *written = to->region ? shadow_get(self, &to->region->shadows) : NULL;
    if (!written)
        return;
    const ByteSet *source = from->region ? incomplete_set(self, from->region) : NULL;
    if (source && transfer_stays_on_device(transfer))
        copy_extent(to, written, from, source);
    else if (written->missing > 0)
        add_extent(to, written);
    listener_subscribe(self, to->region, true);
}

void written_bytes_track(void) {
    Listener *listener = g_new(Listener, 1);
    *listener = (Listener){
        .region_created = on_region_created,
        .region_ending = on_region_ending,
        .transfer = on_transfer,
        .access = on_access,
        .shadow_name = "written bytes",
        .needed_in_replay = true,
    };
    listener_register(listener);
    if (worker == &main_worker)
        tracker = listener;
}
