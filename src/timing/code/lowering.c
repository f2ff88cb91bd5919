#include "timing/code/lowering.h"

#include <string.h>

#include "sim/base/lanes.h"

// ptxas turns a branch round this many instructions into predicates on them.
enum { MOST_PREDICATED = 7 };

// And it unrolls a loop of up to this many.
enum { MOST_UNROLLED = 48 };

// How many PTX instructions back an access looks for one to merge with.
enum { MERGE_WINDOW = 256 };

typedef struct {
    const PtxFunction *function;
    const RegisterFacts *facts;
    Lowered *lowered;
    uint32_t *loop_starts; // for each position, that of its innermost loop; 0 outside any
    bool optimised;
} Lowering;

// The opcode's first type, or its last.
static PtxType type_of(const PtxInstruction *instruction, bool last) {
    g_auto(GStrv) words = g_strsplit(instruction->opcode, ".", -1);
    PtxType type = PTX_NO_TYPE;
    for (char **word = words; *word && (last || !type); word++)
        if (ptx_type_named(*word))
            type = ptx_type_named(*word);
    return type;
}

static bool is_float(PtxType type) {
    return type && ptx_type_class(type) >= PTX_CLASS_FLOAT;
}

static bool is_wide(PtxType type) {
    return type && ptx_type_size(type) == sizeof(uint64_t);
}

static Lowered operation(MachineOperation which) {
    return (Lowered){.operation = which, .repeats = 1};
}

static bool has_constant_operand(const PtxInstruction *instruction, uint32_t index) {
    return index < instruction->operand_count &&
           instruction->operands[index].kind == PTX_OPERAND_INTEGER;
}

// Arithmetic

// An instruction has room for only the high half of a double. `loaded` is the last that was moved
// into registers.
static uint8_t constant_moves(const PtxInstruction *instruction, uint64_t *loaded) {
    uint8_t moves = 0;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const PtxOperand *operand = &instruction->operands[i];
        if (operand->kind == PTX_OPERAND_DOUBLE && (uint32_t)operand->bits &&
            operand->bits != *loaded) {
            *loaded = operand->bits;
            moves += 2;
        }
    }
    return moves;
}

static Lowered lower_float(const PtxInstruction *instruction, PtxType type) {
    const bool wide = type == PTX_F64;
    const bool exact =
        !instruction_has(instruction, "approx") && !instruction_has(instruction, "full");
    if (instruction_is(instruction, "add sub mul fma mad")) {
        Lowered lowered = operation(wide              ? OPERATION_FP64
                                    : type == PTX_F32 ? OPERATION_FP32
                                                      : OPERATION_FP16);
        lowered.flops = (instruction_is(instruction, "fma mad") ? 2.0F : 1.0F) *
                        (ptx_type_class(type) == PTX_CLASS_PAIR ? 2.0F : 1.0F);
        return lowered;
    }
    if (instruction_is(instruction, "div"))
        return operation(wide    ? OPERATION_FP64_DIVIDE
                         : exact ? OPERATION_FP32_DIVIDE
                                 : OPERATION_FP32_DIVIDE_APPROX);
    if (instruction_is(instruction, "rcp") && exact)
        return operation(wide ? OPERATION_FP64_RECIPROCAL : OPERATION_FP32_RECIPROCAL);
    if (instruction_is(instruction, "sqrt") && exact)
        return operation(wide ? OPERATION_FP64_SQRT : OPERATION_FP32_SQRT);
    if (instruction_is(instruction, "rsqrt") && wide && !instruction_has(instruction, "ftz"))
        return operation(OPERATION_FP64_RECIPROCAL);
    if (instruction_is(instruction, "rcp sqrt rsqrt ex2 lg2 tanh"))
        return operation(OPERATION_SPECIAL);
    if (instruction_is(instruction, "sin cos"))
        return operation(OPERATION_COSINE);
    if (instruction_is(instruction, "neg abs"))
        return operation(OPERATION_NONE);
    if (instruction_is(instruction, "selp"))
        return operation(wide ? OPERATION_LOGIC64 : OPERATION_LOGIC);
    return operation(wide ? OPERATION_FP64 : OPERATION_LOGIC);
}

// Most of a division is finding the divisor's reciprocal, which ptxas moves out of a loop.
static Lowered lower_division(const Lowering *lowering, uint32_t position, bool wide) {
    const PtxInstruction *instruction = ptx_instruction_at(lowering->function, position);
    if (has_constant_operand(instruction, 2) && lowering->optimised)
        return (Lowered){.operation = wide ? OPERATION_MULTIPLY_HIGH64 : OPERATION_MULTIPLY_HIGH,
                         .repeats = 2};
    if (wide || instruction->operand_count < 3)
        return operation(OPERATION_DIVIDE64);
    const RegisterFacts divisor = values_of(lowering->facts, &instruction->operands[2]);
    const bool is_invariant =
        divisor.written_at < lowering->loop_starts[position] || divisor.reads > WARP_SIZE;
    if (!lowering->optimised || !is_invariant)
        return operation(OPERATION_DIVIDE);
    return operation(instruction_is(instruction, "div") ? OPERATION_DIVIDE_BY_INVARIANT
                                                        : OPERATION_REMAINDER_BY_INVARIANT);
}

static Lowered lower_integer(const Lowering *lowering, uint32_t position, PtxType type) {
    const PtxInstruction *instruction = ptx_instruction_at(lowering->function, position);
    const bool wide = is_wide(type);
    if (instruction_is(instruction, "add sub addc subc neg"))
        return operation(wide ? OPERATION_ADD64 : OPERATION_ADD);
    if (instruction_is(instruction, "mul mad madc mul24 mad24 dp4a dp2a")) {
        if (instruction_has(instruction, "hi"))
            return operation(wide ? OPERATION_MULTIPLY_HIGH64 : OPERATION_MULTIPLY_HIGH);
        return operation(wide ? OPERATION_MULTIPLY64 : OPERATION_MULTIPLY);
    }
    if (instruction_is(instruction, "div rem"))
        return lower_division(lowering, position, wide);
    if (instruction_is(instruction, "popc clz bfind brev"))
        return (Lowered){.operation = OPERATION_COUNT_BITS, .repeats = wide ? 2 : 1};
    // A shift to the left is a multiplication too, so it goes to whichever pipe is free.
    if (instruction_is(instruction, "shl") && has_constant_operand(instruction, 2))
        return operation(wide ? OPERATION_ADD64 : OPERATION_ADD);
    return operation(wide ? OPERATION_LOGIC64 : OPERATION_LOGIC);
}

static bool is_constant(const Lowering *lowering, const PtxOperand *operand) {
    const RegisterFacts facts = values_of(lowering->facts, operand);
    const PtxInstruction *producer = ptx_instruction_at(lowering->function, facts.written_at);
    if (facts.writes == 1 && instruction_is(producer, "mov") && producer->operand_count == 2)
        operand = &producer->operands[1];
    return operand->kind == PTX_OPERAND_FLOAT || operand->kind == PTX_OPERAND_DOUBLE;
}

static Lowered lower_conversion(const PtxInstruction *instruction) {
    const PtxType to = type_of(instruction, false);
    const PtxType from = type_of(instruction, true);
    if (!is_float(to) && !is_float(from))
        return operation(instruction_has(instruction, "s64") && !is_wide(from) ? OPERATION_LOGIC
                                                                               : OPERATION_NONE);
    if (to == from && instruction_has(instruction, "sat"))
        return operation(OPERATION_FP32);
    const bool is_slow = is_wide(to) || is_wide(from) || !is_float(to) || to == from;
    return operation(is_slow ? OPERATION_CONVERT : OPERATION_TO_FP32);
}

static Lowered lower_matrix_product(const PtxInstruction *instruction) {
    const char *shape = strstr(instruction->opcode, ".m");
    while (shape && !g_ascii_isdigit(shape[2]))
        shape = strstr(shape + 1, ".m");
    float products = 1;
    for (char *rest = shape ? (char *)shape + 1 : ""; g_ascii_isalpha(*rest);)
        products *= (float)g_ascii_strtoull(rest + 1, &rest, 10);
    const bool tf32 = instruction_has(instruction, "tf32");
    return (Lowered){.operation = tf32                                  ? OPERATION_TENSOR_TF32
                                  : instruction_has(instruction, "s32") ? OPERATION_TENSOR_INT8
                                                                        : OPERATION_TENSOR_FP16,
                     .repeats = products / (16 * 16 * (tf32 ? 8 : 16)),
                     .flops = 2 * products / WARP_SIZE};
}

// Memory

static PtxSpace space_of(const PtxInstruction *instruction) {
    static const char *const NAMES[] = {"global", "const", "shared", "local", "param"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (instruction_has(instruction, NAMES[i]))
            return ptx_space_named(NAMES[i]);
    return PTX_GENERIC;
}

static Lowered lower_access(const Lowering *lowering, const PtxInstruction *instruction,
                            InstructionRole role) {
    const PtxOperand *base = instruction_address(instruction);
    const PtxSpace space = space_of(instruction);
    const PtxType type = type_of(instruction, true);
    // A parameter, or a constant at a known address, is simply another instruction's operand.
    if (!base || space == PTX_PARAM || (space == PTX_CONST && base->kind != PTX_OPERAND_REGISTER))
        return (Lowered){.space = space, .is_merged = true};

    const uint32_t elements = instruction_has(instruction, "v4")   ? 4
                              : instruction_has(instruction, "v2") ? 2
                                                                   : 1;
    const PtxOperand *result = &instruction->operands[0];
    const bool is_awaited = role == ROLE_LOAD || (result->kind == PTX_OPERAND_REGISTER &&
                                                  lowering->facts[result->index].reads > 0);
    return (Lowered){
        .role = role,
        .repeats = 1,
        .space = space,
        .size = (uint8_t)(elements * (type ? ptx_type_size(type) : 0)),
        .uniform_address = lowering->optimised && !values_of(lowering->facts, base).varies,
        .bypasses_l1 = instruction_has(instruction, "volatile") ||
                       instruction_has(instruction, "relaxed") ||
                       instruction_has(instruction, "acquire") ||
                       instruction_has(instruction, "cg") || instruction_has(instruction, "cv"),
        .is_read_only = space == PTX_CONST || instruction_has(instruction, "nc") ||
                        instruction_is(instruction, "cp"),
        .is_increment = !is_awaited && instruction_has(instruction, "add") &&
                        has_constant_operand(instruction, instruction->operand_count - 1U),
        .is_awaited = is_awaited,
    };
}

// The simulator moves a fragment element by element, and hardware a register or more at a time.
static Lowered lower_fragment_access(const Lowering *lowering, const PtxInstruction *instruction) {
    const bool loads = instruction_has(instruction, "load");
    Lowered lowered = lower_access(lowering, instruction, loads ? ROLE_LOAD : ROLE_STORE);
    lowered.repeats = lowered.size < sizeof(uint32_t) ? (float)lowered.size / 4 : 0.5F;
    return lowered;
}

static Lowered lower_instruction(const Lowering *lowering, uint32_t position) {
    const PtxInstruction *instruction = ptx_instruction_at(lowering->function, position);
    if (instruction_is(instruction, "mov cvta"))
        return operation(lowering->optimised ? OPERATION_NONE : OPERATION_ADD);
    if (instruction_is(instruction, "ld ldu ldmatrix") ||
        (instruction_is(instruction, "cp") && instruction_has(instruction, "global")))
        return lower_access(lowering, instruction, ROLE_LOAD);
    if (instruction_is(instruction, "st stmatrix"))
        return lower_access(lowering, instruction, ROLE_STORE);
    if (instruction_is(instruction, "atom red"))
        return lower_access(lowering, instruction, ROLE_ATOMIC);
    if (instruction_is(instruction, "mma") || instruction_has(instruction, "mma"))
        return lower_matrix_product(instruction);
    if (instruction_is(instruction, "wmma"))
        return lower_fragment_access(lowering, instruction);
    if (instruction_is(instruction, "bra brx"))
        return (Lowered){.role = ROLE_BRANCH, .repeats = 1};
    if (instruction_is(instruction, "bar barrier") && !instruction_has(instruction, "warp"))
        return (Lowered){.role = ROLE_BARRIER};
    if (instruction_is(instruction, "call"))
        return operation(OPERATION_CALL);
    if (instruction_is(instruction, "shfl redux movmatrix"))
        return operation(OPERATION_SHUFFLE);
    if (instruction_is(instruction, "vote"))
        return operation(OPERATION_VOTE);
    if (instruction_is(instruction, "fence membar") && !instruction_has(instruction, "proxy") &&
        !instruction_has(instruction, "mbarrier_init"))
        return operation(instruction_has(instruction, "cta") ? OPERATION_BLOCK_FENCE
                                                             : OPERATION_DEVICE_FENCE);
    if (instruction_is(instruction, "tex tld4 suld sust match mbarrier"))
        return (Lowered){.role = ROLE_UNMEASURED, .operation = OPERATION_SHUFFLE, .repeats = 1};
    if (instruction_is(instruction, "cvt"))
        return lowering->optimised && instruction->operand_count == 2 &&
                       is_constant(lowering, &instruction->operands[1])
                   ? operation(OPERATION_NONE)
                   : lower_conversion(instruction);
    if (instruction_is(instruction, "ret exit bar nanosleep"))
        return operation(OPERATION_ADD);

    // What is left without a type is a hint, such as a prefetch.
    const PtxType type = type_of(instruction, true);
    if (!type || instruction_is(instruction, "createpolicy setmaxnreg"))
        return operation(OPERATION_NONE);
    return is_float(type) ? lower_float(instruction, type)
                          : lower_integer(lowering, position, type);
}

// Merging

// The position of the instruction that computes an operand for this one alone; or UINT32_MAX.
static uint32_t sole_producer(const Lowering *lowering, const PtxOperand *operand) {
    const RegisterFacts facts = values_of(lowering->facts, operand);
    return facts.writes == 1 && facts.reads == 1 ? facts.written_at : UINT32_MAX;
}

// Machine code has multiply-add, shift-add, and sums and logic of three operands. A comparison can
// also combine its result with another's.
static bool can_absorb(const PtxInstruction *user, const PtxInstruction *producer) {
    if (is_float(type_of(user, true)))
        return instruction_is(user, "add sub") && instruction_is(producer, "mul") &&
               !instruction_has(user, "rn") && !instruction_has(producer, "rn");
    if (instruction_is(user, "add sub"))
        return (instruction_is(producer, "mul add sub") && !instruction_has(producer, "hi")) ||
               (instruction_is(producer, "shl shr") && has_constant_operand(producer, 2));
    if (instruction_is(user, "and or xor not"))
        return instruction_is(producer, "and or xor not setp");
    return instruction_is(user, "setp") && instruction_is(producer, "and") &&
           has_constant_operand(user, 2) && user->operands[2].bits == 0;
}

static void fuse_arithmetic(const Lowering *lowering) {
    const PtxFunction *function = lowering->function;
    g_autofree bool *is_fused = g_new0(bool, function->instructions->len + 1);
    for (uint32_t position = 0; position < function->instructions->len; position++) {
        const PtxInstruction *user = ptx_instruction_at(function, position);
        Lowered *lowered = &lowering->lowered[position];
        for (uint32_t i = 1; i < user->operand_count && !is_fused[position]; i++) {
            const uint32_t at = sole_producer(lowering, &user->operands[i]);
            if (at >= position || is_fused[at] ||
                lowering->loop_starts[at] != lowering->loop_starts[position] ||
                !can_absorb(user, ptx_instruction_at(function, at)))
                continue;
            Lowered *producer = &lowering->lowered[at];
            if (instruction_is(ptx_instruction_at(function, at), "mul setp"))
                lowered->operation = producer->operation;
            lowered->flops += producer->flops;
            *producer = operation(OPERATION_NONE);
            is_fused[position] = true;
        }
    }
}

// A constant that is added to an address becomes the offset of the accesses that use it.
static void fold_offsets(const Lowering *lowering) {
    const PtxFunction *function = lowering->function;
    g_autofree uint32_t *as_address = g_new0(uint32_t, function->registers->len + 1);
    for (uint32_t position = 0; position < function->instructions->len; position++) {
        const PtxOperand *base = instruction_address(ptx_instruction_at(function, position));
        if (!base || base->kind != PTX_OPERAND_REGISTER)
            continue;
        const RegisterFacts facts = lowering->facts[base->index];
        const PtxInstruction *producer = ptx_instruction_at(function, facts.written_at);
        if (++as_address[base->index] == facts.reads && facts.writes == 1 &&
            instruction_is(producer, "add") && has_constant_operand(producer, 2))
            lowering->lowered[facts.written_at] = operation(OPERATION_NONE);
    }
}

static bool is_mergeable(const Lowered *lowered) {
    return lowered->space == PTX_SHARED && lowered->role != ROLE_ATOMIC && !lowered->bypasses_l1 &&
           lowered->size >= sizeof(uint32_t) && lowered->repeats == 1;
}

// Neighbouring accesses to shared memory become one wide access, if ptxas can prove it aligned.
static void merge_access(const Lowering *lowering, uint32_t position) {
    Lowered *access = &lowering->lowered[position];
    const PtxOperand *base = instruction_address(ptx_instruction_at(lowering->function, position));
    const bool by_register = base->kind == PTX_OPERAND_REGISTER;
    const uint32_t bits = by_register ? lowering->facts[base->index].zero_bits : MOST_ZERO_BITS;
    for (uint32_t at = position; at-- > 0 && position - at < MERGE_WINDOW;) {
        Lowered *earlier = &lowering->lowered[at];
        if (earlier[1].starts_basic_block ||
            (earlier->space == PTX_SHARED && earlier->role != access->role))
            return;
        const PtxOperand *other = instruction_address(ptx_instruction_at(lowering->function, at));
        if (!is_mergeable(earlier) || earlier->is_merged || !addresses_share_base(other, base) ||
            other->offset >> bits != base->offset >> bits || other->offset == base->offset)
            continue;
        const bool in_one_half = other->offset >> 3 == base->offset >> 3;
        earlier->size = (uint8_t)MAX(earlier->size, in_one_half ? 8 : 16);
        access->is_merged = true;
        return;
    }
}

// Control flow

static uint32_t target_of(const PtxFunction *function, const PtxInstruction *branch) {
    const bool is_direct =
        branch->operand_count > 0 && branch->operands[0].kind == PTX_OPERAND_LABEL;
    return is_direct ? g_array_index(function->labels, uint32_t, branch->operands[0].index)
                     : function->instructions->len;
}

static void find_loops(const Lowering *lowering) {
    const PtxFunction *function = lowering->function;
    for (uint32_t position = 0; position < function->instructions->len; position++) {
        const PtxInstruction *instruction = ptx_instruction_at(function, position);
        if (!instruction_is(instruction, "bra"))
            continue;
        const uint32_t start = target_of(function, instruction);
        for (uint32_t at = start; at <= position; at++)
            lowering->loop_starts[at] = MAX(lowering->loop_starts[at], start);
    }
}

static bool is_instruction(const Lowered *lowered) {
    return lowered->role != ROLE_ARITHMETIC || lowered->operation != OPERATION_NONE;
}

static bool is_predicated(const Lowering *lowering, uint32_t position, uint32_t target) {
    uint32_t skipped = 0;
    for (uint32_t at = position + 1; at < target && skipped <= MOST_PREDICATED; at++) {
        const Lowered *lowered = &lowering->lowered[at];
        if (lowered->role >= ROLE_BRANCH || lowered->operation == OPERATION_CALL)
            return false;
        skipped += is_instruction(lowered);
    }
    return target > position && skipped <= (lowering->optimised ? MOST_PREDICATED : 0);
}

// A guarded branch out of a loop, and an unguarded one back to its start, become one branch.
static bool is_branch_pair(const Lowering *lowering, uint32_t position) {
    const PtxFunction *function = lowering->function;
    if (position + 1 >= function->instructions->len)
        return false;
    const PtxInstruction *first = ptx_instruction_at(function, position);
    return lowering->optimised && instruction_is(first, "bra") && first->guard &&
           instruction_is(first + 1, "bra") && !first[1].guard &&
           target_of(function, first + 1) <= position && target_of(function, first) > position &&
           lowering->lowered[position + 1].role == ROLE_BRANCH;
}

// These routines branch to a slow path for rare operands, and ptxas moves nothing across a branch.
static bool has_branch(MachineOperation which) {
    return (which >= OPERATION_FP32_DIVIDE && which <= OPERATION_FP64_SQRT) ||
           which == OPERATION_DIVIDE64 || which == OPERATION_CALL ||
           which == OPERATION_DEVICE_FENCE;
}

// It goes backwards, so that an inner branch is predicated before the one around it.
static void find_basic_blocks(const Lowering *lowering) {
    const PtxFunction *function = lowering->function;
    for (uint32_t position = function->instructions->len; position-- > 0;) {
        const PtxInstruction *instruction = ptx_instruction_at(function, position);
        Lowered *lowered = &lowering->lowered[position];
        const uint32_t target = target_of(function, instruction);
        if (lowered->role == ROLE_BRANCH && is_predicated(lowering, position, target))
            lowered->role = ROLE_ARITHMETIC;
        // ptxas rotates a loop that is entered in its middle.
        if (lowered->role == ROLE_BRANCH &&
            (instruction->guard || lowering->loop_starts[target] <= position))
            lowering->lowered[target].starts_basic_block = true;
        if (is_branch_pair(lowering, position))
            lowered->role = ROLE_ARITHMETIC;
        if (lowered->role == ROLE_BRANCH || lowered->role == ROLE_BARRIER ||
            has_branch(lowered->operation) || instruction_reads_clock(instruction))
            lowered[1].starts_basic_block = true;
    }
}

// The guard that decides whether the branch is taken; or NULL.
static const PtxOperand *guard_of(const Lowering *lowering, uint32_t position) {
    const bool is_second = position > 0 && is_branch_pair(lowering, position - 1);
    return ptx_instruction_at(lowering->function, position - is_second)->guard;
}

static bool is_counter_step(const PtxInstruction *instruction) {
    return instruction_is(instruction, "add") && has_constant_operand(instruction, 2);
}

// Whether the loop ends by comparing a counter with something that it does not change.
static bool is_counted(const Lowering *lowering, uint32_t start, const PtxOperand *predicate) {
    const RegisterFacts guard = values_of(lowering->facts, predicate);
    const PtxInstruction *test = ptx_instruction_at(lowering->function, guard.written_at);
    bool counted = guard.written_at >= start && instruction_is(test, "setp");
    for (uint32_t i = 1; i < test->operand_count; i++) {
        const RegisterFacts compared = values_of(lowering->facts, &test->operands[i]);
        counted &= compared.writes == 0 || compared.written_at < start ||
                   is_counter_step(ptx_instruction_at(lowering->function, compared.written_at));
    }
    return counted;
}

static bool can_unroll(const Lowering *lowering, uint32_t start, uint32_t end) {
    uint32_t size = 0;
    for (uint32_t at = start; at <= end; at++) {
        const Lowered *lowered = &lowering->lowered[at];
        size += is_instruction(lowered);
        if (size > MOST_UNROLLED || (at > start && lowered->starts_basic_block) ||
            lowered->operation >= OPERATION_FP32_DIVIDE ||
            ptx_instruction_at(lowering->function, at)->follows_pragma)
            return false;
    }
    return guard_of(lowering, end) && is_counted(lowering, start, guard_of(lowering, end));
}

// The unrolled rounds share one step of each counter, one comparison and one branch.
static void unroll_loop(const Lowering *lowering, uint32_t end) {
    const PtxInstruction *branch = ptx_instruction_at(lowering->function, end);
    const uint32_t start = target_of(lowering->function, branch);
    if (start > end || !can_unroll(lowering, start, end))
        return;
    const uint32_t test = values_of(lowering->facts, guard_of(lowering, end)).written_at;
    for (uint32_t at = start; at <= end; at++) {
        const PtxInstruction *instruction = ptx_instruction_at(lowering->function, at);
        lowering->lowered[at].is_unrolled = true;
        if (at == end || at == test ||
            (is_counter_step(instruction) &&
             values_of(lowering->facts, instruction->operands).writes > 1))
            lowering->lowered[at].repeats /= UNROLLED_ROUNDS;
    }
}

Lowered *lower_function(const PtxFunction *function, bool optimised) {
    const uint32_t count = function->instructions->len;
    g_autofree RegisterFacts *facts = values_analyse(function);
    g_autofree uint32_t *loop_starts = g_new0(uint32_t, count + 1);
    const Lowering lowering = {function, facts, g_new0(Lowered, count + 1), loop_starts, optimised};
    uint64_t loaded = 0;
    find_loops(&lowering);
    for (uint32_t position = 0; position < count; position++) {
        lowering.lowered[position] = lower_instruction(&lowering, position);
        lowering.lowered[position].moves =
            constant_moves(ptx_instruction_at(function, position), &loaded);
    }
    if (optimised) {
        fold_offsets(&lowering);
        fuse_arithmetic(&lowering);
    }
    find_basic_blocks(&lowering);
    for (uint32_t position = 0; optimised && position < count; position++) {
        if (is_mergeable(&lowering.lowered[position]))
            merge_access(&lowering, position);
        if (lowering.lowered[position].role == ROLE_BRANCH)
            unroll_loop(&lowering, position);
    }
    return lowering.lowered;
}
