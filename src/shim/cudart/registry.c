// The calls that nvcc puts before main, which pair the host's functions and variables with the
// device's. The device code itself is not read until something in it is used.
#include "shim/cudart/runtime.h"

typedef struct {
    const void *fatbin; // first, as nvcc's code looks at what a handle points to
    DeviceProgram *program;
    GSList *managed; // of Registration
} FatbinModule;

typedef struct {
    FatbinModule *module;
    const char *symbol;
    void **host_pointer; // of a managed variable
} Registration;

static GHashTable *registrations; // by the host's address

static DeviceProgram *program_of(FatbinModule *module) {
    if (!module->program)
        module->program = image_load_built_in(module->fatbin);
    return module->program;
}

static Registration *add_registration(FatbinModule *module, const void *host, const char *symbol) {
    Registration *registration = g_new(Registration, 1);
    *registration = (Registration){module, symbol, NULL};
    shim_enter();
    if (!registrations)
        registrations = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(registrations, (void *)host, registration);
    shim_leave(STATUS_RUNTIME, cudaSuccess);
    return registration;
}

static const Registration *registration_of(const void *host) {
    return registrations ? g_hash_table_lookup(registrations, host) : NULL;
}

Kernel *runtime_find_kernel(const void *host_function) {
    const Registration *found = registration_of(host_function);
    return found ? image_find_kernel(program_of(found->module), found->symbol)
                 : image_kernel_at(host_function);
}

// On the host, a managed variable is the device's own memory.
Region *runtime_find_variable(const void *host_variable) {
    const Registration *found = registration_of(host_variable);
    if (found)
        return image_find_variable(program_of(found->module), found->symbol);
    Region *region = memory_find((uint64_t)host_variable, 0);
    return region && region->kind == REGION_MANAGED_VARIABLE && region->data == host_variable
               ? region
               : NULL;
}

FatbinModule *__cudaRegisterFatBinary(const void *fatbin) {
    FatbinModule *module = g_new0(FatbinModule, 1);
    module->fatbin = fatbin;
    return module;
}

void __cudaRegisterFatBinaryEnd(FatbinModule *module G_GNUC_UNUSED) {}

// Queued work may still need the module, and the process is ending anyway.
void __cudaUnregisterFatBinary(FatbinModule *module G_GNUC_UNUSED) {}

void __cudaRegisterFunction(FatbinModule *module, const void *host, const char *name G_GNUC_UNUSED,
                            const char *symbol) {
    add_registration(module, host, symbol);
}

void __cudaRegisterVar(FatbinModule *module, const void *host, const char *name G_GNUC_UNUSED,
                       const char *symbol) {
    add_registration(module, host, symbol);
}

void __cudaRegisterManagedVar(FatbinModule *module, void **host_pointer,
                              const char *name G_GNUC_UNUSED, const char *symbol) {
    Registration *registration = add_registration(module, host_pointer, symbol);
    registration->host_pointer = host_pointer;
    module->managed = g_slist_prepend(module->managed, registration);
}

// Called before the host first touches a managed variable.
char __cudaInitModule(FatbinModule *module) {
    runtime_enter();
    for (const GSList *each = module->managed; each; each = each->next) {
        const Registration *registration = each->data;
        const Region *region = image_find_variable(program_of(module), registration->symbol);
        *registration->host_pointer = region ? region->data : NULL;
    }
    runtime_leave(cudaSuccess);
    return true;
}
