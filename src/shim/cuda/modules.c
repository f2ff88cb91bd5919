// The driver's modules and launches.
#include "shim/core/image.h"
#include "shim/core/launch.h"
#include "shim/cuda/driver.h"

Status cuModuleLoadData(DeviceProgram **module, const void *image) {
    return CONTEXT_CALL(image_load(module, image));
}

Status cuModuleLoadFatBinary(DeviceProgram **module, const void *image) {
    return cuModuleLoadData(module, image);
}

static Status load_file(DeviceProgram **module, const char *path) {
    g_autofree char *image = NULL;
    if (!path)
        return cudaErrorInvalidValue;
    return g_file_get_contents(path, &image, NULL, NULL) ? image_load(module, image)
                                                         : cudaErrorFileNotFound;
}

Status cuModuleLoad(DeviceProgram **module, const char *path) {
    return CONTEXT_CALL(load_file(module, path));
}

// The body of an entry point that names a module.
#define MODULE_CALL(module, work) \
    CONTEXT_CALL(image_is_program(module) ? (work) : cudaErrorInvalidResourceHandle)

Status cuModuleUnload(DeviceProgram *module) {
    return MODULE_CALL(module, shim_synchronise());
}

static Status get_function(void **handle, DeviceProgram *module, const char *name) {
    const Kernel *kernel = image_find_kernel(module, name);
    return kernel ? SET_RESULT(handle, image_kernel_handle(kernel)) : cudaErrorSymbolNotFound;
}

Status cuModuleGetFunction(void **handle, DeviceProgram *module, const char *name) {
    return MODULE_CALL(module, name ? get_function(handle, module, name) : cudaErrorInvalidValue);
}

static Status get_global(uint64_t *address, size_t *size, DeviceProgram *module, const char *name) {
    const Region *region = image_find_variable(module, name);
    if (region && address)
        *address = region->address;
    if (region && size)
        *size = region->size;
    return region ? cudaSuccess : cudaErrorSymbolNotFound;
}

Status cuModuleGetGlobal_v2(uint64_t *address, size_t *size, DeviceProgram *module,
                            const char *name) {
    return MODULE_CALL(module,
                       name ? get_global(address, size, module, name) : cudaErrorInvalidValue);
}

Status cuFuncSetAttribute(void *handle, int attribute, int value) {
    return CONTEXT_CALL(image_kernel_at(handle)
                            ? launch_set_attribute(image_kernel_at(handle), attribute, value)
                            : cudaErrorInvalidResourceHandle);
}

enum { EXTRA_END, EXTRA_BUFFER, EXTRA_BUFFER_SIZE };

// `extra` is the other way to pass arguments: pairs of a key and a value.
static Status launch(Launch request, void *handle, void *stream, void *const *extra) {
    if (request.arguments && extra)
        return cudaErrorInvalidValue;
    for (; extra && (uintptr_t)extra[0] != EXTRA_END; extra += 2) {
        if ((uintptr_t)extra[0] == EXTRA_BUFFER)
            request.packed = extra[1];
        else if ((uintptr_t)extra[0] == EXTRA_BUFFER_SIZE)
            request.packed_size = *(const size_t *)extra[1];
        else
            return cudaErrorInvalidValue;
    }
    request.kernel = image_kernel_at(handle);
    request.bad_shape_status = cudaErrorInvalidValue;
    request.queue = queue_from_handle(stream);
    return launch_submit(&request);
}

Status cuLaunchKernel(void *handle, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z,
                      uint32_t block_x, uint32_t block_y, uint32_t block_z, uint32_t shared,
                      void *stream, void **arguments, void **extra) {
    const Shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared};
    return CONTEXT_CALL(
        launch((Launch){.shape = shape, .arguments = arguments}, handle, stream, extra));
}
PER_THREAD_VARIANT(cuLaunchKernel, _ptsz);
