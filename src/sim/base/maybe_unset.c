#include "sim/base/maybe_unset.h"

#include "ptx/flow.h"

// A basic block is known by its first position. Lists hold positions.
typedef struct {
    GSList *reads;  // that no write precedes in their basic block, the last first
    GSList *writes; // unguarded ones, the last first
} RegisterUses;

typedef struct {
    uint32_t start; // of the basic block that the position is in

    // At the start of a basic block. The stamps hold the index, plus 1, of the register in hand.
    GSList *predecessors; // the last position of each
    uint32_t writes;
    uint32_t visited;
} CodePosition;

struct MaybeUnset {
    const PtxFunction *function;
    CodePosition *positions; // with one more, past the last instruction
    RegisterUses *registers;
    uint32_t position;
};

static void add_position(GSList **list, uint32_t position) {
    *list = g_slist_prepend(*list, GUINT_TO_POINTER(position));
}

static uint32_t label_position(const PtxFunction *function, const PtxOperand *label) {
    return g_array_index(function->labels, uint32_t, label->index);
}

// An indexed branch's label names a list of labels.
static void link_targets(MaybeUnset *maybe_unset, const PtxInstruction *list, uint32_t from) {
    const PtxFunction *function = maybe_unset->function;
    for (uint32_t i = 0; i < list->operand_count; i++) {
        if (list->operands[i].kind != PTX_OPERAND_LABEL)
            continue;
        const uint32_t target = label_position(function, &list->operands[i]);
        if (g_str_has_prefix(list->opcode, "brx") && target < function->instructions->len &&
            g_str_equal(ptx_instruction_at(function, target)->opcode, PTX_BRANCH_TARGETS))
            link_targets(maybe_unset, ptx_instruction_at(function, target), from);
        else
            add_position(&maybe_unset->positions[target].predecessors, from);
    }
}

static bool falls_through(const PtxInstruction *instruction) {
    const char *opcode = instruction->opcode;
    return instruction->guard || !(ptx_is_branch(instruction) || g_str_has_prefix(opcode, "ret") ||
                                   g_str_equal(opcode, "exit") || g_str_equal(opcode, "trap"));
}

MaybeUnset *maybe_unset_new(const PtxFunction *function) {
    const uint32_t count = function->instructions->len;
    MaybeUnset *maybe_unset = g_new(MaybeUnset, 1);
    *maybe_unset = (MaybeUnset){function, g_new0(CodePosition, count + 1),
                                .registers = g_new0(RegisterUses, function->registers->len)};
    for (uint32_t i = 0; i < count; i++)
        if (ptx_is_branch(ptx_instruction_at(function, i)))
            link_targets(maybe_unset, ptx_instruction_at(function, i), i);
    for (uint32_t i = 1; i <= count; i++) {
        CodePosition *position = &maybe_unset->positions[i];
        const PtxInstruction *before = ptx_instruction_at(function, i - 1);
        const bool is_reached = falls_through(before);
        position->start =
            position->predecessors || ptx_is_branch(before) || !is_reached ? i : position[-1].start;
        if (position->start == i && is_reached)
            add_position(&position->predecessors, i - 1);
    }
    return maybe_unset;
}

void maybe_unset_free(MaybeUnset *maybe_unset) {
    for (guint i = 0; i <= maybe_unset->function->instructions->len; i++)
        g_slist_free(maybe_unset->positions[i].predecessors);
    for (guint i = 0; i < maybe_unset->function->registers->len; i++) {
        g_slist_free(maybe_unset->registers[i].reads);
        g_slist_free(maybe_unset->registers[i].writes);
    }
    g_free(maybe_unset->positions);
    g_free(maybe_unset->registers);
    g_free(maybe_unset);
}

static CodePosition *basic_block_of(const MaybeUnset *maybe_unset, const GSList *position) {
    return &maybe_unset->positions[maybe_unset->positions[GPOINTER_TO_UINT(position->data)].start];
}

// An instruction reads before it writes, in whichever order it is decoded.
void maybe_unset_read(MaybeUnset *maybe_unset, uint32_t index) {
    RegisterUses *uses = &maybe_unset->registers[index];
    const GSList *write = uses->writes;
    while (write && GPOINTER_TO_UINT(write->data) == maybe_unset->position)
        write = write->next;
    if (!write ||
        GPOINTER_TO_UINT(write->data) < maybe_unset->positions[maybe_unset->position].start)
        add_position(&uses->reads, maybe_unset->position);
}

void maybe_unset_write(MaybeUnset *maybe_unset, uint32_t index) {
    if (!ptx_instruction_at(maybe_unset->function, maybe_unset->position)->guard)
        add_position(&maybe_unset->registers[index].writes, maybe_unset->position);
}

void maybe_unset_advance(MaybeUnset *maybe_unset) {
    maybe_unset->position++;
}

// Searches backwards from the read for the function's start, through no block that writes.
static bool is_reached_unwritten(MaybeUnset *maybe_unset, const GSList *read, uint32_t stamp) {
    g_autoptr(GSList) pending = g_slist_prepend(NULL, basic_block_of(maybe_unset, read));
    while (pending) {
        CodePosition *block = pending->data;
        pending = g_slist_delete_link(pending, pending);
        if (block == maybe_unset->positions)
            return true;
        if (block->visited == stamp)
            continue;
        block->visited = stamp;
        for (const GSList *each = block->predecessors; each; each = each->next)
            if (basic_block_of(maybe_unset, each)->writes != stamp)
                pending = g_slist_prepend(pending, basic_block_of(maybe_unset, each));
    }
    return false;
}

uint32_t maybe_unset_early_read(MaybeUnset *maybe_unset, uint32_t index) {
    RegisterUses *uses = &maybe_unset->registers[index];
    for (const GSList *write = uses->writes; write; write = write->next)
        basic_block_of(maybe_unset, write)->writes = index + 1;
    uses->reads = g_slist_reverse(uses->reads);
    for (const GSList *read = uses->reads; read; read = read->next)
        if (is_reached_unwritten(maybe_unset, read, index + 1))
            return GPOINTER_TO_UINT(read->data);
    return NO_POSITION;
}
