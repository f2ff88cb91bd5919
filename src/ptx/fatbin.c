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
enum { ENTRY_PTX = 1, ENTRY_LINKED_PTX = 0x8001, WRAPPER_LINKED = 2 };

bool fatbin_recognise(const void *image) {
    return strncmp(image, HEADER_MAGIC, 4) == 0 || strncmp(image, WRAPPER_MAGIC, 4) == 0;
}

static void append_text(GArray *texts, const char *payload, uint64_t size) {
    const PtxText text = {payload, strnlen(payload, size)};
    g_array_append_val(texts, text);
}

static FatbinContents find_in_fatbin(const char *fatbin, unsigned architecture, GArray *texts) {
    FatbinHeader header;
    memcpy(&header, fatbin, sizeof header);
    const guint known = texts->len;
    FatbinEntry best = {0};
    const char *payload = NULL;
    for (uint64_t at = 0; sizeof(FatbinEntry) <= header.entries_size - at;) {
        FatbinEntry entry;
        memcpy(&entry, fatbin + header.header_size + at, sizeof entry);
        at += entry.header_size;
        if (entry.header_size < sizeof entry || at > header.entries_size ||
            entry.payload_size > header.entries_size - at)
            break;
        if (entry.kind == ENTRY_LINKED_PTX) {
            append_text(texts, fatbin + header.header_size + at, entry.payload_size);
        } else if (entry.kind == ENTRY_PTX && entry.architecture <= architecture &&
                   entry.architecture >= best.architecture) {
            best = entry;
            payload = fatbin + header.header_size + at;
        }
        at += entry.payload_size;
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
