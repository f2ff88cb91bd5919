#include "sim/access.h"

#include <string.h>

#include "sim/block.h"
#include "sim/device.h"

enum { MAX_ACCESS_SIZE = 32 };

// One instruction's accesses. Addresses are generic: those of other spaces have their window added.
typedef struct {
    Access access;
    const Instruction *instruction;
    Mover mover;
    uint64_t base; // the window, or for wide addresses the instruction's offset
    bool wide;
} Request;

static uint64_t address_of(const Request *request, uint32_t lane) {
    const MemoryOperand *memory = &request->instruction->memory;
    const uint64_t value = warp_read(request->access.warp, memory->address, request->wide, lane);
    return request->base + (request->wide ? value : (uint32_t)(value + (uint64_t)memory->offset));
}

static bool is_in_window(uint64_t address, uint64_t window) {
    return address - window < WINDOW_SIZE;
}

static inline Region *region_near(const Warp *warp, uint64_t address) {
    Block *block = warp->block;
    if (is_in_window(address, SHARED_WINDOW)) {
        const uint32_t array = ((uint32_t)address >> SHARED_TAG_SHIFT) - 1;
        if (array < block->array_count)
            return &block->arrays[array];
        return array == RESERVED_SHARED_ARRAY ? &block->reserved : NULL;
    }
    if (is_in_window(address, PARAMETER_WINDOW))
        return &block->grid->parameters;
    return memory_nearest(address);
}

// Fills in the offsets, and the lowest and highest address. Returns false if some lane is
// misaligned or too far from the others.
static inline bool measure(Request *request, LaneMask lanes, uint64_t *lowest, uint64_t *highest) {
    Access *access = &request->access;
    const void *addresses = warp_register(access->warp, request->instruction->memory.address);
    const uint32_t first = lanes_first(lanes);
    int32_t distances[WARP_SIZE];
    uint32_t far = 0;
    if (request->wide) {
        const uint64_t *wide = addresses;
        FOR_LANES(lane) {
            const uint64_t distance = wide[lane] - wide[first];
            distances[lane] = (int32_t)((uint32_t)distance & lanes_select(lanes, lane));
            far |= (uint32_t)((distance + (UINT64_C(1) << 31)) >> 32) & lanes_select(lanes, lane);
        }
    } else {
        const uint32_t *narrow = addresses;
        FOR_LANES(lane)
            distances[lane] = (int32_t)((narrow[lane] - narrow[first]) & lanes_select(lanes, lane));
    }

    int32_t least = 0;
    int32_t most = 0;
    uint32_t bits = 0;
    FOR_LANES(lane) {
        least = MIN(least, distances[lane]);
        most = MAX(most, distances[lane]);
        bits |= (uint32_t)distances[lane];
    }
    FOR_LANES(lane)
        access->offsets[lane] =
            ((uint32_t)distances[lane] - (uint32_t)least) & lanes_select(lanes, lane);

    const uint64_t anchor = address_of(request, first);
    *lowest = anchor + (uint64_t)(int64_t)least;
    *highest = anchor + (uint64_t)(int64_t)most;
    access->lanes = lanes;
    return far == 0 && ((anchor | bits) & (access->size - 1)) == 0;
}

static bool is_on_stack(const Warp *warp, uint64_t address, uint64_t size) {
    const uint64_t offset = address - (LOCAL_WINDOW + STACK_ORIGIN);
    return offset < WINDOW_SIZE && offset + size <= warp->frame->stack_end;
}

// Local memory is interleaved, so the mover is given a plain copy of each lane's bytes.
static void move_local_by_lane(Request *request, uint32_t start) {
    Access *access = &request->access;
    Stack *stack = &access->warp->stack;
    _Alignas(MAX_ACCESS_SIZE) uint8_t copies[WARP_SIZE][MAX_ACCESS_SIZE] = {0};
    uint32_t places[WARP_SIZE] = {0};
    FOR_ACTIVE_LANES(lane, access->lanes) {
        places[lane] = start + access->offsets[lane];
        access->offsets[lane] = lane * MAX_ACCESS_SIZE;
        if (access->kind == ACCESS_READ)
            stack_read(stack, lane, places[lane], copies[lane], access->size);
    }
    request->mover(access, copies[0]);
    if (access->kind != ACCESS_READ)
        FOR_ACTIVE_LANES(lane, access->lanes)
            stack_write(stack, lane, places[lane], copies[lane], access->size);
}

void access_stack(Warp *warp, const Instruction *instruction, uint32_t offset, LaneMask lanes) {
    const MemoryOperand *memory = &instruction->memory;
    for (uint32_t i = 0; i < memory->elements; i++, offset += memory->element_size) {
        void *values = warp_register(warp, instruction->sources[i]);
        if (memory->kind == ACCESS_READ)
            stack_load(&warp->stack, offset, memory->element_size, values, lanes);
        else
            stack_store(&warp->stack, offset, memory->element_size, values, lanes);
    }
}

// Does the access if all of `lanes` are well inside one region, or inside their stacks.
static inline bool try_together(Request *request, LaneMask lanes) {
    Access *access = &request->access;
    Warp *warp = access->warp;
    uint64_t lowest = 0;
    uint64_t highest = 0;
    if (!measure(request, lanes, &lowest, &highest))
        return false;

    if (is_in_window(lowest, LOCAL_WINDOW)) {
        if (access->kind == ACCESS_ATOMIC || !is_on_stack(warp, lowest, access->size) ||
            !is_on_stack(warp, highest, access->size))
            return false;
        const uint32_t start = (uint32_t)lowest - STACK_ORIGIN;
        if (lowest == highest)
            access_stack(warp, request->instruction, start, lanes);
        else
            move_local_by_lane(request, start);
        return true;
    }

    Region *region = region_near(warp, lowest);
    if (!region || !region_holds(region, lowest, highest - lowest + access->size))
        return false;
    // Another host thread may be about to write there.
    if (request->instruction->memory.order != ORDER_WEAK && region_is_host_visible(region))
        device.changes++;
    access->region = region;
    access->start = lowest - region->address;
    access->end = highest - region->address + access->size;
    ANNOUNCE_TO(device.access_listeners, access, access);
    request->mover(access, region->data + access->start);
    return true;
}

// Says what is wrong with a lane's address, and returns where hardware would take the bytes from if
// the simulator keeps them.
static uint8_t *diagnose(Stray *stray) {
    const Warp *warp = stray->warp;
    const Region *region = stray->region = region_near(warp, stray->address);
    const int64_t offset = region ? (int64_t)(stray->address - region->address) : 0;
    stray->fault = FAULT_ILLEGAL_ADDRESS;

    if (stray->address % stray->size != 0) {
        stray->cause = STRAY_MISALIGNED;
        stray->fault = FAULT_MISALIGNED;
    } else if (is_on_stack(warp, stray->address, stray->size)) {
        stray->cause = STRAY_WRONG_SPACE;
        stray->fault = FAULT_ADDRESS_SPACE;
    } else if (is_in_window(stray->address, LOCAL_WINDOW)) {
        // Hardware sets aside the whole stack limit, however little is in use, and more below it.
        const int64_t place = (int64_t)(uint32_t)stray->address - STACK_ORIGIN;
        stray->cause = STRAY_STACK;
        if (place < (int64_t)device.stack_limit)
            stray->fault = FAULT_NONE;
    } else if (!region) {
        stray->cause = STRAY_UNMAPPED;
    } else if (region->kind == REGION_SHARED) {
        const int64_t place = region->data - warp->block->shared + offset;
        stray->cause = STRAY_OUTSIDE;
        if (place >= -H100_SHARED_RESERVED &&
            place + (int64_t)stray->size <= warp->block->shared_size) {
            stray->fault = FAULT_NONE;
            return warp->block->shared + place;
        }
    } else {
        stray->cause = region->data ? STRAY_OUTSIDE : STRAY_FREED;
        if (region_forgives(region, offset))
            stray->fault = FAULT_NONE;
        if (region_has_slack(region, offset, stray->size))
            return region->data + offset;
    }
    return NULL;
}

static uint8_t *report_stray(Stray stray) {
    uint8_t *data = diagnose(&stray);
    ANNOUNCE(stray, &stray);
    device.fault = stray.fault;
    return data;
}

// A stray that hardware forgives reads zeros and writes nowhere, unless its bytes are kept.
static void move_stray(Request *request, uint32_t lane, uint64_t address) {
    Access *access = &request->access;
    uint8_t *data = report_stray((Stray){.warp = access->warp,
                                         .lane = lane,
                                         .kind = access->kind,
                                         .address = address,
                                         .size = access->size});
    if (device.fault)
        return;
    _Alignas(MAX_ACCESS_SIZE) uint8_t nowhere[MAX_ACCESS_SIZE] = {0};
    memset(access->offsets, 0, sizeof access->offsets);
    access->lanes = LANE_BITS[lane];
    request->mover(access, data ? data : nowhere);
}

static LaneMask lanes_in_region(const Request *request, LaneMask lanes, const Region *region) {
    LaneMask inside = 0;
    FOR_ACTIVE_LANES(lane, lanes)
        if (region_holds(region, address_of(request, lane), request->access.size))
            inside |= LANE_BITS[lane];
    return inside;
}

static void move_in_groups(Request *request, LaneMask lanes) {
    while (lanes != 0 && !device.fault) {
        const uint32_t first = lanes_first(lanes);
        const uint64_t address = address_of(request, first);
        const Region *region = region_near(request->access.warp, address);
        const bool inside = region && region_holds(region, address, request->access.size);
        LaneMask group = inside ? lanes_in_region(request, lanes, region) : 0;
        if (group == 0 || !try_together(request, group)) {
            group = LANE_BITS[first];
            if (!try_together(request, group))
                move_stray(request, first, address);
        }
        lanes &= ~group;
    }
}

LaneMask access_memory(Warp *warp, const Instruction *instruction, LaneMask lanes, Mover mover) {
    const MemoryOperand *memory = &instruction->memory;
    Request request;
    request.access.warp = warp;
    request.access.region = NULL;
    request.access.is_builtin = false;
    request.access.kind = memory->kind;
    request.access.size = (uint32_t)memory->element_size * memory->elements;
    request.instruction = instruction;
    request.mover = mover;
    request.wide = memory->space != PTX_SHARED && memory->space != PTX_LOCAL;
    if (request.wide)
        request.base = (uint64_t)memory->offset;
    else
        request.base = memory->space == PTX_SHARED ? SHARED_WINDOW : LOCAL_WINDOW;

    if (try_together(&request, lanes))
        return 0;
    move_in_groups(&request, lanes);
    if (!device.fault)
        return 0;
    warp_exit(warp, warp->frame, lanes);
    return lanes;
}

bool access_bytes(Warp *warp, uint32_t lane, AccessKind kind, uint64_t address, void *bytes,
                  uint32_t size) {
    Region *region = region_near(warp, address);
    if (is_on_stack(warp, address, size)) {
        if (kind == ACCESS_READ)
            stack_read(&warp->stack, lane, (uint32_t)address - STACK_ORIGIN, bytes, size);
        else
            stack_write(&warp->stack, lane, (uint32_t)address - STACK_ORIGIN, bytes, size);
    } else if (region && region_holds(region, address, size)) {
        const uint64_t start = address - region->address;
        const Access access = {.warp = warp,
                               .region = region,
                               .start = start,
                               .end = start + size,
                               .lanes = LANE_BITS[lane],
                               .size = size,
                               .kind = kind,
                               .is_builtin = true};
        ANNOUNCE(access, &access);
        memcpy(kind == ACCESS_READ ? bytes : region->data + start,
               kind == ACCESS_READ ? region->data + start : bytes, size);
    } else {
        memset(bytes, 0, size);
        report_stray(
            (Stray){.warp = warp, .lane = lane, .kind = kind, .address = address, .size = size});
    }
    return !device.fault;
}

char *access_read_string(Warp *warp, uint32_t lane, uint64_t address, size_t most) {
    GString *text = g_string_new(NULL);
    char character = 0;
    while (text->len < most &&
           access_bytes(warp, lane, ACCESS_READ, address + text->len, &character, 1) &&
           character != '\0')
        g_string_append_c(text, character);
    return g_string_free(text, device.fault != FAULT_NONE);
}
