// Warns of a cudaMemset that seems meant to set numbers, where it sets bytes.
#include "checks/report/check.h"
#include "wire/report.h"

typedef struct {
    Check check;
    GHashTable *sent; // the sites whose fills the tool has been asked about
} FillCheck;

// 0x7f7f7f7f gives what it says.
static bool is_one_byte(int32_t value) {
    return (value >= INT8_MIN && value <= UINT8_MAX) ||
           (uint32_t)value == (uint8_t)value * 0x01010101U;
}

// Programs fill wider elements on purpose with all ones, with 0x3f or 0x7f for a large number, with
// 0x80 for a very negative one, and with patterns such as 0x55, 0xaa and 0xcd that stand out in a
// debugger.
static bool is_bit_pattern(int32_t value) {
    return value == -1 || value == 0x3f || value == 0x55 || value >= 0x7f || value <= INT8_MIN;
}

static void on_hazard(Listener *self, const ApiHazard *hazard) {
    if (hazard->kind != HAZARD_FILL)
        return;
    const Caller caller = hazard->caller;
    const Region *region = memory_find(hazard->address, hazard->size);
    CheckFinding finding = {FINDING_FILL_VALUE, SEVERITY_WARNING, .place = {.site = caller.site}};
    if (!is_one_byte(hazard->value) && hazard->size == 0) {
        finding.repair = "Give the value first, and then the number of bytes.";
        findings_report(findings_of(self), &finding, "%s is to set 0 bytes to %d, and does nothing",
                        caller.api, hazard->value);
    } else if (!is_one_byte(hazard->value)) {
        findings_report(findings_of(self), &finding,
                        "%s is given %d, which does not fit a byte, and sets every byte to 0x%02x",
                        caller.api, hazard->value, (uint8_t)hazard->value);
    } else if (region && hazard->size > 1 && !is_bit_pattern(hazard->value) &&
               g_hash_table_add(((FillCheck *)self)->sent, GUINT_TO_POINTER(caller.site))) {
        // The call sees 1.0f as the int 1, and only the tool can look up the array's type.
        wire_report_fill(caller.api, caller.site, findings_holder_of(findings_of(self), region),
                         (uint8_t)hazard->value);
    }
}

DEFINE_CHECK(fill) {
    FillCheck *check = g_new0(FillCheck, 1);
    check->check.listener = (Listener){.hazard = on_hazard};
    check->sent = g_hash_table_new(NULL, NULL);
    return &check->check;
}
