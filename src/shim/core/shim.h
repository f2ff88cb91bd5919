// A shim is a library that takes the place of one of NVIDIA's (libcudart, libcuda, libcublas) and
// runs its calls on the simulator. This is what the shims share: entering and leaving the
// simulator, and reporting errors.
//
// The shims include no header of NVIDIA's, so that one build serves CUDA 12 and 13.
#pragma once

#include "sim/core/device.h"
#include "wire/status.h"

// The runtime's statuses. The driver's have the same numbers, wherever both have the status.
typedef enum {
#define STATUS(name, number, text) name = (number),
#include "wire/statuses/cudart.def"
#undef STATUS
} Status;

// Every entry point runs between these two, which let one thread in at a time.
void shim_enter(void);
void shim_leave(StatusFamily family, int status);

// Enters, after the program's first call, unless another thread is inside.
bool shim_try_enter(void);

// The call that is in progress.
Caller shim_caller(void);

// The status of the fault that has stopped the device, which calls go on returning; or success.
Status shim_sticky_status(void);

// Runs all queued work.
Status shim_synchronise(void);

// Finishes the work, frees every allocation and restores every variable.
void shim_reset(void);

// Notifies the listeners of what is wrong with a pointer, and returns `status`.
Status shim_refuse(Status status, ApiMisuseKind kind, AccessKind role, uint64_t address,
                   uint64_t size);

// Notes why the call fails, where the status alone would leave a student guessing, and returns it.
Status shim_explain(Status status, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The text completes "the simulator does not support ...".
_Noreturn void shim_unsupported(const char *what);

// For an entry point that the shim does not implement.
_Noreturn void shim_missing(const char *symbol);

// Stores a result through the program's pointer, and gives the status: an error if that is null.
#define SET_RESULT(pointer, value) \
    ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)

// Set while a call runs that was made through a _ptsz or _ptds variant, for which the null stream
// is the thread's own.
extern _Thread_local bool shim_per_thread_default __attribute__((tls_model("initial-exec")));

// Defines such a variant. It is a jump, so that one definition serves for any arguments.
#define PER_THREAD_VARIANT(name, suffix)                               \
    __asm__(".pushsection .text\n"                                     \
            ".globl " #name #suffix "\n"                               \
            ".type " #name #suffix ", @function\n" #name #suffix ":\n" \
            "movq shim_per_thread_default@gottpoff(%rip), %r11\n"      \
            "movb $1, %fs:(%r11)\n"                                    \
            "jmp " #name "@PLT\n"                                      \
            ".popsection")
