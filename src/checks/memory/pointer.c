// Finds pointers to no memory, host pointers used on the device, and device pointers used on the
// host.
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checks/report/check.h"
#include "wire/call.h"

// An index added to a null pointer stays below this, and nothing is ever mapped so low.
enum { NEAR_NULL = 1 << 22 };

static bool is_host_memory(uint64_t address) {
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    unsigned char resident = 0;
    return mincore((void *)(address / page * page), page, &resident) == 0;
}

// cuBLAS follows a pointer that is no vector's or matrix's on the side that its pointer mode names.
static bool is_blas_scalar(const InvalidAccess *invalid) {
    return invalid->caller.api && g_str_has_prefix(invalid->caller.api, "cublas") &&
           !invalid->caller.operand && !strstr(invalid->caller.api, "Batched") &&
           invalid->size <= sizeof(double);
}

static void report_pointer_mode(Findings *findings, const InvalidAccess *invalid, const char *api,
                                const char *side, const char *mode) {
    const CheckFinding finding = finding_for_invalid_access(FINDING_BAD_ARGUMENT, invalid);
    findings_report(
        findings, &finding,
        "%s is given %s in the %s's memory, but its handle's pointer mode is "
        "CUBLAS_POINTER_MODE_%s; cublasSetPointerMode changes that",
        api, invalid->kind == ACCESS_READ ? "a scalar, such as alpha," : "a place for its result",
        side, mode);
}

static void report_unmapped(Findings *findings, const InvalidAccess *invalid) {
    const bool on_host = is_host_memory(invalid->address);
    if (on_host && is_blas_scalar(invalid)) {
        report_pointer_mode(findings, invalid, invalid->caller.api, "host", "DEVICE");
        return;
    }
    const CheckFinding finding =
        finding_for_invalid_access(on_host ? FINDING_HOST_POINTER : FINDING_BAD_ADDRESS, invalid);
    g_autofree char *access = describe_invalid_access(invalid);
    if (on_host)
        findings_report(findings, &finding,
                        "%s of the host's memory, which the device cannot reach", access);
    else if (invalid->address - SHARED_WINDOW < WINDOW_SIZE)
        findings_report(findings, &finding, "%s of shared memory that is not its own block's",
                        access);
    else if (invalid->address == 0)
        findings_report(findings, &finding, "%s through a null pointer", access);
    else if (invalid->address < NEAR_NULL)
        findings_report(findings, &finding,
                        "%s at address %" PRIu64 ", which looks like a null pointer plus an index",
                        access, invalid->address);
    else
        findings_report(findings, &finding,
                        "%s at address 0x%" PRIx64 ", which is far from any array", access,
                        invalid->address);
}

static void report_host_access(Findings *findings, const InvalidAccess *invalid) {
    const WireCall *call = wire_current_call();
    const bool is_argument = call && call->launch.kernel;
    const CheckFinding finding = finding_for_invalid_access(
        is_argument ? FINDING_BAD_ARGUMENT : FINDING_DEVICE_POINTER, invalid);
    g_autofree char *region = describe_region(invalid->region);
    if (call && call->family == STATUS_CUBLAS)
        report_pointer_mode(findings, invalid, call->api, "device", "HOST");
    else if (is_argument)
        findings_report(findings, &finding,
                        "%s needs the address of each argument, but for one it is given the device "
                        "pointer itself: %s",
                        call->api, region);
    else
        findings_report(findings, &finding, "%s %s %s, which is in the device's memory",
                        call ? call->api : "host code", describe_verb(invalid->kind), region);
}

static void on_invalid_access(Listener *self, const InvalidAccess *invalid) {
    if (invalid->cause == INVALID_ACCESS_UNMAPPED) {
        report_unmapped(findings_of(self), invalid);
    } else if (invalid->cause == INVALID_ACCESS_HOST) {
        report_host_access(findings_of(self), invalid);
    } else if (invalid->cause == INVALID_ACCESS_WRONG_SPACE) {
        const CheckFinding finding = finding_for_invalid_access(FINDING_BAD_ADDRESS, invalid);
        g_autofree char *access = describe_invalid_access(invalid);
        findings_report(findings_of(self), &finding,
                        "%s of a local variable; atomics work only on global and shared memory",
                        access);
    }
}

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->kind != DEVICE_ERROR_BAD_CALL)
        return;
    const bool on_host = is_host_memory(error->address);
    const CheckFinding finding =
        finding_for_device_error(on_host ? FINDING_HOST_POINTER : FINDING_BAD_ADDRESS, error);
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    findings_report(findings_of(self), &finding, "%s calls through a pointer to %s", thread,
                    on_host ? "a host function" : "no function");
}

DEFINE_CHECK(pointer) {
    return check_new(
        (Listener){.invalid_access = on_invalid_access, .device_error = on_device_error});
}
