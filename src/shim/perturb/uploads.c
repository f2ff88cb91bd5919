#include "shim/perturb/uploads.h"

#include <string.h>

enum { SHORTEST_UPLOAD = 16 }; // a few bytes may be the same by chance

// What is known of one region.
typedef struct {
    Extent upload; // the last; its width is 0 if there is none
    GBytes *sent;  // its bytes, once a kernel has started
    // Grids, counted from 1; 0 is none.
    uint64_t last_read; // of the upload
    uint64_t last_written;
} UploadHistory;

typedef struct {
    Listener listener;
    GHashTable *histories; // by Region
    uint64_t grids;        // that have started
} Uploads;

static void history_free(void *data) {
    UploadHistory *history = data;
    g_clear_pointer(&history->sent, g_bytes_unref);
    g_free(history);
}

static UploadHistory *history_of(Listener *self, const Region *region) {
    GHashTable *histories = ((Uploads *)self)->histories;
    UploadHistory *history = g_hash_table_lookup(histories, region);
    if (!history) {
        history = g_new0(UploadHistory, 1);
        g_hash_table_insert(histories, (void *)region, history);
    }
    return history;
}

static void on_region_ending(Listener *self, Region *region) {
    g_hash_table_remove(((Uploads *)self)->histories, region);
}

static void on_transfer(Listener *self, const Transfer *transfer) {
    const Extent *to = &transfer->written;
    if (!to->region)
        return;
    on_region_ending(self, to->region);
    const Region *from = transfer->read.region;
    if (transfer->kind == TRANSFER_COPY && !from && to->height == 1 && to->width >= SHORTEST_UPLOAD)
        history_of(self, to->region)->upload = *to;
}

// Listeners hear of a transfer before its bytes arrive, so the bytes are saved when a kernel could
// first change them.
static void keep_upload(G_GNUC_UNUSED void *region, void *data, G_GNUC_UNUSED void *unused) {
    UploadHistory *history = data;
    const Extent *upload = &history->upload;
    if (upload->width > 0 && !history->sent)
        history->sent = g_bytes_new(upload->region->data + upload->offset, upload->width);
}

static void on_grid_started(Listener *self, G_GNUC_UNUSED Grid *grid) {
    Uploads *uploads = (Uploads *)self;
    uploads->grids++;
    g_hash_table_foreach(uploads->histories, keep_upload, NULL);
}

static void on_access(Listener *self, const Access *access) {
    if (access->region->kind == REGION_SHARED || access->region->kind == REGION_INTERNAL)
        return;
    UploadHistory *history = history_of(self, access->region);
    const uint64_t now = ((Uploads *)self)->grids;
    if (access->kind != ACCESS_WRITE && history->sent)
        history->last_read = now;
    if (access->kind != ACCESS_READ)
        history->last_written = now;
}

bool uploads_are_echoed(Listener *uploads, const Extent *extent) {
    const uint64_t written = history_of(uploads, extent->region)->last_written;
    const uint8_t *data = extent->region->data + extent->offset;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, ((Uploads *)uploads)->histories);
    for (void *value = NULL;
         extent->height == 1 && g_hash_table_iter_next(&iterator, NULL, &value);) {
        const UploadHistory *history = value;
        if (history->last_read > 0 && history->last_read == written &&
            history->upload.width == extent->width &&
            memcmp(g_bytes_get_data(history->sent, NULL), data, extent->width) == 0)
            return true;
    }
    return false;
}

Listener *uploads_listener_new(void) {
    Uploads *uploads = g_new(Uploads, 1);
    *uploads = (Uploads){.listener = {.region_ending = on_region_ending,
                                      .transfer = on_transfer,
                                      .grid_started = on_grid_started,
                                      .access = on_access},
                         .histories = g_hash_table_new_full(NULL, NULL, NULL, history_free)};
    return &uploads->listener;
}
