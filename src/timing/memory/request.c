#include "timing/memory/request.h"

#include "timing/model/card.h"

enum { BANKS = 32, BANK_WIDTH = 4 };

// Lists the lanes' addresses in rising order, and returns how many there are. Most come in order
// already, which insertion makes the quickest case.
static uint32_t sort_addresses(const MemoryRequest *request, LaneMask lanes, uint64_t *sorted) {
    uint32_t count = 0;
    FOR_ACTIVE_LANES(lane, lanes) {
        uint32_t place = count++;
        for (; place > 0 && sorted[place - 1] > request->addresses[lane]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = request->addresses[lane];
    }
    return count;
}

// Whether an address is the first of the sorted ones in its piece of `size` bytes.
static bool opens_piece(const uint64_t *sorted, uint32_t index, uint32_t size) {
    return index == 0 || sorted[index] / size != sorted[index - 1] / size;
}

// A sector travels once, whichever lanes want it. But atomics on one address take turns, and its
// sector travels again for each.
static Traffic global_traffic(const MemoryRequest *request, uint32_t *addresses) {
    uint64_t sorted[WARP_SIZE];
    const uint32_t count = sort_addresses(request, request->lanes, sorted);
    Traffic traffic = {.global_requests = 1};
    uint64_t bytes = 0;
    uint32_t trips = 0; // of this sector so far
    uint32_t turn = 0;  // at this address
    for (uint32_t i = 0; i < count; i++) {
        const bool repeats = !opens_piece(sorted, i, 1);
        *addresses += !repeats;
        if (repeats && request->kind != ACCESS_ATOMIC)
            continue;
        bytes += request->size;
        turn = repeats ? turn + 1 : 1;
        trips = opens_piece(sorted, i, SECTOR_SIZE) ? 0 : trips;
        if (turn > trips) {
            trips = turn;
            traffic.sectors++;
        }
    }
    traffic.fewest_sectors = round_up(bytes, SECTOR_SIZE) / SECTOR_SIZE;
    return traffic;
}

// A bank serves one word in a pass, to all the lanes that want it; but atomics take turns. A wide
// access is aligned, so its first bank stands for the others.
static uint32_t passes_for(const MemoryRequest *request, LaneMask lanes) {
    uint64_t sorted[WARP_SIZE];
    const uint32_t count = sort_addresses(request, lanes, sorted);
    uint8_t waiting[BANKS] = {0};
    uint32_t passes = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *bank = &waiting[sorted[i] / BANK_WIDTH % BANKS];
        *bank += request->kind == ACCESS_ATOMIC || opens_piece(sorted, i, BANK_WIDTH);
        passes = MAX(passes, *bank);
    }
    return passes;
}

static bool lanes_pair_up(const MemoryRequest *request, uint32_t distance) {
    FOR_ACTIVE_LANES(lane, request->lanes)
        if (lanes_have(request->lanes, lane ^ distance) &&
            request->addresses[lane] != request->addresses[lane ^ distance])
            return false;
    return true;
}

// A pass carries 128 bytes, so a warp's wide accesses go half or a quarter of it at a time. Twice
// as many lanes go together if they load in pairs.
static uint32_t lanes_in_a_pass(const MemoryRequest *request) {
    if (request->size <= BANK_WIDTH)
        return WARP_SIZE;
    const bool paired =
        request->kind == ACCESS_READ && (lanes_pair_up(request, 1) || lanes_pair_up(request, 2));
    return (paired ? 2 : 1) * BANKS * BANK_WIDTH / request->size;
}

static Traffic shared_traffic(const MemoryRequest *request, uint32_t *groups) {
    const uint32_t together = lanes_in_a_pass(request);
    const LaneMask group = ALL_LANES >> (WARP_SIZE - together);
    Traffic traffic = {.shared_requests = 1};
    for (uint32_t first = 0; first < WARP_SIZE; first += together) {
        if (request->lanes & group << first) {
            traffic.bank_conflicts += passes_for(request, request->lanes & group << first) - 1;
            ++*groups;
        }
    }
    return traffic;
}

Traffic request_traffic(const MemoryRequest *request) {
    uint32_t unused = 0;
    return request->shared ? shared_traffic(request, &unused) : global_traffic(request, &unused);
}

RequestCost request_cost(const MemoryRequest *request) {
    RequestCost cost = {0};
    const uint64_t conflicts = shared_traffic(request, &cost.passes).bank_conflicts;
    cost.passes += (uint32_t)conflicts;
    cost.sectors = (uint32_t)global_traffic(request, &cost.addresses).sectors;
    return cost;
}
