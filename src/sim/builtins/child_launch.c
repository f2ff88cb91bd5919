// Dynamic parallelism: the part of the device runtime that launches grids from a kernel.
#include <string.h>

#include "sim/builtins/builtin.h"
#include "sim/core/access.h"
#include "sim/core/block.h"
#include "sim/core/device.h"

enum { STREAM_PER_THREAD = 2, STREAM_TAIL_LAUNCH, STREAM_FIRE_AND_FORGET, FIRST_HANDLE = 0x100 };

static uint64_t note_status(const BuiltinCall *call, uint32_t status) {
    if (status != SUCCESS)
        call->warp->last_error[call->lane] = status;
    return status;
}

// Why the kernel cannot be launched in that shape, or NULL.
static const char *refusal_of(const Kernel *kernel, Shape shape) {
    if (!shape_is_valid((Shape){{1, 1, 1}, shape.block, 0}))
        return "a block has from 1 to 1024 threads in all, and at most 64 along z";
    if (!shape_is_valid(shape))
        return "a grid has at least 1 block each way, and at most 65535 along y and z";
    if (!kernel_accepts_block(kernel, shape.block))
        return "the kernel's __launch_bounds__ rule out that block";
    if (dim3_volume(shape.block) > kernel_max_threads(kernel))
        return "the block's threads need more registers than a block has; use smaller blocks";
    return kernel_accepts_shared(kernel, shape.dynamic_shared)
               ? NULL
               : "that is more dynamic shared memory than the kernel may have";
}

static uint32_t check_launch(const BuiltinCall *call, Function *function, Shape shape) {
    const bool is_kernel = function && function->ptx->is_kernel;
    const char *refusal =
        is_kernel ? refusal_of(kernel_of(function), shape) : "its function is not a kernel";
    if (!refusal)
        return SUCCESS;
    g_autofree char *text = g_strdup_printf(
        "%u x %u x %u blocks of %u x %u x %u threads, which fails with %s: %s", shape.grid.x,
        shape.grid.y, shape.grid.z, shape.block.x, shape.block.y, shape.block.z,
        is_kernel ? "cudaErrorInvalidConfiguration" : "cudaErrorInvalidDeviceFunction", refusal);
    device_raise_error(
        &(DeviceError){DEVICE_ERROR_LAUNCH, FAULT_NONE, call->warp, call->lane, .text = text});
    return is_kernel ? INVALID_CONFIGURATION : INVALID_DEVICE_FUNCTION;
}

// (kernel, grid, block, shared bytes). The caller writes the arguments into the buffer, or skips
// the launch if there is none.
uint64_t builtin_parameter_buffer(const BuiltinCall *call) {
    Grid *parent = call->warp->block->grid;
    Function *function = function_at(builtin_integer_argument(call, 0));
    Shape shape = {.dynamic_shared = builtin_integer_argument(call, 3)};
    builtin_read_argument(call, 1, &shape.grid, sizeof shape.grid);
    builtin_read_argument(call, 2, &shape.block, sizeof shape.block);
    if (note_status(call, check_launch(call, function, shape)) != SUCCESS)
        return 0;

    Grid *child = grid_new(kernel_of(function), shape, warp_place(call->warp));
    child->host_site = parent->host_site;
    Region *buffer = memory_allocate(REGION_INTERNAL, child->parameters.size, child->launched);
    if (!parent->unlaunched)
        parent->unlaunched = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)grid_free);
    g_hash_table_insert(parent->unlaunched, buffer, child);
    return buffer->address;
}

static ChildStream stream_of(uint64_t handle) {
    switch (handle) {
    case STREAM_PER_THREAD:
        return CHILD_STREAM_OF_THREAD;
    case STREAM_TAIL_LAUNCH:
        return CHILD_TAIL_LAUNCH;
    case STREAM_FIRE_AND_FORGET:
        return CHILD_FIRE_AND_FORGET;
    default:
        return handle >= FIRST_HANDLE ? CHILD_STREAM_NAMED : CHILD_STREAM_OF_BLOCK;
    }
}

// (buffer, stream)
uint64_t builtin_launch(const BuiltinCall *call) {
    Grid *parent = call->warp->block->grid;
    Region *buffer = memory_find(builtin_integer_argument(call, 0), 0);
    void *found = NULL;
    if (!parent->unlaunched ||
        !g_hash_table_steal_extended(parent->unlaunched, buffer, NULL, &found))
        return note_status(call, INVALID_VALUE);

    Grid *child = found;
    memcpy(child->parameters.data, buffer->data, buffer->size);
    memory_free(buffer, child->launched);
    const uint64_t handle = builtin_integer_argument(call, 1);
    const bool tail = handle == STREAM_TAIL_LAUNCH;
    child->concurrent_parent = tail ? 0 : parent->serial;
    NOTIFY(child_launched,
           &(ChildLaunch){child, call->warp, call->lane, stream_of(handle), handle});
    g_queue_push_tail(tail ? &parent->tail_launches : &parent->children, child);
    return SUCCESS;
}

uint64_t builtin_peek_at_last_error(const BuiltinCall *call) {
    return call->warp->last_error[call->lane];
}

uint64_t builtin_get_last_error(const BuiltinCall *call) {
    const uint64_t status = builtin_peek_at_last_error(call);
    call->warp->last_error[call->lane] = SUCCESS;
    return status;
}

// These are all the statuses that the device runtime gives here.
static const char *error_string(uint32_t status) {
    switch (status) {
    case SUCCESS:
        return "no error";
    case INVALID_VALUE:
        return "invalid argument";
    case OUT_OF_MEMORY:
        return "out of memory";
    case INVALID_CONFIGURATION:
        return "invalid configuration argument";
    default:
        return status == INVALID_DEVICE_FUNCTION ? "invalid device function"
                                                 : "unrecognized error code";
    }
}

uint64_t builtin_error_string(const BuiltinCall *call) {
    const char *text = error_string((uint32_t)builtin_integer_argument(call, 0));
    const Region *region = memory_allocate(REGION_INTERNAL, strlen(text) + 1, (SourcePlace){0});
    if (!region)
        return 0;
    memcpy(region->data, text, region->size);
    return region->address;
}

uint64_t builtin_get_device(const BuiltinCall *call) {
    access_bytes(call->warp, call->lane, ACCESS_WRITE, builtin_integer_argument(call, 0), &(int){0},
                 sizeof(int));
    return SUCCESS;
}

// A stream or an event, which needs no state: see builtin_order_children.
uint64_t builtin_create_handle(const BuiltinCall *call) {
    uint64_t handle = FIRST_HANDLE + call->warp->block->grid->handles++;
    access_bytes(call->warp, call->lane, ACCESS_WRITE, builtin_integer_argument(call, 0), &handle,
                 sizeof handle);
    return SUCCESS;
}

// Children run in the order of their launches, which meets any order that streams and events ask
// for.
uint64_t builtin_order_children(const BuiltinCall *call G_GNUC_UNUSED) {
    return SUCCESS;
}

uint64_t builtin_wait_for_event(const BuiltinCall *call) {
    call->warp->block->grid->waits_for_events = true;
    return builtin_order_children(call);
}
