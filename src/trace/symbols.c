#include "trace/symbols.h"

#include <glib.h>

#include "trace/machine.h"
#include "wire/report.h"

G_LOCK_DEFINE_STATIC(names);
static GHashTable *names; // interned strings, by handle

static void set_name(uint64_t handle, const char *name) {
    G_LOCK(names);
    if (!names)
        names = g_hash_table_new(NULL, NULL);
    if (handle)
        g_hash_table_insert(names, word_as_pointer(handle), (void *)name);
    G_UNLOCK(names);
}

void symbol_define(uint64_t handle, const char *mangled) {
    g_autofree char *name = wire_demangle(mangled);
    set_name(handle, g_intern_string(name));
}

void symbol_alias(uint64_t handle, uint64_t known) {
    set_name(handle, symbol_name(known));
}

const char *symbol_name(uint64_t handle) {
    G_LOCK(names);
    const char *name = names ? g_hash_table_lookup(names, word_as_pointer(handle)) : NULL;
    G_UNLOCK(names);
    return name;
}
