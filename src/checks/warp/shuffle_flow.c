#include "checks/warp/shuffle_flow.h"

#include <string.h>

// Under -G, an intrinsic is a function that calls another, which shuffles. Cooperative groups
// go through several more.
enum { MAX_FLOWS = 256, DEEPEST_CALL = 5, DEEPEST_GROUP_CALL = 16 };

typedef struct {
    const Function *function;
    GHashTable *results; // the variable that takes a call's result, to the callee's own
} FlowReader;

static bool is_one_of(const char *opcode, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(opcode, *prefixes))
            return true;
    return false;
}

// The index of the operand that names the function, or 0 where there is no result before it.
static uint32_t callee_index(const PtxInstruction *call) {
    return call->operand_count > 1 && call->operands[0].kind == PTX_OPERAND_LIST;
}

static const Function *callee_of(const Function *caller, const PtxInstruction *instruction) {
    if (!g_str_has_prefix(instruction->opcode, "call") || instruction->operand_count == 0)
        return NULL;
    const PtxOperand *name = &instruction->operands[callee_index(instruction)];
    const Definition *found =
        name->kind == PTX_OPERAND_FUNCTION ? unit_find(caller->unit, name->name) : NULL;
    return found ? found->function : NULL;
}

static bool shuffles_within(const Function *function, uint32_t depth, GHashTable *seen) {
    const GArray *instructions = function->ptx->instructions;
    if (depth == 0 || !g_hash_table_add(seen, (void *)function))
        return false;
    for (guint i = 0; i < instructions->len; i++) {
        const PtxInstruction *instruction = &g_array_index(instructions, PtxInstruction, i);
        const Function *callee = callee_of(function, instruction);
        if (g_str_has_prefix(instruction->opcode, "shfl.") ||
            (callee && shuffles_within(callee, depth - 1, seen)))
            return true;
    }
    return false;
}

static bool shuffles(const Function *function) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return shuffles_within(function, DEEPEST_CALL, seen);
}

bool shuffle_is_called_by(const Function *function, const PtxInstruction *call) {
    const Function *callee = callee_of(function, call);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return callee && shuffles_within(callee, DEEPEST_GROUP_CALL, seen);
}

// A struct is not followed, as its members would have to be told apart.
static FlowNode node_of(const FlowReader *reader, const PtxOperand *operand) {
    if ((operand->kind == PTX_OPERAND_PAIR || operand->kind == PTX_OPERAND_ADDRESS ||
         operand->kind == PTX_OPERAND_LIST) &&
        operand->item_count > 0)
        operand = operand->items;
    if (operand->kind == PTX_OPERAND_REGISTER)
        return reader->function->ptx->registers->data + operand->index;
    if (operand->kind != PTX_OPERAND_VARIABLE || operand->variable->type == PTX_B8)
        return NULL;
    FlowNode result = g_hash_table_lookup(reader->results, operand->variable);
    return result ? result : operand->variable;
}

static void add_sources(const FlowReader *reader, ShuffleFlow *flow, const PtxOperand *operands,
                        uint32_t count) {
    for (uint32_t i = 0; i < MIN(count, MAX_FLOW_SOURCES); i++)
        flow->sources[i] = node_of(reader, &operands[i]);
}

// The functions that -G calls in place of an instruction are known by their names.
static ShuffleFlow flow_of_call(const FlowReader *reader, const PtxInstruction *call,
                                const Function *callee) {
    const uint32_t index = callee_index(call);
    const char *name = callee->ptx->name;
    ShuffleFlow flow = {FLOW_COMBINE, .target = index ? node_of(reader, call->operands) : NULL};
    if (shuffles(callee))
        flow = (ShuffleFlow){FLOW_PASS, .callee = callee->ptx};
    else if (g_regex_match_simple("^_ZN?L?.*\\datomic[A-Z]", name, 0, 0))
        flow = (ShuffleFlow){.kind = FLOW_STORE};
    else if (!g_regex_match_simple("^(_ZN?L?.*\\d)?[fu]?(min|max)f?(E?[a-z]+)?$", name, 0, 0))
        return flow;
    if (index + 1 < call->operand_count)
        add_sources(reader, &flow, call->operands[index + 1].items,
                    call->operands[index + 1].item_count);
    return flow;
}

static ShuffleFlow flow_of(const FlowReader *reader, const PtxInstruction *instruction) {
    static const char *const COMBINING[] = {"mov.",     "cvt.",     "add.", "sub.", "div.",
                                            "min.",     "max.",     "or.",  "xor.", "sqrt.",
                                            "ld.param", "st.param", NULL};
    static const char *const STORING[] = {"st.", "red.", "atom.", NULL};
    const char *opcode = instruction->opcode;
    const PtxOperand *operands = instruction->operands;
    const uint32_t count = instruction->operand_count;
    const Function *callee = callee_of(reader->function, instruction);
    if (callee)
        return flow_of_call(reader, instruction, callee);
    if (count < 2 || (operands->kind == PTX_OPERAND_ADDRESS && !g_str_has_prefix(opcode, "st.") &&
                      !g_str_has_prefix(opcode, "red.")))
        return (ShuffleFlow){.kind = FLOW_COMBINE};

    ShuffleFlow flow = {FLOW_COMBINE, .target = node_of(reader, operands)};
    if (is_one_of(opcode, COMBINING)) {
        add_sources(reader, &flow, operands + 1, count - 1);
    } else if (is_one_of(opcode, STORING)) {
        flow = (ShuffleFlow){FLOW_STORE, .address = &operands[g_str_has_prefix(opcode, "atom.")]};
        add_sources(reader, &flow, &operands[count - 1], 1);
    } else if (g_str_has_prefix(opcode, "mul.") && count == 3) {
        flow.kind = FLOW_PRODUCT;
        add_sources(reader, &flow, operands + 1, 2);
    } else if (g_str_has_prefix(opcode, "selp.") && count == 4) {
        flow.kind = FLOW_SELECT;
        add_sources(reader, &flow, operands + 1, 2);
    } else if (g_str_has_prefix(opcode, "shfl.") && count == 5) {
        flow.kind = FLOW_SHUFFLE;
        add_sources(reader, &flow, operands + 1, 1);
    }
    return flow;
}

static bool reads_any(const ShuffleFlow *flow, GHashTable *nodes) {
    for (uint32_t i = 0; i < MAX_FLOW_SOURCES; i++)
        if (flow->sources[i] && g_hash_table_contains(nodes, flow->sources[i]))
            return true;
    return flow->kind == FLOW_SHUFFLE;
}

// Starts the set with what comes from other functions that shuffle: results and, unless this is a
// kernel, parameters. What it hands back must always be kept up to date too.
static GHashTable *find_entry_nodes(const FlowReader *reader) {
    const PtxFunction *function = reader->function->ptx;
    GHashTable *nodes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < function->parameters->len && !function->is_kernel; i++)
        g_hash_table_add(nodes, function->parameters->pdata[i]);
    for (guint i = 0; i < function->results->len; i++)
        g_hash_table_add(nodes, function->results->pdata[i]);
    for (guint i = 0; i < function->instructions->len; i++) {
        const PtxInstruction *call = &g_array_index(function->instructions, PtxInstruction, i);
        const Function *callee = callee_of(reader->function, call);
        if (callee && callee_index(call) && callee->ptx->results->len == 1 && shuffles(callee)) {
            g_hash_table_insert(reader->results, (void *)node_of(reader, call->operands),
                                callee->ptx->results->pdata[0]);
            g_hash_table_add(nodes, callee->ptx->results->pdata[0]);
        }
    }
    return nodes;
}

GHashTable *shuffle_flows_find(const Function *function) {
    if (!shuffles(function))
        return NULL;
    const GArray *instructions = function->ptx->instructions;
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    const FlowReader reader = {function, results};
    g_autoptr(GHashTable) nodes = find_entry_nodes(&reader);
    g_autofree ShuffleFlow *flows = g_new(ShuffleFlow, instructions->len);
    for (guint i = 0; i < instructions->len; i++)
        flows[i] = flow_of(&reader, &g_array_index(instructions, PtxInstruction, i));

    for (guint known = G_MAXUINT; known != g_hash_table_size(nodes);) {
        known = g_hash_table_size(nodes);
        if (known > MAX_FLOWS)
            return NULL;
        for (guint i = 0; i < instructions->len; i++)
            if (flows[i].target && reads_any(&flows[i], nodes))
                g_hash_table_add(nodes, (void *)flows[i].target);
    }

    GHashTable *found = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < instructions->len; i++)
        if (flows[i].kind == FLOW_PASS || reads_any(&flows[i], nodes) ||
            g_hash_table_contains(nodes, flows[i].target))
            g_hash_table_insert(found, &g_array_index(instructions, PtxInstruction, i),
                                g_memdup2(&flows[i], sizeof *flows));
    return found;
}
