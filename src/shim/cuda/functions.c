// The driver's queries about kernels, and its libraries. With one device, a library is a module
// that needs no context, and a library's kernel is a function.
#include "shim/core/attributes.h"
#include "shim/core/image.h"
#include "shim/core/launch.h"
#include "shim/cuda/driver.h"
#include "sim/base/h100.h"

Status cuLibraryLoadData(DeviceProgram **library, const void *image) {
    return DRIVER_CALL(image_load(library, image));
}

static Status load_file(DeviceProgram **library, const char *path) {
    g_autofree char *image = NULL;
    return path && g_file_get_contents(path, &image, NULL, NULL) ? image_load(library, image)
                                                                 : cudaErrorInvalidValue;
}

Status cuLibraryLoadFromFile(DeviceProgram **library, const char *path) {
    return DRIVER_CALL(load_file(library, path));
}

// The body of an entry point that names a library.
#define LIBRARY_CALL(library, work) \
    DRIVER_CALL(image_is_program(library) ? (work) : cudaErrorInvalidResourceHandle)

Status cuLibraryUnload(DeviceProgram *library) {
    return LIBRARY_CALL(library, shim_synchronise());
}

Status cuLibraryGetModule(DeviceProgram **module, DeviceProgram *library) {
    return LIBRARY_CALL(library, SET_RESULT(module, library));
}

static Status get_kernel(void **handle, DeviceProgram *library, const char *name) {
    const Kernel *kernel = name ? image_find_kernel(library, name) : NULL;
    return kernel ? SET_RESULT(handle, image_kernel_handle(kernel)) : cudaErrorSymbolNotFound;
}

Status cuLibraryGetKernel(void **handle, DeviceProgram *library, const char *name) {
    return LIBRARY_CALL(library, get_kernel(handle, library, name));
}

Status cuModuleGetGlobal_v2(uint64_t *address, size_t *size, DeviceProgram *module,
                            const char *name);

Status cuLibraryGetGlobal(uint64_t *address, size_t *size, DeviceProgram *library,
                          const char *name) {
    return cuModuleGetGlobal_v2(address, size, library, name);
}

// The body of an entry point whose `work` uses `kernel`.
#define FUNCTION_CALL(handle, work)                                 \
    Kernel *kernel = NULL;                                          \
    return CONTEXT_CALL((kernel = image_kernel_at(handle)) ? (work) \
                                                           : cudaErrorInvalidResourceHandle)

Status cuKernelGetFunction(void **function, void *handle) {
    FUNCTION_CALL(handle, SET_RESULT(function, handle));
}

// In the order of CUfunction_attribute. The last six are about clusters, and are 0.
static Status get_attribute(int *value, uint32_t attribute, Kernel *kernel) {
    const KernelAttributes all = attributes_of_kernel(kernel);
    const size_t values[16] = {
        all.max_threads,         all.shared_size,
        all.constant_size,       all.local_size,
        all.registers,           all.ptx_architecture,
        all.binary_architecture, all.cache_mode,
        all.max_dynamic_shared,  (size_t)all.shared_carveout,
    };
    return attribute < G_N_ELEMENTS(values) ? SET_RESULT(value, (int)values[attribute])
                                            : cudaErrorInvalidValue;
}

Status cuFuncGetAttribute(int *value, uint32_t attribute, void *handle) {
    FUNCTION_CALL(handle, get_attribute(value, attribute, kernel));
}

Status cuFuncSetCacheConfig(void *handle, uint32_t preference) {
    FUNCTION_CALL(handle, launch_set_cache_preference(kernel, preference));
}

Status cuOccupancyMaxActiveBlocksPerMultiprocessor(uint32_t *blocks, void *handle, int threads,
                                                   size_t shared) {
    FUNCTION_CALL(handle, attribute_get_occupancy(blocks, kernel, threads, shared));
}

Status cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(uint32_t *blocks, void *handle,
                                                            int threads, size_t shared) {
    return cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threads, shared);
}

Status cuOccupancyAvailableDynamicSMemPerBlock(size_t *size, void *handle, int blocks,
                                               int threads) {
    FUNCTION_CALL(handle, attribute_get_spare_shared(size, kernel, blocks, threads));
}

typedef size_t (*SharedSizer)(int threads);

// The largest block that puts the most threads on a multiprocessor, and the grid that fills them
// all.
static Status suggest_shape(uint32_t *blocks, uint32_t *threads, const Kernel *kernel,
                            SharedSizer sizer, size_t shared, uint32_t limit) {
    if (!blocks || !threads)
        return cudaErrorInvalidValue;
    limit = MIN(limit ? limit : UINT32_MAX, kernel_max_threads(kernel));
    uint32_t most = *blocks = *threads = 0;
    for (uint32_t warps = round_up(limit, WARP_SIZE) / WARP_SIZE; warps > 0; warps--) {
        const uint32_t size = MIN(limit, warps * WARP_SIZE);
        const uint32_t resident = kernel_occupancy(kernel, size, sizer ? sizer((int)size) : shared);
        if (resident * size > most) {
            most = resident * size;
            *blocks = resident * H100_MULTIPROCESSORS;
            *threads = size;
        }
    }
    return cudaSuccess;
}

Status cuOccupancyMaxPotentialBlockSize(uint32_t *blocks, uint32_t *threads, void *handle,
                                        SharedSizer sizer, size_t shared, uint32_t limit) {
    FUNCTION_CALL(handle, suggest_shape(blocks, threads, kernel, sizer, shared, limit));
}

Status cuOccupancyMaxPotentialBlockSizeWithFlags(uint32_t *blocks, uint32_t *threads, void *handle,
                                                 SharedSizer sizer, size_t shared, uint32_t limit) {
    return cuOccupancyMaxPotentialBlockSize(blocks, threads, handle, sizer, shared, limit);
}

Status cuLaunchCooperativeKernel(void *handle, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z,
                                 uint32_t block_x, uint32_t block_y, uint32_t block_z,
                                 uint32_t shared, void *stream, void **arguments) {
    FUNCTION_CALL(handle,
                  launch_submit(&(Launch){
                      .kernel = kernel,
                      .shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared},
                      .queue = queue_from_handle(stream),
                      .cooperative = true,
                      .bad_shape_status = cudaErrorInvalidValue,
                      .arguments = arguments,
                  }));
}
PER_THREAD_VARIANT(cuLaunchCooperativeKernel, _ptsz);
