#include "debugger/replay/shared_state.h"

#include <string.h>
#include <sys/mman.h>

#include "sim/core/device.h"

Board *board;

void *board_share(size_t size) {
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        device_unsupported((SourcePlace){0}, "more memory mappings than this computer allows");
    return memory;
}

const char *board_keep(const char *name) {
    static GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    Letter *names = &board->names;
    const size_t size = strlen(name) + 1;
    if (!g_hash_table_contains(kept, name)) {
        if (size > LETTER_BYTES - names->length)
            return "";
        g_hash_table_add(kept, memcpy(names->text + names->length, name, size));
        names->length += size;
    }
    return g_hash_table_lookup(kept, name);
}

void letter_write(Letter *letter, json_t *value) {
    const size_t length = json_dumpb(value, letter->text, LETTER_BYTES, JSON_COMPACT);
    letter->length = length <= LETTER_BYTES ? length : 0;
    json_decref(value);
}

json_t *letter_read(const Letter *letter) {
    return json_loadb(letter->text, letter->length, 0, NULL);
}
