#include "wire/host.h"

#include <signal.h>

static const WireHostListener *_Atomic host_listener;
static uintptr_t fault_handler;

void wire_listen_to_host(const WireHostListener *listener) {
    host_listener = listener;
}

const WireHostListener *wire_host_listener(void) {
    return host_listener;
}

void wire_set_fault_handler(uintptr_t handler) {
    fault_handler = handler;
}

static bool is_handled(int signal) {
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && (uintptr_t)action.sa_sigaction == fault_handler;
}

bool wire_handles_faults(void) {
    return fault_handler && is_handled(SIGSEGV) && is_handled(SIGTRAP);
}
