#include "timing/tally.h"

#include <string.h>

#include "sim/builtins/builtin.h"

CodeCost *tally_start(Meter *meter, const Function *function) {
    const uint32_t serial = function->code->serial;
    if (serial >= meter->costs->len)
        g_ptr_array_set_size(meter->costs, (gint)serial + 1);
    if (!meter->costs->pdata[serial])
        meter->costs->pdata[serial] = code_cost_new(meter->card, function);
    CodeCost *cost = meter->costs->pdata[serial];
    cost->has_tallies = true;
    g_ptr_array_add(meter->tallied, cost);
    return cost;
}

static void spend(LaunchCounts *counts, InstructionCost *instruction, TimeTerm term,
                  double cycles) {
    counts->busy[term] += cycles;
    instruction->spent[term] += (float)cycles;
}

// Local memory interleaves the lanes' words, so a warp's word is one line. L1 writes stores through
// to L2, and holds only as much of the threads' stacks as fits.
static void add_local_words(const Card *card, LaunchCounts *counts, const Kernel *kernel,
                            InstructionRole role, double words) {
    const double stacks = (double)kernel->local_size * counts->shape.threads *
                          estimate_residency(card, counts->shape).blocks;
    const bool loads = role == ROLE_LOAD;
    const double lines = loads ? words * MAX(1 - card->l1_size / MAX(stacks, 1), 0) : words;
    L2Traffic *traffic = loads ? &counts->l2_reads : &counts->l2_writes;
    counts->busy[TERM_L1] += words * (loads ? card->local_load : card->local_store);
    traffic->lines += lines;
    traffic->sectors += lines * SECTORS_PER_LINE;
}

// The name of what the instruction does that the card's properties do not cover; or NULL.
static const char *unmeasured_name(const CodeCost *cost, uint32_t position) {
    const Lowered *lowered = &cost->instructions[position].lowered;
    if (lowered->role != ROLE_UNMEASURED && lowered->operation != OPERATION_CALL)
        return NULL;
    const PtxInstruction *ptx = ptx_instruction_at(cost->function->ptx, position);
    for (uint32_t i = 0; i < ptx->operand_count; i++)
        if (ptx->operands[i].kind == PTX_OPERAND_FUNCTION && builtin_named(ptx->operands[i].name))
            return builtin_source_name(ptx->operands[i].name);
    return lowered->role == ROLE_UNMEASURED ? ptx->opcode : NULL;
}

static void collect_instruction(const Card *card, LaunchCounts *counts, const Kernel *kernel,
                                InstructionCost *instruction, double runs, double lanes) {
    const Lowered *lowered = &instruction->lowered;
    const OperationCost *operation = &card->operations[lowered->operation];
    counts->slots += runs * instruction->issue;
    counts->lane_slots += lanes * instruction->issue;
    spend(counts, instruction, TERM_ISSUE, runs * instruction->issue / card->issue_rate);
    instruction->spent[TERM_LATENCY] +=
        (float)(runs * (instruction[1].cycles_before - instruction->cycles_before));
    if (lowered->operation != OPERATION_NONE && operation->pipe != TERM_ISSUE)
        spend(counts, instruction, operation->pipe, runs * lowered->repeats / operation->rate);
    if (lowered->flops > 0) {
        const double best = operation->pipe == TERM_TENSOR ? lowered->flops / lowered->repeats
                            : lowered->operation == OPERATION_FP16 ? 4
                                                                   : 2;
        counts->flops += lanes * lowered->flops;
        counts->flop_cycles += lanes * lowered->flops / (best * WARP_SIZE * operation->rate);
    }
    if (lowered->space == PTX_LOCAL) {
        const double words = runs * MAX((double)lowered->size / sizeof(uint32_t), 1);
        add_local_words(card, counts, kernel, lowered->role, words);
        instruction->spent[TERM_L1] += (float)words;
        instruction->spent[TERM_L2] +=
            lowered->role == ROLE_STORE ? (float)words * SECTORS_PER_LINE : 0;
    }
}

static uint64_t declared_stack(const PtxFunction *function) {
    uint64_t size = 0;
    for (guint i = 0; i < function->variables->len; i++) {
        const PtxVariable *variable = function->variables->pdata[i];
        size += variable->space == PTX_PARAM || variable->space == PTX_LOCAL
                    ? round_up(variable->size, sizeof(uint64_t))
                    : 0;
    }
    return size;
}

// The part of the machine code's stack that no variable of the kernel, or of a function that it may
// call, accounts for.
static uint64_t spilled_bytes(const Kernel *kernel) {
    const GPtrArray *functions = kernel->function->unit->module->functions;
    uint64_t declared = 0;
    for (guint i = 0; i < functions->len && declared < kernel->local_size; i++) {
        const PtxFunction *function = functions->pdata[i];
        if (function->has_body && (function == kernel->function->ptx || !function->is_kernel))
            declared += declared_stack(function);
    }
    return kernel->local_size - MIN(declared, kernel->local_size);
}

// Each spilled word is taken to be stored and loaded as often as a typical instruction runs.
static void add_spills(const Card *card, LaunchCounts *counts, const Kernel *kernel, double runs) {
    const double words = runs * (double)spilled_bytes(kernel) / sizeof(uint32_t);
    add_local_words(card, counts, kernel, ROLE_LOAD, words);
    add_local_words(card, counts, kernel, ROLE_STORE, words);
    counts->busy[TERM_ISSUE] += 2 * words / card->issue_rate;
    counts->caveats |= words > 0 ? 1U << CAVEAT_SPILLS : 0;
}

void tally_collect(Meter *meter, LaunchMeasurement *launch, const Kernel *kernel) {
    LaunchCounts *counts = &launch->sampled;
    double slots = 0;
    double weighted_runs = 0;
    for (guint i = 0; i < meter->tallied->len; i++) {
        const CodeCost *cost = meter->tallied->pdata[i];
        int64_t runs = 0;
        int64_t lanes = 0;
        counts->caveats |= cost->optimised ? 0 : 1U << CAVEAT_DEBUG_BUILD;
        for (uint32_t position = 0; position < cost->count; position++) {
            InstructionCost *instruction = &cost->instructions[position];
            runs += instruction->runs;
            lanes += instruction->lanes;
            if (runs == 0)
                continue;
            collect_instruction(meter->card, counts, kernel, instruction, (double)runs,
                                (double)lanes);
            slots += (double)runs * instruction->issue;
            weighted_runs += (double)runs * (double)runs * instruction->issue;
            if (!launch->unmeasured)
                launch->unmeasured = unmeasured_name(cost, position);
        }
    }
    counts->caveats |= launch->unmeasured ? 1U << CAVEAT_INSTRUCTION : 0;
    if (slots > 0 && !(counts->caveats & 1U << CAVEAT_DEBUG_BUILD))
        add_spills(meter->card, counts, kernel, weighted_runs / slots);
}

typedef struct {
    SourcePlace place;
    double spent;
} LineSpending;

static LineSpending *spending_at(GArray *lines, SourcePlace place) {
    for (guint i = lines->len; i-- > 0;) {
        LineSpending *line = &g_array_index(lines, LineSpending, i);
        if (line->place.line == place.line && line->place.file == place.file)
            return line;
    }
    g_array_append_vals(lines, &(LineSpending){.place = place}, 1);
    return &g_array_index(lines, LineSpending, lines->len - 1);
}

void tally_find_line(const Meter *meter, KernelEstimate *estimate) {
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(LineSpending));
    double total = 0;
    double most = 0;
    for (guint i = 0; i < meter->tallied->len; i++) {
        const CodeCost *cost = meter->tallied->pdata[i];
        for (uint32_t position = 0; position + 1 < cost->count; position++) {
            const double spent = cost->instructions[position].spent[estimate->limit];
            if (spent <= 0)
                continue;
            LineSpending *line = spending_at(
                lines,
                function_place(cost->function, ptx_instruction_at(cost->function->ptx, position)));
            total += spent;
            line->spent += spent;
            if (line->place.file && line->spent > most) {
                most = line->spent;
                estimate->file = line->place.file;
                estimate->line = line->place.line;
            }
        }
    }
    estimate->line_share = total > 0 ? most / total : 0;
}

void tally_clear(Meter *meter) {
    for (guint i = 0; i < meter->tallied->len; i++) {
        CodeCost *cost = meter->tallied->pdata[i];
        cost->has_tallies = false;
        for (InstructionCost *each = cost->instructions; each <= cost->instructions + cost->count;
             each++) {
            each->runs = each->lanes = 0;
            memset(each->spent, 0, sizeof each->spent);
        }
    }
    g_ptr_array_set_size(meter->tallied, 0);
}
