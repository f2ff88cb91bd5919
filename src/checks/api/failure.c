// Reports calls that fail for a reason which no other finding gives, as many programs never look.
#include "checks/report/check.h"

static void on_call_returning(Listener *self, const ApiFailure *failure) {
    if (!failure || failure->is_explained)
        return;
    const CheckFinding finding = {FINDING_FAILED_CALL, .place = {.site = failure->caller.site}};
    const char *api = failure->caller.api;
    findings_report(findings_of(self), &finding, "%s fails with %s%s%s",
                    g_str_equal(api, "launch") ? "the launch" : api, failure->status,
                    failure->reason ? ": " : "", failure->reason ? failure->reason : "");
}

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->kind != DEVICE_ERROR_LAUNCH)
        return;
    const CheckFinding finding = finding_for_device_error(FINDING_FAILED_CALL, error);
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    findings_report(findings_of(self), &finding, "%s launches %s", thread, error->text);
}

DEFINE_CHECK(failure) {
    return check_new(
        (Listener){.call_returning = on_call_returning, .device_error = on_device_error});
}
