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

// The same rules, for the time model. L1 has the same banks as shared memory.
typedef struct {
    uint32_t passes;
    uint32_t sectors;
    uint32_t addresses; // different ones
} RequestCost;

RequestCost request_cost(const MemoryRequest *request);
