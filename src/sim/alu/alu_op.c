#include "sim/alu/alu_op.h"

// The linker gathers what sim/forms/define.h puts in the `forms` section, and marks its ends.
extern const Form *const FIRST_FORM[] __asm__("__start_forms");
extern const Form *const END_OF_FORMS[] __asm__("__stop_forms");

static void *index_forms(void *unused G_GNUC_UNUSED) {
    GHashTable *forms = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Form *const *form = FIRST_FORM; form != END_OF_FORMS; form++)
        g_hash_table_insert(forms, g_strdelimit(g_strdup((*form)->name), "_", '.'), (void *)*form);
    return forms;
}

const Form *form_named(const char *opcode) {
    static GOnce index = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&index, index_forms, NULL), opcode);
}
