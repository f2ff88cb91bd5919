// Loads device code from an image: a fatbin, or the text of some PTX.
#pragma once

#include "shim/core/shim.h"
#include "sim/core/kernel.h"

// For the code that nvcc built into the program. It ends the run if it cannot be simulated.
DeviceProgram *image_load_built_in(const void *fatbin);

// For code that the program loads itself, and whose errors are returned to the program.
Status image_load(DeviceProgram **program, const void *image);

// The status for text that does not parse.
Status image_refuse_ptx(const GError *error);

// Whether the pointers came from here, as a handle from the program may be anything.
bool image_is_program(const void *program);
Kernel *image_kernel_at(const void *handle);

// The driver's handle for a kernel, which the runtime can give too.
void *image_kernel_handle(const Kernel *kernel);

// NULL if the program has no such kernel or variable.
Kernel *image_find_kernel(DeviceProgram *program, const char *symbol);
Region *image_find_variable(DeviceProgram *program, const char *symbol);

void images_reset(void);
