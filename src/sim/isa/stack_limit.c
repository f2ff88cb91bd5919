#include "sim/isa/stack_limit.h"

#include "sim/core/block.h"
#include "sim/core/device.h"

// Without machine code, any recursion that might fit is let through: a frame holds at least its
// return address.
enum { MIN_FRAME_SIZE = 8, MIN_DEPTH_LIMIT = 1024, MAX_STACK_SIZE = 1 << 20 };

Fault stack_limit_check(const Warp *warp, const Function *callee, uint32_t *machine_stack) {
    const Kernel *kernel = warp->block->grid->kernel;
    const Frame *caller = warp->frame;
    *machine_stack = caller->machine_stack + kernel_frame_size(kernel, callee);
    const bool overflows =
        *machine_stack > kernel_stack_room(kernel) ||
        caller->depth >= MAX(device.stack_limit / MIN_FRAME_SIZE, MIN_DEPTH_LIMIT) ||
        caller->stack_end > MAX_STACK_SIZE;
    if (!overflows)
        return FAULT_NONE;
    // Under -G each function checks the stack and traps. Otherwise its first store goes astray.
    return callee->unit->module->is_debug ? FAULT_LAUNCH_FAILURE : FAULT_ILLEGAL_ADDRESS;
}
