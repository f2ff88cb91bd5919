#include "ptx/fatbin.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t entries_size;
} FatbinHeader;

typedef struct {
    uint16_t kind;
    uint16_t version;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t compressed_size;
    uint32_t options_offset;
    uint32_t code_version;
    uint32_t architecture;
} FatbinEntry;

typedef struct {
    uint32_t magic;
    uint32_t version;
    const void *fatbin;
    const void *const *linked; // in a linked wrapper, each file's fatbin, and then NULL
} FatbinWrapper;

static const char HEADER_MAGIC[] = "\x50\xED\x55\xBA";
static const char WRAPPER_MAGIC[] = "\xB1\x43\x62\x46";
// Only fatbin_link writes ENTRY_LINKED_PTX.
enum { ENTRY_PTX = 1, ENTRY_CUBIN = 2, ENTRY_LINKED_PTX = 0x8001, WRAPPER_LINKED = 2 };

bool fatbin_recognise(const void *image) {
    return strncmp(image, HEADER_MAGIC, 4) == 0 || strncmp(image, WRAPPER_MAGIC, 4) == 0;
}

static void append_text(GArray *texts, const char *payload, uint64_t size) {
    const PtxText text = {payload, strnlen(payload, size)};
    g_array_append_val(texts, text);
}

// Moves `at`, which starts at 0, past the next entry, and returns its payload; or NULL at the end.
static const char *next_entry(const char *fatbin, uint64_t *at, FatbinEntry *entry) {
    FatbinHeader header;
    memcpy(&header, fatbin, sizeof header);
    if (sizeof *entry > header.entries_size - *at)
        return NULL;
    memcpy(entry, fatbin + header.header_size + *at, sizeof *entry);
    const uint64_t start = *at + entry->header_size;
    if (entry->header_size < sizeof *entry || start > header.entries_size ||
        entry->payload_size > header.entries_size - start)
        return NULL;
    *at = start + entry->payload_size;
    return fatbin + header.header_size + start;
}

static FatbinContents find_in_fatbin(const char *fatbin, unsigned architecture, GArray *texts) {
    const guint known = texts->len;
    FatbinEntry entry, best = {0};
    const char *payload = NULL;
    uint64_t at = 0;
    for (const char *next; (next = next_entry(fatbin, &at, &entry));) {
        if (entry.kind == ENTRY_LINKED_PTX) {
            append_text(texts, next, entry.payload_size);
        } else if (entry.kind == ENTRY_PTX && entry.architecture <= architecture &&
                   entry.architecture >= best.architecture) {
            best = entry;
            payload = next;
        }
    }

    if (best.compressed_size != 0)
        return FATBIN_COMPRESSED;
    if (payload)
        append_text(texts, payload, best.payload_size);
    return texts->len > known ? FATBIN_HAS_PTX : FATBIN_NO_PTX;
}

FatbinContents fatbin_find_ptx(const void *image, unsigned architecture, GArray *texts) {
    if (strncmp(image, WRAPPER_MAGIC, 4) != 0)
        return find_in_fatbin(image, architecture, texts);
    const FatbinWrapper *wrapper = image;
    if (wrapper->version != WRAPPER_LINKED)
        return find_in_fatbin(wrapper->fatbin, architecture, texts);

    // libcudadevrt is among the linked files, and has no PTX that we need.
    FatbinContents contents = FATBIN_NO_PTX;
    for (const void *const *file = wrapper->linked; *file; file++) {
        const FatbinContents found = find_in_fatbin(*file, architecture, texts);
        contents = MIN(contents, found);
    }
    return contents;
}

// A linked wrapper's own fatbin has the cubin that nvlink made of all the files.
Cubin *fatbin_read_cubin(const void *image, unsigned architecture) {
    const char *fatbin =
        strncmp(image, WRAPPER_MAGIC, 4) == 0 ? ((const FatbinWrapper *)image)->fatbin : image;
    FatbinEntry entry;
    uint64_t at = 0;
    for (const char *payload; fatbin && (payload = next_entry(fatbin, &at, &entry));)
        if (entry.kind == ENTRY_CUBIN && entry.architecture == architecture &&
            entry.compressed_size == 0)
            return cubin_read(payload, entry.payload_size);
    return NULL;
}

void fatbin_link(GByteArray *fatbin, PtxText text) {
    FatbinHeader header = {.version = 1, .header_size = sizeof header};
    const FatbinEntry entry = {ENTRY_LINKED_PTX, .header_size = sizeof entry,
                               .payload_size = text.length};
    g_byte_array_set_size(fatbin, MAX(fatbin->len, sizeof header));
    g_byte_array_append(fatbin, (const guint8 *)&entry, sizeof entry);
    g_byte_array_append(fatbin, (const guint8 *)text.text, (guint)text.length);
    memcpy(&header.magic, HEADER_MAGIC, sizeof header.magic);
    header.entries_size = fatbin->len - sizeof header;
    memcpy(fatbin->data, &header, sizeof header);
}
