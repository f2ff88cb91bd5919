#include "checks/flow/taint.h"

#include <string.h>

#include "checks/flow/calls.h"
#include "checks/flow/loops.h"
#include "checks/flow/operands.h"

enum {
    WORD_BYTES = 8,    // local memory is followed in words of this size
    OBJECT_BYTES = 32, // a pointer to a local variable may lead to this much of it
    // The result of one atomicCAS is followed to see whether it is retried, and may lead to
    // another.
    MAX_NESTING = 2,
    MAX_GUARDED_INSTRUCTIONS = 64,
};

struct TaintAnalysis {
    GHashTable *flows;      // a PtxFlow for each Function
    GHashTable *parameters; // the ValueUse bits of each PtxVariable that is a parameter
    unsigned nesting;
};

// The places in one function that the value has reached.
typedef struct {
    TaintAnalysis *analysis;
    const Function *function;
    const PtxFlow *flow;
    const PtxInstruction *source; // NULL for a parameter
    bool *reachable;
    bool *registers;
    GHashTable *variables; // the parameters and results, of the function and of its calls
    GHashTable *words;     // of local memory, each one more than its index
    GHashTable *scalars;   // in shared memory
    bool changed;
    ValueUses uses;
} Taint;

TaintAnalysis *taint_analysis_new(void) {
    TaintAnalysis *analysis = g_new0(TaintAnalysis, 1);
    analysis->flows = g_hash_table_new(NULL, NULL);
    analysis->parameters = g_hash_table_new(NULL, NULL);
    return analysis;
}

const PtxFlow *taint_flow_of(TaintAnalysis *analysis, const Function *function) {
    PtxFlow *flow = g_hash_table_lookup(analysis->flows, function);
    if (!flow)
        g_hash_table_insert(analysis->flows, (void *)function, flow = ptx_flow_new(function->ptx));
    return flow;
}

static Taint taint_new(TaintAnalysis *analysis, const Function *function) {
    return (Taint){analysis,
                   function,
                   taint_flow_of(analysis, function),
                   .reachable = reachable_positions(taint_flow_of(analysis, function)),
                   .registers = g_new0(bool, function->ptx->registers->len),
                   .variables = g_hash_table_new(NULL, NULL),
                   .words = g_hash_table_new(NULL, NULL),
                   .scalars = g_hash_table_new(NULL, NULL)};
}

static void taint_clear(Taint *taint) {
    g_free(taint->reachable);
    g_free(taint->registers);
    g_hash_table_unref(taint->variables);
    g_hash_table_unref(taint->words);
    g_hash_table_unref(taint->scalars);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Taint, taint_clear)

// Operands

static bool has_items(const PtxOperand *operand) {
    return operand->kind == PTX_OPERAND_ADDRESS || operand->kind == PTX_OPERAND_LIST ||
           operand->kind == PTX_OPERAND_PAIR;
}

static bool is_tainted(const Taint *taint, const PtxOperand *operand) {
    for (uint32_t i = 0; has_items(operand) && i < operand->item_count; i++)
        if (is_tainted(taint, &operand->items[i]))
            return true;
    if (operand->kind == PTX_OPERAND_VARIABLE)
        return g_hash_table_contains(taint->variables, operand->variable);
    return operand->kind == PTX_OPERAND_REGISTER && taint->registers[operand->index];
}

static void mark(Taint *taint, const PtxOperand *operand) {
    for (uint32_t i = 0; has_items(operand) && i < operand->item_count; i++)
        mark(taint, &operand->items[i]);
    if (operand->kind == PTX_OPERAND_VARIABLE)
        taint->changed |= g_hash_table_add(taint->variables, (void *)operand->variable);
    if (operand->kind == PTX_OPERAND_REGISTER && !taint->registers[operand->index])
        taint->changed = taint->registers[operand->index] = true;
}

static void *word_at(int64_t offset) {
    return GSIZE_TO_POINTER(offset / WORD_BYTES + 1);
}

// Whether any of `size` bytes of local memory, at an address or a pointer, holds the value.
static bool leads_to_value(const Taint *taint, const PtxOperand *operand, int64_t size) {
    const int64_t start =
        g_hash_table_size(taint->words) ? stack_offset_of(taint->flow, operand) : -1;
    for (int64_t at = start; start >= 0 && at < start + size; at += WORD_BYTES)
        if (g_hash_table_contains(taint->words, word_at(at)))
            return true;
    return false;
}

// Returns false if the address is not known to be in local memory.
static bool mark_local(Taint *taint, const PtxOperand *address) {
    const int64_t offset = stack_offset_of(taint->flow, address);
    if (offset >= 0)
        taint->changed |= g_hash_table_add(taint->words, word_at(offset));
    return offset >= 0;
}

// Instructions

static void propagate(Taint *taint);

static uint32_t position_of(const Taint *taint, const PtxInstruction *instruction) {
    return (uint32_t)(instruction - ptx_instruction_at(taint->function->ptx, 0));
}

// `swap` is an atomicCAS, or a call that leads to one. An optimiser may have moved the first try
// out of its loop, and then its result goes to the one that is left inside.
static bool is_retried(Taint *taint, const PtxInstruction *swap) {
    TaintAnalysis *analysis = taint->analysis;
    if (analysis->nesting == MAX_NESTING)
        return false;
    analysis->nesting++;
    const uint32_t uses = uses_in_function(analysis, taint->function, swap, false).kinds;
    analysis->nesting--;
    return (uses & USE_RETRIED) || ((uses & USE_DECIDES) && (uses & USE_REREAD));
}

// atom result, [address], value [, new value]; red has no result.
static void follow_atomic(Taint *taint, const PtxInstruction *atomic) {
    const uint32_t address = opcode_is(atomic, "atom");
    if (atomic->operand_count < address + 2)
        return;
    const bool last = is_tainted(taint, &atomic->operands[atomic->operand_count - 1]);
    if (is_tainted(taint, &atomic->operands[address]))
        taint->uses.kinds |= USE_DATA;
    if (!last && !is_tainted(taint, &atomic->operands[address + 1]))
        return;
    if (strstr(atomic->opcode, ".cas"))
        taint->uses.kinds |= is_retried(taint, atomic) ? USE_RETRIED
                             : last                    ? USE_SWAPPED
                                    : USE_DECIDES | USE_GUARDS_ATOMIC | USE_COMPARED;
    else if (strstr(atomic->opcode, ".exch"))
        taint->uses.kinds |= USE_EXCHANGED;
    else
        taint->uses.kinds |=
            strstr(atomic->opcode, ".min") || strstr(atomic->opcode, ".max") ? USE_BOUND : USE_DATA;
}

static void follow_store(Taint *taint, const PtxInstruction *store) {
    const PtxOperand *address = &store->operands[0];
    const PtxOperand *value = &store->operands[1];
    const bool is_parameter = opcode_is(store, "st.param");
    if (!is_parameter && is_tainted(taint, address))
        taint->uses.kinds |= USE_DATA;
    if (!is_tainted(taint, value) && !leads_to_value(taint, value, OBJECT_BYTES))
        return;
    if (is_parameter) {
        mark(taint, address);
    } else if (strstr(store->opcode, ".relaxed") || strstr(store->opcode, ".release")) {
        taint->uses.kinds |= USE_EXCHANGED;
    } else if (!mark_local(taint, address)) {
        taint->uses.kinds |= USE_DATA;
        // One thread often reads a flag for its whole block.
        const PtxVariable *scalar = shared_scalar_of(taint->flow, address);
        if (scalar)
            taint->changed |= g_hash_table_add(taint->scalars, (void *)scalar);
        if (taint->source && opcode_is(taint->source, "ld.") &&
            are_computed_alike(taint->flow, &taint->source->operands[1], address))
            taint->uses.stored_by = store;
    }
}

static void follow_load(Taint *taint, const PtxInstruction *load) {
    const PtxOperand *address = &load->operands[1];
    if (is_tainted(taint, address) && !opcode_is(load, "ld.param"))
        taint->uses.kinds |= USE_DATA;
    if (is_tainted(taint, address) || leads_to_value(taint, address, 1) ||
        (g_hash_table_size(taint->scalars) > 0 &&
         g_hash_table_contains(taint->scalars, shared_scalar_of(taint->flow, address))))
        mark(taint, &load->operands[0]);
}

static uint32_t uses_of_parameter(TaintAnalysis *analysis, const Function *function,
                                  uint32_t index) {
    if (!function || index >= function->ptx->parameters->len)
        return USE_DATA | USE_RETURNED;
    void *parameter = function->ptx->parameters->pdata[index];
    void *known = NULL;
    if (g_hash_table_lookup_extended(analysis->parameters, parameter, NULL, &known))
        return GPOINTER_TO_UINT(known);
    g_hash_table_insert(analysis->parameters, parameter,
                        GUINT_TO_POINTER(USE_RETURNED)); // recursion
    g_auto(Taint) taint = taint_new(analysis, function);
    g_hash_table_add(taint.variables, parameter);
    propagate(&taint);
    g_hash_table_insert(analysis->parameters, parameter, GUINT_TO_POINTER(taint.uses.kinds));
    return taint.uses.kinds;
}

static void follow_call(Taint *taint, const PtxInstruction *instruction, const PtxCall *call) {
    for (uint32_t i = 0; call->arguments && i < call->arguments->item_count; i++) {
        if (!is_tainted(taint, &call->arguments->items[i]))
            continue;
        uint32_t uses = uses_of_parameter(taint->analysis, call->callee, i);
        if ((uses & USE_RETURNED) && call->results)
            mark(taint, call->results);
        if ((uses & (USE_SWAPPED | USE_COMPARED)) && is_retried(taint, instruction))
            uses = (uses & ~USE_SWAPPED) | USE_RETRIED;
        taint->uses.kinds |= uses & ~USE_RETURNED;
    }
}

static bool is_atomic(G_GNUC_UNUSED const Function *function, const PtxInstruction *instruction) {
    return opcode_is(instruction, "atom.") || opcode_is(instruction, "red.");
}

static bool runs_atomic(const Taint *taint, const PtxInstruction *instruction) {
    PtxCall call;
    return is_atomic(NULL, instruction) || (call_read(taint->function, instruction, &call) &&
                                            call.callee && may_reach(call.callee, is_atomic));
}

static bool is_store(const Taint *taint, const PtxInstruction *instruction) {
    return opcode_is(instruction, "st.") && !opcode_is(instruction, "st.param") &&
           instruction->operand_count == 2 &&
           stack_offset_of(taint->flow, &instruction->operands[0]) < 0;
}

// Whether an atomic comes soon after a position, before any barrier or store of data.
static bool leads_to_atomic(const Taint *taint, uint32_t position, uint32_t *budget) {
    const PtxInstruction *instruction = ptx_instruction_at(taint->function->ptx, position);
    if (runs_atomic(taint, instruction))
        return true;
    const bool stores_data = is_store(taint, instruction) &&
                             !is_same_in_every_thread(taint->flow, &instruction->operands[1]);
    uint32_t next[2];
    uint32_t count = stores_data || opcode_is(instruction, "bar")
                         ? 0
                         : successors_of(taint->flow, position, next);
    while (count > 0 && *budget > 0) {
        --*budget;
        if (next[--count] > position && leads_to_atomic(taint, next[count], budget))
            return true;
    }
    return false;
}

// The one position that follows this, going forwards; UINT32_MAX at a condition, a loop or the end.
static uint32_t next_in_line(const Taint *taint, uint32_t position) {
    uint32_t next[2];
    return successors_of(taint->flow, position, next) == 1 && next[0] > position ? next[0]
                                                                                 : UINT32_MAX;
}

// As in `if (!seen[x]) { seen[x] = 1; atomicAdd(count, 1); }`: both come before the next condition,
// and before `end`, where the branch's other side joins.
static bool claims(const Taint *taint, uint32_t position, uint32_t end) {
    bool overwrites = false;
    bool counts = false;
    for (; position < end; position = next_in_line(taint, position)) {
        const PtxInstruction *instruction = ptx_instruction_at(taint->function->ptx, position);
        counts |= runs_atomic(taint, instruction);
        overwrites |=
            is_store(taint, instruction) &&
            are_computed_alike(taint->flow, &taint->source->operands[1], &instruction->operands[0]);
    }
    return overwrites && counts;
}

// Whether the first atomic from here, before any other condition, is on the load's own address. In
// a debug build, the address is passed to a function that has the atomic.
static bool replaces(const Taint *taint, uint32_t position) {
    const PtxOperand *loaded = &taint->source->operands[1];
    bool is_passed = false;
    for (; position != UINT32_MAX; position = next_in_line(taint, position)) {
        const PtxInstruction *instruction = ptx_instruction_at(taint->function->ptx, position);
        if (opcode_is(instruction, "atom."))
            return are_same_address(taint->flow, loaded, &instruction->operands[1]);
        if (runs_atomic(taint, instruction))
            return is_passed;
        is_passed |= opcode_is(instruction, "st.param") && instruction->operand_count > 1 &&
                     are_same_address(taint->flow, loaded, &instruction->operands[1]);
    }
    return false;
}

// setp result, a, b
static bool ranks(const Taint *taint, const PtxInstruction *test) {
    if (!opcode_is(test, "setp.") || opcode_is(test, "setp.eq") || opcode_is(test, "setp.ne") ||
        test->operand_count < 3)
        return false;
    const PtxOperand *a = &test->operands[1];
    const PtxOperand *b = &test->operands[2];
    return is_tainted(taint, a) != is_tainted(taint, b) &&
           !is_same_in_every_thread(taint->flow, is_tainted(taint, a) ? b : a);
}

static void follow_guard(Taint *taint, uint32_t position) {
    taint->uses.kinds |= USE_DECIDES;
    const bool tests_load = taint->source && opcode_is(taint->source, "ld.");
    uint32_t next[2];
    const uint32_t count = successors_of(taint->flow, position, next);
    for (uint32_t i = 0; i < count; i++) {
        if (next[i] <= position ||
            !leads_to_atomic(taint, next[i], &(uint32_t){MAX_GUARDED_INSTRUCTIONS}))
            continue;
        taint->uses.kinds |= USE_GUARDS_ATOMIC;
        if (tests_load && replaces(taint, next[i]))
            taint->uses.kinds |= USE_REPLACED;
        if (tests_load && count == 2 &&
            claims(taint, next[i], i == 1 && next[0] > position ? next[0] : UINT32_MAX))
            taint->uses.kinds |= USE_CLAIMS;
    }
}

static void follow(Taint *taint, uint32_t position) {
    const PtxInstruction *instruction = ptx_instruction_at(taint->function->ptx, position);
    PtxCall call;
    if (instruction->guard && is_tainted(taint, instruction->guard))
        follow_guard(taint, position);
    if (ranks(taint, instruction))
        taint->uses.kinds |= USE_RANKED;
    if (call_read(taint->function, instruction, &call))
        follow_call(taint, instruction, &call);
    else if (is_atomic(NULL, instruction))
        follow_atomic(taint, instruction);
    else if (opcode_is(instruction, "st.") && instruction->operand_count > 1)
        follow_store(taint, instruction);
    else if (opcode_is(instruction, "ld.") && instruction->operand_count > 1)
        follow_load(taint, instruction);
    else if (opcode_is(instruction, "brx") && is_tainted(taint, instruction->operands))
        taint->uses.kinds |= USE_DECIDES;
    else
        for (uint32_t i = 1; i < instruction->operand_count; i++)
            if (is_tainted(taint, &instruction->operands[i]))
                mark(taint, &instruction->operands[0]);
}

static void propagate(Taint *taint) {
    const PtxFunction *function = taint->function->ptx;
    do {
        taint->changed = false;
        for (uint32_t position = 0; position < function->instructions->len; position++)
            if (taint->reachable[position])
                follow(taint, position);
    } while (taint->changed);
    for (guint i = 0; i < function->results->len; i++)
        if (g_hash_table_contains(taint->variables, function->results->pdata[i]))
            taint->uses.kinds |= USE_RETURNED;
}

// The source

static void mark_references(Taint *taint, const PtxOperand *arguments) {
    const PtxFunction *function = taint->function->ptx;
    for (uint32_t at = position_of(taint, taint->source); at-- > 0;) {
        const PtxInstruction *store = ptx_instruction_at(function, at);
        if (opcode_is(store, "call"))
            return;
        if (arguments && opcode_is(store, "st.param") && store->operand_count > 1)
            mark_local(taint, &store->operands[1]);
    }
}

static void note_loop(Taint *taint) {
    const PtxFunction *function = taint->function->ptx;
    const uint32_t position = position_of(taint, taint->source);
    g_autoptr(GArray) exits = loop_exits(taint->flow, position);
    guint decided = 0;
    for (guint i = 0; i < exits->len; i++)
        decided += is_tainted(
            taint, ptx_instruction_at(function, g_array_index(exits, uint32_t, i))->guard);
    const PtxLoop loop = innermost_loop(function, position);
    if (loop.last != 0)
        taint->uses.kinds |= loop_only_reads(function, loop) ? USE_REREAD | USE_IDLES : USE_REREAD;
    if (decided > 0)
        taint->uses.kinds |= decided == exits->len ? USE_WAITS | USE_SPINS : USE_WAITS;
}

ValueUses uses_in_function(TaintAnalysis *analysis, const Function *function,
                           const PtxInstruction *source, bool by_reference) {
    g_auto(Taint) taint = taint_new(analysis, function);
    taint.source = source;
    PtxCall call;
    if (!call_read(function, source, &call)) {
        if (!opcode_is(source, "red.") && source->operand_count > 1)
            mark(&taint, &source->operands[0]);
    } else {
        if (call.results)
            mark(&taint, call.results);
        if (by_reference)
            mark_references(&taint, call.arguments);
    }
    propagate(&taint);
    note_loop(&taint);
    return taint.uses;
}
