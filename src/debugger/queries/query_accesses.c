// The `accesses` query: which lane accesses which sector or bank.
#include "debugger/expr/pointer.h"
#include "debugger/queries/array_view.h"
#include "debugger/queries/query.h"
#include "timing/memory/request.h"

enum { SECTOR_SIZE = 32, BANKS = 32, BANK_WIDTH = 4 };

static const char *const KINDS[] = {
    [ACCESS_READ] = "read",
    [ACCESS_WRITE] = "write",
    [ACCESS_ATOMIC] = "atomic",
};

// From the start of the block's shared memory, whichever array the address names.
static int64_t shared_offset(uint64_t address) {
    return (int64_t)(address % (1U << SHARED_TAG_SHIFT)) - SHARED_ORIGIN;
}

// Wide accesses go some lanes at a time, and the degree is that of the worst group.
static uint64_t degree_of(MemoryRequest request, uint64_t conflicts) {
    const LaneMask lanes = request.lanes;
    const uint32_t together = CLAMP(BANKS * BANK_WIDTH / MAX(request.size, 1), 1, WARP_SIZE);
    uint64_t worst = MIN(conflicts, 1);
    for (uint32_t first = 0; first < WARP_SIZE; first += together) {
        request.lanes = lanes & ALL_LANES >> (WARP_SIZE - together) << first;
        worst = MAX(worst, request_traffic(&request).bank_conflicts);
    }
    return worst + 1;
}

static void set_cost(json_t *entry, const RecordedAccess *access, bool is_shared) {
    MemoryRequest request = {
        .lanes = access->lanes, .size = access->size, .kind = access->kind, .shared = is_shared};
    FOR_ACTIVE_LANES(lane, access->lanes)
        request.addresses[lane] = access->addresses[lane];
    const Traffic traffic = request_traffic(&request);
    if (is_shared) {
        reply_set_number(entry, "conflicts", (int64_t)traffic.bank_conflicts);
        reply_set_number(entry, "degree", (int64_t)degree_of(request, traffic.bank_conflicts));
    } else {
        reply_set_number(entry, "sectors", (int64_t)traffic.sectors);
        reply_set_number(entry, "fewest_sectors", (int64_t)traffic.fewest_sectors);
    }
}

static void name_address(const EvalContext *context, json_t *entry, uint64_t address) {
    g_auto(ArrayView) view = array_view_of(context, memory_object_at(context, address), NULL);
    const int64_t offset = (int64_t)(address - view.object.address);
    if (view.object.address == 0) {
        reply_take_text(entry, "text", pointer_text(context, address, &DEBUG_VOID_TYPE));
    } else {
        g_autofree char *name = array_view_name(&view);
        reply_set_text(entry, "name", name);
        reply_set_number(entry, "index", array_view_index(&view, address));
        reply_take_text(
            entry, "text",
            pointer_element(&view.object, name, view.element, array_view_index(&view, address)));
    }
    if (address_is_in(SHARED_WINDOW, address)) {
        reply_set_number(entry, "bank", (int64_t)(address / BANK_WIDTH % BANKS));
        reply_set_number(entry, "word", index_at(shared_offset(address), BANK_WIDTH));
    } else {
        reply_set_number(entry, "sector", index_at(offset, SECTOR_SIZE));
    }
}

static void add_access(const EvalContext *context, json_t *list, const RecordedAccess *access,
                       bool is_done) {
    const bool is_shared =
        address_is_in(SHARED_WINDOW, access->addresses[lanes_first(access->lanes)]);
    json_t *item = list_add_entry(list);
    reply_set_text(item, "kind", KINDS[access->kind]);
    reply_set_text(item, "space", is_shared ? "shared" : "global");
    reply_set_number(item, "size", access->size);
    reply_set_flag(item, "done", is_done);
    set_cost(item, access, is_shared);
    json_t *lanes = reply_add_list(item, "lanes");
    FOR_ACTIVE_LANES(lane, access->lanes) {
        json_t *entry = list_add_entry(lanes);
        reply_set_number(entry, "lane", lane);
        json_object_set_new(entry, "thread", dim3_to_json(warp_thread(context->warp, lane)));
        reply_set_number(entry, "address", (int64_t)access->addresses[lane]);
        reply_set_flag(entry, "stray", lanes_have(access->out_of_bounds, lane));
        name_address(context, entry, access->addresses[lane]);
    }
    reply_set_text(item, "array", string_in(json_array_get(lanes, 0), "name"));
}

json_t *reply_to_accesses(const Query *query) {
    if (!query_needs_kernel(query))
        return NULL;
    const StopState *stop = query->stop;
    const StoppedWarp *warp = &stop->warps[stop->thread / WARP_SIZE];
    const LineAccesses *line = stop->line ? stop->line : &warp->so_far;
    const bool is_previous = line->count == 0 && warp->before.count > 0;
    const LineAccesses *accesses = is_previous ? &warp->before : line;
    json_t *reply = reply_set_place(json_object(), accesses->place);
    reply_set_flag(reply, "previous", is_previous);
    json_t *list = reply_add_list(reply, "accesses");
    for (uint32_t i = 0; i < MIN(accesses->count, MOST_LINE_ACCESSES); i++)
        if (accesses->items[i].lanes != 0)
            add_access(query->context, list, &accesses->items[i],
                       is_previous || i < warp->so_far.count);
    return reply;
}
