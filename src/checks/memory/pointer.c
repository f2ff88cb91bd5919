// Finds pointers to no memory, host pointers used on the device, and device pointers used on the
// host.
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checks/memory/host_object.h"
#include "checks/memory/overflow.h"
#include "checks/report/check.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "wire/call.h"

// An index added to a null pointer stays below this, and nothing is ever mapped so low.
enum { NEAR_NULL = 1 << 22 };

typedef struct {
    SourcePlace place;
    uint64_t size; // 0 until the heap has been full
} RefusedMalloc;

typedef struct {
    Check check;
    RefusedMalloc refused; // the latest
    GHashTable *uploads;   // for a Region, the site of the latest copy from the host
} PointerCheck;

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

static void report_vtable(const PointerCheck *check, CheckFinding finding, const char *thread,
                          const char *class_name, uint64_t vtable) {
    finding.region = host_vtable_holder(vtable);
    const HostSite upload = GPOINTER_TO_UINT(g_hash_table_lookup(check->uploads, finding.region));
    finding.related = (RelatedPlace){{.site = upload}, "copied from the host here"};
    finding.repair =
        "An object holds a hidden pointer to its class's virtual functions on the side "
        "that constructed it, and copying it does not change that. Construct it in a "
        "kernel, with new, or do without virtual functions.";
    findings_report(check->check.findings, &finding,
                    "%s uses an object of class %s that was built on the host, so its table of "
                    "virtual functions is in the host's memory",
                    thread, class_name);
}

static void report_host_memory(const PointerCheck *check, const InvalidAccess *invalid) {
    Findings *findings = check->check.findings;
    CheckFinding finding = finding_for_invalid_access(FINDING_HOST_POINTER, invalid);
    g_autofree char *access = describe_invalid_access(invalid);
    uint64_t vtable = 0;
    g_autofree char *class_name =
        invalid->warp ? host_vtable_class(invalid->address, &vtable) : NULL;
    if (is_blas_scalar(invalid)) {
        report_pointer_mode(findings, invalid, invalid->caller.api, "host", "DEVICE");
    } else if (class_name) {
        g_autofree char *thread = describe_thread(invalid->warp, invalid->lane);
        report_vtable(check, finding, thread, class_name, vtable);
    } else if (invalid->warp &&
               host_object_is_captured(invalid->warp->block->grid, invalid->address)) {
        finding.repair = "A lambda that names a member captures `this`, a pointer to the host's "
                         "object, even with [=]. Capture [*this], or copy the members into local "
                         "variables first. Any pointer that it then follows must be to the "
                         "device's memory.";
        findings_report(findings, &finding,
                        "%s of the host's memory, through a pointer that the lambda has captured: "
                        "`this`, if it uses a member of its class",
                        access);
    } else {
        findings_report(findings, &finding,
                        "%s of the host's memory, which the device cannot reach", access);
    }
}

static const char *repair_for_heap(uint64_t size) {
    return size > INT64_MAX
               ? "The size is negative: look for an int that has overflowed."
               : "Raise the limit before the first launch, with "
                 "cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes). The heap must hold all that "
                 "threads have not yet freed. Test what malloc or new returns for null.";
}

// It is no error, since a program may test for null and carry on.
static void report_heap_full(PointerCheck *check, const DeviceError *error) {
    check->refused = (RefusedMalloc){warp_place(error->warp), error->size};
    CheckFinding finding = finding_for_device_error(FINDING_FAILED_CALL, error);
    finding.severity = SEVERITY_WARNING;
    finding.repair = repair_for_heap(error->size);
    if (findings_repeat(check->check.findings, &finding))
        return;
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    findings_report(check->check.findings, &finding,
                    "%s gets null from malloc or new: %" PRIu64 " more bytes would pass the "
                    "device heap's limit of %" PRIu64 ", with %" PRIu64 " in use",
                    thread, error->size, device.heap_limit, device.memory.heap_bytes);
}

static void report_null(const PointerCheck *check, CheckFinding finding, const char *access,
                        uint64_t address) {
    Findings *findings = check->check.findings;
    if (check->refused.size > 0) {
        finding.related = (RelatedPlace){check->refused.place, "the heap was full here"};
        finding.repair = repair_for_heap(check->refused.size);
        findings_report(findings, &finding,
                        "%s through a null pointer, after malloc or new has returned null at the "
                        "device heap's limit of %" PRIu64 " bytes",
                        access, device.heap_limit);
    } else if (address == 0) {
        findings_report(findings, &finding, "%s through a null pointer", access);
    } else {
        findings_report(findings, &finding,
                        "%s at address %" PRIu64 ", which looks like a null pointer plus an index",
                        access, address);
    }
}

static void report_unmapped(const PointerCheck *check, const InvalidAccess *invalid) {
    Findings *findings = check->check.findings;
    const CheckFinding finding = finding_for_invalid_access(FINDING_BAD_ADDRESS, invalid);
    g_autofree char *access = describe_invalid_access(invalid);
    if (is_host_memory(invalid->address))
        report_host_memory(check, invalid);
    else if (invalid->address < MAX(NEAR_NULL, MIN(check->refused.size, ARENA_START)))
        report_null(check, finding, access, invalid->address);
    else if (overflow_report(findings, finding, invalid))
        return;
    else if (invalid->address - SHARED_WINDOW < WINDOW_SIZE)
        findings_report(findings, &finding, "%s of shared memory that is not its own block's",
                        access);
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
        report_unmapped((PointerCheck *)self, invalid);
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
    if (error->kind == DEVICE_ERROR_HEAP_FULL)
        report_heap_full((PointerCheck *)self, error);
    if (error->kind != DEVICE_ERROR_BAD_CALL)
        return;
    const bool on_host = is_host_memory(error->address);
    CheckFinding finding =
        finding_for_device_error(on_host ? FINDING_HOST_POINTER : FINDING_BAD_ADDRESS, error);
    if (on_host)
        finding.repair = "A function's address is good only on the side that takes it. Make the "
                         "function __device__, and take its address in device code, or pass it to "
                         "the kernel as a template argument.";
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    findings_report(findings_of(self), &finding, "%s calls through a pointer to %s", thread,
                    on_host ? "a host function" : "no function");
}

static void on_transfer(Listener *self, const Transfer *transfer) {
    const Region *source = transfer->read.region;
    if (transfer->kind == TRANSFER_COPY && transfer->written.region &&
        (!source || region_is_host_visible(source)))
        g_hash_table_insert(((PointerCheck *)self)->uploads, transfer->written.region,
                            GUINT_TO_POINTER(transfer->caller.site));
}

static void on_region_ending(Listener *self, Region *region) {
    if (region->kind != REGION_SHARED)
        g_hash_table_remove(((PointerCheck *)self)->uploads, region);
}

DEFINE_CHECK(pointer) {
    PointerCheck *check = g_new0(PointerCheck, 1);
    check->check.listener = (Listener){.invalid_access = on_invalid_access,
                                       .device_error = on_device_error,
                                       .transfer = on_transfer,
                                       .region_ending = on_region_ending};
    check->uploads = g_hash_table_new(NULL, NULL);
    return &check->check;
}
