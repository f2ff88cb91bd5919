// Finds work that a capture leaves out, and a graph's copies of host memory that is dead by the
// time that they run.
#include "checks/report/check.h"
#include "wire/report.h"

static void report_uncaptured(Findings *findings, const ApiHazard *hazard) {
    const CheckFinding finding = {FINDING_UNCAPTURED, SEVERITY_WARNING,
                                  .place = {.site = hazard->caller.site},
                                  .related = {{.site = hazard->other}, "the capture begins here"}};
    const char *api = hazard->caller.api;
    findings_report(findings, &finding,
                    "%s is in a stream that is not being captured, so it runs once, now, and will "
                    "not be in the graph",
                    g_str_equal(api, "launch") ? "the launch" : api);
}

static void report_dead_buffer(Findings *findings, const ApiHazard *hazard) {
    const CheckFinding finding = {
        FINDING_USE_AFTER_FREE,
        .place = {.site = hazard->caller.site},
        .related = {{.site = hazard->other}, "freed here"},
        .variable = hazard->variable,
        .repair = "A graph keeps the address, not the bytes, and copies at every launch. Use host "
                  "memory that lasts until the last launch has finished, best from cudaMallocHost.",
    };
    findings_report(findings, &finding, "when the graph runs, this %s %s %s", hazard->caller.api,
                    describe_verb(hazard->role),
                    hazard->kind == HAZARD_FREED_BUFFER ? "host memory that has been freed"
                                                        : WIRE_NAME_PLACEHOLDER
                        "a local variable of a function that has returned");
}

static void on_hazard(Listener *self, const ApiHazard *hazard) {
    if (hazard->kind == HAZARD_UNCAPTURED)
        report_uncaptured(findings_of(self), hazard);
    else if (hazard->kind == HAZARD_RETURNED_BUFFER || hazard->kind == HAZARD_FREED_BUFFER)
        report_dead_buffer(findings_of(self), hazard);
}

DEFINE_CHECK(graph) {
    return check_new((Listener){.hazard = on_hazard});
}
