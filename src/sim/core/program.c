#include "sim/core/program.h"

#include <string.h>

#include "sim/core/device.h"

enum { FUNCTION_SPACING = 16 };

typedef struct {
    Definition definition;
    Region *region;
} VariableStorage;

struct DeviceProgram {
    GPtrArray *units;
    Cubin *cubin;
    GHashTable *exported;       // name to Definition
    GHashTable *storage;        // PtxVariable to VariableStorage
    GHashTable *shared_indices; // PtxVariable to its index
};

DeviceProgram *program_new(void) {
    DeviceProgram *program = g_new(DeviceProgram, 1);
    *program = (DeviceProgram){
        .units = g_ptr_array_new(),
        .exported = g_hash_table_new(g_str_hash, g_str_equal),
        .storage = g_hash_table_new(NULL, NULL),
        .shared_indices = g_hash_table_new(NULL, NULL),
    };
    return program;
}

void program_set_cubin(DeviceProgram *program, Cubin *cubin) {
    program->cubin = cubin;
}

const Cubin *program_cubin(const DeviceProgram *program) {
    return program->cubin;
}

static void define(CompileUnit *unit, const char *name, PtxLinkage linkage, Definition definition) {
    GHashTable *exported = unit->program->exported;
    if (linkage == PTX_EXTERN || (linkage == PTX_WEAK && g_hash_table_contains(exported, name)))
        return;
    g_hash_table_insert(linkage == PTX_INTERNAL ? unit->definitions : exported, (char *)name,
                        g_memdup2(&definition, sizeof definition));
}

static Function *function_new(const CompileUnit *unit, const PtxFunction *ptx) {
    Function *function = g_new(Function, 1);
    *function = (Function){
        .ptx = ptx,
        .unit = unit,
        .address = CODE_WINDOW + (uint64_t)device.functions->len * FUNCTION_SPACING,
        .machine_code = cubin_find(unit->program->cubin, ptx->name),
    };
    g_ptr_array_add(device.functions, function);
    return function;
}

Function *function_at(uint64_t address) {
    const uint64_t index = (address - CODE_WINDOW) / FUNCTION_SPACING;
    const bool valid = index < device.functions->len && address % FUNCTION_SPACING == 0;
    return valid ? device.functions->pdata[index] : NULL;
}

void program_add(DeviceProgram *program, PtxModule *module) {
    CompileUnit *unit = g_new(CompileUnit, 1);
    *unit = (CompileUnit){program, module, g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(program->units, unit);

    for (guint i = 0; i < module->variables->len; i++) {
        const PtxVariable *variable = module->variables->pdata[i];
        define(unit, variable->name, variable->linkage, (Definition){unit, .variable = variable});
    }
    for (guint i = 0; i < module->functions->len; i++) {
        const PtxFunction *ptx = module->functions->pdata[i];
        if (ptx->has_body)
            define(unit, ptx->name, ptx->linkage,
                   (Definition){unit, .function = function_new(unit, ptx)});
    }
}

const Definition *unit_find(const CompileUnit *unit, const char *name) {
    const Definition *own = g_hash_table_lookup(unit->definitions, name);
    return own ? own : g_hash_table_lookup(unit->program->exported, name);
}

const Definition *program_find(const DeviceProgram *program, const char *name) {
    const Definition *found = NULL;
    for (guint i = 0; !found && i < program->units->len; i++)
        found = unit_find(program->units->pdata[i], name);
    return found;
}

Definition unit_resolve(const CompileUnit *unit, const PtxVariable *variable) {
    const Definition *found =
        variable->linkage == PTX_INTERNAL ? NULL : unit_find(unit, variable->name);
    return found && found->variable ? *found : (Definition){unit, .variable = variable};
}

// A function that nothing defines, such as __cxa_pure_virtual in a vtable, is a null pointer.
static uint64_t address_of(const CompileUnit *unit, const char *name) {
    const Definition *found = unit_find(unit, name);
    if (!found)
        return 0;
    return found->function ? found->function->address : variable_region(*found)->address;
}

static void initialise(const VariableStorage *storage) {
    const PtxVariable *variable = storage->definition.variable;
    uint8_t *data = storage->region->data;
    if (variable->initial->len > 0)
        memcpy(data, variable->initial->data, variable->initial->len);
    for (guint i = 0; i < variable->relocations->len; i++) {
        const PtxRelocation *relocation = &g_array_index(variable->relocations, PtxRelocation, i);
        const uint64_t address =
            address_of(storage->definition.unit, relocation->symbol) + (uint64_t)relocation->addend;
        memcpy(data + relocation->offset, (const uint8_t *)&address + relocation->first_byte,
               relocation->size);
    }
}

static RegionKind region_kind_of(const PtxVariable *variable) {
    if (variable->space == PTX_CONST)
        return REGION_CONSTANT;
    return variable->managed ? REGION_MANAGED_VARIABLE : REGION_VARIABLE;
}

Region *variable_region(Definition definition) {
    const PtxVariable *variable = definition.variable;
    GHashTable *table = definition.unit->program->storage;
    VariableStorage *storage = g_hash_table_lookup(table, variable);
    if (storage)
        return storage->region;

    Region *region = memory_allocate(region_kind_of(variable), variable->size, (SourcePlace){0});
    if (!region)
        device_unsupported((SourcePlace){0}, "'%s', a variable larger than the device",
                           variable->name);
    region->symbol = variable->name;
    storage = g_new(VariableStorage, 1);
    *storage = (VariableStorage){definition, region};
    // Before the initialiser runs, as it may lead back to this variable.
    g_hash_table_insert(table, (void *)variable, storage);
    initialise(storage);
    return region;
}

uint32_t variable_shared_index(Definition definition) {
    GHashTable *indices = definition.unit->program->shared_indices;
    void *index = NULL;
    if (!g_hash_table_lookup_extended(indices, definition.variable, NULL, &index)) {
        index = GUINT_TO_POINTER(g_hash_table_size(indices));
        g_hash_table_insert(indices, (void *)definition.variable, index);
    }
    return GPOINTER_TO_UINT(index);
}

void program_reset(DeviceProgram *program) {
    g_autoptr(GList) all = g_hash_table_get_values(program->storage);
    for (const GList *each = all; each; each = each->next) {
        const VariableStorage *storage = each->data;
        memset(storage->region->data, 0, storage->region->size);
        initialise(storage);
    }
}
