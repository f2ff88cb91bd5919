// Says why a copy or a fill was refused, where the status says only "invalid argument".
#include <inttypes.h>

#include "checks/report/check.h"
#include "wire/site.h"

static void report_range(Findings *findings, const CheckFinding *finding, const ApiMisuse *misuse) {
    const Region *region = finding->region;
    g_autofree char *bytes = describe_bytes(misuse->size);
    g_autofree char *array = describe_region(region);
    g_autofree char *offset = misuse->address == region->address
                                  ? g_strdup("")
                                  : g_strdup_printf("offset %" PRId64 " of ",
                                                    (int64_t)(misuse->address - region->address));
    findings_report(findings, finding, "%s would %s %s %s %s%s", misuse->caller.api,
                    misuse->role == ACCESS_READ ? "read" : "write", bytes,
                    misuse->role == ACCESS_READ ? "from" : "to", offset, array);
}

static bool holds_device_pointer(uint64_t address) {
    const WireVariable holder = wire_locate_variable((const void *)address);
    return (holder.instruction || holder.offset) && address % sizeof address == 0 &&
           memory_find(*(const uint64_t *)address, 1);
}

static void on_misuse(Listener *self, const ApiMisuse *misuse) {
    const Region *region = memory_nearest(misuse->address);
    if (misuse->kind == MISUSE_FREE || (region && !region->data))
        return;
    Findings *findings = findings_of(self);
    const CheckFinding finding = {FINDING_BAD_COPY, .place = {.site = misuse->caller.site},
                                  .region = region};
    const char *api = misuse->caller.api;
    const char *end = misuse->role == ACCESS_READ ? "source" : "destination";

    if (misuse->kind == MISUSE_SYMBOL)
        findings_report(findings, &finding,
                        "%s needs the __device__ or __constant__ variable itself, not its address, "
                        "its name or another pointer",
                        api);
    else if (misuse->address == 0)
        findings_report(findings, &finding, "the %s of %s is a null pointer", end, api);
    else if (misuse->kind == MISUSE_REVERSED)
        findings_report(findings, &finding,
                        "%s expects its %s on the device, but it is the other end that is there: "
                        "the direction or the two pointers are the wrong way round",
                        api, end);
    else if (!region && holds_device_pointer(misuse->address))
        findings_report(findings, &finding,
                        "%s expects its %s on the device, but is given the address of a host "
                        "variable that holds a device pointer; leave out the &",
                        api, end);
    else if (misuse->kind == MISUSE_DIRECTION || !region)
        findings_report(findings, &finding,
                        "%s expects its %s on the device, but that pointer is to the host's memory",
                        api, end);
    else
        report_range(findings, &finding, misuse);
}

DEFINE_CHECK(copy) {
    return check_new((Listener){.misuse = on_misuse});
}
