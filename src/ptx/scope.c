#include "ptx/scope.h"

#include <string.h>

typedef struct ScopeBinding {
    const char *name;
    PtxOperand meaning;
    uint32_t range; // how many numbered registers the name is the stem of; 0 for a plain name
    uint32_t depth;
    struct ScopeBinding *hidden;
} ScopeBinding;

struct Scopes {
    GHashTable *innermost; // name to ScopeBinding
    GPtrArray *bindings;   // in the order they were made
    uint32_t depth;
};

Scopes *scopes_new(void) {
    Scopes *scopes = g_new0(Scopes, 1);
    scopes->innermost = g_hash_table_new(g_str_hash, g_str_equal);
    scopes->bindings = g_ptr_array_new_with_free_func(g_free);
    return scopes;
}

void scopes_free(Scopes *scopes) {
    g_hash_table_unref(scopes->innermost);
    g_ptr_array_unref(scopes->bindings);
    g_free(scopes);
}

void scopes_open(Scopes *scopes) {
    scopes->depth++;
}

void scopes_close(Scopes *scopes) {
    while (scopes->bindings->len > 0) {
        const guint last = scopes->bindings->len - 1;
        const ScopeBinding *binding = scopes->bindings->pdata[last];
        if (binding->depth < scopes->depth)
            break;
        if (binding->hidden)
            g_hash_table_insert(scopes->innermost, (char *)binding->name, binding->hidden);
        else
            g_hash_table_remove(scopes->innermost, binding->name);
        g_ptr_array_remove_index(scopes->bindings, last);
    }
    scopes->depth--;
}

static void bind(Scopes *scopes, const char *name, PtxOperand meaning, uint32_t range) {
    ScopeBinding *binding = g_new(ScopeBinding, 1);
    *binding = (ScopeBinding){name, meaning, range, scopes->depth,
                              g_hash_table_lookup(scopes->innermost, name)};
    g_hash_table_insert(scopes->innermost, (char *)name, binding);
    g_ptr_array_add(scopes->bindings, binding);
}

void scopes_bind(Scopes *scopes, const char *name, PtxOperand meaning) {
    bind(scopes, name, meaning, 0);
}

void scopes_bind_range(Scopes *scopes, const char *stem, uint32_t first, uint32_t count) {
    if (count > 0)
        bind(scopes, stem, (PtxOperand){.kind = PTX_OPERAND_REGISTER, .index = first}, count);
}

static const ScopeBinding *find_plain(const Scopes *scopes, const char *name) {
    const ScopeBinding *binding = g_hash_table_lookup(scopes->innermost, name);
    while (binding && binding->range > 0)
        binding = binding->hidden;
    return binding;
}

static const ScopeBinding *find_in_range(const Scopes *scopes, const char *name, uint64_t *number) {
    const char *digits = name + strlen(name);
    while (digits > name && g_ascii_isdigit(digits[-1]))
        digits--;
    if (*digits == '\0')
        return NULL;

    g_autofree char *stem = g_strndup(name, digits - name);
    *number = g_ascii_strtoull(digits, NULL, 10);
    const ScopeBinding *binding = g_hash_table_lookup(scopes->innermost, stem);
    while (binding && *number >= binding->range)
        binding = binding->hidden;
    return binding;
}

bool scopes_find(const Scopes *scopes, const char *name, PtxOperand *meaning) {
    uint64_t number = 0;
    const ScopeBinding *ranged = find_in_range(scopes, name, &number);
    const ScopeBinding *plain = find_plain(scopes, name);
    if (plain && (!ranged || plain->depth >= ranged->depth)) {
        *meaning = plain->meaning;
    } else if (ranged) {
        *meaning = ranged->meaning;
        meaning->index += (uint32_t)number;
    }
    return plain || ranged;
}
