#include "debugger/frames/area.h"

#include <string.h>

#include "checks/memory/written.h"
#include "debugger/frames/types.h"
#include "sim/core/access.h"

static const uint64_t STACK_START = LOCAL_WINDOW + STACK_ORIGIN;

const Region *area_region_near(const Viewpoint *viewpoint, uint64_t address) {
    return viewpoint->warp ? access_region_near(viewpoint->warp, address) : memory_nearest(address);
}

uint64_t frame_address_of(const Frame *frame, const PtxVariable *variable) {
    void *offset = NULL;
    if (!g_hash_table_lookup_extended(frame->function->code->stack_offsets, variable, NULL,
                                      &offset))
        return 0;
    return STACK_START + frame->stack_start + GPOINTER_TO_SIZE(offset);
}

// A variable in the depot of one of the thread's calls.
typedef struct {
    const DebugVariable *variable;
    uint64_t address;
    Walker walker;
} Local;

static Local local_in(Walker walker, uint64_t address) {
    const Function *function = walker.frame->function;
    GHashTable *in_symbol = debug_info_of(function->unit->module)->in_symbol;
    for (guint i = 0; i < function->ptx->variables->len; i++) {
        const PtxVariable *depot = function->ptx->variables->pdata[i];
        const GPtrArray *variables =
            depot->space == PTX_LOCAL ? g_hash_table_lookup(in_symbol, depot->name) : NULL;
        for (guint k = 0; variables && k < variables->len; k++) {
            const DebugVariable *variable = variables->pdata[k];
            const uint64_t start = frame_address_of(walker.frame, depot) + variable->offset;
            if (variable->scope && address - start < variable->size)
                return (Local){variable, start, walker};
        }
    }
    return (Local){0};
}

static Local local_at(const Viewpoint *viewpoint, uint64_t address) {
    const Instruction *instruction = viewpoint->instruction;
    for (const Frame *frame = viewpoint->frame; frame; frame = frame->caller) {
        if (address >= STACK_START + frame->stack_start)
            return local_in((Walker){frame, viewpoint->lane,
                                     position_in(frame->function->ptx, instruction->ptx)},
                            address);
        instruction = frame->call;
    }
    return (Local){0};
}

static Doubt peek_local(const Viewpoint *viewpoint, uint64_t address, void *bytes, uint64_t size) {
    const uint64_t offset = address - STACK_START;
    if (!viewpoint->frame || offset > WINDOW_SIZE || offset + size > viewpoint->frame->stack_end)
        return DOUBT_STRAY;
    stack_read(&viewpoint->warp->stack, viewpoint->lane, (uint32_t)offset, bytes, size);
    const Local local = local_at(viewpoint, address);
    return !local.variable ||
                   local_is_written(local.variable, local.walker, address - local.address, size)
               ? DOUBT_NONE
               : DOUBT_UNSET;
}

Doubt area_peek(const Viewpoint *viewpoint, uint64_t address, void *bytes, uint64_t size) {
    if (address_is_in(LOCAL_WINDOW, address))
        return peek_local(viewpoint, address, bytes, size);
    const Region *region = area_region_near(viewpoint, address);
    if (!region || !region_holds(region, address, size))
        return DOUBT_STRAY;
    const uint64_t offset = address - region->address;
    memcpy(bytes, region->data + offset, size);
    const ByteSet *written = written_bytes(region);
    return written && byte_set_find(written, offset, offset + size, true) == offset + size
               ? DOUBT_UNWRITTEN
               : DOUBT_NONE;
}

uint64_t region_written(const Region *region) {
    const ByteSet *written = written_bytes(region);
    return region->data ? region->size - (written ? written->missing : 0) : 0;
}

static void name_as_variable(Area *area, const Viewpoint *viewpoint) {
    const char *symbol = area->region->symbol;
    g_autoptr(GPtrArray) units = viewpoint_units(viewpoint);
    const DebugVariable *variable = NULL;
    for (guint i = 0; !variable && i < units->len; i++) {
        const CompileUnit *unit = units->pdata[i];
        variable = debug_info_variable_at(debug_info_of(unit->module), symbol, 0);
        area->is_hidden = !variable || !variable_is_users(unit, variable);
    }
    area->is_variable = true;
    area->name = source_name(variable ? variable->name : symbol);
    area->type = variable ? type_filling(variable->type, area->size) : NULL;
    if (g_str_has_prefix(symbol, "_ZTV")) {
        g_autofree char *owner = area->name;
        area->name = g_strconcat("vtable for ", owner, NULL);
    }
}

// One of the kernel's that points to the start of the area, or NULL.
static const DebugVariable *parameter_for(const Viewpoint *viewpoint, const Area *area) {
    const Grid *grid = viewpoint->warp ? viewpoint->warp->block->grid : NULL;
    const Function *kernel = grid ? grid->kernel->function : NULL;
    const DebugScope *scope =
        kernel ? g_hash_table_lookup(debug_info_of(kernel->unit->module)->functions, kernel->ptx)
               : NULL;
    if (!scope || scope->variables->len != kernel->ptx->parameters->len)
        return NULL;
    for (guint i = 0; i < scope->variables->len; i++) {
        const DebugVariable *parameter = scope->variables->pdata[i];
        const uint32_t offset = g_array_index(grid->kernel->parameter_offsets, uint32_t, i);
        uint64_t address = 0;
        area_peek(viewpoint, PARAMETER_WINDOW + offset, &address, sizeof address);
        if (type_kind(parameter->type) == DEBUG_POINTER && address == area->address)
            return parameter;
    }
    return NULL;
}

// Where host code has given it no name or no type, the kernel's will do.
static void name_as_allocation(Area *area, const Viewpoint *viewpoint) {
    const json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(viewpoint->allocations); i++) {
        const json_t *each = json_array_get(viewpoint->allocations, i);
        if ((uint64_t)json_integer_value(json_object_get(each, "address")) == area->address)
            found = each;
    }
    const char *element_name = json_string_value(json_object_get(found, "element"));
    const DebugType *element = element_name ? type_from_text(viewpoint, element_name) : NULL;
    const char *name = json_string_value(json_object_get(found, "name"));
    const DebugVariable *parameter = name && element ? NULL : parameter_for(viewpoint, area);
    area->name = g_strdup(parameter && !name ? parameter->name : name);
    if (parameter && !element)
        element = debug_type_plain(parameter->type)->target;
    if (element && element->size > 0)
        area->type = type_array_of(element, area->size / element->size);
}

Area area_of(const Viewpoint *viewpoint, const Region *region) {
    Area area = {region, region->address, region->size,
                 .is_hidden = region->kind == REGION_INTERNAL};
    if (region->symbol)
        name_as_variable(&area, viewpoint);
    else
        name_as_allocation(&area, viewpoint);
    return area;
}

Area area_at(const Viewpoint *viewpoint, uint64_t address) {
    const Region *region = area_region_near(viewpoint, address);
    if (region)
        return area_of(viewpoint, region);
    const Local local =
        address_is_in(LOCAL_WINDOW, address) ? local_at(viewpoint, address) : (Local){0};
    if (!local.variable)
        return (Area){0};
    return (Area){NULL,
                  local.address,
                  local.variable->size,
                  g_strdup(local.variable->name),
                  local.variable->type,
                  .is_variable = true};
}

void area_clear(Area *area) {
    g_clear_pointer(&area->name, g_free);
}

const char *area_space(const Area *area) {
    static const char *const SPACES[] = {
        [REGION_DEVICE] = "device",
        [REGION_MANAGED] = "managed",
        [REGION_PINNED] = "pinned",
        [REGION_REGISTERED] = "pinned",
        [REGION_HEAP] = "heap",
        [REGION_VARIABLE] = "device",
        [REGION_MANAGED_VARIABLE] = "managed",
        [REGION_CONSTANT] = "constant",
        [REGION_SHARED] = "shared",
        [REGION_INTERNAL] = "device",
    };
    return area->region ? SPACES[area->region->kind] : "local";
}
