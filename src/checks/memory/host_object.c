#include "checks/memory/host_object.h"

#include <dlfcn.h>
#include <string.h>

#include "wire/site.h"

enum { WORD = sizeof(uint64_t), MAX_VIRTUAL_BASES = 4, MAX_OBJECT_SIZE = 1 << 16 };

// 0 unless the word is in the executable or a library, where reading it is safe.
static uint64_t loaded_word(uint64_t address) {
    Dl_info info;
    uint64_t word = 0;
    if (address && dladdr((const void *)address, &info) &&
        dladdr((const char *)address + WORD - 1, &info))
        memcpy(&word, (const void *)address, WORD);
    return word;
}

// A type_info is itself an object with virtual functions, of one of the C++ library's classes.
static bool is_type_info(uint64_t address) {
    Dl_info info;
    return dladdr((const void *)loaded_word(address), &info) && info.dli_sname &&
           g_str_has_prefix(info.dli_sname, "_ZTVN10__cxxabiv1");
}

// In the Itanium ABI a table has the offsets of virtual bases, that of the whole object, the
// type_info and then the functions. An object points to the first function.
char *host_vtable_class(uint64_t address, uint64_t *vtable) {
    uint64_t slot = address / WORD * WORD;
    while (wire_is_in_program(loaded_word(slot)))
        slot -= WORD;
    while (slot < address + (MAX_VIRTUAL_BASES + 1) * WORD &&
           loaded_word(slot) + MAX_OBJECT_SIZE < 2 * MAX_OBJECT_SIZE)
        slot += WORD;
    const uint64_t type_info = loaded_word(slot);
    const char *name = is_type_info(type_info) ? (const char *)loaded_word(type_info + WORD) : NULL;
    if (!name)
        return NULL;
    *vtable = slot + WORD;
    // The name is a type's, so it is demangled as the symbol that has it as its whole name.
    g_autofree char *symbol = g_strconcat("_Z", name + (*name == '*'), NULL);
    return wire_demangle(symbol);
}

const Region *host_vtable_holder(uint64_t vtable) {
    g_autoptr(GPtrArray) regions = memory_live_regions();
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = regions->pdata[i];
        if (memmem(region->data, MIN(region->size, MAX_OBJECT_SIZE), &vtable, WORD))
            return region;
    }
    return NULL;
}

// In a mangled name, "ZN" starts the function that a local type is in, if that is in a class or a
// namespace, and "Ul" a lambda's type. A lambda is passed as an array of bytes.
bool host_object_is_captured(const Grid *grid, uint64_t address) {
    const Kernel *kernel = grid->kernel;
    const PtxFunction *function = kernel->function->ptx;
    if (!g_regex_match_simple("^_Z.+ZN.*Ul.*E[0-9]*_", function->name, 0, 0))
        return false;
    for (guint i = 0; i < function->parameters->len; i++) {
        const PtxVariable *parameter = function->parameters->pdata[i];
        const uint8_t *bytes =
            grid->parameters.data + g_array_index(kernel->parameter_offsets, uint32_t, i);
        for (uint64_t at = 0; parameter->type == PTX_B8 && at + WORD <= parameter->size;
             at += WORD) {
            uint64_t pointer = 0;
            memcpy(&pointer, bytes + at, WORD);
            if (address - pointer < MAX_OBJECT_SIZE)
                return true;
        }
    }
    return false;
}
