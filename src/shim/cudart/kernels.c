// The runtime's launches, and its queries about kernels.
#include "shim/core/attributes.h"
#include "shim/core/launch.h"
#include "shim/cudart/runtime.h"

// <<<>>> pushes its configuration, and the kernel's host function pops it. An argument may launch a
// kernel in between, so there is a stack of them.
typedef struct {
    Shape shape;
    void *stream;
} CallConfiguration;

static _Thread_local GSList *configurations;

Status __cudaPushCallConfiguration(Dim3 grid, Dim3 block, size_t shared, void *stream) {
    const CallConfiguration configuration = {{grid, block, shared}, stream};
    configurations =
        g_slist_prepend(configurations, g_memdup2(&configuration, sizeof configuration));
    return cudaSuccess;
}

Status __cudaPopCallConfiguration(Dim3 *grid, Dim3 *block, size_t *shared, void **stream) {
    if (!configurations)
        return RUNTIME_CALL(cudaErrorMissingConfiguration);
    g_autofree CallConfiguration *configuration = configurations->data;
    configurations = g_slist_delete_link(configurations, configurations);
    *grid = configuration->shape.grid;
    *block = configuration->shape.block;
    *shared = configuration->shape.dynamic_shared;
    *stream = configuration->stream;
    return cudaSuccess;
}

Status runtime_launch(const void *function, Shape shape, void **arguments, const Queue *queue,
                      bool cooperative) {
    if (!function)
        return cudaErrorInvalidDeviceFunction;
    const Status bad_shape_status =
        RUNTIME_MAJOR < 13 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    return launch_submit(&(Launch){runtime_find_kernel(function), shape, queue, cooperative,
                                   bad_shape_status, .arguments = arguments});
}

Status cudaLaunchKernel(const void *function, Dim3 grid, Dim3 block, void **arguments,
                        size_t shared, void *stream) {
    return DEVICE_CALL(runtime_launch(function, (Shape){grid, block, shared}, arguments,
                                      queue_from_handle(stream), false));
}
PER_THREAD_VARIANT(cudaLaunchKernel, _ptsz);

Status cudaLaunchCooperativeKernel(const void *function, Dim3 grid, Dim3 block, void **arguments,
                                   size_t shared, void *stream) {
    return DEVICE_CALL(runtime_launch(function, (Shape){grid, block, shared}, arguments,
                                      queue_from_handle(stream), true));
}
PER_THREAD_VARIANT(cudaLaunchCooperativeKernel, _ptsz);

// CUDA 13's <<<>>> asks once for a handle, and launches that. The host function serves as one.
Status __cudaGetKernel(const void **handle, const void *function) {
    return SET_RESULT(handle, function);
}

Status __cudaLaunchKernel(const void *handle, Dim3 grid, Dim3 block, void **arguments,
                          size_t shared, void *stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared, stream);
}
PER_THREAD_VARIANT(__cudaLaunchKernel, _ptsz);

// cudaLaunchConfig_t and cudaLaunchAttribute.
typedef struct {
    uint32_t id;
    _Alignas(8) int32_t value[16];
} LaunchAttribute;

typedef struct {
    Shape shape;
    void *stream;
    const LaunchAttribute *attributes;
    uint32_t attribute_count;
} ExtendedConfiguration;

enum {
    LAUNCH_IGNORE = 0,
    LAUNCH_ACCESS_POLICY = 1,
    LAUNCH_COOPERATIVE = 2,
    LAUNCH_CLUSTER_SIZE = 4,
    LAUNCH_EARLY_START = 6,
    LAUNCH_PRIORITY = 8,
    LAUNCH_SHARED_CARVEOUT = 14,
};

static bool changes_only_speed(uint32_t id) {
    return id == LAUNCH_IGNORE || id == LAUNCH_ACCESS_POLICY || id == LAUNCH_EARLY_START ||
           id == LAUNCH_PRIORITY || id == LAUNCH_SHARED_CARVEOUT;
}

static Status launch_extended(const ExtendedConfiguration *configuration, const void *function,
                              void **arguments) {
    if (!configuration)
        return cudaErrorInvalidValue;
    bool cooperative = false;
    for (uint32_t i = 0; i < configuration->attribute_count; i++) {
        const LaunchAttribute *attribute = &configuration->attributes[i];
        if (attribute->id == LAUNCH_COOPERATIVE)
            cooperative = attribute->value[0] != 0;
        else if (attribute->id == LAUNCH_CLUSTER_SIZE)
            shim_unsupported("thread block clusters");
        else if (!changes_only_speed(attribute->id))
            device_unsupported((SourcePlace){0}, "launch attribute %u of cudaLaunchKernelEx",
                               attribute->id);
    }
    return runtime_launch(function, configuration->shape, arguments,
                          queue_from_handle(configuration->stream), cooperative);
}

Status cudaLaunchKernelExC(const ExtendedConfiguration *configuration, const void *function,
                           void **arguments) {
    return DEVICE_CALL(launch_extended(configuration, function, arguments));
}
PER_THREAD_VARIANT(cudaLaunchKernelExC, _ptsz);

// The body of an entry point whose `work` uses `kernel`.
#define KERNEL_CALL(function, work)                          \
    runtime_enter();                                         \
    Kernel *kernel = runtime_find_kernel(function);          \
    return runtime_leave(device.fault ? shim_sticky_status() \
                         : kernel     ? (work)               \
                                      : cudaErrorInvalidDeviceFunction)

Status cudaGetFuncBySymbol(void **handle, const void *function) {
    KERNEL_CALL(function, SET_RESULT(handle, image_kernel_handle(kernel)));
}

Status cudaFuncSetAttribute(const void *function, int attribute, int value) {
    KERNEL_CALL(function, launch_set_attribute(kernel, attribute, value));
}

Status cudaFuncSetCacheConfig(const void *function, uint32_t preference) {
    KERNEL_CALL(function, launch_set_cache_preference(kernel, preference));
}

Status cudaFuncSetSharedMemConfig(const void *function, uint32_t bank_size) {
    KERNEL_CALL(function, bank_size <= 2 ? cudaSuccess : cudaErrorInvalidValue);
}

Status cudaFuncGetName(const char **name, const void *function) {
    KERNEL_CALL(function, SET_RESULT(name, kernel->function->ptx->name));
}

Status cudaGetKernel(void **handle, const void *function) {
    return cudaGetFuncBySymbol(handle, function);
}

Status cudaFuncGetAttributes(KernelAttributes *attributes, const void *function) {
    KERNEL_CALL(function, SET_RESULT(attributes, attributes_of_kernel(kernel)));
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(uint32_t *blocks, const void *function,
                                                     int threads, size_t shared) {
    KERNEL_CALL(function, attribute_get_occupancy(blocks, kernel, threads, shared));
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(uint32_t *blocks,
                                                              const void *function, int threads,
                                                              size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}

Status cudaOccupancyAvailableDynamicSMemPerBlock(size_t *size, const void *function, int blocks,
                                                 int threads) {
    KERNEL_CALL(function, attribute_get_spare_shared(size, kernel, blocks, threads));
}
