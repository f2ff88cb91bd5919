#include "timing/code/code_cost.h"

// When a value is ready, counted from the start of the basic block that computes it.
typedef struct {
    double cycles;
    uint32_t depth;
    uint32_t basic_block;
} Readiness;

// ptxas orders a basic block so that independent instructions fill each other's waits. So the block
// takes as long as its longest chain, or as long as it takes to issue.
typedef struct {
    const Card *card;
    bool optimised;
    Readiness *registers;
    uint32_t number;
    double issued;
    double finished;
    Readiness stores[PTX_PARAM + 1]; // the latest in each space, which a load may not pass
    const PtxOperand *stored_at[PTX_PARAM + 1]; // if they all have one base, the last one's address
    Readiness previous;
    uint32_t room;      // registers for loads that are under way
    uint32_t in_flight; // how many of those are taken
    Readiness loaded;   // when all the loads so far are back
    Readiness freed;    // and when the registers were last all free
} BlockSchedule;

static Readiness later(Readiness a, Readiness b) {
    if (b.basic_block != a.basic_block)
        return a;
    return (Readiness){MAX(a.cycles, b.cycles), MAX(a.depth, b.depth), a.basic_block};
}

// The measured round of a loop is a branch, an addition, a comparison and one more instruction.
static double branch_latency(const Card *card) {
    return MAX(card->loop_latency - card->operations[OPERATION_ADD].latency -
                   card->operations[OPERATION_LOGIC].latency,
               1);
}

static double issue_slots(const Card *card, const Lowered *lowered) {
    if (lowered->role == ROLE_BRANCH)
        return lowered->repeats * MAX(card->issue_rate / card->loop_rate - 3, 1);
    if (lowered->operation == OPERATION_NONE)
        return lowered->moves + (lowered->role != ROLE_ARITHMETIC && !lowered->is_merged);
    const OperationCost *cost = &card->operations[lowered->operation];
    return lowered->moves +
           lowered->repeats *
               (cost->instructions > 0 ? cost->instructions : card->issue_rate / cost->rate);
}

// A warp has only its own scheduler's part of each pipe.
static double issue_cycles(const Card *card, const InstructionCost *instruction) {
    const Lowered *lowered = &instruction->lowered;
    if (lowered->operation == OPERATION_NONE)
        return instruction->issue;
    return lowered->repeats * SCHEDULERS / card->operations[lowered->operation].rate;
}

static double latency_of(const Card *card, const Lowered *lowered) {
    if (lowered->operation != OPERATION_NONE)
        return card->operations[lowered->operation].latency;
    if (!lowered->is_awaited)
        return 0;
    if (lowered->space == PTX_SHARED)
        return card->shared_latency;
    return lowered->space == PTX_CONST ? card->constant_latency : card->l1_latency;
}

// A load holds its registers until it is back, so only so many can be under way together. One
// that needs another's result takes over its registers.
static Readiness wait_for_registers(BlockSchedule *block, Readiness ready, uint32_t registers) {
    if (block->in_flight + registers > block->room) {
        block->freed = block->loaded;
        block->in_flight = 0;
    }
    block->in_flight += registers;
    return later(ready, block->freed);
}

// Returns the cycles that the instruction adds to its basic block.
static double schedule(BlockSchedule *block, const PtxInstruction *ptx,
                       InstructionCost *instruction, uint32_t round) {
    const Lowered *lowered = &instruction->lowered;
    RegisterList read, written;
    instruction_registers(ptx, &read, &written);
    Readiness ready = {.basic_block = block->number};
    for (uint32_t i = 0; i < read.count; i++)
        ready = later(ready, block->registers[read.indices[i]]);
    const PtxSpace space = lowered->space == PTX_GENERIC ? PTX_GLOBAL : lowered->space;
    const PtxOperand *address = instruction_address(ptx);
    const PtxOperand **stored_at = &block->stored_at[space];
    const bool shares_base = addresses_share_base(address, *stored_at);
    const bool is_elsewhere =
        shares_base && address->offset != (*stored_at)->offset && !lowered->bypasses_l1;
    if (lowered->is_awaited && !lowered->is_read_only && !is_elsewhere)
        ready = later(ready, block->stores[space]);
    if (!block->optimised)
        ready = later(ready, block->previous);
    const bool is_global_load = lowered->is_awaited && space == PTX_GLOBAL;
    if (is_global_load && !instruction_is(ptx, "cp") && ready.depth <= block->freed.depth)
        ready = wait_for_registers(block, ready, written.count);
    if (lowered->role == ROLE_STORE || lowered->role == ROLE_ATOMIC) {
        *stored_at = shares_base || block->stores[space].basic_block == 0 ? address : NULL;
        block->stores[space] = later(ready, block->stores[space]);
    }
    if (round == 0)
        instruction->depth = ready.depth;

    const bool is_shared_by_rounds = lowered->role == ROLE_ARITHMETIC && lowered->repeats < 1;
    ready.cycles += is_shared_by_rounds && round > 0 ? 0 : latency_of(block->card, lowered);
    ready.depth += is_global_load;
    if (is_global_load)
        block->loaded = later(ready, block->loaded);
    for (uint32_t i = 0; i < written.count; i++)
        block->registers[written.indices[i]] = ready;
    block->previous = ready;

    const double before = block->finished;
    block->issued += issue_cycles(block->card, instruction);
    block->finished = MAX(before, MAX(block->issued, ready.cycles));
    if (lowered->role == ROLE_BRANCH && (!lowered->is_unrolled || round == UNROLLED_ROUNDS - 1))
        block->finished += branch_latency(block->card);
    return block->finished - before;
}

// Leaves each instruction's own cycles in the next one's `cycles_before`.
static void schedule_block(BlockSchedule *block, const PtxFunction *function, InstructionCost *all,
                           uint32_t start, uint32_t end) {
    const uint32_t rounds = all[start].lowered.is_unrolled ? UNROLLED_ROUNDS : 1;
    uint32_t depth_of_one = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t at = start; at < end; at++)
            all[at + 1].cycles_before +=
                schedule(block, ptx_instruction_at(function, at), &all[at], round) / rounds;
        depth_of_one = round == 0 ? block->loaded.depth : depth_of_one;
    }
    for (uint32_t at = start; at < end; at++) {
        all[at].basic_block = block->number;
        all[at].wait_share =
            depth_of_one ? (float)block->loaded.depth / (float)(rounds * depth_of_one) : 1;
    }
}

static void schedule_blocks(CodeCost *cost, const Card *card) {
    const PtxFunction *function = cost->function->ptx;
    const CubinFunction *machine_code = cost->function->machine_code;
    // The other half of the registers hold addresses, and values that outlive the basic block.
    const uint32_t room =
        machine_code && machine_code->registers ? machine_code->registers / 2 : UINT32_MAX;
    g_autofree Readiness *registers = g_new0(Readiness, function->registers->len + 1);
    for (uint32_t start = 0, end = 1; start < function->instructions->len; start = end++) {
        while (end < function->instructions->len &&
               !cost->instructions[end].lowered.starts_basic_block)
            end++;
        BlockSchedule block = {card, cost->optimised, registers, .number = start + 1, .room = room};
        schedule_block(&block, function, cost->instructions, start, end);
    }
}

static void cost_instructions(CodeCost *cost, const Card *card) {
    g_autofree Lowered *lowered = lower_function(cost->function->ptx, cost->optimised);
    for (uint32_t at = 0; at < cost->count; at++) {
        cost->instructions[at].lowered = lowered[at];
        cost->instructions[at].issue = (float)issue_slots(card, &lowered[at]);
    }
    schedule_blocks(cost, card);
    for (InstructionCost *each = cost->instructions; each < cost->instructions + cost->count;
         each++) {
        each[1].cycles_before += each->cycles_before;
        each[1].indexed_locals_before =
            each->indexed_locals_before +
            (each->lowered.space == PTX_LOCAL && !each->lowered.uniform_address);
    }
}

// The simulator may take several instructions of its own for one of PTX, or none.
static void find_boundaries(CodeCost *cost) {
    const Code *code = cost->function->code;
    for (uint32_t i = 0; i < code->instruction_count; i++)
        cost->boundaries[i + 1] =
            (uint32_t)(code_cost_of(cost, &code->instructions[i]) - cost->instructions) + 1;
}

// Only -G gives PTX a description of its variables.
CodeCost *code_cost_new(const Card *card, const Function *function) {
    const uint32_t count = function->ptx->instructions->len + 1;
    CodeCost *cost = g_new(CodeCost, 1);
    *cost = (CodeCost){
        .function = function,
        .optimised = !g_hash_table_contains(function->unit->module->sections, ".debug_info"),
        .count = count,
        .instructions = g_new0(InstructionCost, count + 1),
        .boundaries = g_new0(uint32_t, function->code->instruction_count + 1),
    };
    cost_instructions(cost, card);
    find_boundaries(cost);
    return cost;
}
