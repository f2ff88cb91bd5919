#include "sim/alu/alu_op.h"

// The linker gathers what sim/alu/define.h puts in the `alu_ops` section, and marks its ends.
extern const AluOp *const FIRST_OP[] __asm__("__start_alu_ops");
extern const AluOp *const END_OF_OPS[] __asm__("__stop_alu_ops");

static void *index_ops(void *unused G_GNUC_UNUSED) {
    GHashTable *ops = g_hash_table_new(g_str_hash, g_str_equal);
    for (const AluOp *const *op = FIRST_OP; op != END_OF_OPS; op++)
        g_hash_table_insert(ops, g_strdelimit(g_strdup((*op)->name), "_", '.'), (void *)*op);
    return ops;
}

const AluOp *alu_op_named(const char *opcode) {
    static GOnce index = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&index, index_ops, NULL), opcode);
}
