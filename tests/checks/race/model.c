// Proves the race check against a naive one, on seeded random kernels: for each variable, the two
// must agree on whether it has an error, only a warning, or no race. RACE_MODEL_KERNELS sets how
// many.
#include "checks/race/state.h"
#include "naive.h"
#include "random_kernel.h"
#include "sim/core/device.h"
#include "sim/core/worker_context.h"
#include "sim/launch/grid_run.h"
#include "sim/launch/simulator.h"
#include "support/check.h"

enum { KERNELS = 1000, PARAMETERS = 2 + GLOBAL_VARIABLES };

// A program lasts as long as its process, so nothing frees one.
const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
    return "detect_leaks=0";
}

// The worst finding for each region, and under NULL for the shared array.
static GHashTable *reported;

static void on_finding(const CheckFinding *finding, uint32_t number G_GNUC_UNUSED) {
    void *region = finding->region->kind == REGION_SHARED ? NULL : (void *)finding->region;
    const NaiveVerdict verdict = finding->severity == SEVERITY_ERROR ? RACE : ONLY_ACQUIRE_MISSING;
    if (verdict > GPOINTER_TO_UINT(g_hash_table_lookup(reported, region)))
        g_hash_table_insert(reported, region, GUINT_TO_POINTER(verdict));
}

static void run_kernel(const char *text, Region *const *regions) {
    g_autoptr(GError) error = NULL;
    PtxModule *module = ptx_parse(text, strlen(text), &error);
    assert_no_error(error);
    DeviceProgram *program = program_new();
    program_add(program, module);
    const Shape shape = {.grid = {BLOCKS, 1, 1}, .block = {THREADS, 1, 1}};
    Grid *grid =
        grid_new(kernel_of(program_find(program, "random")->function), shape, (SourcePlace){0});
    for (size_t i = 0; i < PARAMETERS; i++)
        memcpy(grid->parameters.data + i * sizeof(uint64_t), &regions[i]->address,
               sizeof(uint64_t));
    grid_run(grid);
    assert_int_equal(device.fault, FAULT_NONE);
    grid_free(grid);
}

static void on_unsupported(Listener *self G_GNUC_UNUSED, const char *what, SourcePlace place) {
    fail_msg("line %u is unsupported: %s", place.line, what);
}

TEST(the_check_agrees_with_plain_vector_clocks) {
    static const uint64_t sizes[PARAMETERS] = {sizeof(uint32_t) * BLOCKS * THREADS,
                                               sizeof(uint32_t) * FLAGS, VARIABLE_BYTES,
                                               VARIABLE_BYTES, VARIABLE_BYTES};
    static Listener stopper = {.unsupported = on_unsupported};
    simulator_init();
    listener_register(&stopper);
    const Listener *naive = naive_attach();
    RaceCheck *check = race_check_create();
    listener_register(&check->check.listener);
    reported = g_hash_table_new(NULL, NULL);

    const char *wanted = g_getenv("RACE_MODEL_KERNELS");
    const guint32 kernels = wanted ? (guint32)g_ascii_strtoull(wanted, NULL, 10) : KERNELS;
    unsigned counts[RACE + 1] = {0};
    for (guint32 seed = 0; seed < kernels; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_kernel(random);
        Region *regions[PARAMETERS + 1] = {0};
        for (size_t i = 0; i < PARAMETERS; i++)
            regions[i] = memory_allocate(REGION_DEVICE, sizes[i], (SourcePlace){0});
        check->check.findings = findings_new();
        findings_observe(check->check.findings, (FindingObserver){.found = on_finding});
        g_array_set_size(check->sites.sites, 1); // or the kernels would use up all the numbers
        device.seed = seed % 4 == 0 ? seed : 0;
        run_kernel(text, regions);

        for (size_t i = PARAMETERS - GLOBAL_VARIABLES; i <= PARAMETERS; i++) {
            const NaiveVerdict expected = naive_verdict(naive, regions[i]);
            const NaiveVerdict found = GPOINTER_TO_UINT(g_hash_table_lookup(reported, regions[i]));
            if (found != expected)
                fail_msg("seed %u, parameter %zu: %u, and should be %u, in\n%s", seed, i, found,
                         expected, text);
            counts[expected]++;
        }
        g_hash_table_remove_all(reported);
        for (size_t i = 0; i < PARAMETERS; i++)
            memory_free(regions[i], (SourcePlace){0});
    }
    print_message("%u variables with no race, %u with a warning, %u with an error\n",
                  counts[NO_RACE], counts[ONLY_ACQUIRE_MISSING], counts[RACE]);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_true(counts[i] > kernels / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_check_agrees_with_plain_vector_clocks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
