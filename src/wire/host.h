// What host code does between its CUDA calls, as far as the tracer can see it and the simulator
// needs to know. With no simulator beneath the tracer, nothing listens.
#pragma once

#include "wire/report.h"

// Host code reads or writes memory, by itself or through the operating system.
typedef struct {
    uintptr_t address;
    size_t size; // of a fault, only the first byte is known
    bool write;
    uintptr_t instruction;
    WireSite site;
} WireTouch;

typedef enum {
    WIRE_FAULT_FATAL,
    WIRE_FAULT_MENDED, // the address is accessible now, and the instruction runs again
    WIRE_FAULT_STEP,   // likewise, and `stepped` is called once it has
} WireVerdict;

// Each is called on the thread concerned. The first four are called from a signal handler.
typedef struct {
    WireVerdict (*fault)(const WireTouch *touch);
    void (*stepped)(void);
    void (*crashed)(void); // after the crash has been reported
    bool (*stopped)(void); // at a limit, likewise. True if it will end the process itself

    // The operating system raises no fault on a protected buffer, but fails. If `lend` returns
    // true, `take_back` follows the system call, and is told how many bytes that has used.
    bool (*lend)(uintptr_t buffer, size_t size);
    void (*take_back)(const WireTouch *used, size_t size);

    void (*sleeping)(void);

    // The tool has been told of a call, which is about to return. They count from 1.
    void (*reported)(uint64_t call);
} WireHostListener;

// The listener must last as long as the process.
void wire_listen_to_host(const WireHostListener *listener);
const WireHostListener *wire_host_listener(void);

// The tracer names its handler of SIGSEGV and SIGTRAP, so that anyone can ask whether faults still
// reach the listener. A handler of the program's own takes them away.
void wire_set_fault_handler(uintptr_t handler);
bool wire_hears_faults(void);
