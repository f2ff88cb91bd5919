// Converts threads, positions and paths to and from the JSON of the debug protocol.
#pragma once

#include "base/json_fields.h"
#include "debugger/replay/shared_state.h"

static inline uint64_t element_of(const json_t *array, size_t index) {
    return (uint64_t)json_integer_value(json_array_get(array, index));
}

static inline json_t *dim3_to_json(Dim3 size) {
    return json_pack("[III]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
}

static inline json_t *thread_to_json(ReplayThread id) {
    return json_pack("{sI so si}", "grid", (json_int_t)id.grid, "block", dim3_to_json(id.block),
                     "thread", (int)id.thread);
}

static inline ReplayThread thread_from_json(const json_t *object) {
    const json_t *block = json_object_get(object, "block");
    return (ReplayThread){number_in(object, "grid"),
                          {(uint32_t)element_of(block, 0), (uint32_t)element_of(block, 1),
                           (uint32_t)element_of(block, 2)},
                          (uint32_t)number_in(object, "thread")};
}

static inline ReplayThread thread_of(const Warp *warp, uint32_t lane) {
    return (ReplayThread){warp->block->grid->serial, warp->block->index,
                          warp->index * WARP_SIZE + lane};
}

// A path may be any bytes. The tool repairs those on the wire in the same way.
static inline json_t *path_to_json(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return json_string(valid);
}
