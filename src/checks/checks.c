#include "checks/checks.h"

#include "checks/report/check.h"
#include "sim/core/device.h"

Findings *checks_attach(void) {
    Check *const checks[] = {
#define CHECK(name) name##_check_new(),
#include "checks/checks.def"
#undef CHECK
    };
    Findings *findings = findings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        checks[i]->findings = findings;
        device_listen(&checks[i]->listener);
    }
    device_listen(findings_listener(findings));
    return findings;
}
