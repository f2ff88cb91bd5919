#include "sim/core/kernel.h"

#include "sim/base/h100.h"
#include "sim/core/device.h"

enum { MAX_PARAMETERS_SIZE = 32764, DYNAMIC_SHARED_ALIGNMENT = 16 };

// A walk over all that a kernel may call or point to, noting the shared and local variables on the
// way.
typedef struct {
    GHashTable *seen;
    GArray *pending; // of Definition
    GArray *shared;  // of Definition
    Kernel *kernel;
} ReachabilityWalk;

static void reach(ReachabilityWalk *walk, const Definition *definition) {
    if (!definition)
        return;
    const void *key =
        definition->function ? (const void *)definition->function : definition->variable;
    if (g_hash_table_add(walk->seen, (void *)key))
        g_array_append_vals(walk->pending, definition, 1);
}

static void reach_operands(ReachabilityWalk *walk, const CompileUnit *unit,
                           const PtxOperand *operands, size_t count) {
    for (const PtxOperand *operand = operands; count-- > 0; operand++) {
        if (operand->kind == PTX_OPERAND_VARIABLE) {
            const Definition definition = unit_resolve(unit, operand->variable);
            reach(walk, &definition);
        } else if (operand->kind == PTX_OPERAND_FUNCTION) {
            // A child kernel has shared memory of its own.
            const Definition *callee = unit_find(unit, operand->name);
            if (callee && callee->function && !callee->function->ptx->is_kernel)
                reach(walk, callee);
        } else if (operand->kind == PTX_OPERAND_SPECIAL) {
            walk->kernel->reads_grid_workspace |= g_str_has_suffix(operand->name, "envreg2");
        } else if (operand->item_count > 0) {
            reach_operands(walk, unit, operand->items, operand->item_count);
        }
    }
}

static void visit(ReachabilityWalk *walk, Definition definition) {
    if (definition.function) {
        const GArray *instructions = definition.function->ptx->instructions;
        for (guint i = 0; i < instructions->len; i++) {
            const PtxInstruction *instruction = &g_array_index(instructions, PtxInstruction, i);
            reach_operands(walk, definition.unit, instruction->operands,
                           instruction->operand_count);
        }
    } else if (definition.variable->space == PTX_SHARED) {
        g_array_append_val(walk->shared, definition);
    } else if (definition.variable->space == PTX_LOCAL) {
        walk->kernel->local_size = MAX(walk->kernel->local_size, definition.variable->size);
    } else {
        const GArray *relocations = definition.variable->relocations;
        for (guint i = 0; i < relocations->len; i++)
            reach(walk,
                  unit_find(definition.unit, g_array_index(relocations, PtxRelocation, i).symbol));
    }
}

// ptxas puts the most aligned first, and among those the smallest.
static int in_layout_order(const void *left, const void *right) {
    const PtxVariable *a = ((const Definition *)left)->variable;
    const PtxVariable *b = ((const Definition *)right)->variable;
    if (a->alignment != b->alignment)
        return a->alignment > b->alignment ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->ptx_line > b->ptx_line) - (a->ptx_line < b->ptx_line);
}

static GArray *find_variables(Kernel *kernel) {
    Function *function = kernel->function;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Definition));
    ReachabilityWalk walk = {seen, pending, g_array_new(FALSE, FALSE, sizeof(Definition)), kernel};
    reach(&walk, &(Definition){function->unit, .function = function});
    for (guint i = 0; i < pending->len; i++)
        visit(&walk, g_array_index(pending, Definition, i));
    g_array_sort(walk.shared, in_layout_order);
    return walk.shared;
}

static void set_shared_address(Kernel *kernel, Definition definition, uint32_t offset) {
    const uint32_t index = variable_shared_index(definition);
    if (index >= kernel->shared_addresses->len)
        g_array_set_size(kernel->shared_addresses, index + 1);
    g_array_index(kernel->shared_addresses, uint32_t, index) =
        shared_address(kernel->shared_arrays->len, offset);
}

// The static arrays come first. Every `extern __shared__` array is the one dynamic array after
// them.
static void lay_out_shared(Kernel *kernel) {
    g_autoptr(GArray) variables = find_variables(kernel);
    uint64_t end = 0;
    uint32_t dynamic_alignment = DYNAMIC_SHARED_ALIGNMENT;
    for (guint i = 0; i < variables->len; i++) {
        const Definition definition = g_array_index(variables, Definition, i);
        const PtxVariable *variable = definition.variable;
        if (variable->size == 0) {
            dynamic_alignment = MAX(dynamic_alignment, variable->alignment);
            continue;
        }
        end = round_up(end, variable->alignment) + variable->size;
        if (end > H100_SHARED_OPT_IN || kernel->shared_arrays->len + 1 == RESERVED_SHARED_ARRAY)
            device_unsupported((SourcePlace){0}, "this many shared arrays in one kernel");
        const SharedArray array = {variable->name, (uint32_t)(end - variable->size),
                                   (uint32_t)variable->size};
        set_shared_address(kernel, definition, array.offset);
        g_array_append_val(kernel->shared_arrays, array);
    }

    SharedArray dynamic = {.offset = (uint32_t)round_up(end, dynamic_alignment)};
    for (guint i = 0; i < variables->len; i++) {
        const Definition definition = g_array_index(variables, Definition, i);
        if (definition.variable->size == 0) {
            dynamic.symbol = definition.variable->name;
            set_shared_address(kernel, definition, dynamic.offset);
        }
    }
    g_array_append_val(kernel->shared_arrays, dynamic);
    kernel->static_shared = dynamic.symbol ? dynamic.offset : (uint32_t)end;
    kernel->max_dynamic_shared =
        H100_SHARED_PER_BLOCK - MIN(kernel->static_shared, H100_SHARED_PER_BLOCK);
}

static void lay_out_parameters(Kernel *kernel) {
    const GPtrArray *parameters = kernel->function->ptx->parameters;
    for (guint i = 0; i < parameters->len; i++) {
        const PtxVariable *parameter = parameters->pdata[i];
        const uint32_t offset = (uint32_t)round_up(kernel->parameters_size, parameter->alignment);
        if (offset + parameter->size > MAX_PARAMETERS_SIZE)
            device_unsupported((SourcePlace){0}, "more than %d bytes of parameters",
                               MAX_PARAMETERS_SIZE);
        g_array_append_val(kernel->parameter_offsets, offset);
        kernel->parameters_size = offset + (uint32_t)parameter->size;
    }
}

Kernel *kernel_of(Function *function) {
    if (function->kernel)
        return function->kernel;
    Kernel *kernel = g_new(Kernel, 1);
    *kernel = (Kernel){
        .function = function,
        .carveout = NO_CARVEOUT,
        .parameter_offsets = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .shared_arrays = g_array_new(FALSE, FALSE, sizeof(SharedArray)),
        .shared_addresses = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
    };
    lay_out_parameters(kernel);
    lay_out_shared(kernel);
    if (function->machine_code) {
        kernel->registers = function->machine_code->registers;
        kernel->local_size = function->machine_code->stack_size;
    }
    function->kernel = kernel;
    return kernel;
}

// Each quarter of a multiprocessor has its own registers, and gives a warp whole granules of them.
static uint32_t warps_by_registers(uint32_t registers) {
    const uint64_t per_warp = round_up(MAX(registers, 1) * WARP_SIZE, H100_REGISTER_GRANULE);
    return (uint32_t)(H100_REGISTERS / H100_SUB_PARTITIONS / per_warp) * H100_SUB_PARTITIONS;
}

uint32_t kernel_max_threads(const Kernel *kernel) {
    const uint64_t bound = kernel->function->ptx->max_threads;
    const uint32_t by_registers = warps_by_registers(kernel->registers) * WARP_SIZE;
    const uint32_t most = MIN(H100_THREADS_PER_BLOCK, by_registers);
    return bound > 0 && bound < most ? (uint32_t)bound : most;
}

bool kernel_accepts_block(const Kernel *kernel, Dim3 block) {
    const uint32_t *required = kernel->function->ptx->required_block;
    if (required[0] > 0)
        return block.x == required[0] && block.y == required[1] && block.z == required[2];
    const uint64_t bound = kernel->function->ptx->max_threads;
    return bound == 0 || dim3_volume(block) <= bound;
}

uint32_t registers_allowed(uint64_t threads) {
    const uint64_t warps = round_up(threads, WARP_SIZE * H100_SUB_PARTITIONS) / WARP_SIZE;
    const uint64_t granules = H100_REGISTERS / warps / H100_REGISTER_GRANULE;
    return (uint32_t)MIN(granules * H100_REGISTER_GRANULE / WARP_SIZE, H100_REGISTERS_PER_THREAD);
}

bool kernel_accepts_shared(const Kernel *kernel, uint64_t dynamic_shared) {
    return dynamic_shared <= kernel->max_dynamic_shared;
}

static bool is_within(Dim3 size, Dim3 most) {
    return size.x - 1 < most.x && size.y - 1 < most.y && size.z - 1 < most.z;
}

bool shape_is_valid(Shape shape) {
    return is_within(shape.grid, (Dim3){H100_GRID_WIDTH, H100_GRID_HEIGHT, H100_GRID_HEIGHT}) &&
           is_within(shape.block,
                     (Dim3){H100_THREADS_PER_BLOCK, H100_THREADS_PER_BLOCK, H100_BLOCK_DEPTH}) &&
           dim3_volume(shape.block) <= H100_THREADS_PER_BLOCK;
}

// Shared memory and the L1 cache are one store, which can be divided only at these sizes.
static uint32_t shared_capacity_for(uint64_t bytes) {
    static const uint32_t KILOBYTES[] = {8, 16, 32, 64, 100, 132, 164, 196};
    for (size_t i = 0; i < G_N_ELEMENTS(KILOBYTES); i++)
        if (bytes <= KILOBYTES[i] * 1024)
            return KILOBYTES[i] * 1024;
    return H100_SHARED_PER_MULTIPROCESSOR;
}

uint32_t kernel_shared_capacity(const Kernel *kernel) {
    static const uint32_t PERCENTAGES[] = {
        [PREFER_NONE] = 100, [PREFER_SHARED] = 100, [PREFER_L1] = 0, [PREFER_EQUAL] = 50};
    const CachePreference preference = kernel->cache_preference == PREFER_NONE
                                           ? device.cache_preference
                                           : kernel->cache_preference;
    const uint32_t percentage =
        kernel->carveout == NO_CARVEOUT ? PERCENTAGES[preference] : (uint32_t)kernel->carveout;
    return shared_capacity_for(H100_SHARED_PER_MULTIPROCESSOR * percentage / 100);
}

static uint64_t blocks_by_shared(const Kernel *kernel, uint64_t dynamic_shared) {
    const uint64_t shared = H100_SHARED_RESERVED +
                            round_up(kernel->static_shared + dynamic_shared, H100_SHARED_GRANULE);
    return MAX(kernel_shared_capacity(kernel), shared_capacity_for(shared)) / shared;
}

static uint64_t blocks_by_warps(const Kernel *kernel, uint64_t threads) {
    const uint64_t by_registers = warps_by_registers(kernel->registers) * WARP_SIZE;
    return MIN(H100_THREADS_PER_MULTIPROCESSOR, by_registers) / round_up(threads, WARP_SIZE);
}

static uint64_t blocks_by_barriers(const Kernel *kernel) {
    const CubinFunction *code = kernel->function->machine_code;
    return H100_BARRIERS_PER_MULTIPROCESSOR / MAX(code ? code->barriers : 0, 1);
}

// Like the driver, this takes no notice of __launch_bounds__.
uint32_t kernel_occupancy(const Kernel *kernel, uint64_t threads, uint64_t dynamic_shared) {
    if (threads == 0 || threads > H100_THREADS_PER_BLOCK ||
        !kernel_accepts_shared(kernel, dynamic_shared))
        return 0;
    const uint64_t limits[] = {blocks_by_warps(kernel, threads),
                               blocks_by_shared(kernel, dynamic_shared),
                               blocks_by_barriers(kernel)};
    uint64_t blocks = H100_BLOCKS_PER_MULTIPROCESSOR;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        blocks = MIN(blocks, limits[i]);
    return (uint32_t)blocks;
}

uint32_t kernel_frame_size(const Kernel *kernel, const Function *function) {
    const CubinFunction *own = kernel->function->machine_code;
    const CubinFunction *copy =
        own && own->callees ? g_hash_table_lookup(own->callees, function->ptx->name) : NULL;
    const CubinFunction *code = copy ? copy : function->machine_code;
    return code ? code->frame_size : 0;
}

// The driver enlarges the stack for a kernel that is known to need more.
uint64_t kernel_stack_room(const Kernel *kernel) {
    const CubinFunction *own = kernel->function->machine_code;
    const uint64_t stack = MAX(device.stack_limit, kernel->local_size);
    return stack - MIN(stack, own ? own->frame_size : 0);
}
