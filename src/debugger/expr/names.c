#include "debugger/expr/names.h"

#include <string.h>

#include "base/json_fields.h"
#include "debugger/frames/memory_object.h"

static Value value_of_dim3(const char *type, Dim3 size) {
    static const DebugType *types[2];
    const DebugType **known = &types[*type == 'd'];
    *known = *known ? *known : type_built_in(type);
    return (Value){*known, .bits = size.x | (Uint128)size.y << 32 | (Uint128)size.z << 64};
}

static bool find_built_in(const EvalContext *context, const char *name, Value *value) {
    const Block *block = context->warp ? context->warp->block : NULL;
    if (block && g_str_equal(name, "threadIdx"))
        *value = value_of_dim3("uint3", warp_thread(context->warp, context->lane));
    else if (block && g_str_equal(name, "blockIdx"))
        *value = value_of_dim3("uint3", block->index);
    else if (block && g_str_equal(name, "blockDim"))
        *value = value_of_dim3("dim3", block->grid->shape.block);
    else if (block && g_str_equal(name, "gridDim"))
        *value = value_of_dim3("dim3", block->grid->shape.grid);
    else if (g_str_equal(name, "warpSize"))
        *value = value_of_integer(&TYPE_INT, WARP_SIZE);
    else if (g_str_equal(name, "true") || g_str_equal(name, "false"))
        *value = value_of_integer(&TYPE_BOOL, *name == 't');
    else if (g_str_equal(name, "nullptr") || g_str_equal(name, "NULL"))
        *value = value_of_integer(type_pointer_to(&DEBUG_VOID_TYPE), 0);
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
static const Region *shared_array(const EvalContext *context, const char *symbol, bool is_dynamic) {
    const Block *block = context->warp ? context->warp->block : NULL;
    for (uint32_t i = 0; block && i < block->array_count; i++)
        if (g_str_equal(block->arrays[i].symbol, symbol) ||
            (is_dynamic && i + 1 == block->grid->kernel->shared_arrays->len))
            return &block->arrays[i];
    return NULL;
}

static const Region *region_named(const EvalContext *context, const CompileUnit *unit,
                                  const char *symbol) {
    const PtxVariable *declared = declared_in(unit->module->variables, symbol);
    if (!declared || declared->space == PTX_SHARED)
        return shared_array(context, symbol, declared && declared->size == 0);
    const Definition definition = unit_resolve(unit, declared);
    return definition.variable->linkage == PTX_EXTERN ? NULL : variable_region(definition);
}

static Value value_not_available(const DebugVariable *variable) {
    return (Value){variable->type, VALUE_IN_REGISTER, .problem = VALUE_UNAVAILABLE};
}

static Value static_value(const EvalContext *context, const CompileUnit *unit,
                          const DebugVariable *variable) {
    const Region *region = region_named(context, unit, variable->symbol);
    if (!region)
        return value_not_available(variable);
    return value_in_memory(type_filling(variable->type, region->size),
                           region->address + variable->offset);
}

static uint64_t parameter_address(const EvalContext *context, const Frame *frame, guint index) {
    if (frame->caller)
        return frame_address_of(frame, frame->function->ptx->parameters->pdata[index]);
    return PARAMETER_WINDOW +
           g_array_index(context->warp->block->grid->kernel->parameter_offsets, uint32_t, index);
}

// A parameter as the function was given it.
static Value passed_value(const EvalContext *context, const DebugVariable *variable,
                          const Frame *frame) {
    const GPtrArray *passed = frame->function->ptx->parameters;
    const GPtrArray *declared = variable->scope->variables;
    guint index = 0;
    if (variable->scope->parent || declared->len != passed->len ||
        !g_ptr_array_find((GPtrArray *)declared, variable, &index) ||
        variable->size > ((const PtxVariable *)passed->pdata[index])->size)
        return value_not_available(variable);
    return value_in_memory(variable->type, parameter_address(context, frame, index));
}

static bool is_fetching_parameters(ProgramPoint point) {
    const PtxFunction *function = point.frame->function->ptx;
    return ptx_instruction_at(function, point.position)->location ==
           ptx_instruction_at(function, 0)->location;
}

// A function need not even fetch a parameter that it sets before it uses it.
static Value register_value(const EvalContext *context, const DebugVariable *variable,
                            ProgramPoint point) {
    uint64_t bits = 0;
    const ValueProblem problem = local_read(variable, point, &bits);
    if (problem != VALUE_UNSET || !variable->is_parameter)
        return (Value){variable->type, VALUE_IN_REGISTER, problem, .bits = bits};
    Value value = value_peek(context, passed_value(context, variable, point.frame));
    value.home = VALUE_IN_REGISTER;
    return value;
}

static Value stored_value(const EvalContext *context, const DebugVariable *variable,
                          ProgramPoint point) {
    const Function *function = point.frame->function;
    if (!variable->symbol)
        return register_value(context, variable, point);
    if (variable->is_parameter && !variable->scope->parent && is_fetching_parameters(point))
        return passed_value(context, variable, point.frame);
    guint index = 0;
    const PtxVariable *home = declared_in(function->ptx->parameters, variable->symbol);
    if (home && g_ptr_array_find(function->ptx->parameters, home, &index))
        return value_in_memory(variable->type,
                               parameter_address(context, point.frame, index) + variable->offset);
    home = declared_in(function->ptx->variables, variable->symbol);
    if (!home || home->space != PTX_LOCAL)
        return static_value(context, function->unit, variable);
    const uint64_t depot = frame_address_of(point.frame, home);
    return depot ? value_in_memory(variable->type, depot + variable->offset)
                 : value_not_available(variable);
}

Value variable_value(const EvalContext *context, const DebugVariable *variable,
                     ProgramPoint point) {
    return value_referent(context, stored_value(context, variable, point));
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
static bool find_in_this(const EvalContext *context, Activation call, const char *name,
                         Value *value) {
    const DebugVariable *variable = find_in_scope(call, "this");
    if (!variable)
        return false;
    Value pointer = variable_value(context, variable, call.point);
    for (int depth = 0; depth < 2 && type_kind(pointer.type) == DEBUG_POINTER; depth++) {
        pointer = value_peek(context, pointer);
        Value object =
            value_in_memory(debug_type_plain(pointer.type)->target, (uint64_t)pointer.bits);
        object.problem = pointer.problem;
        if (value_find_member(context, object, name, value))
            return true;
        if (!value_find_member(context, object, "__this", &pointer))
            break;
    }
    return false;
}

static void add_globals(GArray *globals, const EvalContext *context, const CompileUnit *unit,
                        const char *name, bool shared) {
    const GPtrArray *variables = debug_info_of(unit->module)->variables;
    for (guint i = 0; i < variables->len; i++) {
        const DebugVariable *variable = variables->pdata[i];
        if (!variable->symbol || (name && !source_name_is(variable->name, name)) ||
            !variable_is_users(unit, variable))
            continue;
        if (variable->scope && !(shared && shared_array(context, variable->symbol, false)))
            continue;
        const GlobalVariable global = {variable, static_value(context, unit, variable)};
        bool is_wanted =
            !global.value.problem && address_is_in(SHARED_WINDOW, global.value.address) == shared;
        for (guint k = 0; k < globals->len; k++)
            is_wanted &= !g_str_equal(g_array_index(globals, GlobalVariable, k).variable->symbol,
                                      variable->symbol);
        if (is_wanted)
            g_array_append_val(globals, global);
    }
}

GArray *names_globals(const EvalContext *context, const char *name) {
    GArray *globals = g_array_new(FALSE, FALSE, sizeof(GlobalVariable));
    g_autoptr(GPtrArray) units = eval_units(context);
    for (int shared = context->warp != NULL; shared >= 0; shared--)
        for (guint i = 0; i < units->len; i++)
            add_globals(globals, context, units->pdata[i], name, shared);
    return globals;
}

static bool find_global(const EvalContext *context, const char *name, Value *value) {
    g_autoptr(GArray) globals = names_globals(context, name);
    if (globals->len > 0)
        *value = g_array_index(globals, GlobalVariable, 0).value;
    return globals->len > 0;
}

static bool find_enumerator(const CompileUnit *unit, const char *name, Value *value) {
    const GPtrArray *types = debug_info_of(unit->module)->types;
    for (guint i = 0; i < types->len; i++) {
        const DebugType *type = types->pdata[i];
        for (guint k = 0; type->kind == DEBUG_ENUM && k < type->members->len; k++) {
            const DebugMember *member = &g_array_index(type->members, DebugMember, k);
            if (member->name && source_name_is(member->name, name)) {
                *value = value_of_integer(type, (int64_t)member->offset);
                return true;
            }
        }
    }
    return false;
}

bool names_find_allocation(const EvalContext *context, const char *name, Value *value) {
    const Region *newest = NULL;
    for (size_t i = 0; i < json_array_size(context->allocations); i++) {
        const json_t *each = json_array_get(context->allocations, i);
        if (g_strcmp0(string_in(each, "name"), name) != 0)
            continue;
        const Region *region = memory_nearest(number_in(each, "address"));
        if (region && (!newest || region->data || !newest->data))
            newest = region;
    }
    if (!newest)
        return false;
    g_auto(MemoryObject) object = memory_object_of(context, newest);
    *value = value_of_integer(type_pointer_to(object.type ? object.type->target : &DEBUG_VOID_TYPE),
                              object.address);
    return true;
}

static bool find_common(const EvalContext *context, const char *name, Value *value) {
    if (find_global(context, name, value))
        return true;
    g_autoptr(GPtrArray) units = eval_units(context);
    for (guint i = 0; i < units->len; i++)
        if (find_enumerator(units->pdata[i], name, value))
            return true;
    return names_find_allocation(context, name, value);
}

ResolvedName names_find(const EvalContext *context, const char *name) {
    ResolvedName resolved = {0};
    if (find_built_in(context, name, &resolved.value))
        return resolved;
    const Activation call = eval_activation(context);
    const DebugVariable *variable = find_in_scope(call, name);
    if (variable)
        return (ResolvedName){variable_value(context, variable, call.point),
                              .local = call.point.frame == context->frame ? variable : NULL};
    if (!find_in_this(context, call, name, &resolved.value))
        resolved.is_common = find_common(context, name, &resolved.value);
    return resolved;
}
