#include "sim/core/device.h"

Device device;

void device_init(Code *(*decode)(Function *function)) {
    device.decode = decode;
    worker_init();
    memory_init(&device.memory);
    device.functions = g_ptr_array_new();
    device.streams = g_ptr_array_new();
    device_reset();
}

void device_reset(void) {
    device.fault = FAULT_NONE;
    device.heap_limit = UINT64_C(8) << 20;
    device.stack_limit = 1024;
    device.cache_preference = PREFER_NONE;
}

void device_raise_error(const DeviceError *error) {
    worker_require_main();
    NOTIFY(device_error, error);
    if (error->fault)
        device.fault = error->fault;
}

void device_perturb(void *bytes, size_t size) {
    for (size_t i = 0; device.perturbed && i < size; i++)
        ((uint8_t *)bytes)[i] += 0x41;
}

void device_unsupported(SourcePlace place, const char *format, ...) {
    worker_require_main();
    va_list arguments;
    va_start(arguments, format);
    const char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    NOTIFY(unsupported, what, place);
    g_error("the simulator does not support %s", what);
}
