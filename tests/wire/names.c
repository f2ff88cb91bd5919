// The names of statuses, findings and kernels.
#include "support/check.h"
#include "wire/report.h"
#include "wire/status.h"

TEST(a_status_has_its_familys_name_and_words) {
    assert_string_equal(status_name(STATUS_RUNTIME, 700), "cudaErrorIllegalAddress");
    assert_string_equal(status_name(STATUS_DRIVER, 700), "CUDA_ERROR_ILLEGAL_ADDRESS");
    assert_string_equal(status_name(STATUS_CUBLAS, 7), "CUBLAS_STATUS_INVALID_VALUE");
    assert_string_equal(status_string(STATUS_RUNTIME, 1), "invalid argument");
    assert_null(status_name(STATUS_CUBLAS, 700));
    assert_null(status_string(STATUS_RUNTIME, -1));
}

TEST(every_status_is_found_again_by_its_name) {
    unsigned known = 0;
    for (StatusFamily family = STATUS_RUNTIME; family <= STATUS_CUBLAS; family++) {
        for (int status = 0; status < 1000; status++) {
            if (!status_name(family, status))
                continue;
            StatusFamily found_family = STATUS_RUNTIME;
            int found = -1;
            assert_true(status_parse(status_name(family, status), &found_family, &found));
            assert_int_equal(found_family, family);
            assert_int_equal(found, status);
            assert_lacks(status_string(family, status), "unrecognized");
            known++;
        }
    }
    assert_true(known > 200);
}

TEST(not_ready_is_no_failure) {
    assert_false(status_is_failure(STATUS_RUNTIME, 0));
    assert_false(status_is_failure(STATUS_RUNTIME, 600));
    assert_false(status_is_failure(STATUS_DRIVER, 600));
    assert_true(status_is_failure(STATUS_CUBLAS, 1));
}

TEST(every_kind_of_finding_is_found_again_by_its_name) {
    FindingKind found = FINDING_KIND_COUNT;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        assert_true(finding_kind_parse(finding_kind_name(kind), &found));
        assert_int_equal(found, kind);
    }
    assert_false(finding_kind_parse("out-of", &found));
}

TEST(a_symbol_is_named_as_the_source_spells_it) {
    static const char *const pairs[][2] = {
        {"_ZN3cub7CUB_3006detail4scan16DeviceScanKernelINS1_3hubIiEEPiEEvT0_",
         "cub::DeviceScanKernel"},
        {"_ZN6thrust4core13_kernel_agentINS_8__reduce11ReduceAgentIPiiEES3_EEvT0_",
         "thrust::ReduceAgent"},
        {"f", "f"}, // extern "C", and not the type float
        {"_Z4fillPPi", "fill"},
        {"_Z6matmulILi32EEvPKiS1_Pii", "matmul<32>"},
        {"_Z3sumIjEvPT_", "sum<unsigned int>"},
        {"_Z5applyIPFiiEEvT_", "apply<int (*)(int)>"},
        {"_Z3runIZ4mainEUliE_EvT_", "run<main::{lambda(int)#1}>"},
        {"_ZN5tiles5clearEPf", "tiles::clear"},
        {"_ZNK1V3dotERKS_", "V::dot"},
        {"_ZNK1VcvfEv", "V::operator float"},
        {"_ZNK1VclEi", "V::operator()"},
        {"_ZltIfEb1VIT_ES2_", "operator< <float>"},
        {"_ZZ1kILi4EEvPiENKUliE_clEi", "k<4>::lambda"},
        {"_ZN5tiles7counterE", "tiles::counter"},
        {"_ZN12_GLOBAL__N_16hiddenEv", "hidden"},
        {"__nv_static_22__ca6b81d9_4_b_cu__Z1zv__Z5localv", "local"},
        {"__nv_static_99__short", "__nv_static_99__short"},
        {"_Znot mangled", "_Znot mangled"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *name = wire_demangle(pairs[i][0]);
        assert_string_equal(name, pairs[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_status_has_its_familys_name_and_words),
        cmocka_unit_test(every_status_is_found_again_by_its_name),
        cmocka_unit_test(not_ready_is_no_failure),
        cmocka_unit_test(every_kind_of_finding_is_found_again_by_its_name),
        cmocka_unit_test(a_symbol_is_named_as_the_source_spells_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
