// The first failure, explained from a list of calls alone, as it is on a GPU.
#include <string.h>

#include "run/result/explain.h"
#include "support/running.h"

#define LAUNCH(name, on) \
    { "launch", "", name, .stream = on, .status_name = "cudaSuccess" }
#define CALL(api, arguments, status) \
    { api, arguments, .status_name = status }
#define DONE(api, arguments) CALL(api, arguments, "cudaSuccess")
#define FAULTED CALL("cudaFree", "device#1", "cudaErrorIllegalAddress")
#define GEMM(status) CALL("cublasSgemm", "handle#1, CUBLAS_OP_N, CUBLAS_OP_N, m=1, n=1", status)

// The calls are on lines 1, 2, 3 and so on. `culprit` is NULL where the failing call is to blame.
#define assert_culprit(culprit, ...) check_culprit(culprit, (Call[]){__VA_ARGS__, {0}})

static void check_culprit(const char *culprit, const Call *calls) {
    g_autoptr(RunResult) result = run_result_new(BACKEND_GPU);
    for (; calls->api; calls++) {
        Call call = *calls;
        assert_true(status_parse(call.status_name, &call.family, &call.status));
        call.failed = status_is_failure(call.family, call.status);
        call.place = (Place){"a.cu", result->calls->len + 1};
        g_array_append_val(result->calls, call);
    }
    g_autoptr(Explanation) failure = explain_first_failure(result);
    assert_int_equal(failure->reports_earlier_fault, culprit != NULL);
    if (culprit) {
        g_autofree char *sentence = g_strdup_printf("the fault was in %s. Every later", culprit);
        assert_contains(failure->origin, sentence);
    }
}

TEST(a_call_with_a_bad_argument_is_itself_to_blame) {
    assert_culprit(NULL, LAUNCH("fill", NULL), CALL("cudaMemcpy", "", "cudaErrorInvalidValue"),
                   FAULTED);
}

TEST(the_suspects_are_the_launches_that_nothing_has_waited_for) {
    assert_culprit("third, launched at line 4, or in second, launched at line 3",
                   LAUNCH("first", NULL), DONE("cudaDeviceSynchronize", ""), LAUNCH("second", NULL),
                   LAUNCH("third", NULL), DONE("cudaGetLastError", ""), FAULTED);
    assert_culprit(
        "d, launched at line 4, or in c, launched at line 3, or in b, launched at line 2, "
        "or in an earlier one",
        LAUNCH("a", NULL), LAUNCH("b", NULL), LAUNCH("c", NULL), LAUNCH("d", NULL), FAULTED);
    assert_culprit("a kernel that was launched before it", FAULTED);
}

TEST(a_wait_clears_only_its_own_stream) {
    assert_culprit("second, launched at line 2", LAUNCH("first", "stream#1"),
                   LAUNCH("second", "stream#2"), DONE("cudaStreamSynchronize", "stream#1"),
                   FAULTED);
    assert_culprit(
        "second, launched at line 3", LAUNCH("first", NULL),
        DONE("cudaMemcpy", "host, device#1, 4, cudaMemcpyDeviceToHost"), LAUNCH("second", NULL),
        DONE("cudaMemcpyAsync", "pinned#1, device#1, 4, cudaMemcpyDeviceToHost, 0"), FAULTED);
}

TEST(cublas_can_cause_a_fault_or_report_one) {
    assert_culprit("cublasSgemm, called at line 1", GEMM("CUBLAS_STATUS_SUCCESS"), FAULTED);
    assert_culprit("fill, launched at line 1", LAUNCH("fill", NULL),
                   GEMM("CUBLAS_STATUS_EXECUTION_FAILED"), FAULTED);
    assert_culprit(NULL, LAUNCH("fill", NULL), GEMM("CUBLAS_STATUS_NOT_INITIALIZED"),
                   DONE("cudaFree", "device#1"));
}

TEST(every_number_has_advice_that_fits_into_a_sentence) {
    for (StatusFamily family = STATUS_RUNTIME; family <= STATUS_CUBLAS; family++) {
        for (int status = -1; status <= 1000; status++) {
            const StatusAdvice advice = status_advice(family, status);
            assert_true(strlen(advice.meaning) > 0);
            assert_false(g_str_has_suffix(advice.meaning, "."));
            assert_true(g_str_has_suffix(advice.causes, "."));
        }
    }
    assert_string_equal(status_advice(STATUS_DRIVER, 700).meaning,
                        "a kernel used an address it does not own");
}

TEST(an_invalid_value_has_only_the_causes_of_its_kind_of_call) {
    const char *launch = call_advice(&(Call){"launch", .kernel = "fill", .status = 1}).causes;
    const char *copy = call_advice(&(Call){"cudaMemcpyAsync", .status = 1}).causes;
    assert_contains(launch, "1024 threads");
    assert_lacks(launch, "direction");
    assert_contains(copy, "direction");
    assert_lacks(copy, "threads");
    assert_contains(call_advice(&(Call){"cudaFreeHost", .status = 1}).causes, "freed before");
    assert_contains(call_advice(&(Call){"cudaMemcpy", .status = 700}).causes, "given to a kernel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_with_a_bad_argument_is_itself_to_blame),
        cmocka_unit_test(the_suspects_are_the_launches_that_nothing_has_waited_for),
        cmocka_unit_test(a_wait_clears_only_its_own_stream),
        cmocka_unit_test(cublas_can_cause_a_fault_or_report_one),
        cmocka_unit_test(every_number_has_advice_that_fits_into_a_sentence),
        cmocka_unit_test(an_invalid_value_has_only_the_causes_of_its_kind_of_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
