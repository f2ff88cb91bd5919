// Finds work that a capture leaves out, and a graph's copies of host memory that is dead by the
// time that they run.
#include "checks/report/check.h"
#include "wire/report.h"

typedef struct {
    Check check;
    GHashTable *sent; // each pair of a site and an instruction that the tool has been asked about
} GraphCheck;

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
        .repair = GRAPH_BUFFER_REPAIR,
    };
    findings_report(findings, &finding, "when the graph runs, this %s %s %s", hazard->caller.api,
                    describe_verb(hazard->role),
                    hazard->kind == HAZARD_FREED_BUFFER ? "host memory that has been freed"
                                                        : WIRE_NAME_PLACEHOLDER
                        "a local variable of a function that has returned");
}

// Only the tool can look up whether the function has left the variable's block, or the inlined call
// that it belongs to.
static void report_scope(const GraphCheck *check, const ApiHazard *hazard) {
    const Caller caller = hazard->caller;
    if (g_hash_table_add(check->sent, (void *)((uint64_t)hazard->resumes_at << 32 | caller.site)))
        wire_report_scope(caller.api, caller.site, hazard->variable, hazard->resumes_at);
}

static void on_hazard(Listener *self, const ApiHazard *hazard) {
    if (hazard->kind == HAZARD_UNCAPTURED)
        report_uncaptured(findings_of(self), hazard);
    else if (hazard->kind == HAZARD_RETURNED_BUFFER || hazard->kind == HAZARD_FREED_BUFFER)
        report_dead_buffer(findings_of(self), hazard);
    else if (hazard->kind == HAZARD_LOCAL_BUFFER)
        report_scope((GraphCheck *)self, hazard);
}

DEFINE_CHECK(graph) {
    GraphCheck *check = g_new0(GraphCheck, 1);
    check->check.listener = (Listener){.hazard = on_hazard};
    check->sent = g_hash_table_new(NULL, NULL);
    return &check->check;
}
