#include "checks/memory/padding.h"

#include <string.h>

enum { MAX_ALIGNMENT = 16, MAX_STRUCT_SIZE = 256 };

static bool is_gap(const ByteSet *written, uint64_t start, uint64_t end) {
    return start > 0 && end <= written->size && byte_set_has(written, start - 1) &&
           byte_set_find(written, start, end, true) == end &&
           (end == written->size || byte_set_has(written, end));
}

// Padding follows a member and stops at a boundary larger than itself. In an array it comes again.
bool padding_surrounds(const ByteSet *written, uint64_t byte) {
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
    return written->size <= MAX_STRUCT_SIZE &&
           (end < written->size || end - start != sizeof(float));
}

static bool is_companion(const PtxInstruction *load, const PtxInstruction *other) {
    return other != load && other->location == load->location &&
           g_str_has_prefix(other->opcode, "ld.") && !g_str_has_prefix(other->opcode, "ld.param");
}

// nvcc copies a struct with a run of loads in one statement, with vectors, or byte by byte.
bool padding_load_is_of_struct(const Warp *warp) {
    const Instruction *load = warp->instruction;
    const GArray *instructions = warp->frame->function->ptx->instructions;
    if (!g_str_has_prefix(load->ptx->opcode, "ld."))
        return false;
    bool found = load->memory.element_size == 1 || load->memory.elements > 1;
    for (guint i = 0; !found && i < instructions->len; i++)
        found = is_companion(load->ptx, &g_array_index(instructions, PtxInstruction, i));
    return found;
}

bool padding_is_near_members(const ByteSet *written, uint64_t byte) {
    const uint64_t end = MIN(byte + MAX_STRUCT_SIZE, written->size);
    return byte_set_find(written, byte - MIN(byte, MAX_STRUCT_SIZE), end, true) < end;
}
