// Warns of two extern __shared__ arrays that are used as if each had memory of its own: values that
// are stored in one are overwritten through the other, and then read from the first. Arrays that
// use different parts, take turns, or read each other's values on purpose never do that.
#include "checks/report/check.h"
#include "ptx/debug_info.h"
#include "sim/core/block.h"

// Arrays are numbered from 1, as they are met.
enum { NO_ARRAY, SEVERAL_ARRAYS = UINT8_MAX };

typedef struct {
    const PtxVariable *variable;
    SourcePlace declared;    // known under -G
    SourcePlace overwriting; // its latest store over another's values
} ExternArray;

enum { MAX_PARAMETERS = 32 };

// What a register's value is worked out from.
typedef struct {
    uint8_t array;
    uint32_t parameters; // a bit for each of its function's
} Origin;

// One byte of dynamic shared memory.
typedef struct {
    uint8_t writer;
    uint8_t borrower; // another array that has read what the writer stored
    uint8_t victim;   // the array whose value the writer has overwritten
} AliasCell;

typedef struct {
    Check check;
    GArray *arrays;      // of ExternArray
    GHashTable *origins; // for a Function, the Origin of each register
    GHashTable *cells;   // for a Region, an AliasCell for each byte
} AliasCheck;

static ExternArray *array_numbered(const AliasCheck *check, uint8_t number) {
    return &g_array_index(check->arrays, ExternArray, number - 1);
}

static uint8_t number_of(AliasCheck *check, PtxModule *module, const PtxVariable *variable) {
    for (guint i = 0; i < check->arrays->len; i++)
        if (g_array_index(check->arrays, ExternArray, i).variable == variable)
            return (uint8_t)(i + 1);
    if (check->arrays->len + 1 == SEVERAL_ARRAYS)
        return SEVERAL_ARRAYS;
    ExternArray array = {.variable = variable};
    const DebugVariable *source = debug_info_variable_at(debug_info_of(module), variable->name, 0);
    if (source)
        array.declared = (SourcePlace){ptx_file_path(module, &(PtxLocation){.file = source->file}),
                                       .line = source->line};
    g_array_append_val(check->arrays, array);
    return (uint8_t)check->arrays->len;
}

static uint8_t either_array(uint8_t a, uint8_t b) {
    return a == NO_ARRAY || a == b ? b : b == NO_ARRAY ? a : SEVERAL_ARRAYS;
}

static Origin origin_of(AliasCheck *check, const Function *function, const Origin *origins,
                        const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_REGISTER)
        return origins[operand->index];
    guint index = 0;
    if (operand->kind == PTX_OPERAND_ADDRESS && operand->items->kind == PTX_OPERAND_VARIABLE &&
        g_ptr_array_find(function->ptx->parameters, operand->items->variable, &index) &&
        index < MAX_PARAMETERS)
        return (Origin){.parameters = 1U << index};
    const bool is_extern = operand->kind == PTX_OPERAND_VARIABLE &&
                           operand->variable->space == PTX_SHARED && operand->variable->size == 0;
    return (Origin){.array = is_extern ? number_of(check, function->unit->module, operand->variable)
                                       : NO_ARRAY};
}

// Follows each array's address through the function's registers, but not through memory.
static const Origin *origins_in(AliasCheck *check, const Function *function) {
    Origin *origins = g_hash_table_lookup(check->origins, function);
    if (origins)
        return origins;
    origins = g_new0(Origin, function->ptx->registers->len + 1);
    g_hash_table_insert(check->origins, (void *)function, origins);
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < function->ptx->instructions->len; i++) {
            const PtxInstruction *instruction = ptx_instruction_at(function->ptx, i);
            const PtxOperand *operands = instruction->operands;
            for (uint32_t j = 1;
                 j < instruction->operand_count && operands[0].kind == PTX_OPERAND_REGISTER; j++) {
                Origin *result = &origins[operands[0].index];
                const Origin source = origin_of(check, function, origins, &operands[j]);
                const Origin both = {either_array(result->array, source.array),
                                     result->parameters | source.parameters};
                changed |= both.array != result->array || both.parameters != result->parameters;
                *result = both;
            }
        }
    }
    return origins;
}

// The value that the frame's caller stored as an argument, or NULL. A call's last list has them.
static const PtxOperand *argument_of(const Frame *frame, uint32_t index) {
    const PtxFunction *caller = frame->caller->function->ptx;
    const PtxInstruction *call = frame->call->ptx;
    const PtxOperand *list = &call->operands[call->operand_count - 1];
    while (list > call->operands && list->kind != PTX_OPERAND_LIST)
        list--;
    if (index >= list->item_count || list->items[index].kind != PTX_OPERAND_VARIABLE)
        return NULL;
    for (uint32_t position = position_in(caller, call); position-- > 0;) {
        const PtxInstruction *store = ptx_instruction_at(caller, position);
        const PtxOperand *place = store->operands;
        if (store->operand_count == 2 && place->kind == PTX_OPERAND_ADDRESS &&
            place->items->kind == PTX_OPERAND_VARIABLE &&
            place->items->variable == list->items[index].variable)
            return &store->operands[1];
    }
    return NULL;
}

static uint8_t array_of(AliasCheck *check, const Frame *frame, const PtxOperand *pointer) {
    const Function *function = frame->function;
    const Origin origin = origin_of(check, function, origins_in(check, function), pointer);
    uint8_t array = origin.array;
    for (uint32_t i = 0; origin.array == NO_ARRAY && frame->caller && i < MAX_PARAMETERS; i++) {
        const PtxOperand *argument = origin.parameters >> i & 1 ? argument_of(frame, i) : NULL;
        if (argument)
            array = either_array(array, array_of(check, frame->caller, argument));
    }
    return array;
}

static uint8_t array_accessed(AliasCheck *check, const Warp *warp) {
    const PtxInstruction *instruction = warp->instruction->ptx;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i].kind == PTX_OPERAND_ADDRESS) {
            const uint8_t array = array_of(check, warp->frame, instruction->operands[i].items);
            return array == SEVERAL_ARRAYS ? NO_ARRAY : array;
        }
    }
    return NO_ARRAY;
}

static void report(const AliasCheck *check, const Access *access, uint32_t lane, AliasCell cell) {
    const ExternArray *writer = array_numbered(check, cell.writer);
    const ExternArray *victim = array_numbered(check, cell.victim);
    const SourcePlace second =
        writer->declared.line > victim->declared.line ? writer->declared : victim->declared;
    const CheckFinding finding = {
        FINDING_SHARED_ALIAS,         SEVERITY_WARNING,
        .warp = access->warp,         .lane = lane,
        .place = writer->overwriting, .related = {second, "it has no memory of its own"}};
    if (findings_repeat(check->check.findings, &finding))
        return;
    g_autofree char *thread = describe_thread(access->warp, lane);
    g_autofree char *written = describe_variable(writer->variable->name);
    g_autofree char *lost = describe_variable(victim->variable->name);
    findings_report(check->check.findings, &finding,
                    "this store to `%s` overwrites a value of `%s`, which %s reads later: both "
                    "extern __shared__ arrays start at the same address",
                    written, lost, thread);
}

static bool has_several_arrays(const Kernel *kernel, const Region *dynamic) {
    uint32_t count = 0;
    for (guint i = 0; i < kernel->shared_addresses->len; i++)
        count += g_array_index(kernel->shared_addresses, uint32_t, i) == (uint32_t)dynamic->address;
    return count > 1;
}

// NULL unless the region is dynamic shared memory that has more than one name.
static AliasCell *cells_of(const AliasCheck *check, const Access *access) {
    const Region *region = access->region;
    if (region->kind != REGION_SHARED)
        return NULL;
    AliasCell *cells = g_hash_table_lookup(check->cells, region);
    if (!cells && has_several_arrays(access->warp->block->grid->kernel, region)) {
        cells = g_new0(AliasCell, region->size);
        g_hash_table_insert(check->cells, (void *)region, cells);
    }
    return cells;
}

// Returns whether the store overwrites another array's value.
static bool note_store(AliasCell *cell, uint8_t array) {
    if (cell->writer == array)
        return false;
    const bool overwrites =
        array != NO_ARRAY && cell->writer != NO_ARRAY && cell->borrower != array;
    *cell = (AliasCell){array, .victim = overwrites ? cell->writer : NO_ARRAY};
    return overwrites;
}

static void on_access(Listener *self, const Access *access) {
    AliasCheck *check = (AliasCheck *)self;
    AliasCell *cells = cells_of(check, access);
    if (!cells) {
        listener_subscribe(self, access->region, false);
        return;
    }
    const uint8_t array = array_accessed(check, access->warp);
    bool overwrites = false;
    FOR_ACTIVE_LANES(lane, access->lanes) {
        AliasCell *first = cells + access->start + access->offsets[lane];
        if (access->kind != ACCESS_WRITE && array != NO_ARRAY && first->victim == array)
            report(check, access, lane, *first);
        for (AliasCell *cell = first; cell < first + access->size; cell++) {
            if (access->kind != ACCESS_WRITE && cell->writer != array)
                cell->borrower = array;
            if (access->kind != ACCESS_READ)
                overwrites |= note_store(cell, array);
        }
    }
    if (overwrites)
        array_numbered(check, array)->overwriting = warp_place(access->warp);
}

static void on_region_ending(Listener *self, Region *region) {
    GHashTable *cells = ((AliasCheck *)self)->cells;
    if (g_hash_table_size(cells) > 0)
        g_hash_table_remove(cells, region);
}

DEFINE_CHECK(alias) {
    AliasCheck *check = g_new0(AliasCheck, 1);
    check->check.listener = (Listener){.access = on_access, .region_ending = on_region_ending};
    check->arrays = g_array_new(FALSE, FALSE, sizeof(ExternArray));
    check->origins = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    check->cells = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return &check->check;
}
