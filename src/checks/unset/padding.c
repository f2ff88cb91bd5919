#include "checks/unset/padding.h"

#include <glib.h>

enum { MAX_ALIGNMENT = 16, MAX_STRUCT_SIZE = PADDING_REACH - 4 * MAX_ALIGNMENT };

static bool is_gap(const ByteSet *written, uint64_t start, uint64_t end) {
    return start > 0 && end <= written->size && byte_set_has(written, start - 1) &&
           byte_set_find(written, start, end, true) == end &&
           (end == written->size || byte_set_has(written, end));
}

// Padding follows a member and stops at a boundary larger than itself. In an array it comes again.
bool padding_surrounds(const ByteSet *written, uint64_t byte, uint64_t copy_start,
                       uint64_t copy_end) {
    uint64_t start = byte;
    while (start > 0 && byte - start < MAX_ALIGNMENT && !byte_set_has(written, start - 1))
        start--;
    const uint64_t end =
        byte_set_find(written, byte, MIN(byte + MAX_ALIGNMENT, written->size), true);
    const uint64_t alignment = UINT64_C(1) << g_bit_storage(end - start);
    if (alignment > MAX_ALIGNMENT || end % alignment != 0 || !is_gap(written, start, end))
        return false;

    for (uint64_t size = alignment; size <= MAX_STRUCT_SIZE; size += alignment)
        if (is_gap(written, start + size, end + size) ||
            (size < start && is_gap(written, start - size, end - size)))
            return true;
    // A lone struct. A gap at its very end is more likely an array's last element.
    return copy_end - copy_start <= MAX_STRUCT_SIZE &&
           (end < copy_end || end - start != sizeof(float));
}
