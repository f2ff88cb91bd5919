#include "shim/launch.h"

#include <string.h>

#include "sim/grid.h"
#include "sim/h100.h"

enum { ATTRIBUTE_MAX_DYNAMIC_SHARED = 8, ATTRIBUTE_SHARED_CARVEOUT = 9 };

static Status check_shape(const Launch *launch) {
    const Shape shape = launch->shape;
    if (!shape_is_valid(shape) || !kernel_accepts_block(launch->kernel, shape.block) ||
        !kernel_accepts_shared(launch->kernel, shape.dynamic_shared))
        return cudaErrorInvalidValue;
    const uint64_t resident =
        (uint64_t)H100_MULTIPROCESSORS *
        kernel_occupancy(launch->kernel, dim3_volume(shape.block), shape.dynamic_shared);
    return launch->cooperative && dim3_volume(shape.grid) > resident
               ? cudaErrorCooperativeLaunchTooLarge
               : cudaSuccess;
}

static Status fill_parameters(const Launch *launch, uint8_t *buffer) {
    const Kernel *kernel = launch->kernel;
    if (launch->packed) {
        if (launch->packed_size > kernel->parameters_size)
            return cudaErrorLaunchOutOfResources;
        memcpy(buffer, launch->packed, launch->packed_size);
        return launch->packed_size > 0 || kernel->parameters_size == 0 ? cudaSuccess
                                                                       : cudaErrorInvalidValue;
    }
    const GPtrArray *parameters = kernel->function->ptx->parameters;
    for (guint i = 0; i < parameters->len; i++) {
        if (!launch->arguments || !launch->arguments[i])
            return cudaErrorInvalidValue;
        const PtxVariable *parameter = parameters->pdata[i];
        memcpy(buffer + g_array_index(kernel->parameter_offsets, uint32_t, i), launch->arguments[i],
               parameter->size);
    }
    return cudaSuccess;
}

static void run_grid(void *grid) {
    grid_run(grid);
}

static void free_grid(void *grid) {
    grid_free(grid);
}

Status launch_submit(const Launch *launch) {
    if (!launch->kernel || !launch->queue)
        return cudaErrorInvalidResourceHandle;
    Status status = check_shape(launch);
    if (status != cudaSuccess)
        return status;

    Grid *grid = grid_new(launch->kernel, launch->shape, (Place){.site = shim_caller().site});
    grid->cooperative = launch->cooperative;
    status = fill_parameters(launch, grid->parameters.data);
    if (status == cudaSuccess)
        stream_submit(launch->queue->stream, (Work){WORK_DEVICE, run_grid, free_grid, grid});
    else
        grid_free(grid);
    return status;
}

Status launch_set_attribute(Kernel *kernel, int attribute, int value) {
    if (attribute == ATTRIBUTE_SHARED_CARVEOUT)
        return value >= -1 && value <= 100 ? cudaSuccess : cudaErrorInvalidValue;
    if (attribute > ATTRIBUTE_SHARED_CARVEOUT)
        shim_unsupported("thread block clusters");
    if (attribute != ATTRIBUTE_MAX_DYNAMIC_SHARED || value < 0 ||
        (uint32_t)value + kernel->static_shared > H100_SHARED_OPT_IN)
        return cudaErrorInvalidValue;
    kernel->max_dynamic_shared = (uint32_t)value;
    return cudaSuccess;
}
