// Finds memory that is used after it is freed, freed twice, or freed in the wrong way.
#include <inttypes.h>

#include "checks/report/check.h"

static void on_stray(Listener *self, const Stray *stray) {
    const Finding finding = finding_for_stray(FINDING_USE_AFTER_FREE, stray);
    if (stray->cause != STRAY_FREED || findings_repeat(findings_of(self), &finding))
        return;
    g_autofree char *access =
        stray->warp || stray->caller.api ? describe_stray(stray) : g_strdup("host code uses part");
    g_autofree char *region = describe_region(stray->region);
    findings_report(findings_of(self), &finding, "%s of %s that has been freed", access, region);
}

static const char *how_to_free(const Region *region) {
    switch (region->kind) {
    case REGION_DEVICE:
    case REGION_MANAGED:
        return "needs cudaFree";
    case REGION_PINNED:
        return "needs cudaFreeHost";
    case REGION_REGISTERED:
        return "needs cudaHostUnregister";
    case REGION_HEAP:
        return "needs free in a kernel";
    default:
        return "is never freed";
    }
}

static void report_bad_free(Findings *findings, Finding finding, const char *actor,
                            uint64_t address) {
    const Region *region = finding.region = memory_nearest(address);
    g_autofree char *what = region ? describe_region(region) : NULL;
    if (!region)
        findings_report(findings, &finding,
                        "%s is given a pointer that no CUDA allocation returned", actor);
    else if (!region->data)
        findings_report(findings, &finding, "%s frees %s a second time", actor, what);
    else if (address != region->address)
        findings_report(findings, &finding,
                        "%s is given a pointer %" PRId64 " bytes from the start of %s", actor,
                        (int64_t)(address - region->address), what);
    else
        findings_report(findings, &finding, "%s is given %s, which %s", actor, what,
                        how_to_free(region));
}

static void on_misuse(Listener *self, const Misuse *misuse) {
    const Place place = {.site = misuse->caller.site};
    const Region *region = memory_nearest(misuse->address);
    if (misuse->kind == MISUSE_FREE) {
        report_bad_free(findings_of(self), (Finding){FINDING_BAD_FREE, .place = place},
                        misuse->caller.api, misuse->address);
    } else if (region && !region->data) {
        g_autofree char *what = describe_region(region);
        findings_report(findings_of(self),
                        &(Finding){FINDING_USE_AFTER_FREE, .place = place, .region = region},
                        "%s is given %s that has been freed", misuse->caller.api, what);
    }
}

static void on_mishap(Listener *self, const Mishap *mishap) {
    if (mishap->kind != MISHAP_BAD_FREE)
        return;
    g_autofree char *thread = describe_thread(mishap->warp, mishap->lane);
    g_autofree char *actor = g_strconcat("free in ", thread, NULL);
    report_bad_free(findings_of(self), finding_for_mishap(FINDING_BAD_FREE, mishap), actor,
                    mishap->address);
}

DEFINE_CHECK(lifetime) {
    return check_new((Listener){.misuse = on_misuse, .stray = on_stray, .mishap = on_mishap});
}
