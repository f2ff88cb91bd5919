#include "debugger/expr/names.h"

#include <string.h>

#include "debugger/frames/area.h"

static Value value_of_dim3(const char *type, Dim3 size) {
    static const DebugType *types[2];
    const DebugType **known = &types[*type == 'd'];
    *known = *known ? *known : type_built_in(type);
    return (Value){*known, .bits = size.x | (Bits)size.y << 32 | (Bits)size.z << 64};
}

static bool find_built_in(const Viewpoint *viewpoint, const char *name, Value *value) {
    const Block *block = viewpoint->warp ? viewpoint->warp->block : NULL;
    if (block && g_str_equal(name, "threadIdx"))
        *value = value_of_dim3("uint3", warp_thread(viewpoint->warp, viewpoint->lane));
    else if (block && g_str_equal(name, "blockIdx"))
        *value = value_of_dim3("uint3", block->index);
    else if (block && g_str_equal(name, "blockDim"))
        *value = value_of_dim3("dim3", block->grid->shape.block);
    else if (block && g_str_equal(name, "gridDim"))
        *value = value_of_dim3("dim3", block->grid->shape.grid);
    else if (g_str_equal(name, "warpSize"))
        *value = value_of_whole(&TYPE_INT, WARP_SIZE);
    else if (g_str_equal(name, "true") || g_str_equal(name, "false"))
        *value = value_of_whole(&TYPE_BOOL, *name == 't');
    else if (g_str_equal(name, "nullptr") || g_str_equal(name, "NULL"))
        *value = value_of_whole(type_pointer_to(&DEBUG_VOID_TYPE), 0);
    else
        return false;
    return true;
}

static const PtxVariable *declared_in(const GPtrArray *variables, const char *symbol) {
    for (guint i = 0; i < variables->len; i++)
        if (g_str_equal(((const PtxVariable *)variables->pdata[i])->name, symbol))
            return variables->pdata[i];
    return NULL;
}

// All of a kernel's dynamic arrays are one, which has the name of the first.
static const Region *shared_array(const Viewpoint *viewpoint, const char *symbol, bool is_dynamic) {
    const Block *block = viewpoint->warp ? viewpoint->warp->block : NULL;
    for (uint32_t i = 0; block && i < block->array_count; i++)
        if (g_str_equal(block->arrays[i].symbol, symbol) ||
            (is_dynamic && i + 1 == block->grid->kernel->shared_arrays->len))
            return &block->arrays[i];
    return NULL;
}

static const Region *region_named(const Viewpoint *viewpoint, const CompileUnit *unit,
                                  const char *symbol) {
    const PtxVariable *declared = declared_in(unit->module->variables, symbol);
    if (!declared || declared->space == PTX_SHARED)
        return shared_array(viewpoint, symbol, declared && declared->size == 0);
    const Definition definition = unit_resolve(unit, declared);
    return definition.variable->linkage == PTX_EXTERN ? NULL : variable_region(definition);
}

static Value value_not_available(const DebugVariable *variable) {
    return (Value){variable->type, VALUE_IN_REGISTER, .doubt = DOUBT_UNAVAILABLE};
}

static Value static_value(const Viewpoint *viewpoint, const CompileUnit *unit,
                          const DebugVariable *variable) {
    const Region *region = region_named(viewpoint, unit, variable->symbol);
    if (!region)
        return value_not_available(variable);
    return value_in_memory(type_filling(variable->type, region->size),
                           region->address + variable->offset);
}

static uint64_t parameter_address(const Viewpoint *viewpoint, const Frame *frame, guint index) {
    if (frame->caller)
        return frame_address_of(frame, frame->function->ptx->parameters->pdata[index]);
    return PARAMETER_WINDOW +
           g_array_index(viewpoint->warp->block->grid->kernel->parameter_offsets, uint32_t, index);
}

// A parameter as the function was given it.
static Value passed_value(const Viewpoint *viewpoint, const DebugVariable *variable,
                          const Frame *frame) {
    const GPtrArray *passed = frame->function->ptx->parameters;
    const GPtrArray *declared = variable->scope->variables;
    guint index = 0;
    if (variable->scope->parent || declared->len != passed->len ||
        !g_ptr_array_find((GPtrArray *)declared, variable, &index) ||
        variable->size > ((const PtxVariable *)passed->pdata[index])->size)
        return value_not_available(variable);
    return value_in_memory(variable->type, parameter_address(viewpoint, frame, index));
}

static bool is_fetching_parameters(Walker walker) {
    const PtxFunction *function = walker.frame->function->ptx;
    return ptx_instruction_at(function, walker.position)->location ==
           ptx_instruction_at(function, 0)->location;
}

// A function need not even fetch a parameter that it sets before it uses it.
static Value register_value(const Viewpoint *viewpoint, const DebugVariable *variable,
                            Walker walker) {
    uint64_t bits = 0;
    const Doubt doubt = local_read(variable, walker, &bits);
    if (doubt != DOUBT_UNSET || !variable->is_parameter)
        return (Value){variable->type, VALUE_IN_REGISTER, doubt, .bits = bits};
    Value value = value_peek(viewpoint, passed_value(viewpoint, variable, walker.frame));
    value.home = VALUE_IN_REGISTER;
    return value;
}

static Value stored_value(const Viewpoint *viewpoint, const DebugVariable *variable,
                          Walker walker) {
    const Function *function = walker.frame->function;
    if (!variable->symbol)
        return register_value(viewpoint, variable, walker);
    if (variable->is_parameter && !variable->scope->parent && is_fetching_parameters(walker))
        return passed_value(viewpoint, variable, walker.frame);
    guint index = 0;
    const PtxVariable *home = declared_in(function->ptx->parameters, variable->symbol);
    if (home && g_ptr_array_find(function->ptx->parameters, home, &index))
        return value_in_memory(variable->type, parameter_address(viewpoint, walker.frame, index) +
                                                   variable->offset);
    home = declared_in(function->ptx->variables, variable->symbol);
    if (!home || home->space != PTX_LOCAL)
        return static_value(viewpoint, function->unit, variable);
    const uint64_t depot = frame_address_of(walker.frame, home);
    return depot ? value_in_memory(variable->type, depot + variable->offset)
                 : value_not_available(variable);
}

Value variable_value(const Viewpoint *viewpoint, const DebugVariable *variable, Walker walker) {
    return value_referent(viewpoint, stored_value(viewpoint, variable, walker));
}

static const DebugVariable *find_in_scope(Activation call, const char *name) {
    for (const DebugScope *scope = call.scope; scope; scope = scope_around(scope)) {
        for (guint i = 0; i < scope->variables->len; i++) {
            const DebugVariable *variable = scope->variables->pdata[i];
            if (g_str_equal(variable->name, name) && activation_has_declared(call, variable))
                return variable;
        }
    }
    return NULL;
}

// A lambda's captures are members too, and one of them may be the `this` around it.
static bool find_in_this(const Viewpoint *viewpoint, Activation call, const char *name,
                         Value *value) {
    const DebugVariable *variable = find_in_scope(call, "this");
    if (!variable)
        return false;
    Value pointer = variable_value(viewpoint, variable, call.walker);
    for (int depth = 0; depth < 2 && type_kind(pointer.type) == DEBUG_POINTER; depth++) {
        pointer = value_peek(viewpoint, pointer);
        Value object =
            value_in_memory(debug_type_plain(pointer.type)->target, (uint64_t)pointer.bits);
        object.doubt = pointer.doubt;
        if (value_find_member(viewpoint, object, name, value))
            return true;
        if (!value_find_member(viewpoint, object, "__this", &pointer))
            break;
    }
    return false;
}

static void add_globals(GArray *globals, const Viewpoint *viewpoint, const CompileUnit *unit,
                        const char *name, bool shared) {
    const GPtrArray *variables = debug_info_of(unit->module)->variables;
    for (guint i = 0; i < variables->len; i++) {
        const DebugVariable *variable = variables->pdata[i];
        if (!variable->symbol || (name && !source_name_is(variable->name, name)) ||
            !variable_is_users(unit, variable))
            continue;
        if (variable->scope && !(shared && shared_array(viewpoint, variable->symbol, false)))
            continue;
        const Global global = {variable, static_value(viewpoint, unit, variable)};
        bool is_wanted =
            !global.value.doubt && address_is_in(SHARED_WINDOW, global.value.address) == shared;
        for (guint k = 0; k < globals->len; k++)
            is_wanted &=
                !g_str_equal(g_array_index(globals, Global, k).variable->symbol, variable->symbol);
        if (is_wanted)
            g_array_append_val(globals, global);
    }
}

GArray *names_globals(const Viewpoint *viewpoint, const char *name) {
    GArray *globals = g_array_new(FALSE, FALSE, sizeof(Global));
    g_autoptr(GPtrArray) units = viewpoint_units(viewpoint);
    for (int shared = viewpoint->warp != NULL; shared >= 0; shared--)
        for (guint i = 0; i < units->len; i++)
            add_globals(globals, viewpoint, units->pdata[i], name, shared);
    return globals;
}

static bool find_global(const Viewpoint *viewpoint, const char *name, Value *value) {
    g_autoptr(GArray) globals = names_globals(viewpoint, name);
    if (globals->len > 0)
        *value = g_array_index(globals, Global, 0).value;
    return globals->len > 0;
}

static bool find_enumerator(const CompileUnit *unit, const char *name, Value *value) {
    const GPtrArray *types = debug_info_of(unit->module)->types;
    for (guint i = 0; i < types->len; i++) {
        const DebugType *type = types->pdata[i];
        for (guint k = 0; type->kind == DEBUG_ENUM && k < type->members->len; k++) {
            const DebugMember *member = &g_array_index(type->members, DebugMember, k);
            if (member->name && source_name_is(member->name, name)) {
                *value = value_of_whole(type, (int64_t)member->offset);
                return true;
            }
        }
    }
    return false;
}

bool names_find_allocation(const Viewpoint *viewpoint, const char *name, Value *value) {
    const Region *newest = NULL;
    for (size_t i = 0; i < json_array_size(viewpoint->allocations); i++) {
        const json_t *each = json_array_get(viewpoint->allocations, i);
        if (g_strcmp0(json_string_value(json_object_get(each, "name")), name) != 0)
            continue;
        const Region *region =
            memory_nearest((uint64_t)json_integer_value(json_object_get(each, "address")));
        if (region && (!newest || region->data || !newest->data))
            newest = region;
    }
    if (!newest)
        return false;
    g_auto(Area) area = area_of(viewpoint, newest);
    *value = value_of_whole(type_pointer_to(area.type ? area.type->target : &DEBUG_VOID_TYPE),
                            area.address);
    return true;
}

static bool find_common(const Viewpoint *viewpoint, const char *name, Value *value) {
    if (find_global(viewpoint, name, value))
        return true;
    g_autoptr(GPtrArray) units = viewpoint_units(viewpoint);
    for (guint i = 0; i < units->len; i++)
        if (find_enumerator(units->pdata[i], name, value))
            return true;
    return names_find_allocation(viewpoint, name, value);
}

Meaning names_find(const Viewpoint *viewpoint, const char *name) {
    Meaning meaning = {0};
    if (find_built_in(viewpoint, name, &meaning.value))
        return meaning;
    const Activation call = viewpoint_activation(viewpoint);
    const DebugVariable *variable = find_in_scope(call, name);
    if (variable)
        return (Meaning){variable_value(viewpoint, variable, call.walker),
                         .local = call.walker.frame == viewpoint->frame ? variable : NULL};
    if (!find_in_this(viewpoint, call, name, &meaning.value))
        meaning.is_common = find_common(viewpoint, name, &meaning.value);
    return meaning;
}
