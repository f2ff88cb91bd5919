// The events that say what has gone wrong: in an access, elsewhere in a kernel, or in a call of the
// host's.
#pragma once

#include "sim/base/lanes.h"
#include "sim/core/memory.h"
#include "wire/protocol.h"

typedef struct Warp Warp;

// What stops the device, and makes every later call fail.
typedef enum {
    FAULT_NONE,
    FAULT_ILLEGAL_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_ADDRESS_SPACE,
    FAULT_ASSERT,
    FAULT_LAUNCH_FAILURE,
    FAULT_HANG, // hardware would wait for ever
} Fault;

// A call in host code that has asked for some work.
typedef struct {
    const char *api;
    HostSite site;
    const char *operand; // of a routine, in the event at hand: "a vector of 8 elements"; or NULL
} Caller;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

typedef enum {
    INVALID_ACCESS_OUTSIDE,     // near `region`, but not inside it
    INVALID_ACCESS_FREED,       // `region` has been freed
    INVALID_ACCESS_UNMAPPED,    // near no region
    INVALID_ACCESS_STACK,       // outside the thread's local memory
    INVALID_ACCESS_MISALIGNED,  // `region` may be NULL
    INVALID_ACCESS_WRONG_SPACE, // the instruction does not work on that kind of memory
    INVALID_ACCESS_HOST,        // host code follows a pointer to device memory
} InvalidAccessCause;

// A thread touches memory that it should not. With no warp, it is a library's kernel or the host.
typedef struct {
    InvalidAccessCause cause;
    Fault fault; // FAULT_NONE where hardware lets it pass
    const Warp *warp;
    uint32_t lane;
    Caller caller;
    AccessKind kind;
    uint64_t address;
    uint64_t size;
    const Region *region;
    LaneMask remaining_lanes; // the instruction's other lanes; after a fault they get no event
} InvalidAccess;

typedef enum {
    DEVICE_ERROR_ASSERT,
    DEVICE_ERROR_TRAP,
    DEVICE_ERROR_STACK_OVERFLOW,
    DEVICE_ERROR_BAD_CALL,  // through a pointer that is no function's
    DEVICE_ERROR_BAD_FREE,  // of `address`
    DEVICE_ERROR_WARP_MASK, // `lanes` of the mask never come
    DEVICE_ERROR_DEADLOCK,
    DEVICE_ERROR_ENDLESS_LOOP,
    DEVICE_ERROR_LOST_OUTPUT,
    DEVICE_ERROR_HEAP_FULL, // malloc gives null for `size` bytes
    DEVICE_ERROR_LAUNCH,    // of a child grid, which is refused as `text` says
    DEVICE_ERROR_TEXTURE,   // a fetch that does not fit its texture or surface, as `misfit` says
} DeviceErrorKind;

typedef enum {
    MISFIT_NONE,
    MISFIT_HANDLE,         // there is no such object
    MISFIT_NEEDS_INDEX,    // linear memory is sampled
    MISFIT_NEEDS_SAMPLE,   // an array or pitched memory is indexed
    MISFIT_SHAPE,          // in dimensions, layers or being a cube
    MISFIT_GIVES_INTEGERS, // of 8 or 16 bits, and floats are asked for
    MISFIT_GIVES_FLOATS,   // converted from 8 or 16 bits, and integers are asked for
    MISFIT_REINTERPRETS,   // 32-bit integers as floats, or the reverse
} TextureMisfit;

// An error other than an invalid access, at the instruction that `warp` is on.
typedef struct {
    DeviceErrorKind kind;
    Fault fault;
    const Warp *warp;
    uint32_t lane;
    LaneMask lanes;
    uint64_t address;
    const char *text;     // of an assertion, or of a refused launch
    TextureMisfit misfit; // the object's handle is `address`
    uint64_t size;
} DeviceError;

typedef enum {
    MISUSE_FREE,      // `address` is not the start of an allocation that this call frees
    MISUSE_RANGE,     // `size` bytes from `address` are not all in one allocation
    MISUSE_DIRECTION, // `address` is not on the side that the copy's kind says
    MISUSE_REVERSED,  // likewise, and the other end is where this one should be
    MISUSE_SYMBOL,    // `address` is not the host's symbol for a device variable
} ApiMisuseKind;

// A call is refused because of a pointer that it was given.
typedef struct {
    ApiMisuseKind kind;
    Caller caller;
    AccessKind role; // whether the call would have read or written there
    uint64_t address;
    uint64_t size;
} ApiMisuse;

typedef enum {
    HAZARD_FILL,            // each of `size` bytes from `address` is set to the int `value`
    HAZARD_UNCAPTURED,      // work runs outside the capture that was begun at `other`
    HAZARD_RETURNED_BUFFER, // a graph copies a local `variable` of a function that has returned
    HAZARD_LOCAL_BUFFER, // likewise of one that has not, and has come to instruction `resumes_at`
    HAZARD_FREED_BUFFER, // a graph copies part of the host's heap that was freed at `other`
} ApiHazardKind;

// A call that CUDA accepts may not do what the program means.
typedef struct {
    ApiHazardKind kind;
    Caller caller;
    HostSite other;
    AccessKind role;
    uint64_t address;
    uint64_t size;
    int32_t value;
    WireVariable variable;
    uint32_t resumes_at;
} ApiHazard;

// A call returns a status other than success.
typedef struct {
    Caller caller;
    const char *status;
    const char *reason; // NULL if the status says all that is known
    bool is_explained;  // an earlier event has given the cause
} ApiFailure;
