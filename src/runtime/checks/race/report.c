#include "checks/race/report.h"

#include <inttypes.h>

#include "checks/describe.h"

static const char *const WHAT_IS_MISSING[] = {
    [APART_IN_WARP] = "with no __syncwarp between them; the lanes of a warp need not run in step",
    [APART_IN_BLOCK] = "with no __syncthreads between them",
    [APART_IN_GRID] = "and blocks run in no set order",
    [APART_FROM_PARENT] = "in the parent grid, after the launch; a child may start at any time",
    [APART_IN_STREAMS] = "in another stream, and neither stream waits for the other",
    [APART_FOR_WANT_OF_FENCE] =
        "and atomics order the two only if there is a __threadfence before the release",
};

static char *describe_party(const Party *party) {
    if (!party->block)
        return g_strdup(party->api);
    return describe_position(dim3_position(party->block->size, party->thread), party->block->index);
}

void race_report(Findings *findings, const Race *race) {
    const Finding finding = {
        FINDING_RACE,           race->severity,
        .warp = race->warp,     .place = race->later.place,
        .region = race->region, .related = {race->earlier.place, "the other access"}};
    if (findings_repeat(findings, &finding))
        return;
    g_autofree char *later = describe_party(&race->later);
    g_autofree char *earlier = describe_party(&race->earlier);
    g_autofree char *region = describe_region(race->region);
    findings_report(findings, &finding, "%s %s offset %" PRIu64 " of %s, which %s %s%s, %s", later,
                    describe_verb(race->later.kind), race->offset, region, earlier,
                    race->earlier.kind == race->later.kind ? "also " : "",
                    describe_verb(race->earlier.kind), WHAT_IS_MISSING[race->relation]);
}
