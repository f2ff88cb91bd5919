// nvcc turns  kernel<<<shape>>>(arguments)  into a call to __cudaPushCallConfiguration, on the
// program's own line, and then a call to a stub that it writes for the kernel. The stub does this:
//
//     CUDA 12                          CUDA 13
//                                      __cudaGetKernel(&handle, kernel), the first time
//     __cudaPopCallConfiguration       __cudaPopCallConfiguration
//     cudaLaunchKernel(kernel, ...)    __cudaLaunchKernel(handle, ...)
#include "trace/launches.h"

#include <glib.h>
#include <string.h>

#include "trace/arguments.h"
#include "trace/symbols.h"

// Launches nest only where one's argument is a function that makes another.
enum { DEEPEST_NESTING = 16 };

static _Thread_local struct {
    WireSite pushed[DEEPEST_NESTING];
    unsigned depth;
    uint64_t wanted; // the kernel that a stub has just asked for
    uintptr_t stub;  // inside the stub that is about to launch, or 0
    WireSite site;   // where that stub's <<<>>> is
} chevrons;

static void push_configuration(const Registers *registers, G_GNUC_UNUSED WireCall *call) {
    chevrons.pushed[chevrons.depth++ % DEEPEST_NESTING] = wire_site_of_frame(registers->frame);
}

static void want_kernel(const Registers *registers, G_GNUC_UNUSED WireCall *call) {
    chevrons.wanted = argument_word(registers, 1);
}

// With no driver, or after a kernel's fault, a stub gets no handle and goes on to launch NULL. So
// the kernel's name is tied to the stub itself.
static void pop_configuration(const Registers *registers) {
    chevrons.site = chevrons.pushed[--chevrons.depth % DEEPEST_NESTING];
    chevrons.stub = registers->frame->return_address;
    if (chevrons.wanted)
        symbol_alias(chevrons.stub, chevrons.wanted);
    chevrons.wanted = 0;
}

// The runtime's cudaLaunchConfig_t, and the driver's CUlaunchConfig but for its narrower size.
typedef struct {
    uint32_t grid[3];
    uint32_t block[3];
    union {
        uint64_t runtime;
        uint32_t driver;
    } shared_bytes;
    uint64_t stream;
} LaunchConfig;

static void describe(WireCall *call, uint64_t kernel, const LaunchConfig *configuration) {
    WireLaunch *launch = &call->launch;
    launch->kernel = symbol_name(kernel);
    if (chevrons.stub) {
        call->api = "launch";
        call->site = chevrons.site;
        if (!launch->kernel)
            launch->kernel = symbol_name(chevrons.stub);
        chevrons.stub = 0;
    }
    if (!launch->kernel)
        launch->kernel = "(unknown kernel)";

    memcpy(launch->grid, configuration->grid, sizeof launch->grid);
    memcpy(launch->block, configuration->block, sizeof launch->block);
    launch->shared_bytes = call->family == STATUS_DRIVER ? configuration->shared_bytes.driver
                                                         : configuration->shared_bytes.runtime;
    static_assert(sizeof launch->stream >= STREAM_NAME_SIZE, "a launch has room for its stream");
    if (configuration->stream)
        arguments_name_stream(configuration->stream, launch->stream);
}

static void read_dim3(const Registers *registers, unsigned index, uint32_t size[static 3]) {
    size[0] = (uint32_t)argument_word(registers, index);
    size[1] = (uint32_t)(argument_word(registers, index) >> 32);
    size[2] = (uint32_t)argument_word(registers, index + 1);
}

// (kernel, dim3 grid, dim3 block, arguments, shared bytes, stream)
static void launch_by_runtime(const Registers *registers, WireCall *call) {
    LaunchConfig configuration = {.shared_bytes.runtime = argument_word(registers, 6),
                                  .stream = argument_word(registers, 7)};
    read_dim3(registers, 1, configuration.grid);
    read_dim3(registers, 3, configuration.block);
    describe(call, argument_word(registers, 0), &configuration);
}

// (kernel, grid x, y, z, block x, y, z, shared bytes, stream, ...)
static void launch_by_driver(const Registers *registers, WireCall *call) {
    LaunchConfig configuration = {.shared_bytes.driver = (uint32_t)argument_word(registers, 7),
                                  .stream = argument_word(registers, 8)};
    for (unsigned axis = 0; axis < 3; axis++) {
        configuration.grid[axis] = (uint32_t)argument_word(registers, 1 + axis);
        configuration.block[axis] = (uint32_t)argument_word(registers, 4 + axis);
    }
    describe(call, argument_word(registers, 0), &configuration);
}

// (&configuration, kernel, ...)
static void launch_by_configuration(const Registers *registers, WireCall *call) {
    const LaunchConfig *configuration = argument_pointer(registers, 0);
    describe(call, argument_word(registers, 1), configuration ? configuration : &(LaunchConfig){0});
}

// (module, host address, device name, name, ...)
static void register_symbol(const Registers *registers, G_GNUC_UNUSED WireCall *call) {
    symbol_define(argument_word(registers, 1), argument_pointer(registers, 3));
}

// (&handle, another handle)
static void get_by_handle(const Registers *registers) {
    symbol_alias(argument_result(registers, 0), argument_word(registers, 1));
}

// (&handle, module, name)
static void get_by_name(const Registers *registers) {
    symbol_define(argument_result(registers, 0), argument_pointer(registers, 2));
}

static const LaunchHook hooks[] = {
    {"__cudaRegisterFunction", .before = register_symbol},
    {"__cudaRegisterVar", .before = register_symbol},
    {"__cudaPushCallConfiguration", .before = push_configuration},
    {"__cudaPopCallConfiguration", .after = pop_configuration},
    {"__cudaGetKernel", .before = want_kernel, .after = get_by_handle},
    {"cudaGetKernel", .after = get_by_handle},
    {"cudaGetFuncBySymbol", .after = get_by_handle},
    {"cuKernelGetFunction", .after = get_by_handle},
    {"cudaLibraryGetKernel", .after = get_by_name},
    {"cuLibraryGetKernel", .after = get_by_name},
    {"cuModuleGetFunction", .after = get_by_name},
    {"__cudaLaunchKernel", .before = launch_by_runtime},
    {"cudaLaunchKernel", .before = launch_by_runtime},
    {"cudaLaunchCooperativeKernel", .before = launch_by_runtime},
    {"cudaLaunchKernelExC", .before = launch_by_configuration},
    {"cuLaunchKernel", .before = launch_by_driver},
    {"cuLaunchCooperativeKernel", .before = launch_by_driver},
    {"cuLaunchKernelEx", .before = launch_by_configuration},
};

const LaunchHook *launch_hook_find(const char *api) {
    for (size_t i = 0; i < G_N_ELEMENTS(hooks); i++)
        if (strcmp(hooks[i].api, api) == 0)
            return &hooks[i];
    return NULL;
}
