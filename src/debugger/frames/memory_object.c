#include "debugger/frames/memory_object.h"

#include <string.h>

#include "base/json_fields.h"
#include "checks/memory/written.h"
#include "debugger/frames/types.h"
#include "sim/core/access.h"

static const uint64_t STACK_START = LOCAL_WINDOW + STACK_ORIGIN;

const Region *eval_region_near(const EvalContext *context, uint64_t address) {
    return context->warp ? access_region_near(context->warp, address) : memory_nearest(address);
}

uint64_t frame_address_of(const Frame *frame, const PtxVariable *variable) {
    void *offset = NULL;
    if (!g_hash_table_lookup_extended(frame->function->code->stack_offsets, variable, NULL,
                                      &offset))
        return 0;
    return STACK_START + frame->stack_start + GPOINTER_TO_SIZE(offset);
}

// A variable in the local depot (nvcc's stack frame) of one of the thread's calls.
typedef struct {
    const DebugVariable *variable;
    uint64_t address;
    ProgramPoint point;
} LocalVariable;

static LocalVariable local_in(ProgramPoint point, uint64_t address) {
    const Function *function = point.frame->function;
    GHashTable *in_symbol = debug_info_of(function->unit->module)->in_symbol;
    for (guint i = 0; i < function->ptx->variables->len; i++) {
        const PtxVariable *depot = function->ptx->variables->pdata[i];
        const GPtrArray *variables =
            depot->space == PTX_LOCAL ? g_hash_table_lookup(in_symbol, depot->name) : NULL;
        for (guint k = 0; variables && k < variables->len; k++) {
            const DebugVariable *variable = variables->pdata[k];
            const uint64_t start = frame_address_of(point.frame, depot) + variable->offset;
            if (variable->scope && address - start < variable->size)
                return (LocalVariable){variable, start, point};
        }
    }
    return (LocalVariable){0};
}

static LocalVariable local_at(const EvalContext *context, uint64_t address) {
    const Instruction *instruction = context->instruction;
    for (const Frame *frame = context->frame; frame; frame = frame->caller) {
        if (address >= STACK_START + frame->stack_start)
            return local_in((ProgramPoint){frame, context->lane,
                                           position_in(frame->function->ptx, instruction->ptx)},
                            address);
        instruction = frame->call;
    }
    return (LocalVariable){0};
}

static ValueProblem peek_local(const EvalContext *context, uint64_t address, void *bytes,
                               uint64_t size) {
    const uint64_t offset = address - STACK_START;
    if (!context->frame || offset > WINDOW_SIZE || offset + size > context->frame->stack_end)
        return VALUE_OUT_OF_BOUNDS;
    stack_read(&context->warp->stack, context->lane, (uint32_t)offset, bytes, size);
    const LocalVariable local = local_at(context, address);
    return !local.variable ||
                   local_is_written(local.variable, local.point, address - local.address, size)
               ? VALUE_OK
               : VALUE_UNSET;
}

ValueProblem eval_read_memory(const EvalContext *context, uint64_t address, void *bytes,
                              uint64_t size) {
    if (address_is_in(LOCAL_WINDOW, address))
        return peek_local(context, address, bytes, size);
    const Region *region = eval_region_near(context, address);
    if (!region || !region_holds(region, address, size))
        return VALUE_OUT_OF_BOUNDS;
    const uint64_t offset = address - region->address;
    memcpy(bytes, region->data + offset, size);
    const ByteSet *written = written_bytes(region);
    return written && byte_set_find(written, offset, offset + size, true) == offset + size
               ? VALUE_UNWRITTEN
               : VALUE_OK;
}

uint64_t region_written(const Region *region) {
    const ByteSet *written = written_bytes(region);
    return region->data ? region->size - (written ? written->missing : 0) : 0;
}

static void name_as_variable(MemoryObject *object, const EvalContext *context) {
    const char *symbol = object->region->symbol;
    g_autoptr(GPtrArray) units = eval_units(context);
    const DebugVariable *variable = NULL;
    for (guint i = 0; !variable && i < units->len; i++) {
        const CompileUnit *unit = units->pdata[i];
        variable = debug_info_variable_at(debug_info_of(unit->module), symbol, 0);
        object->is_hidden = !variable || !variable_is_users(unit, variable);
    }
    object->is_variable = true;
    object->name = source_name(variable ? variable->name : symbol);
    object->type = variable ? type_filling(variable->type, object->size) : NULL;
    if (g_str_has_prefix(symbol, "_ZTV")) {
        g_autofree char *owner = object->name;
        object->name = g_strconcat("vtable for ", owner, NULL);
    }
}

// The kernel parameter that points to the start of the object, or NULL.
static const DebugVariable *parameter_for(const EvalContext *context, const MemoryObject *object) {
    const Grid *grid = context->warp ? context->warp->block->grid : NULL;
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
        eval_read_memory(context, PARAMETER_WINDOW + offset, &address, sizeof address);
        if (type_kind(parameter->type) == DEBUG_POINTER && address == object->address)
            return parameter;
    }
    return NULL;
}

// If host code gives the allocation no name or no type, those of a kernel parameter are used.
static void name_as_allocation(MemoryObject *object, const EvalContext *context) {
    const json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(context->allocations); i++) {
        const json_t *each = json_array_get(context->allocations, i);
        if (number_in(each, "address") == object->address)
            found = each;
    }
    const char *element_name = string_in(found, "element");
    const DebugType *element = element_name ? type_from_text(context, element_name) : NULL;
    const char *name = string_in(found, "name");
    const DebugVariable *parameter = name && element ? NULL : parameter_for(context, object);
    object->name = g_strdup(parameter && !name ? parameter->name : name);
    if (parameter && !element)
        element = debug_type_plain(parameter->type)->target;
    if (element && element->size > 0)
        object->type = type_array_of(element, object->size / element->size);
}

MemoryObject memory_object_of(const EvalContext *context, const Region *region) {
    MemoryObject object = {region, region->address, region->size,
                           .is_hidden = region->kind == REGION_INTERNAL};
    if (region->symbol)
        name_as_variable(&object, context);
    else
        name_as_allocation(&object, context);
    return object;
}

MemoryObject memory_object_at(const EvalContext *context, uint64_t address) {
    const Region *region = eval_region_near(context, address);
    if (region)
        return memory_object_of(context, region);
    const LocalVariable local =
        address_is_in(LOCAL_WINDOW, address) ? local_at(context, address) : (LocalVariable){0};
    if (!local.variable)
        return (MemoryObject){0};
    return (MemoryObject){NULL,
                          local.address,
                          local.variable->size,
                          g_strdup(local.variable->name),
                          local.variable->type,
                          .is_variable = true};
}

void memory_object_clear(MemoryObject *object) {
    g_clear_pointer(&object->name, g_free);
}

const char *memory_object_space(const MemoryObject *object) {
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
    return object->region ? SPACES[object->region->kind] : "local";
}
