// The arithmetic behind the address is done again with 64 bits, from the values that are still in
// the thread's registers. Where those are gone, as in a loop or after a call, an index has wrapped
// if 2^32 more elements would bring the address into an array that is too long for an int.
#include "checks/memory/overflow.h"

#include <inttypes.h>
#include <string.h>

#include "checks/report/describe.h"
#include "ptx/debug_info.h"
#include "sim/core/warp.h"

enum { MAX_STEPS = 200, MAX_ELEMENT_SIZE = 64 };

// Each is the start of an opcode. An optimiser writes `or` for a sum that has no carry.
static const struct {
    const char *opcode;
    char operation;
} OPERATIONS[] = {
    {"mov.", '='},    {"cvt.s64.s32", '='}, {"cvt.u64.u32", '='}, {"cvta.", '='},
    {"add.", '+'},    {"or.", '+'},         {"sub.", '-'},        {"mul.lo.", '*'},
    {"mad.lo.", '*'}, {"mul.wide.", '*'},   {"mad.wide.", '*'},   {"shl.", '<'},
    {"div.s32", '/'}, {"rem.s32", '%'},
};

// What a register holds, and what it would if nothing had wrapped.
typedef struct {
    int64_t held;
    int64_t exact;
    const PtxInstruction *wrapped_at; // the first instruction at which the two differ
} IndexValue;

typedef struct {
    const Warp *warp;
    uint32_t lane;
    uint32_t steps;
    IndexValue index; // the first 32-bit value that was widened after it had wrapped
} IndexWalk;

static char operation_of(const PtxInstruction *instruction) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATIONS); i++)
        if (g_str_has_prefix(instruction->opcode, OPERATIONS[i].opcode))
            return strstr(instruction->opcode, ".f") ? 0 : OPERATIONS[i].operation;
    return 0;
}

static int64_t apply(char operation, int64_t a, int64_t b, int64_t addend) {
    switch (operation) {
    case '+':
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-':
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*':
        return (int64_t)((uint64_t)a * (uint64_t)b + (uint64_t)addend);
    case '<':
        return (int64_t)((uint64_t)a << (b & 63));
    case '/':
        return b > 0 ? a / b : 0;
    case '%':
        return b > 0 ? a % b : 0;
    default:
        return a;
    }
}

// The last instruction before `user`, in the order of the text, whose result is the register.
static const PtxInstruction *definition_of(const PtxFunction *function, const PtxInstruction *user,
                                           uint32_t index) {
    for (uint32_t position = position_in(function, user); position-- > 0;) {
        const PtxInstruction *earlier = ptx_instruction_at(function, position);
        if (earlier->operand_count > 1 && earlier->operands[0].kind == PTX_OPERAND_REGISTER &&
            earlier->operands[0].index == index)
            return earlier;
    }
    return NULL;
}

// PTX says whether a 32-bit value has a sign only where it is widened, so until then each has one.
static IndexValue widen(IndexWalk *walk, IndexValue value, const PtxInstruction *instruction) {
    if (g_str_has_suffix(instruction->opcode, ".u32"))
        value.held = (uint32_t)value.held;
    if (value.held != value.exact && !walk->index.wrapped_at)
        walk->index = (IndexValue){value.held, value.exact,
                                   value.wrapped_at ? value.wrapped_at : instruction};
    return value;
}

static IndexValue evaluate(IndexWalk *walk, const PtxInstruction *user, const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_INTEGER)
        return (IndexValue){(int64_t)operand->bits, (int64_t)operand->bits, NULL};
    const Function *function = walk->warp->frame->function;
    if (operand->kind != PTX_OPERAND_REGISTER)
        return (IndexValue){0};
    const bool wide = ptx_type_size(function->ptx->registers->data[operand->index]) == 8;
    const uint64_t bits =
        warp_read(walk->warp, function->code->register_slots[operand->index], wide, walk->lane);
    const int64_t held = wide ? (int64_t)bits : (int32_t)bits;
    const PtxInstruction *definition = definition_of(function->ptx, user, operand->index);
    const char operation = definition ? operation_of(definition) : 0;
    IndexValue result = {held, held, NULL};
    if (!operation || walk->steps++ > MAX_STEPS)
        return result;

    IndexValue sources[3] = {0};
    const bool widens = wide && g_str_has_suffix(definition->opcode, "32");
    for (uint32_t i = 0; i < G_N_ELEMENTS(sources) && i + 1U < definition->operand_count; i++) {
        sources[i] = evaluate(walk, definition, &definition->operands[i + 1]);
        if (widens && i < 2)
            sources[i] = widen(walk, sources[i], definition);
        result.wrapped_at = result.wrapped_at ? result.wrapped_at : sources[i].wrapped_at;
    }
    // If the sources do not give the value that is held, they have changed since.
    if (wide ||
        (int32_t)apply(operation, sources[0].held, sources[1].held, sources[2].held) != held)
        return (IndexValue){held, held, NULL};
    result.exact = apply(operation, sources[0].exact, sources[1].exact, sources[2].exact);
    if (!result.wrapped_at && result.exact != held)
        result.wrapped_at = definition;
    return result;
}

static IndexValue recompute_index(const InvalidAccess *invalid) {
    const PtxInstruction *access = invalid->warp->instruction->ptx;
    IndexWalk walk = {invalid->warp, .lane = invalid->lane};
    for (uint32_t i = 0; i < access->operand_count; i++)
        if (access->operands[i].kind == PTX_OPERAND_ADDRESS && access->operands[i].item_count == 1)
            evaluate(&walk, access, access->operands[i].items);
    return walk.index;
}

// The array that a negative index was meant for, or NULL.
static const Region *array_meant(const InvalidAccess *invalid, IndexValue *index) {
    for (uint64_t size = invalid->size; size <= MAX_ELEMENT_SIZE; size += invalid->size) {
        const uint64_t address = invalid->address + (size << 32);
        const Region *region = memory_find(address, invalid->size);
        const int64_t exact = region ? (int64_t)((address - region->address) / size) : 0;
        if (exact > INT32_MAX && exact <= UINT32_MAX) {
            *index = (IndexValue){(int32_t)exact, exact, NULL};
            return region;
        }
    }
    return NULL;
}

bool overflow_report(Findings *findings, CheckFinding finding, const InvalidAccess *invalid) {
    if (!invalid->warp)
        return false;
    IndexValue guessed = {0};
    IndexValue index = recompute_index(invalid);
    finding.region = array_meant(invalid, &guessed);
    index = index.wrapped_at ? index : guessed;
    if (index.held == index.exact)
        return false;

    const SourcePlace origin =
        index.wrapped_at ? function_place(invalid->warp->frame->function, index.wrapped_at)
                         : (SourcePlace){0};
    if (!place_equal(origin, warp_place(invalid->warp)))
        finding.related = (RelatedPlace){origin, "the index wraps round here"};
    g_autofree char *access = describe_invalid_access(invalid);
    if (index.exact < 0 && index.exact >= INT32_MIN) {
        finding.repair = "Test the index before subtracting from it, or keep it in an int and "
                         "test for less than 0. threadIdx and blockIdx are unsigned.";
        findings_report(findings, &finding,
                        "%s at index %" PRId64 ", which is what %" PRId64
                        " wraps round to as an unsigned int",
                        access, index.held, index.exact);
        return true;
    }
    finding.repair = "Work the index out in 64 bits. Convert before the arithmetic, as in "
                     "(size_t)row * width, and keep the result in a size_t: converting only the "
                     "result is too late.";
    findings_report(findings, &finding,
                    "%s at an index that has overflowed 32 bits: it should be %" PRId64
                    ", and is %" PRId64,
                    access, index.exact, index.held);
    return true;
}
