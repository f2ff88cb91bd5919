#include "checks/checks.h"

#include "checks/memory/written.h"
#include "checks/report/check.h"
#include "sim/core/device.h"

#define CHECK(name) Check *name##_check_new(void);
#include "checks/checks.def"
#undef CHECK

Findings *checks_attach(void) {
    Check *const checks[] = {
#define CHECK(name) name##_check_new(),
#include "checks/checks.def"
#undef CHECK
    };
    Findings *findings = findings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        checks[i]->findings = findings;
        listener_register(&checks[i]->listener);
    }
    written_bytes_track();
    listener_register(findings_listener(findings));
    return findings;
}
