#include "debugger/frames/locals.h"

#include <string.h>

#include "ptx/flow.h"

// What the stories of one function's variables share.
typedef struct {
    const PtxFunction *function;
    const PtxFlow *ptx;
    const Stretches *stretches;
    uint64_t *visits; // for each register, the search that last came to it
    uint64_t search;
} Flow;

// A thread that comes to `position` has done something to a variable.
typedef struct {
    uint32_t position;
    union {
        struct { // in registers
            DebugBinding binding;
            uint32_t
                merged_at; // where it is copied from `merged`, the register that branches share
            uint32_t merged;
        };
        struct { // in the depot, by the variable's bytes
            uint64_t start;
            uint64_t end;
        };
    };
} Event;

typedef struct {
    Flow *flow;
    GArray *events;
} Story;

static Flow *flow_new(const Function *function) {
    const PtxFunction *ptx = function->ptx;
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){ptx, ptx_flow_new(ptx), stretches_of(function),
                   .visits = g_new0(uint64_t, ptx->registers->len)};
    return flow;
}

static uint32_t copied_at(const Flow *flow, uint32_t position) {
    return ptx_copied_register(ptx_instruction_at(flow->function, position));
}

static void add_binding(Story *story, DebugBinding binding, uint32_t position) {
    const Event event = {position, .binding = binding, .merged = PTX_NO_REGISTER};
    g_array_append_val(story->events, event);
}

// Where branches meet, each has left its value in one register, and the new stretch starts by
// copying that. The value is there from the stretch's start, where a line may start too.
static void add_merge(Story *story, DebugBinding binding, uint32_t written) {
    const Flow *flow = story->flow;
    const uint32_t merged = copied_at(flow, written);
    const Event event = {stretches_start(flow->stretches, written), .binding = binding,
                         .merged_at = written, .merged = merged};
    g_array_append_val(story->events, event);

    // The DWARF often misses an assignment to a bool, which shows only in what is merged.
    for (uint32_t i = 0; i < ptx_flow_write_count(flow->ptx, merged); i++) {
        binding.number = copied_at(flow, ptx_flow_write(flow->ptx, merged, i));
        const uint32_t source = ptx_flow_write_count(flow->ptx, binding.number) == 1
                                    ? ptx_flow_write(flow->ptx, binding.number, 0)
                                    : 0;
        if (g_str_equal(ptx_instruction_at(flow->function, source)->opcode, "selp.u16"))
            add_binding(story, binding, source + 1);
    }
}

// A register that is written in several places only carries values into a merge, and may carry
// another variable's too.
static void tell_binding(Story *story, const DebugVariable *variable, DebugBinding binding) {
    const Flow *flow = story->flow;
    const bool is_placed = binding.position != DEBUG_UNPLACED;
    const uint32_t writes =
        binding.kind == DWARF_IN_REGISTER ? ptx_flow_write_count(flow->ptx, binding.number) : 0;
    if (writes == 0) {
        // A register that nothing writes stands for a value that the compiler has dropped.
        binding.kind = binding.kind == DWARF_CONSTANT ? DWARF_CONSTANT : DWARF_NOWHERE;
        add_binding(story, binding, is_placed ? binding.position : 0);
        return;
    }
    if (writes > 1) {
        for (uint32_t i = 0; i < writes && !is_placed; i++)
            add_binding(story, binding, ptx_flow_write(flow->ptx, binding.number, i) + 1);
        return;
    }
    const uint32_t written = ptx_flow_write(flow->ptx, binding.number, 0);
    const bool is_nearby = !is_placed || stretches_start(flow->stretches, written) ==
                                             stretches_start(flow->stretches, binding.position);
    // A narrowed copy, as in `char c = i`, borrows the wider variable's register.
    const bool is_borrowed = ptx_type_size(flow->function->registers->data[binding.number]) >
                             MAX(variable->size, sizeof(uint16_t));
    if (is_nearby && !is_borrowed && ptx_flow_write_count(flow->ptx, copied_at(flow, written)) > 1)
        add_merge(story, binding, written);
    else if (is_nearby && (!is_placed || binding.position <= written))
        add_binding(story, binding, written + 1);
    else
        add_binding(story, binding, binding.position);
}

// Whether the operand is %SP or %SPL, which hold the depot's address.
static bool is_depot(const Flow *flow, const PtxOperand *operand, const char *depot, int depth) {
    if (operand->kind == PTX_OPERAND_VARIABLE)
        return g_str_equal(operand->variable->name, depot);
    if (operand->kind != PTX_OPERAND_REGISTER ||
        ptx_flow_write_count(flow->ptx, operand->index) != 1 || depth == 0)
        return false;
    const PtxInstruction *writer =
        ptx_instruction_at(flow->function, ptx_flow_write(flow->ptx, operand->index, 0));
    return writer->operand_count == 2 && is_depot(flow, &writer->operands[1], depot, depth - 1);
}

static uint64_t size_of_store(const PtxInstruction *store) {
    const PtxType type = ptx_type_named(strrchr(store->opcode, '.') + 1);
    return (uint64_t)ptx_type_size(type) * MAX(store->operands[1].item_count, 1);
}

// A store names its bytes. Once a variable's address is taken, any of them may be written.
static void tell_depot(Story *story, const DebugVariable *variable) {
    const Flow *flow = story->flow;
    for (uint32_t i = 0; i < flow->function->instructions->len; i++) {
        const PtxInstruction *instruction = ptx_instruction_at(flow->function, i);
        const PtxOperand *operands = instruction->operands;
        Event event = {i + 1, .start = 0, .end = 0};
        if (instruction->operand_count == 2 && g_str_has_prefix(instruction->opcode, "st.") &&
            operands->kind == PTX_OPERAND_ADDRESS &&
            is_depot(flow, operands->items, variable->symbol, 2)) {
            event.start = (uint64_t)operands->items->offset - variable->offset;
            event.end = event.start + size_of_store(instruction);
        } else if (instruction->operand_count == 3 && operands[2].kind == PTX_OPERAND_INTEGER &&
                   is_depot(flow, &operands[1], variable->symbol, 2) &&
                   operands[2].bits - variable->offset < variable->size) {
            event.end = variable->size;
        }
        if (event.start < MIN(event.end, variable->size))
            g_array_append_val(story->events, event);
    }
}

static const Story *story_of(const DebugVariable *variable, const Function *function) {
    static GHashTable *known; // a Function to its Flow, and a DebugVariable to its Story
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    Story *story = g_hash_table_lookup(known, variable);
    if (story)
        return story;
    if (!g_hash_table_contains(known, function))
        g_hash_table_insert(known, (void *)function, flow_new(function));

    story = g_new(Story, 1);
    *story =
        (Story){g_hash_table_lookup(known, function), g_array_new(FALSE, FALSE, sizeof(Event))};
    for (guint i = 0; i < variable->bindings->len; i++)
        tell_binding(story, variable, g_array_index(variable->bindings, DebugBinding, i));
    if (variable->symbol)
        tell_depot(story, variable);
    g_hash_table_insert(known, (void *)variable, story);
    return story;
}

// One thread's past, as far as it bears on one variable.
typedef struct {
    Flow *flow;
    Walker walker;
    const DebugScope *scope;
    uint64_t entered; // when it last came into the scope, and the variable began anew
} Past;

static Past past_of(const Story *story, const DebugVariable *variable, Walker walker) {
    const DebugScope *scope = variable->scope;
    const bool lasts_the_call = !scope->parent || (!scope->function && !scope->parent->parent &&
                                                   scope->parent->scopes->len == 1);
    return (Past){story->flow, walker, scope,
                  lasts_the_call ? 0
                                 : footprints_when(story->flow->stretches, walker, scope->start)};
}

static uint64_t time_of(const Past *past, uint32_t position) {
    const uint64_t time = footprints_when(past->flow->stretches, past->walker, position);
    const bool is_inside = past->scope->start < position && position <= past->scope->end;
    return is_inside && time < past->entered ? 0 : time;
}

// Copies go round loops and through merges even while there is nothing to copy, so a register has a
// value only if some chain of copies that have run leads back to one.
static bool has_value(const Past *past, uint32_t index) {
    Flow *flow = past->flow;
    if (flow->visits[index] == flow->search)
        return false;
    flow->visits[index] = flow->search;
    for (uint32_t i = 0; i < ptx_flow_write_count(flow->ptx, index); i++) {
        const uint32_t position = ptx_flow_write(flow->ptx, index, i);
        const uint32_t source = copied_at(flow, position);
        if (time_of(past, position + 1) != 0 &&
            (source == PTX_NO_REGISTER || has_value(past, source)))
            return true;
    }
    return false;
}

static Doubt read_register(const Past *past, uint32_t index, uint64_t *bits) {
    const Frame *frame = past->walker.frame;
    const PtxType type = past->flow->function->registers->data[index];
    const Slot slot = frame->function->code->register_slots[index];
    past->flow->search++;
    if (!has_value(past, index))
        return DOUBT_UNSET;
    if (slot == NO_SLOT)
        return DOUBT_UNAVAILABLE;
    const void *values = frame->registers + slot;
    *bits = type_is_wide(type) ? ((const uint64_t *)values)[past->walker.lane]
                               : ((const uint32_t *)values)[past->walker.lane];
    *bits = type == PTX_PRED ? *bits != 0 : *bits;
    return DOUBT_NONE;
}

Doubt local_read(const DebugVariable *variable, Walker walker, uint64_t *bits) {
    const Story *story = story_of(variable, walker.frame->function);
    const Past past = past_of(story, variable, walker);
    const Event *last = NULL;
    uint64_t latest = 1;
    for (guint i = 0; i < story->events->len; i++) {
        const Event *event = &g_array_index(story->events, Event, i);
        const uint64_t time = time_of(&past, event->position);
        if (time >= latest) {
            latest = time;
            last = event;
        }
    }
    if (!last)
        return variable->bindings->len > 0 ? DOUBT_UNSET : DOUBT_UNAVAILABLE;
    if (last->binding.kind != DWARF_IN_REGISTER) {
        *bits = last->binding.number;
        return last->binding.kind == DWARF_CONSTANT ? DOUBT_NONE : DOUBT_UNAVAILABLE;
    }
    const bool is_on_its_way = last->merged != PTX_NO_REGISTER &&
                               last->position <= walker.position &&
                               walker.position <= last->merged_at;
    return read_register(&past, is_on_its_way ? last->merged : (uint32_t)last->binding.number,
                         bits);
}

// No loop leads back to a function's first stretch.
bool local_is_settled(const DebugVariable *variable, Walker walker) {
    const Story *story = story_of(variable, walker.frame->function);
    const Event *only = story->events->len == 1 ? (const Event *)story->events->data : NULL;
    return only && only->position <= walker.position &&
           stretches_start(story->flow->stretches, only->position) == 0;
}

bool local_is_written(const DebugVariable *variable, Walker walker, uint64_t offset,
                      uint64_t size) {
    const Story *story = story_of(variable, walker.frame->function);
    const Past past = past_of(story, variable, walker);
    for (guint i = 0; i < story->events->len; i++) {
        const Event *event = &g_array_index(story->events, Event, i);
        if (event->start < offset + size && offset < event->end && time_of(&past, event->position))
            return true;
    }
    return false;
}
