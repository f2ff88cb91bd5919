// The question of which lane touches which sector or bank.
#include "checks/counters/request.h"
#include "debugger/expr/pointer.h"
#include "debugger/queries/array_view.h"
#include "debugger/queries/query.h"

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

static void set_cost(json_t *entry, const Touch *touch, bool is_shared) {
    MemoryRequest request = {
        .lanes = touch->lanes, .size = touch->size, .kind = touch->kind, .shared = is_shared};
    FOR_ACTIVE_LANES(lane, touch->lanes)
        request.addresses[lane] = touch->addresses[lane];
    const Traffic traffic = request_traffic(&request);
    if (is_shared) {
        answer_set_number(entry, "conflicts", (int64_t)traffic.bank_conflicts);
        answer_set_number(entry, "degree", (int64_t)degree_of(request, traffic.bank_conflicts));
    } else {
        answer_set_number(entry, "sectors", (int64_t)traffic.sectors);
        answer_set_number(entry, "fewest_sectors", (int64_t)traffic.fewest_sectors);
    }
}

static void name_address(const Viewpoint *viewpoint, json_t *entry, uint64_t address) {
    g_auto(Sheet) sheet = sheet_of(viewpoint, area_at(viewpoint, address), NULL);
    const int64_t offset = (int64_t)(address - sheet.area.address);
    if (sheet.area.address == 0) {
        answer_take_text(entry, "text", pointer_text(viewpoint, address, &DEBUG_VOID_TYPE));
    } else {
        g_autofree char *name = sheet_name(&sheet);
        answer_set_text(entry, "name", name);
        answer_set_number(entry, "index", sheet_index(&sheet, address));
        answer_take_text(
            entry, "text",
            pointer_element(&sheet.area, name, sheet.element, sheet_index(&sheet, address)));
    }
    if (address_is_in(SHARED_WINDOW, address)) {
        answer_set_number(entry, "bank", (int64_t)(address / BANK_WIDTH % BANKS));
        answer_set_number(entry, "word", index_at(shared_offset(address), BANK_WIDTH));
    } else {
        answer_set_number(entry, "sector", index_at(offset, SECTOR_SIZE));
    }
}

static void add_access(const Viewpoint *viewpoint, json_t *list, const Touch *touch, bool is_done) {
    const bool is_shared =
        address_is_in(SHARED_WINDOW, touch->addresses[lanes_first(touch->lanes)]);
    json_t *access = list_add_entry(list);
    answer_set_text(access, "kind", KINDS[touch->kind]);
    answer_set_text(access, "space", is_shared ? "shared" : "global");
    answer_set_number(access, "size", touch->size);
    answer_set_flag(access, "done", is_done);
    set_cost(access, touch, is_shared);
    json_t *lanes = answer_add_list(access, "lanes");
    FOR_ACTIVE_LANES(lane, touch->lanes) {
        json_t *entry = list_add_entry(lanes);
        answer_set_number(entry, "lane", lane);
        json_object_set_new(entry, "thread", dim3_to_json(warp_thread(viewpoint->warp, lane)));
        answer_set_number(entry, "address", (int64_t)touch->addresses[lane]);
        answer_set_flag(entry, "stray", lanes_have(touch->strays, lane));
        name_address(viewpoint, entry, touch->addresses[lane]);
    }
    answer_set_text(access, "array",
                    json_string_value(json_object_get(json_array_get(lanes, 0), "name")));
}

json_t *answer_accesses(const Question *question) {
    if (!question_needs_kernel(question))
        return NULL;
    const Scene *scene = question->scene;
    const WarpScene *warp = &scene->warps[scene->thread / WARP_SIZE];
    const Trail *line = scene->line ? scene->line : &warp->so_far;
    const bool is_previous = line->count == 0 && warp->before.count > 0;
    const Trail *trail = is_previous ? &warp->before : line;
    json_t *answer = answer_set_place(json_object(), trail->place);
    answer_set_flag(answer, "previous", is_previous);
    json_t *list = answer_add_list(answer, "accesses");
    for (uint32_t i = 0; i < MIN(trail->count, MOST_TOUCHES); i++)
        if (trail->touches[i].lanes != 0)
            add_access(question->viewpoint, list, &trail->touches[i],
                       is_previous || i < warp->so_far.count);
    return answer;
}
