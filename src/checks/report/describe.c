#include "checks/report/describe.h"

#include <inttypes.h>
#include <string.h>

#include "ptx/debug_info.h"
#include "sim/core/block.h"
#include "wire/report.h"

static const char *const VERBS[] = {
    [ACCESS_READ] = "reads",
    [ACCESS_WRITE] = "writes",
    [ACCESS_ATOMIC] = "updates",
};

char *describe_position(Dim3 thread, Dim3 block) {
    return g_strdup_printf("thread (%u,%u,%u) of block (%u,%u,%u)", thread.x, thread.y, thread.z,
                           block.x, block.y, block.z);
}

char *describe_thread(const Warp *warp, uint32_t lane) {
    return describe_position(warp_thread(warp, lane), warp->block->index);
}

const char *describe_verb(AccessKind kind) {
    return VERBS[kind];
}

char *describe_bytes(uint64_t count) {
    return g_strdup_printf("%" PRIu64 " byte%s", count, count == 1 ? "" : "s");
}

static char *describe_action(const char *actor, AccessKind kind, uint64_t size) {
    g_autofree char *bytes = describe_bytes(size);
    return g_strjoin(" ", actor, VERBS[kind], bytes, NULL);
}

char *describe_access(const Warp *warp, uint32_t lane, AccessKind kind, uint64_t size) {
    g_autofree char *thread = describe_thread(warp, lane);
    return describe_action(thread, kind, size);
}

char *describe_invalid_access(const InvalidAccess *invalid) {
    if (invalid->warp)
        return describe_access(invalid->warp, invalid->lane, invalid->kind, invalid->size);
    g_autofree char *actor =
        invalid->caller.operand
            ? g_strdup_printf("%s, for %s,", invalid->caller.api, invalid->caller.operand)
            : g_strdup(invalid->caller.api);
    return describe_action(actor, invalid->kind, invalid->size);
}

// A variable that is declared inside a function has the function's name before its own.
char *describe_variable(const char *symbol) {
    g_autofree char *name = wire_demangle(symbol);
    const char *colon = strrchr(name, ':');
    return g_strdup(colon ? colon + 1 : name);
}

static const char *noun_for(const Region *region) {
    switch (region->kind) {
    case REGION_DEVICE:
        return region->pitch ? "pitched allocation" : "allocation";
    case REGION_MANAGED:
        return "managed allocation";
    case REGION_PINNED:
    case REGION_REGISTERED:
        return "pinned host buffer";
    case REGION_HEAP:
        return "block of the device's heap";
    case REGION_MANAGED_VARIABLE:
        return "__managed__ variable";
    case REGION_CONSTANT:
        return "__constant__ variable";
    case REGION_SHARED:
        return region->allocated.file || region->allocated.site ? "dynamic shared array"
                                                                : "shared array";
    case REGION_INTERNAL:
        return "list of parameters";
    default:
        return "__device__ variable";
    }
}

// "An" goes before the numbers that are read with a vowel first: 8, 11, 18, 80, 11000 and so on.
static const char *article_for(uint64_t number) {
    while (number >= 1000)
        number /= 1000;
    return number == 8 || number == 11 || number == 18 || number / 10 == 8 || number / 100 == 8
               ? "an"
               : "a";
}

char *describe_region(const Region *region) {
    if (!region->symbol)
        return g_strdup_printf(WIRE_NAME_PLACEHOLDER "%s %" PRIu64 "-byte %s",
                               article_for(region->size), region->size, noun_for(region));
    g_autofree char *name = describe_variable(region->symbol);
    return g_strdup_printf("the %" PRIu64 "-byte %s %s", region->size, noun_for(region), name);
}

const char *describe_parameter(const Kernel *kernel, uint32_t index) {
    const Function *function = kernel->function;
    const PtxVariable *parameter = function->ptx->parameters->pdata[index];
    const DebugVariable *variable =
        debug_info_variable_at(debug_info_of(function->unit->module), parameter->name, 0);
    return variable ? variable->name : NULL;
}
