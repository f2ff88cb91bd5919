// What one memory instruction of one warp costs on an H100. tests/checks/counters/h100.txt has the
// readings of that card's counters which these rules reproduce.
#pragma once

#include "sim/core/hooks.h"
#include "wire/counts.h"

typedef struct {
    uint64_t addresses[WARP_SIZE]; // multiples of `size`
    LaneMask lanes;
    uint32_t size;
    AccessKind kind;
    bool shared;
} MemoryRequest;

Traffic request_traffic(const MemoryRequest *request);
