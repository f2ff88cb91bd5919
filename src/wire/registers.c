#include "wire/registers.h"

#include <glib.h>

#include "wire/event.h"

void wire_report_register_doubt(WireSite site, const char *symbol, uint32_t threads,
                                uint32_t allowed, bool refused) {
    g_autofree char *kernel = wire_demangle(symbol);
    WireEvent event;
    wire_event_begin(&event, "registers");
    wire_event_number(&event, "site", site);
    wire_event_string(&event, "symbol", symbol);
    wire_event_string(&event, "kernel", kernel);
    wire_event_number(&event, "threads", threads);
    wire_event_number(&event, "allowed", allowed);
    wire_event_number(&event, "refused", refused);
    wire_event_send(&event);
}
