// What the header promises besides right results, and that the trials can fail.
#include "suite.cuh"

#include <vector>

namespace cudalab {
namespace {

#define EXPECT_STATUS(status, call) \
  suite.expect((call) == CUBLAS_STATUS_##status, #call " is " #status)

void bad_arguments_are_refused(Suite &suite) {
  cudalab_handle h = &suite.context;
  Buffer<float> floats(64, 0, {});
  Buffer<int32_t> integers(64, 0, {});
  float *f = floats.data;
  int32_t *i = integers.data;

  EXPECT_STATUS(INVALID_VALUE, cudalab_create(nullptr, 0));
  EXPECT_STATUS(NOT_INITIALIZED, cudalab_destroy(nullptr));

  EXPECT_STATUS(NOT_INITIALIZED, cudalab_sdot(nullptr, 1, f, 1, f, 1, f));
  EXPECT_STATUS(INVALID_VALUE, cudalab_sdot(h, 1, nullptr, 1, f, 1, f));
  EXPECT_STATUS(INVALID_VALUE, cudalab_sdot(h, 1, f, 1, nullptr, 1, f));
  EXPECT_STATUS(INVALID_VALUE, cudalab_sdot(h, 0, f, 1, f, 1, nullptr));
  EXPECT_STATUS(SUCCESS, cudalab_sdot(h, -1, nullptr, 1, nullptr, 1, f));
  suite.expect(read_back(f) == 0, "a negative length gives 0");

  EXPECT_STATUS(NOT_INITIALIZED, cudalab_ifill(nullptr, 2, 3, 0, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_ifill(h, -1, 3, 0, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_ifill(h, 2, -1, 0, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_ifill(h, 2, 3, 0, i, 2));
  EXPECT_STATUS(INVALID_VALUE, cudalab_ifill(h, 2, 0, 0, i, 0));
  EXPECT_STATUS(INVALID_VALUE, cudalab_ifill(h, 2, 3, 0, nullptr, 3));
  EXPECT_STATUS(SUCCESS, cudalab_ifill(h, 0, 3, 0, nullptr, 3));

  EXPECT_STATUS(NOT_INITIALIZED,
                cudalab_igemm(nullptr, 2, 3, 4, i, 4, i, 3, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_igemm(h, 2, 3, -1, i, 4, i, 3, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_igemm(h, 2, 3, 4, i, 3, i, 3, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_igemm(h, 2, 3, 4, i, 4, i, 2, i, 3));
  EXPECT_STATUS(INVALID_VALUE, cudalab_igemm(h, 2, 3, 4, i, 4, i, 3, i, 2));
  EXPECT_STATUS(INVALID_VALUE,
                cudalab_igemm(h, 2, 3, 4, i, 4, nullptr, 3, i, 3));

  const int64_t vast = 1ll << 40;
  auto askew = (float *)((char *)f + 1);
  EXPECT_STATUS(INVALID_VALUE, cudalab_ifill(h, vast, vast, 0, i, vast));
  EXPECT_STATUS(INVALID_VALUE, cudalab_sdot(h, vast, f, INT64_MIN, f, 1, f));
  EXPECT_STATUS(INVALID_VALUE, cudalab_sdot(h, 1, askew, 1, f, 1, f));

  // A valid call, with one thing changed.
  batched::Trial trial{{2, 2, 4, 3}};
  auto sgemm = [&](auto change) {
    batched::Problem p = trial.problem();
    change(p);
    return batched::call_library(*h, p);
  };
  EXPECT_STATUS(SUCCESS,
                sgemm([](auto &p) { p.transpose_a = true, p.lda = 2; }));
  EXPECT_STATUS(SUCCESS,
                sgemm([](auto &p) { p.alpha = 0, p.a = p.b = nullptr; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.m = -1; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.batch_count = -1; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.lda = 3; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.ldb = 2; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.ldc = 2; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.transpose_b = true; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.a = nullptr; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.c = nullptr; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([](auto &p) { p.stride_c = INT64_MAX; }));
  EXPECT_STATUS(INVALID_VALUE, sgemm([&](auto &p) { p.b = askew; }));
  auto unknown = (cublasOperation_t)3;
  EXPECT_STATUS(INVALID_VALUE,
                cudalab_sgemm_shared_b(h, unknown, CUBLAS_OP_N, 1, 1, 1, 1, f,
                                       1, 1, f, 1, 0, f, 1, 1, 1));
  EXPECT_STATUS(NOT_INITIALIZED,
                cudalab_sgemm_shared_b(nullptr, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1,
                                       1, 1, f, 1, 1, f, 1, 0, f, 1, 1, 1));
  require(cudaDeviceSynchronize());
}

void bad_arguments_are_refused_in_a_kernel(Suite &suite) {
  sgemm::Trial trial{{2, 3, 4}};
  auto call = [&](auto change) {
    sgemm::Problem p = trial.problem();
    change(p);
    return sgemm::call_library(suite.context, p);
  };
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.k = -1; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.lda = 1; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.ldb = 2; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.ldc = 1; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.transpose_a = true; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.transpose_b = true; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.beta = nullptr; }));
  EXPECT_STATUS(INVALID_VALUE, call([](auto &p) { p.b = nullptr; }));
}

void a_batch_may_run_backwards(Suite &suite) {
  batched::Trial trial{{5, 3, 4, 6}};
  auto backwards = [](Context &context, batched::Problem p) {
    p.a += (p.batch_count - 1) * p.stride_a;
    p.c += (p.batch_count - 1) * p.stride_c;
    p.stride_a *= -1;
    p.stride_c *= -1;
    return batched::call_library(context, p);
  };
  EXPECT_STATUS(SUCCESS, attempt(suite.context, trial, backwards));
}

void a_kernels_earlier_error_is_its_own(Suite &suite) {
  sgemm::Trial trial{{2, 3, 4}};
  auto after_an_error = [](Context &context, const sgemm::Problem &p) {
    return sgemm::call_in_a_kernel(context, p, true);
  };
  EXPECT_STATUS(SUCCESS, attempt(suite.context, trial, after_an_error));
}

// Only a long batch gives each warp several tiles, unless the GPU is tiny.
void a_batch_fits_one_multiprocessor(Suite &suite) {
  Context tiny = suite.context;
  tiny.multiprocessors = 1;
  batched::Trial trial{{123, 12, 16, 36, 1, 0, true}};
  EXPECT_STATUS(SUCCESS, attempt(tiny, trial, batched::call_library));
}

void dot_repeats_its_bits(Suite &suite) {
  dot::Trial trial{{suite.scale == Scale::SMALL ? 20011 : 10000019}};
  float results[3];
  for (float &result : results) {
    EXPECT_STATUS(SUCCESS, attempt(suite.context, trial, dot::call_library));
    result = read_back(trial.output.data);
  }
  suite.expect(results[0] == results[1] && results[1] == results[2],
               "cudalab_sdot gives the same bits each time");
}

void dot_may_use_atomics(Suite &suite) {
  cudalab_handle h = &suite.context;
  EXPECT_STATUS(NOT_INITIALIZED,
                cudalab_set_atomics_mode(nullptr, CUBLAS_ATOMICS_ALLOWED));
  EXPECT_STATUS(INVALID_VALUE,
                cudalab_set_atomics_mode(h, (cublasAtomicsMode_t)2));
  dot::Trial trial{{20011}};
  for (auto mode : {CUBLAS_ATOMICS_ALLOWED, CUBLAS_ATOMICS_NOT_ALLOWED}) {
    EXPECT_STATUS(SUCCESS, cudalab_set_atomics_mode(h, mode));
    EXPECT_STATUS(SUCCESS, attempt(*h, trial, dot::call_library));
  }
}

// A graph holds only what was queued on the handle's stream, so its result is
// right only if everything was.
template <class Trial, class Run>
void works_in_a_graph(Suite &suite, Trial &&trial, Run run) {
  auto replay = [&](Context &context, const auto &problem) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    require(
        cudaStreamBeginCapture(context.stream, cudaStreamCaptureModeGlobal));
    Status status = run(context, problem);
    require(cudaStreamEndCapture(context.stream, &graph));
    require(cudaGraphInstantiate(&ready, graph, 0));
    trial.output.reset();
    require(cudaGraphLaunch(ready, context.stream));
    require(cudaGraphExecDestroy(ready));
    require(cudaGraphDestroy(graph));
    return status;
  };
  EXPECT_STATUS(SUCCESS, attempt(suite.context, trial, replay));
}

// With the GPU full, a new handle gets no scratch memory.
void igemm_does_without_scratch(Suite &suite) {
  cudalab_handle handle;
  EXPECT_STATUS(SUCCESS, cudalab_create(&handle, suite.context.stream));
  auto starved = [&](Context &context, const igemm::Problem &problem) {
    std::vector<void *> ballast;
    for (size_t size = 1ull << 40; size >= 16 << 20; size /= 2)
      for (void *block; cudaMalloc(&block, size) == cudaSuccess;)
        ballast.push_back(block);
    cudaGetLastError();
    Status status = igemm::call_library(context, problem);
    suite.expect(!context.scratch && cudaGetLastError() == cudaSuccess,
                 "the lack of scratch memory leaves no error behind");
    for (void *block : ballast)
      require(cudaFree(block));
    return status;
  };
  igemm::Trial trial{{3000, 3000, 3000}};
  EXPECT_STATUS(SUCCESS, attempt(*handle, trial, starved));
  EXPECT_STATUS(SUCCESS, cudalab_destroy(handle));
}

// A right result is refused once the element `at` has every bit set, which as a
// float is a NaN.
template <class Trial, class Run>
void notices_damage(Suite &suite, Trial &&trial, Run run, int64_t at) {
  EXPECT_STATUS(SUCCESS, attempt(suite.context, trial, run));
  require(cudaMemset(&trial.output.data[at], 0xff, sizeof *trial.output.data));
  suite.expect(!trial.is_right(),
               "damage at " + std::to_string(at) + " is seen");
}

} // namespace

void test_contract(Suite &suite) {
  bad_arguments_are_refused(suite);
  bad_arguments_are_refused_in_a_kernel(suite);
  a_batch_may_run_backwards(suite);
  a_batch_fits_one_multiprocessor(suite);
  dot_may_use_atomics(suite);
  dot_repeats_its_bits(suite);

  notices_damage(suite, batched::Trial{{2, 3, 4, 5}}, batched::call_library,
                 29);
  notices_damage(suite, dot::Trial{{9}}, dot::call_library, 0);
  notices_damage(suite, igemm::Trial{{2, 3, 4}}, igemm::call_library, 7);
  notices_damage(suite, sgemm::Trial{{2, 3, 4}}, sgemm::call_library, 7);
  for (int64_t at :
       {-1, 0, 3}) // before the matrix, in it, and between its rows
    notices_damage(suite, fill::Trial{{2, 3, 1, 1}}, fill::call_library, at);

  if (suite.scale == Scale::SMALL)
    return;
  a_kernels_earlier_error_is_its_own(suite);
  works_in_a_graph(suite, batched::Trial{{99, 20, 9, 32}},
                   batched::call_library);
  works_in_a_graph(suite, batched::Trial{{99, 20, 128, 32}},
                   batched::call_library);
  works_in_a_graph(suite, dot::Trial{{99999}}, dot::call_library);
  works_in_a_graph(suite, fill::Trial{{99, 99, 1}}, fill::call_library);
  works_in_a_graph(suite, igemm::Trial{{1100, 200, 1100}}, igemm::call_library);
  if (suite.scale == Scale::HUGE_SIZES)
    igemm_does_without_scratch(suite);
}

} // namespace cudalab
