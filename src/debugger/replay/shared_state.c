#include "debugger/replay/shared_state.h"

#include <string.h>
#include <sys/mman.h>

#include "sim/core/device.h"

SharedState *shared_state;

void *shared_memory_new(size_t size) {
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        device_unsupported((SourcePlace){0}, "more memory mappings than this computer allows");
    return memory;
}

const char *shared_state_intern(const char *name) {
    static GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    Mailbox *names = &shared_state->names;
    const size_t size = strlen(name) + 1;
    if (!g_hash_table_contains(kept, name)) {
        if (size > MAILBOX_BYTES - names->length)
            return "";
        g_hash_table_add(kept, memcpy(names->text + names->length, name, size));
        names->length += size;
    }
    return g_hash_table_lookup(kept, name);
}

void mailbox_write(Mailbox *mailbox, json_t *value) {
    const size_t length = json_dumpb(value, mailbox->text, MAILBOX_BYTES, JSON_COMPACT);
    mailbox->length = length <= MAILBOX_BYTES ? length : 0;
    json_decref(value);
}

json_t *mailbox_read(const Mailbox *mailbox) {
    return json_loadb(mailbox->text, mailbox->length, 0, NULL);
}
