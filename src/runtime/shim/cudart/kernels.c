// The runtime's launches, and its questions about kernels.
#include "shim/cudart/runtime.h"
#include "shim/launch.h"
#include "sim/h100.h"

// <<<>>> pushes its configuration, and the kernel's host function pops it. An argument may launch a
// kernel in between, so there is a stack of them.
typedef struct {
    Shape shape;
    void *stream;
} Configuration;

static _Thread_local GSList *configurations;

Status __cudaPushCallConfiguration(Dim3 grid, Dim3 block, size_t shared, void *stream) {
    const Configuration configuration = {{grid, block, shared}, stream};
    configurations =
        g_slist_prepend(configurations, g_memdup2(&configuration, sizeof configuration));
    return cudaSuccess;
}

Status __cudaPopCallConfiguration(Dim3 *grid, Dim3 *block, size_t *shared, void **stream) {
    if (!configurations)
        return RUNTIME_CALL(cudaErrorMissingConfiguration);
    g_autofree Configuration *configuration = configurations->data;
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
    const Status for_bad_shape =
        RUNTIME_MAJOR < 13 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    return launch_submit(&(Launch){runtime_find_kernel(function), shape, queue, cooperative,
                                   for_bad_shape, .arguments = arguments});
}

Status cudaLaunchKernel(const void *function, Dim3 grid, Dim3 block, void **arguments,
                        size_t shared, void *stream) {
    return DEVICE_CALL(runtime_launch(function, (Shape){grid, block, shared}, arguments,
                                      queue_named(stream), false));
}
PER_THREAD_TWIN(cudaLaunchKernel, _ptsz);

Status cudaLaunchCooperativeKernel(const void *function, Dim3 grid, Dim3 block, void **arguments,
                                   size_t shared, void *stream) {
    return DEVICE_CALL(runtime_launch(function, (Shape){grid, block, shared}, arguments,
                                      queue_named(stream), true));
}
PER_THREAD_TWIN(cudaLaunchCooperativeKernel, _ptsz);

// CUDA 13's <<<>>> asks once for a handle, and launches that. The host function serves as one.
Status __cudaGetKernel(const void **handle, const void *function) {
    return ANSWER(handle, function);
}

Status __cudaLaunchKernel(const void *handle, Dim3 grid, Dim3 block, void **arguments,
                          size_t shared, void *stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared, stream);
}
PER_THREAD_TWIN(__cudaLaunchKernel, _ptsz);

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
    ATTRIBUTE_IGNORE = 0,
    ATTRIBUTE_COOPERATIVE = 2,
    ATTRIBUTE_EARLY_START = 6,
    ATTRIBUTE_PRIORITY = 8
};

static Status launch_extended(const ExtendedConfiguration *configuration, const void *function,
                              void **arguments) {
    if (!configuration)
        return cudaErrorInvalidValue;
    bool cooperative = false;
    for (uint32_t i = 0; i < configuration->attribute_count; i++) {
        const LaunchAttribute *attribute = &configuration->attributes[i];
        if (attribute->id == ATTRIBUTE_COOPERATIVE)
            cooperative = attribute->value[0] != 0;
        else if (attribute->id != ATTRIBUTE_IGNORE && attribute->id != ATTRIBUTE_EARLY_START &&
                 attribute->id != ATTRIBUTE_PRIORITY)
            device_unsupported((Place){0}, "launch attribute %u of cudaLaunchKernelEx",
                               attribute->id);
    }
    return runtime_launch(function, configuration->shape, arguments,
                          queue_named(configuration->stream), cooperative);
}

Status cudaLaunchKernelExC(const ExtendedConfiguration *configuration, const void *function,
                           void **arguments) {
    return DEVICE_CALL(launch_extended(configuration, function, arguments));
}
PER_THREAD_TWIN(cudaLaunchKernelExC, _ptsz);

// The body of an entry point whose `work` uses `kernel`.
#define KERNEL_CALL(function, work)                          \
    runtime_enter();                                         \
    Kernel *kernel = runtime_find_kernel(function);          \
    return runtime_leave(device.fault ? shim_sticky_status() \
                         : kernel     ? (work)               \
                                      : cudaErrorInvalidDeviceFunction)

Status cudaGetFuncBySymbol(void **handle, const void *function) {
    KERNEL_CALL(function, ANSWER(handle, image_kernel_handle(kernel)));
}

Status cudaFuncSetAttribute(const void *function, int attribute, int value) {
    KERNEL_CALL(function, launch_set_attribute(kernel, attribute, value));
}

Status cudaFuncSetCacheConfig(const void *function, uint32_t preference) {
    KERNEL_CALL(function, preference <= 3 ? cudaSuccess : cudaErrorInvalidValue);
}

typedef struct {
    size_t shared_size;
    size_t constant_size;
    size_t local_size;
    uint32_t max_threads;
    uint32_t registers;
    uint32_t ptx_architecture;
    uint32_t binary_architecture;
    uint32_t cache_mode;
    uint32_t max_dynamic_shared;
    int32_t shared_carveout;
    uint32_t clusters_and_reserved[22];
} KernelAttributes;

// Registers are given as the most that never limit occupancy, which is how the simulator counts
// them.
static KernelAttributes attributes_of(const Kernel *kernel) {
    return (KernelAttributes){
        .shared_size = kernel->static_shared,
        .max_threads = kernel_max_threads(kernel),
        .registers = 32,
        .ptx_architecture = kernel->function->unit->module->architecture,
        .binary_architecture = H100_ARCHITECTURE,
        .max_dynamic_shared = kernel->max_dynamic_shared,
        .shared_carveout = -1,
    };
}

Status cudaFuncGetAttributes(KernelAttributes *attributes, const void *function) {
    KERNEL_CALL(function, ANSWER(attributes, attributes_of(kernel)));
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(uint32_t *blocks, const void *function,
                                                     int threads, size_t shared) {
    KERNEL_CALL(function, threads > 0
                              ? ANSWER(blocks, kernel_occupancy(kernel, (uint64_t)threads, shared))
                              : cudaErrorInvalidValue);
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(uint32_t *blocks,
                                                              const void *function, int threads,
                                                              size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}
